//! `bitboard`: three masks.
//!
//! The arrays of `array` become three words, seen from the next row: the open columns, and the
//! squares attacked along each diagonal, which shift by one place per row. One expression gives
//! all safe squares of the row, so attacked ones are never tried, and nothing needs undoing.
//!
//! ```text
//! . . Q . .
//! . \ | / .     left = 01000    open = 11011    right = 00010    safe = 10001
//! ```

use super::POLL_ROWS;
use crate::queens::Queens;
use crate::runtime::tree::{self, Tree};
use crate::{Context, Error, Solver};

pub(crate) struct Bitboard;

/// A partly filled board, as its next row sees it.
#[derive(Clone, Copy)]
pub(super) struct Masks {
    pub(super) open: u32,
    pub(super) left: u32,
    pub(super) right: u32,
}

impl Masks {
    pub(super) fn empty(n: u32) -> Masks {
        Masks { open: ((1u64 << n) - 1) as u32, left: 0, right: 0 }
    }

    #[inline(always)]
    pub(super) fn safe(self) -> u32 {
        self.open & !(self.left | self.right)
    }

    #[inline(always)]
    pub(super) fn place(self, queen: u32) -> Masks {
        Masks {
            open: self.open ^ queen,
            left: (self.left | queen) << 1,
            right: (self.right | queen) >> 1,
        }
    }

    pub(super) fn rows_left(self) -> u32 {
        self.open.count_ones()
    }
}

/// The squares of a row's mask, each as a mask of its own.
#[inline(always)]
pub(super) fn squares(mut mask: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = mask & mask.wrapping_neg();
        mask ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

// The masks are separate arguments so that they stay in registers.
fn solutions(open: u32, left: u32, right: u32) -> u64 {
    let board = Masks { open, left, right };
    let mut found = u64::from(open == 0);
    for queen in squares(board.safe()) {
        let next = board.place(queen);
        found += solutions(next.open, next.left, next.right);
    }
    found
}

struct Search(u32);

impl Tree for Search {
    type Node = Masks;

    fn default_cutoff(&self) -> u32 {
        super::row_cutoff(self.0)
    }

    fn split(&self, board: &Masks, spawn: &mut dyn FnMut(Masks)) {
        squares(board.safe()).for_each(|queen| spawn(board.place(queen)));
    }

    fn is_small(&self, board: &Masks) -> bool {
        board.rows_left() < POLL_ROWS
    }

    fn count(&self, board: Masks) -> u64 {
        solutions(board.open, board.left, board.right)
    }
}

impl Solver<Queens> for Bitboard {
    fn name(&self) -> &str {
        "bitboard"
    }

    fn description(&self) -> &str {
        "Backtracking with three bit masks"
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        super::admit(n)?;
        tree::count(&Search(n), vec![Masks::empty(n)], context)
    }

    fn nodes(&self, &n: &u32, context: &Context) -> Result<Option<u64>, Error> {
        super::admit(n)?;
        tree::nodes(&Search(n), vec![Masks::empty(n)], context).map(Some)
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn largest_default_size(&self) -> Option<u32> {
        Some(14)
    }
}
