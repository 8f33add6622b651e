//! `matrix`: the textbook backtracker.
//!
//! Fill the board row by row. In each row, try every square; if no earlier queen attacks it, put a
//! queen there, count the ways to fill the rows below, and take the queen off again. That is
//! *backtracking*.
//!
//! The board is a matrix of booleans. To test the square `?`, look back through the earlier rows,
//! up its column and its two diagonals, which costs O(N) for each square tried:
//!
//! ```text
//! \ Q | . /
//! . \ | Q .      The look up and to the right meets a queen, so `?` is attacked.
//! . . ? . .
//! ```

use super::limits::{MAX_COUNT_SIZE, POLL_ROWS, admit, row_cutoff};
use crate::queens::Queens;
use crate::{Context, Error, Solver, Tree};

/// Every board has room for the largest, so that none needs an allocation.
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
    /// Whether no queen attacks this square of the first empty row.
    fn is_safe(&self, column: usize) -> bool {
        // From the row just above, at distance 1, up to the top.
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
                self.queens[row][column] = true;
                self.row = row + 1;
                visit(self);
                self.row = row;
                self.queens[row][column] = false;
            }
        }
    }

    /// The number of ways to fill the empty rows.
    fn solutions(&mut self) -> u64 {
        if self.row == self.n {
            return 1;
        }
        let mut found = 0;
        self.for_each_child(|child| found += child.solutions());
        found
    }
}

// That is the whole algorithm. The rest lets it run in parallel, and enters it in the benchmarks.

/// The search on an `n` by `n` board, as a tree that a scheduler can split into tasks.
/// `runtime/tree.rs` says how these methods are used.
struct MatrixTree {
    n: u32,
}

impl Tree for MatrixTree {
    type Node = Board;

    fn default_cutoff(&self) -> u32 {
        row_cutoff(self.n)
    }

    fn split(&self, board: &Board, mut spawn: impl FnMut(Board)) {
        board.clone().for_each_child(|child| spawn(child.clone()));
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

    fn builds_on(&self) -> Option<&str> {
        Some("permutations")
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        admit(n)?; // refuses a board that is too large
        let empty = Board { n: n as usize, row: 0, queens: [[false; SIDE]; SIDE] };
        context.count_tree(&MatrixTree { n }, vec![empty])
    }

    fn nodes(&self, n: &u32, context: &Context) -> Result<Option<u64>, Error> {
        // `bitboard` visits the same nodes, and counts them faster.
        super::Bitboard.nodes(n, context)
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn largest_default_size(&self) -> Option<u32> {
        Some(12)
    }
}
