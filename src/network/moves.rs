//! The two kinds of move: an *add* puts a new chip on the board, and a *step* moves one.

use super::{Square, SquareSet};

/// An add, written `34`, or a step, written `34-52`. It may well be illegal.
///
/// The moves of one position sort by name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    /// A square's index, or `OFF_BOARD`. Unlike an `Option`, it becomes a mask without a branch.
    from: u8,
    to: Square,
}

/// The `from` of an add: one past the last square.
const OFF_BOARD: u8 = 64;

impl Move {
    /// Puts a new chip on `to`.
    #[inline(always)]
    pub const fn add(to: Square) -> Move {
        Move { from: OFF_BOARD, to }
    }

    /// Lifts the chip on `from` and puts it on `to`.
    #[inline(always)]
    pub const fn step(from: Square, to: Square) -> Move {
        Move { from: from.index() as u8, to }
    }

    /// The square that a step leaves; `None` for an add.
    #[inline(always)]
    pub const fn from(self) -> Option<Square> {
        if self.from < OFF_BOARD { Some(Square::from_index(self.from as u32)) } else { None }
    }

    /// The square on which the chip lands.
    #[inline(always)]
    pub const fn to(self) -> Square {
        self.to
    }

    /// The square that a step leaves, as a set. It is empty for an add.
    #[inline(always)]
    pub(super) fn lifted(self) -> SquareSet {
        SquareSet(u64::from(self.from < OFF_BOARD) << (self.from % OFF_BOARD))
    }

    /// The squares that the move empties or fills.
    #[inline(always)]
    pub(super) fn changed(self) -> SquareSet {
        self.lifted() | self.to.into()
    }
}
