//! Writing placements, a square at a time, so that no board is too large.

use std::io::{self, Write};

use crate::queens::Placement;

/// The largest board that is drawn unless the user asks: 120 characters wide.
const LARGEST_DRAWN: u32 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// A line per row, with Q or · for each square
    Grid,
    /// A line per solution: each row's column
    Columns,
    /// A line per solution: a8 e7 h6 ...
    Algebraic,
    /// A line per solution: Q7/4Q3/7Q/...
    Fen,
}

impl Format {
    pub(crate) fn default_for(size: u32) -> Format {
        if size <= LARGEST_DRAWN { Format::Grid } else { Format::Columns }
    }
}

pub(crate) struct Writer<W> {
    pub(crate) out: W,
    pub(crate) format: Format,
    /// The number of the first column in [`Format::Columns`].
    pub(crate) base: u32,
}

impl<W: Write> Writer<W> {
    /// Writes the solution with this `number` in a listing.
    pub(crate) fn case(&mut self, number: u64, placement: &Placement) -> io::Result<()> {
        if self.format != Format::Grid {
            return self.board(placement);
        }
        writeln!(self.out, "case{number}")?;
        self.board(placement)?;
        self.out.write_all(b"\n")
    }

    pub(crate) fn board(&mut self, placement: &Placement) -> io::Result<()> {
        let (out, size) = (&mut self.out, placement.size());
        let mut digits = itoa::Buffer::new();
        for queen in placement.squares() {
            let (before, after) = (queen.column, size - 1 - queen.column);
            if queen.row > 0 {
                out.write_all(match self.format {
                    Format::Grid => b"\n",
                    Format::Columns | Format::Algebraic => b" ",
                    Format::Fen => b"/",
                })?;
            }
            match self.format {
                Format::Grid => {
                    empty_squares(out, before)?;
                    out.write_all(b"Q  ")?;
                    empty_squares(out, after)?;
                }
                Format::Columns => out.write_all(digits.format(before + self.base).as_bytes())?,
                Format::Algebraic => {
                    out.write_all(queen.file(&mut [0; 7]))?;
                    out.write_all(digits.format(size - queen.row).as_bytes())?;
                }
                Format::Fen => {
                    if before > 0 {
                        out.write_all(digits.format(before).as_bytes())?;
                    }
                    out.write_all(b"Q")?;
                    if after > 0 {
                        out.write_all(digits.format(after).as_bytes())?;
                    }
                }
            }
        }
        if size == 0 && self.format == Format::Grid { Ok(()) } else { out.write_all(b"\n") }
    }
}

fn empty_squares(out: &mut impl Write, count: u32) -> io::Result<()> {
    (0..count).try_for_each(|_| out.write_all("·  ".as_bytes()))
}
