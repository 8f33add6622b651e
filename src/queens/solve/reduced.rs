//! What is left of a puzzle once its given queens stand, and whether a solver has the memory for it.

use fixedbitset::FixedBitSet;

use crate::queens::square::line_count;
use crate::queens::verify::taken_lines;
use crate::queens::{Placement, Puzzle, Square};
use crate::sys::memory::format_bytes;
use crate::{Context, Error};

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

/// Refuses `work` that would take more `bytes` than `context` allows.
pub(super) fn require_memory(work: &str, bytes: u64, context: &Context) -> Result<(), Error> {
    if bytes > context.memory() {
        let (needed, limit) = (format_bytes(bytes), format_bytes(context.memory()));
        return Err(Error::Input(format!(
            "{work} needs {needed} of memory for this board, and the limit is {limit}"
        )));
    }
    Ok(())
}

/// Refuses a board that is too large to verify, which takes a bit for each of its lines.
pub(crate) fn require_memory_to_verify(puzzle: &Puzzle, context: &Context) -> Result<(), Error> {
    require_memory("verifying", line_count(puzzle.size()) as u64 / 8, context)
}
