//! `array`: remember what is attacked.
//!
//! `matrix` rescans the board for every square that it tries. Here each column and each diagonal
//! has a flag that says whether a queen stands on it, so a test is three look-ups. Along a diagonal,
//! either the sum or the difference of row and column is constant, which gives it its index:
//!
//! ```text
//! rising: row + column      falling: n - row + column
//!       0 1 2 3                     4 5 6 7
//!       1 2 3 4                     3 4 5 6
//!       2 3 4 5                     2 3 4 5
//!       3 4 5 6                     1 2 3 4
//! ```

use super::limits::{MAX_COUNT_SIZE, POLL_ROWS, admit, row_cutoff};
use crate::queens::Queens;
use crate::{Context, Error, Solver, Tree};

/// Every board has room for the largest, so that none needs an allocation.
const SIDE: usize = MAX_COUNT_SIZE as usize;

pub(crate) struct Array;

#[derive(Clone)]
struct Board {
    n: usize,
    /// The first empty row.
    row: usize,
    columns: [bool; SIDE],
    /// Indexed by `row + column`.
    rising: [bool; 2 * SIDE],
    /// Indexed by `n - row + column`.
    falling: [bool; 2 * SIDE],
}

impl Board {
    fn empty(n: u32) -> Board {
        let diagonals = [false; 2 * SIDE];
        Board {
            n: n as usize,
            row: 0,
            columns: [false; SIDE],
            rising: diagonals,
            falling: diagonals,
        }
    }

    /// Calls `visit` with a queen on each safe square of the next row in turn.
    fn for_each_child(&mut self, mut visit: impl FnMut(&mut Board)) {
        let (n, row) = (self.n, self.row);
        for column in 0..n {
            let rising = row + column;
            let falling = n - row + column;
            // `|` rather than `||`: one branch that is hard to predict instead of three.
            if !(self.columns[column] | self.rising[rising] | self.falling[falling]) {
                self.set_flags(column, rising, falling, true);
                self.row = row + 1;
                visit(self);
                self.row = row;
                self.set_flags(column, rising, falling, false);
            }
        }
    }

    fn set_flags(&mut self, column: usize, rising: usize, falling: usize, has_queen: bool) {
        self.columns[column] = has_queen;
        self.rising[rising] = has_queen;
        self.falling[falling] = has_queen;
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

/// The search on an `n` by `n` board, as a tree that a scheduler can split into tasks.
struct ArrayTree {
    n: u32,
}

impl Tree for ArrayTree {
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

impl Solver<Queens> for Array {
    fn name(&self) -> &str {
        "array"
    }

    fn description(&self) -> &str {
        "Backtracking with column and diagonal arrays"
    }

    fn builds_on(&self) -> Option<&str> {
        Some("matrix")
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        admit(n)?;
        context.count_tree(&ArrayTree { n }, vec![Board::empty(n)])
    }

    fn nodes(&self, &n: &u32, context: &Context) -> Result<Option<u64>, Error> {
        admit(n)?;
        context.count_nodes(&ArrayTree { n }, vec![Board::empty(n)]).map(Some)
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn largest_default_size(&self) -> Option<u32> {
        Some(13)
    }
}
