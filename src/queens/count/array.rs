//! `array`: remember what is attacked.
//!
//! One flag for each column and each diagonal says whether a queen stands on it. Testing a square
//! takes three look-ups, where `matrix` rescans the board; every square of a row is still tried.

use super::{MAX_COUNT_SIZE, POLL_ROWS};
use crate::queens::Queens;
use crate::runtime::tree::{self, Tree};
use crate::{Context, Error, Solver};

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
            let (rising, falling) = (row + column, n - row + column);
            // `|` rather than `||`: one branch that is hard to predict instead of three.
            if !(self.columns[column] | self.rising[rising] | self.falling[falling]) {
                (self.columns[column], self.rising[rising], self.falling[falling]) =
                    (true, true, true);
                self.row = row + 1;
                visit(self);
                self.row = row;
                (self.columns[column], self.rising[rising], self.falling[falling]) =
                    (false, false, false);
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

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        super::admit(n)?;
        tree::count(&Search(n), vec![Board::empty(n)], context)
    }

    fn nodes(&self, &n: &u32, context: &Context) -> Result<Option<u64>, Error> {
        super::admit(n)?;
        tree::nodes(&Search(n), vec![Board::empty(n)], context).map(Some)
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn largest_default_size(&self) -> Option<u32> {
        Some(14)
    }
}
