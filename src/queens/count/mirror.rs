//! `mirror`: search half of the boards, and double the count.
//!
//! The mirror image of a solution, left to right, is another solution. One of the two has its top
//! queen in the left half of the board. So try only those squares in the top row, and count each
//! solution twice.
//!
//! An odd board has a middle column, and a top queen there stays in place under the mirror. Then
//! the second queen tells the two images apart. It cannot be in the middle too, so it is the one
//! that keeps to the left half. On the 5 by 5 board, we try the squares marked `?`:
//!
//! ```text
//! ? ? ? . .        . . Q . .
//! . . . . .        ? ? . . .      with the top queen in the middle
//! ```
//!
//! The top queen in the columns 0, 1 and 2 then gives 2 + 2 + 1 solutions, and twice that is 10.
//!
//! All else is `bitboard`'s search. A row is a *mask*, a word with a bit for each square. A board,
//! [`Masks`], gives the mask of the `safe` squares of its next row, and `place` puts a queen on one.
//! So a node costs the same as there, and there are half as many. `symmetry`, the next strategy,
//! also uses the turns of the board.

use super::bitboard::{Bitboard, Masks, solutions, squares};
use super::limits::{POLL_ROWS, admit, row_cutoff};
use crate::queens::Queens;
use crate::{Context, Error, Solver, Tree};

pub(crate) struct Mirror;

/// The search on an `n` by `n` board, as a tree that a scheduler can split into tasks.
struct MirrorTree {
    n: u32,
    /// The squares of a row's left half, with the middle one if there is one.
    left_half: u32,
    /// The middle square of a row; 0 on an even board.
    middle: u32,
}

impl MirrorTree {
    fn new(n: u32) -> MirrorTree {
        let whole_row = Masks::empty(n).open;
        let right_half = (1 << (n / 2)) - 1;
        let middle = if n % 2 == 1 { 1 << (n / 2) } else { 0 };
        MirrorTree { n, left_half: whole_row ^ right_half, middle }
    }

    /// Whether `board` is its own mirror image: it is empty, or its one queen is in the middle.
    fn is_own_image(&self, board: Masks) -> bool {
        let taken_columns = Masks::empty(self.n).open ^ board.open;
        taken_columns == 0 || taken_columns == self.middle
    }

    /// The squares to try in the next row.
    fn choices(&self, board: Masks) -> u32 {
        if self.is_own_image(board) { board.safe() & self.left_half } else { board.safe() }
    }
}

impl Tree for MirrorTree {
    type Node = Masks;

    fn default_cutoff(&self) -> u32 {
        row_cutoff(self.n)
    }

    fn split(&self, &board: &Masks, mut spawn: impl FnMut(Masks)) {
        squares(self.choices(board)).for_each(|queen| spawn(board.place(queen)));
    }

    fn is_small(&self, &board: &Masks) -> bool {
        // `count` tries every safe square, so it may take over only once the half is chosen.
        board.rows_left() < POLL_ROWS && !self.is_own_image(board)
    }

    fn count(&self, board: Masks) -> u64 {
        2 * solutions(board.open, board.left, board.right)
    }

    fn key(&self, board: &Masks) -> Option<u32> {
        Some(board.open)
    }
}

impl Solver<Queens> for Mirror {
    fn name(&self) -> &str {
        "mirror"
    }

    fn description(&self) -> &str {
        "Bitboards, on half of the first row"
    }

    fn builds_on(&self) -> Option<&str> {
        Some("bitboard")
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        admit(n)?;
        if n < 2 {
            // The one solution of these boards is its own image.
            return Bitboard.solve(&n, context);
        }
        context.count_tree(&MirrorTree::new(n), vec![Masks::empty(n)])
    }

    fn nodes(&self, &n: &u32, context: &Context) -> Result<Option<u64>, Error> {
        admit(n)?;
        context.count_nodes(&MirrorTree::new(n), vec![Masks::empty(n)]).map(Some)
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
    fn five_queens_count_as_in_the_example() {
        let (tree, empty) = (MirrorTree::new(5), Masks::empty(5));
        assert_eq!(tree.choices(empty), 0b11100);
        let context = Context::builder().threads(1).build().unwrap();
        let found = |top| context.count_tree(&tree, vec![empty.place(top)]).unwrap() / 2;
        assert_eq!([0b10000, 0b01000, 0b00100].map(found), [2, 2, 1]);
    }
}
