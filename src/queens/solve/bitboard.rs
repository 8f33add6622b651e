//! The solutions of a small board without constraints, in lexicographic order.
//!
//! This is the search of the `bitboard` counter, which explains the masks. Here its recursion is
//! an explicit stack, so that the search can pause at each solution.

use super::resumable::{Effort, Resumable, Step};
use crate::queens::Placement;
use crate::queens::count::Masks;

/// A set of columns is a 32-bit word.
const MAX_SIZE: usize = 32;
/// The effort of placing one queen.
const NODE_EFFORT: Effort = 4;
/// Progress is judged from the queens of this many rows.
const PROGRESS_ROWS: usize = 4;

/// The stack frame of one row.
#[derive(Clone, Copy)]
struct Row {
    masks: Masks,
    /// The safe squares that have not had the queen yet.
    untried: u32,
}

impl Row {
    fn new(masks: Masks) -> Row {
        Row { masks, untried: masks.safe() }
    }
}

/// A row-by-row search of an empty board.
pub(super) struct BitboardSearch {
    size: usize,
    /// The row being tried; `None` once the search has ended.
    depth: Option<usize>,
    stack: [Row; MAX_SIZE + 1],
}

impl BitboardSearch {
    pub(super) fn new(size: u32) -> BitboardSearch {
        let stack = [Row::new(Masks::empty(size)); _];
        BitboardSearch { size: size as usize, depth: Some(0), stack }
    }

    /// The queens of the top `rows`. Each is in the column that the row below no longer has open.
    fn columns(&self, rows: usize) -> impl DoubleEndedIterator<Item = u32> {
        let queens = self.stack[..=rows].windows(2).map(|it| it[0].masks.open ^ it[1].masks.open);
        queens.map(|queen| self.size as u32 - 1 - queen.trailing_zeros())
    }

    /// Stores the current row, which the search otherwise keeps in registers.
    fn suspend(&mut self, depth: usize, row: Row) {
        self.stack[depth] = row;
        self.depth = Some(depth);
    }
}

impl Resumable for BitboardSearch {
    fn step(&mut self, effort: &mut Effort) -> Step {
        let Some(mut depth) = self.depth.take() else { return Step::Exhausted };
        if self.size == 0 {
            return Step::Found(Placement::new(Vec::new()));
        }
        let mut row = self.stack[depth];
        while *effort > 0 {
            while row.untried == 0 {
                let Some(above) = depth.checked_sub(1) else { return Step::Exhausted };
                depth = above;
                row = self.stack[depth];
            }
            *effort = effort.saturating_sub(NODE_EFFORT);
            // The highest bit, which is the leftmost square.
            let queen = 1 << row.untried.ilog2();
            row.untried ^= queen;
            self.stack[depth] = row;
            row = Row::new(row.masks.place(queen));
            depth += 1;
            if row.masks.open == 0 {
                self.suspend(depth, row);
                return Step::Found(Placement::new(self.columns(depth).collect()));
            }
        }
        self.suspend(depth, row);
        Step::Paused
    }

    /// Reads the top queens' columns as the digits of a fraction in base N.
    fn progress(&self) -> f64 {
        let Some(depth) = self.depth else { return 1.0 };
        let columns = self.columns(depth.min(PROGRESS_ROWS)).rev();
        columns.fold(0.0, |below, column| (f64::from(column) + below) / self.size as f64)
    }
}
