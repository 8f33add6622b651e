//! What is left of a puzzle once its given queens stand.

use fixedbitset::FixedBitSet;

use crate::queens::verify::taken_lines;
use crate::queens::{Placement, Puzzle, Square};

/// The open rows and columns of a puzzle, among which a solver must place the other queens.
pub(super) struct ReducedPuzzle<'a> {
    pub(super) puzzle: &'a Puzzle,
    /// The open rows, ascending.
    pub(super) rows: Vec<u32>,
    /// The open columns, ascending. They are as many as the rows.
    pub(super) columns: Vec<u32>,
    /// The lines that hold a given queen or are excluded, numbered as in [`Square::lines`].
    taken: FixedBitSet,
}

impl<'a> ReducedPuzzle<'a> {
    /// `None` if the given queens already break a rule.
    pub(super) fn new(puzzle: &'a Puzzle) -> Option<Self> {
        let size = puzzle.size();
        let taken = taken_lines(puzzle, puzzle.queens()).ok()?;
        let open = |first| {
            // Growing by doubling could take twice the memory that the solvers allow for.
            let mut lines = Vec::with_capacity(puzzle.open_rows());
            lines.extend((0..size).filter(|i| !taken.contains((first + i) as usize)));
            lines
        };
        Some(ReducedPuzzle { puzzle, rows: open(0), columns: open(size), taken })
    }

    /// The free squares of an open row, each with the index of its column in `columns`.
    pub(super) fn free_in(&self, row: u32) -> impl Iterator<Item = (usize, Square)> {
        let squares = self.columns.iter().map(move |&column| Square { row, column });
        squares.enumerate().filter(|&(_, square)| {
            let [_, _, rising, falling] = square.lines(self.puzzle.size());
            !(self.taken.contains(rising) | self.taken.contains(falling))
                && !self.puzzle.is_blocked(square)
        })
    }

    /// All free squares, row by row.
    pub(super) fn free_squares(&self) -> impl Iterator<Item = Square> {
        self.rows.iter().flat_map(|&row| self.free_in(row)).map(|(_, square)| square)
    }

    /// Whether more than `limit` squares are free. It looks no further than it must.
    pub(super) fn has_more_free_than(&self, limit: usize) -> bool {
        self.free_squares().nth(limit).is_some()
    }

    /// The given queens together with `added`, one for each open row.
    pub(super) fn complete(&self, added: impl Iterator<Item = Square>) -> Placement {
        let mut columns = vec![0; self.puzzle.size() as usize];
        for queen in self.puzzle.queens().chain(added) {
            columns[queen.row as usize] = queen.column;
        }
        Placement::new(columns)
    }
}
