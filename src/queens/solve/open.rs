//! What is left of a puzzle once its given queens stand.

use crate::queens::bits::Bits;
use crate::queens::verify::take_lines;
use crate::queens::{Placement, Puzzle, Square};

pub(super) struct Open<'a> {
    pub(super) puzzle: &'a Puzzle,
    /// The rows without a queen, ascending.
    pub(super) rows: Vec<u32>,
    /// The columns without a queen, ascending. They are as many as the rows.
    pub(super) columns: Vec<u32>,
    /// The lines that hold a queen or are excluded.
    pub(super) taken: Bits,
}

impl<'a> Open<'a> {
    /// `None` if the given queens already break a rule.
    pub(super) fn new(puzzle: &'a Puzzle) -> Option<Self> {
        let (size, taken) = (puzzle.size(), take_lines(puzzle, puzzle.queens()).ok()?);
        let open = |first| (0..size).filter(|i| !taken.contains((first + i) as usize)).collect();
        Some(Open { puzzle, rows: open(0), columns: open(size), taken })
    }

    /// The squares of an open row that can take a queen, each after its place in `columns`.
    pub(super) fn free_in(&self, row: u32) -> impl Iterator<Item = (usize, Square)> {
        let squares = self.columns.iter().map(move |&column| Square { row, column });
        squares.enumerate().filter(|&(_, square)| {
            let [_, _, rising, falling] = square.lines(self.puzzle.size());
            !(self.taken.contains(rising) | self.taken.contains(falling))
                && !self.puzzle.is_blocked(square)
        })
    }

    /// Whether more than `limit` squares are free. It looks no further than it must.
    pub(super) fn has_more_free_than(&self, limit: usize) -> bool {
        self.rows.iter().flat_map(|&row| self.free_in(row)).nth(limit).is_some()
    }

    /// The given queens together with `added`, one for each open row.
    pub(super) fn complete(&self, added: impl Iterator<Item = Square>) -> Placement {
        let mut columns = vec![0; self.puzzle.size() as usize];
        let queens = self.puzzle.queens().chain(added);
        queens.for_each(|queen| columns[queen.row as usize] = queen.column);
        Placement::new(columns)
    }
}

/// How many queens are left to place.
pub(super) fn open_rows(puzzle: &Puzzle) -> usize {
    (puzzle.size() as usize).saturating_sub(puzzle.queens().len())
}
