//! `bitboard`: a whole row at once.
//!
//! `array` tests the squares of a row one by one. Here a row is a *mask*, a word with a bit for
//! each square, and three masks say all that the next row needs to know of the queens above it:
//!
//! - `open`: the columns that have no queen yet;
//! - `left`: the squares attacked along a diagonal that runs down and to the left;
//! - `right`: the same, down and to the right.
//!
//! The safe squares are `open & !(left | right)`, so an attacked square is never even tried. A
//! diagonal moves by one column in each row, so going down a row shifts `left` and `right` by one
//! bit. Here is a 5 by 5 board, with the masks written in binary as the squares lie:
//!
//! ```text
//!                       open    left    right    safe
//! row 0   . Q . . .     11111   00000   00000    11111    we try 01000
//! row 1   / | \ Q .     10111   10000   00100    00011    we try 00010
//! row 2   . | / | \     10101   00100   00011    10000    only one square is left
//! ```
//!
//! Placing a queen makes three new masks and leaves the old ones alone, so nothing needs undoing.

use super::limits::{POLL_ROWS, admit, row_cutoff};
use crate::queens::Queens;
use crate::runtime::kernel::Kernel;
use crate::runtime::styles::Join;
use crate::{Context, Error, Solver, Tree};

pub(crate) struct Bitboard;

/// A partly filled board, as its next row sees it.
#[derive(Clone, Copy)]
pub(crate) struct Masks {
    pub(crate) open: u32,
    pub(super) left: u32,
    pub(super) right: u32,
}

impl Masks {
    pub(crate) fn empty(n: u32) -> Masks {
        // In 64 bits, since `1u32 << 32` would overflow.
        Masks { open: ((1u64 << n) - 1) as u32, left: 0, right: 0 }
    }

    /// The squares of the next row that no queen attacks.
    #[inline(always)]
    pub(crate) fn safe(self) -> u32 {
        self.open & !(self.left | self.right)
    }

    /// The masks one row further down, once a queen stands on the one square of the mask `queen`.
    /// Bits of `left` that move off the board do no harm, since `open` is 0 there.
    #[inline(always)]
    pub(crate) fn place(self, queen: u32) -> Masks {
        Masks {
            open: self.open ^ queen,
            left: (self.left | queen) << 1,
            right: (self.right | queen) >> 1,
        }
    }

    /// There are as many empty rows as open columns.
    pub(super) fn rows_left(self) -> u32 {
        self.open.count_ones()
    }
}

/// Each set bit of `mask` as a mask of its own: 10110 gives 00010, 00100 and 10000.
#[inline(always)]
pub(super) fn squares(mut mask: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        // Negating flips every bit above the lowest set one, so `&` leaves only that one.
        let lowest = mask & mask.wrapping_neg();
        mask ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

/// The number of ways to fill the empty rows.
///
/// The masks are separate arguments because a struct of three would be passed through memory.
pub(super) fn solutions(open: u32, left: u32, right: u32) -> u64 {
    let board = Masks { open, left, right };
    // With no open column, every row has its queen: that is one solution, and the loop is empty.
    let mut found = u64::from(open == 0);
    for queen in squares(board.safe()) {
        let next = board.place(queen);
        found += solutions(next.open, next.left, next.right);
    }
    found
}

/// The search on an `n` by `n` board, as a tree that a scheduler can split into tasks.
pub(crate) struct BitboardTree {
    n: u32,
}

impl Tree for BitboardTree {
    type Node = Masks;

    fn default_cutoff(&self) -> u32 {
        row_cutoff(self.n)
    }

    #[inline(always)]
    fn split(&self, board: &Masks, mut spawn: impl FnMut(Masks)) {
        squares(board.safe()).for_each(|queen| spawn(board.place(queen)));
    }

    fn is_small(&self, board: &Masks) -> bool {
        board.rows_left() < POLL_ROWS
    }

    fn count(&self, board: Masks) -> u64 {
        solutions(board.open, board.left, board.right)
    }

    fn key(&self, board: &Masks) -> Option<u32> {
        Some(board.open)
    }
}

/// The same search for a fork-join library. Only the strategy that compares schedulers needs this.
impl Kernel for BitboardTree {
    fn leaf_count(board: Masks) -> u64 {
        u64::from(board.open == 0)
    }

    #[inline(always)]
    fn fork<J: Join>(worker: &mut J::Worker<'_>, board: Masks, task_rows: u32) -> u64 {
        match board.safe() {
            0 => Self::leaf_count(board),
            _ if task_rows == 0 => solutions(board.open, board.left, board.right),
            safe => fork_squares::<J>(worker, board, safe, task_rows - 1),
        }
    }
}

/// Forks the first of the `safe` squares from the others.
fn fork_squares<J: Join>(
    worker: &mut J::Worker<'_>,
    board: Masks,
    safe: u32,
    task_rows: u32,
) -> u64 {
    let queen = safe & safe.wrapping_neg();
    let (child, others) = (board.place(queen), safe ^ queen);
    if others == 0 {
        return BitboardTree::fork::<J>(worker, child, task_rows);
    }
    let (first, rest) = J::join(
        worker,
        move |worker| BitboardTree::fork::<J>(worker, child, task_rows),
        move |worker| fork_squares::<J>(worker, board, others, task_rows),
    );
    first + rest
}

impl Solver<Queens> for Bitboard {
    fn name(&self) -> &str {
        "bitboard"
    }

    fn description(&self) -> &str {
        "Backtracking with three bit masks"
    }

    fn builds_on(&self) -> Option<&str> {
        Some("array")
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        admit(n)?;
        context.count_kernel(BitboardTree { n }, Masks::empty(n))
    }

    fn nodes(&self, &n: &u32, context: &Context) -> Result<Option<u64>, Error> {
        admit(n)?;
        context.count_nodes(&BitboardTree { n }, vec![Masks::empty(n)]).map(Some)
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn largest_default_size(&self) -> Option<u32> {
        Some(14)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_masks_are_those_of_the_example() {
        let on_board = |masks: Masks| [masks.open, masks.left & 0b11111, masks.right, masks.safe()];
        let row_1 = Masks::empty(5).place(0b01000);
        assert_eq!(on_board(row_1), [0b10111, 0b10000, 0b00100, 0b00011]);
        assert_eq!(on_board(row_1.place(0b00010)), [0b10101, 0b00100, 0b00011, 0b10000]);
    }
}
