//! Writing placements, a square at a time, so that no board is too large.

use std::io::{self, Write};

use super::svg;
use crate::Error;
use crate::queens::{Placement, Puzzle, Square};

/// The largest board that is drawn unless the user asks: 120 characters wide.
const LARGEST_DRAWN: u32 = 40;

/// How a solution is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Format {
    /// A line per row, with Q or · for each square
    Grid,
    /// A line per solution: each row's column
    Columns,
    /// A line per solution: a8 e7 h6 ...
    Algebraic,
    /// A line per solution: Q7/4Q3/7Q/...
    Fen,
    /// A picture of one solution
    Svg,
}

impl Format {
    /// A grid, unless it would be too wide for a terminal.
    pub(crate) fn default_for(size: u32) -> Format {
        if size <= LARGEST_DRAWN { Format::Grid } else { Format::Columns }
    }

    /// Refuses a board that is too large for this format.
    pub(crate) fn admit(self, size: u32) -> Result<(), Error> {
        if self == Format::Svg && size > svg::MAX_SIZE {
            let limit = svg::MAX_SIZE;
            return Err(Error::Limit(format!(
                "N = {size} is too large for svg: the limit is {limit}"
            )));
        }
        Ok(())
    }
}

/// Writes solutions of `puzzle` to `out`.
pub(crate) struct Writer<'a, W> {
    pub(crate) puzzle: &'a Puzzle,
    pub(crate) out: W,
    pub(crate) format: Format,
    /// The number of the first column in [`Format::Columns`].
    pub(crate) base: u32,
}

impl<W: Write> Writer<'_, W> {
    /// Writes the solution with this `number` in a listing. A grid gets a heading like `case2`.
    pub(crate) fn case(&mut self, number: u64, placement: &Placement) -> io::Result<()> {
        if self.format != Format::Grid {
            return self.board(placement);
        }
        writeln!(self.out, "case{number}")?;
        self.board(placement)?;
        self.out.write_all(b"\n")
    }

    /// Writes one solution.
    pub(crate) fn board(&mut self, placement: &Placement) -> io::Result<()> {
        let out = &mut self.out;
        let size = placement.size();
        match self.format {
            Format::Grid => placement.columns().try_for_each(|column| {
                empty_squares(out, column)?;
                out.write_all(b"Q  ")?;
                empty_squares(out, size - 1 - column)?;
                out.write_all(b"\n")
            }),
            Format::Columns => {
                line(out, placement, b" ", |out, queen| number(out, queen.column + self.base))
            }
            Format::Algebraic => line(out, placement, b" ", |out, queen| {
                out.write_all(queen.file(&mut [0; 7]))?;
                number(out, size - queen.row)
            }),
            Format::Fen => line(out, placement, b"/", |out, queen| {
                let gap = |out: &mut W, width| if width > 0 { number(out, width) } else { Ok(()) };
                gap(out, queen.column)?;
                out.write_all(b"Q")?;
                gap(out, size - 1 - queen.column)
            }),
            Format::Svg => svg::write(out, self.puzzle, placement),
        }
    }
}

/// Writes the queens on one line, with `separator` between them.
fn line<W: Write>(
    out: &mut W,
    placement: &Placement,
    separator: &[u8; 1],
    write_queen: impl Fn(&mut W, Square) -> io::Result<()>,
) -> io::Result<()> {
    for queen in placement.squares() {
        if queen.row > 0 {
            out.write_all(separator)?;
        }
        write_queen(out, queen)?;
    }
    out.write_all(b"\n")
}

/// Writes a number faster than `write!` does; a board can have a hundred million.
fn number(out: &mut impl Write, number: u32) -> io::Result<()> {
    out.write_all(itoa::Buffer::new().format(number).as_bytes())
}

fn empty_squares(out: &mut impl Write, count: u32) -> io::Result<()> {
    (0..count).try_for_each(|_| out.write_all("·  ".as_bytes()))
}
