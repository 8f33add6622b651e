//! `matrix`: the textbook start.
//!
//! The board is a boolean matrix, filled row by row. To test a square, look back through the
//! earlier rows, up its column and its two diagonals. That costs O(N) for each square tried.

use super::{MAX_COUNT_SIZE, POLL_ROWS};
use crate::queens::Queens;
use crate::runtime::tree::{self, Tree};
use crate::{Context, Error, Solver};

const SIDE: usize = MAX_COUNT_SIZE as usize;

pub(crate) struct Matrix;

#[derive(Clone)]
struct Board {
    n: usize,
    /// The first empty row.
    row: usize,
    queens: [[bool; SIDE]; SIDE],
}

impl Board {
    fn is_safe(&self, column: usize) -> bool {
        self.queens[..self.row].iter().rev().zip(1..).all(|(earlier, distance)| {
            !(earlier[column]
                || column >= distance && earlier[column - distance]
                || column + distance < self.n && earlier[column + distance])
        })
    }

    /// Calls `visit` with a queen on each safe square of the next row in turn.
    fn for_each_child(&mut self, mut visit: impl FnMut(&mut Board)) {
        let row = self.row;
        for column in 0..self.n {
            if self.is_safe(column) {
                (self.queens[row][column], self.row) = (true, row + 1);
                visit(self);
                (self.queens[row][column], self.row) = (false, row);
            }
        }
    }

    fn solutions(&mut self) -> u64 {
        if self.row == self.n {
            return 1;
        }
        let mut found = 0;
        self.for_each_child(|child| found += child.solutions());
        found
    }
}

struct Search(u32);

impl Tree for Search {
    type Node = Board;

    fn default_cutoff(&self) -> u32 {
        super::row_cutoff(self.0)
    }

    fn split(&self, board: &Board, spawn: &mut dyn FnMut(Board)) {
        if board.row < board.n {
            board.clone().for_each_child(|child| spawn(child.clone()));
        }
    }

    fn is_small(&self, board: &Board) -> bool {
        board.n - board.row < POLL_ROWS as usize
    }

    fn count(&self, mut board: Board) -> u64 {
        board.solutions()
    }
}

impl Solver<Queens> for Matrix {
    fn name(&self) -> &str {
        "matrix"
    }

    fn description(&self) -> &str {
        "Backtracking on a boolean matrix, rescanning the earlier rows"
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        super::admit(n)?;
        let empty = Board { n: n as usize, row: 0, queens: [[false; SIDE]; SIDE] };
        tree::count(&Search(n), vec![empty], context)
    }

    fn nodes(&self, n: &u32, context: &Context) -> Result<Option<u64>, Error> {
        // The same tree, walked faster.
        super::Bitboard.nodes(n, context)
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn largest_default_size(&self) -> Option<u32> {
        Some(12)
    }
}
