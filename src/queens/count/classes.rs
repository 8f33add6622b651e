//! Counting solutions up to symmetry.
//!
//! Solutions that are turns or mirror images of each other form a *class*. Most classes have eight
//! members, but a solution that a half turn leaves unchanged has only four in its class, and one
//! that a quarter turn leaves unchanged has two. Burnside's lemma says that the number of classes
//! is the mean, over the eight symmetries, of the solutions that each leaves unchanged. For N = 8:
//!
//! ```text
//! no change   half turn   two quarter turns   four mirrors
//! (   92    +     4     +       2 * 0       +    4 * 0    ) / 8  =  12 classes
//! ```
//!
//! So besides the total we need only the symmetric solutions, which are few and quick to count.

use super::bitboard::squares;
use super::limits::{admit, row_cutoff};
use crate::{Context, Error, Tree};

/// A subtree with fewer rows left runs without polling; each step fills two rows or four.
const POLL_ROWS: u32 = 15;

/// The solutions that are their own image under a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetric {
    /// Includes the quarter-turn ones.
    pub(crate) half_turn: u128,
    pub(crate) quarter_turn: u128,
}

impl Symmetric {
    /// Counts them directly, which takes a small fraction of the time that Q(n) takes.
    pub(crate) fn count(n: u32, context: &Context) -> Result<Symmetric, Error> {
        admit(n)?;
        Ok(Symmetric {
            half_turn: SymmetricTree::<2> { n }.total(context)?,
            quarter_turn: SymmetricTree::<4> { n }.total(context)?,
        })
    }

    /// The number of classes among `total` solutions, by Burnside's lemma; `None` if it would not
    /// be whole, which proves a count wrong.
    pub(crate) fn fundamental(self, n: u32, total: u128) -> Option<u128> {
        // A queen attacks its own mirror image, so from N = 2 no mirror leaves a solution unchanged.
        let mirrored = if n < 2 { 4 * total } else { 0 };
        let fixed = total + self.half_turn + 2 * self.quarter_turn + mirrored;
        fixed.is_multiple_of(8).then_some(fixed / 8)
    }
}

/// The search for solutions that a turn of `360 / QUEENS` degrees leaves unchanged. Each step
/// places `QUEENS` queens: one, and its images under that turn.
struct SymmetricTree<const QUEENS: usize> {
    n: u32,
}

impl<const QUEENS: usize> SymmetricTree<QUEENS> {
    fn total(&self, context: &Context) -> Result<u128, Error> {
        let n = self.n;
        let mut board = Board::empty(n);
        // On an odd board one queen must be its own image, so it stands in the center.
        if n % 2 == 1 {
            board = board.place(n / 2, 1 << (n / 2));
        }
        if !(board.rows_left() as usize).is_multiple_of(QUEENS) {
            return Ok(0);
        }
        if n < 2 {
            return context.count_tree(self, vec![board]);
        }
        // Mirroring pairs the solutions, so the top queen can keep to the left half.
        let left_half = (0..n / 2).filter_map(|column| self.place(board, 0, column));
        Ok(2 * context.count_tree(self, left_half.collect())?)
    }

    /// Places a queen and its images, unless one of them is attacked.
    #[inline(always)]
    fn place(&self, board: Board, row: u32, column: u32) -> Option<Board> {
        let (far_row, far_column) = (self.n - 1 - row, self.n - 1 - column);
        let images = [(row, column), (far_row, far_column), (column, far_row), (far_column, row)];
        images[..QUEENS]
            .iter()
            .try_fold(board, |board, &(row, column)| board.try_place(row, column))
    }

    #[inline(always)]
    fn children(&self, board: Board, row: u32) -> impl Iterator<Item = Board> {
        squares(board.safe(row))
            .filter_map(move |queen| self.place(board, row, queen.trailing_zeros()))
    }
}

impl<const QUEENS: usize> Tree for SymmetricTree<QUEENS> {
    type Node = Board;

    fn default_cutoff(&self) -> u32 {
        row_cutoff(self.n) / 2
    }

    fn split(&self, &board: &Board, spawn: impl FnMut(Board)) {
        if let Some(row) = board.next_row() {
            self.children(board, row).for_each(spawn);
        }
    }

    fn is_small(&self, board: &Board) -> bool {
        board.rows_left() < POLL_ROWS
    }

    fn count(&self, board: Board) -> u64 {
        board
            .next_row()
            .map_or(1, |row| self.children(board, row).map(|child| self.count(child)).sum())
    }
}

/// A board that takes queens in any order: its free rows and columns, and its taken diagonals.
#[derive(Clone, Copy)]
struct Board {
    rows: u32,
    columns: u32,
    /// Bit `column + row`.
    rising: u64,
    /// Bit `column + 31 - row`.
    falling: u64,
}

impl Board {
    fn empty(n: u32) -> Board {
        let all = ((1u64 << n) - 1) as u32;
        Board { rows: all, columns: all, rising: 0, falling: 0 }
    }

    fn rows_left(self) -> u32 {
        self.rows.count_ones()
    }

    /// The topmost row without a queen.
    #[inline(always)]
    fn next_row(self) -> Option<u32> {
        (self.rows != 0).then(|| self.rows.trailing_zeros())
    }

    /// The safe squares of a free row.
    #[inline(always)]
    fn safe(self, row: u32) -> u32 {
        self.columns & !((self.rising >> row | self.falling >> (31 - row)) as u32)
    }

    /// Places a queen, given as a mask, on a safe square of a free row.
    #[inline(always)]
    fn place(self, row: u32, queen: u32) -> Board {
        Board {
            rows: self.rows ^ 1 << row,
            columns: self.columns ^ queen,
            rising: self.rising | u64::from(queen) << row,
            falling: self.falling | u64::from(queen) << (31 - row),
        }
    }

    /// Places a queen, unless its square is attacked.
    #[inline(always)]
    fn try_place(self, row: u32, column: u32) -> Option<Board> {
        let is_row_free = (self.rows >> row) & 1 == 1;
        let is_safe = (self.safe(row) >> column) & 1 == 1;
        (is_row_free & is_safe).then(|| self.place(row, 1 << column))
    }
}
