//! A picture of a board. The queen is a shape and not a character, so it needs no font.

use std::io::{self, Write};

use crate::queens::{Placement, Puzzle, Square};

/// Beyond this a square is smaller than a pixel of any screen.
pub(super) const MAX_SIZE: u32 = 2000;
/// A square is this many pixels wide, but shrinks to keep the picture within [`USUAL_PIXELS`].
const SQUARE_PIXELS: u32 = 48;
/// The width of a picture, unless a square would have less than two pixels.
const USUAL_PIXELS: u32 = 1000;
/// Boards up to this size have their files and ranks written in the margin.
const LABELLED_SIZE: u32 = 52;

/// A crown, drawn in a square of side 1.
const QUEEN: &str = r#"<g id="queen"><path d="M.27 .7L.17 .32L.33 .52L.37 .24L.5 .5L.63 .24L.67 .52L.83 .32L.73 .7ZM.26 .74H.74V.83H.26Z"/><circle cx=".17" cy=".3" r=".05"/><circle cx=".37" cy=".21" r=".05"/><circle cx=".63" cy=".21" r=".05"/><circle cx=".83" cy=".3" r=".05"/></g>"#;
/// The light and dark squares, as a tile of side 2.
const SQUARES: &str = r##"<pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse"><rect width="2" height="2" fill="#f0d9b5"/><path d="M1 0h1v1h-2v1h1z" fill="#c9a27a"/></pattern>"##;

/// Given queens are red, and the squares that the puzzle forbids are gray.
pub(super) fn write(
    out: &mut impl Write,
    puzzle: &Puzzle,
    placement: &Placement,
) -> io::Result<()> {
    let size = placement.size();
    let margin = u32::from(size <= LABELLED_SIZE);
    let side = size + 2 * margin;
    let origin = -i64::from(margin);
    let pixels = (SQUARE_PIXELS * side).min(USUAL_PIXELS).max(2 * side);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{pixels}" height="{pixels}" viewBox="{origin} {origin} {side} {side}">
<title>{size} queens</title>
<defs>{SQUARES}{QUEEN}</defs>
<rect x="{origin}" y="{origin}" width="{side}" height="{side}" fill="white"/>
<rect width="{size}" height="{size}" fill="url(#squares)"/>"#
    )?;
    if !puzzle.is_unconstrained() {
        write!(out, r##"<path fill="#444" fill-opacity=".7" d="M0 0"##)?;
        (0..size).try_for_each(|row| forbidden_runs(out, puzzle, row))?;
        writeln!(out, r#""/>"#)?;
    }
    for queen @ Square { row, column } in placement.squares() {
        let fill = if puzzle.is_given(queen) { "#b3141c" } else { "#111" };
        writeln!(out, r##"<use href="#queen" x="{column}" y="{row}" fill="{fill}"/>"##)?;
    }
    if margin > 0 {
        labels(out, size)?;
    }
    writeln!(out, "</svg>")
}

/// Writes a rectangle of path data for each run of forbidden squares in `row`.
fn forbidden_runs(out: &mut impl Write, puzzle: &Puzzle, row: u32) -> io::Result<()> {
    let mut column = 0;
    while column < puzzle.size() {
        let is_forbidden = |&column: &u32| !puzzle.allows(Square { row, column });
        let run = (column..puzzle.size()).take_while(is_forbidden).count() as u32;
        if run > 0 {
            write!(out, "M{column} {row}h{run}v1h-{run}z")?;
        }
        column += run + 1;
    }
    Ok(())
}

/// Writes the files below the board, and the ranks to its left.
fn labels(out: &mut impl Write, size: u32) -> io::Result<()> {
    // In hundredths of a square, since renderers round tiny font sizes.
    writeln!(
        out,
        r##"<g transform="scale(.01)" font-family="sans-serif" font-size="42" fill="#333" text-anchor="middle">"##
    )?;
    for index in 0..size {
        let center = 100 * index + 50;
        let file = Square::new(0, index).file(&mut [0; 7]).escape_ascii().to_string();
        writeln!(out, r#"<text x="{center}" y="{}">{file}</text>"#, 100 * size + 55)?;
        writeln!(out, r#"<text x="-40" y="{}">{}</text>"#, center + 15, size - index)?;
    }
    writeln!(out, "</g>")
}
