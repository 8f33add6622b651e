//! Adds and steps.

use super::{Square, SquareSet};

/// An add, written `34`, or a step, written `34-52`. It may well be illegal.
///
/// A position's moves are ordered as their names are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    /// A square's index, or `HAND`: unlike an `Option`, it becomes a mask without a branch.
    from: u8,
    to: Square,
}

/// Where an added chip comes from.
const HAND: u8 = 64;

impl Move {
    /// Puts a new chip on `to`.
    #[inline(always)]
    pub const fn add(to: Square) -> Move {
        Move { from: HAND, to }
    }

    /// Lifts the chip on `from` and puts it on `to`.
    #[inline(always)]
    pub const fn step(from: Square, to: Square) -> Move {
        Move { from: from.index() as u8, to }
    }

    /// The square that a step leaves; `None` for an add.
    #[inline(always)]
    pub const fn from(self) -> Option<Square> {
        if self.from < HAND { Some(Square::from_index(self.from as u32)) } else { None }
    }

    /// The square on which the chip lands.
    #[inline(always)]
    pub const fn to(self) -> Square {
        self.to
    }

    /// [`from`](Self::from) as a set.
    #[inline(always)]
    pub(super) fn lifted(self) -> SquareSet {
        SquareSet(u64::from(self.from < HAND) << (self.from % HAND))
    }

    /// The squares that the move empties or fills.
    #[inline(always)]
    pub(super) fn changed(self) -> SquareSet {
        self.lifted() | self.to.into()
    }
}
