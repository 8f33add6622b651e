//! A set of squares in one 64-bit word: a bitboard.
//!
//! Bit `8 * x + y` stands for square `xy`. So each column is a byte, and the bits come in the order
//! of the squares' names:
//!
//! ```text
//! y\x  0  1  2  3  4  5  6  7
//!  0   0  8 16 24 32 40 48 56
//!  1   1  9 17 25 33 41 49 57      << 1  moves every square down
//!  2   2 10 18 26 34 42 50 58      >> 1  up
//!  3   3 11 19 27 35 43 51 59      << 8  right
//!  4   4 12 20 28 36 44 52 60      >> 8  left
//!  5   5 13 21 29 37 45 53 61
//!  6   6 14 22 30 38 46 54 62
//!  7   7 15 23 31 39 47 55 63
//! ```
//!
//! For example, White's left goal is squares `01` to `06`, which are bits 1 to 6: `0x7e`. A shift
//! by 1 carries a square over the end of its column into the next one, so it needs a mask.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::Square;

/// A set of squares.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SquareSet(pub(super) u64);

impl SquareSet {
    /// No squares.
    pub const EMPTY: SquareSet = SquareSet(0);
    /// The four corners, on which no chip may stand.
    pub(crate) const CORNERS: SquareSet = SquareSet(0x8100_0000_0000_0081);
    /// The squares that are neither a goal nor a corner.
    pub(crate) const INTERIOR: SquareSet = SquareSet(0x007e_7e7e_7e7e_7e00);

    /// Whether `square` is in the set.
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 == 1
    }

    /// The number of squares.
    #[inline(always)]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether there are no squares.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The squares, in order.
    #[inline(always)]
    pub fn iter(mut self) -> impl Iterator<Item = Square> {
        std::iter::from_fn(move || self.pop())
    }

    /// Removes and returns the first square, which is the lowest set bit.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<Square> {
        if self.is_empty() {
            return None;
        }
        let first = Square::from_index(self.0.trailing_zeros());
        self.0 &= self.0 - 1;
        Some(first)
    }
}

impl From<Square> for SquareSet {
    #[inline(always)]
    fn from(square: Square) -> SquareSet {
        SquareSet(1 << square.index())
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> SquareSet {
        squares.into_iter().fold(SquareSet::EMPTY, |set, square| set | square.into())
    }
}

impl BitAnd for SquareSet {
    type Output = SquareSet;

    #[inline(always)]
    fn bitand(self, other: SquareSet) -> SquareSet {
        SquareSet(self.0 & other.0)
    }
}

impl BitOr for SquareSet {
    type Output = SquareSet;

    #[inline(always)]
    fn bitor(self, other: SquareSet) -> SquareSet {
        SquareSet(self.0 | other.0)
    }
}

impl BitXor for SquareSet {
    type Output = SquareSet;

    #[inline(always)]
    fn bitxor(self, other: SquareSet) -> SquareSet {
        SquareSet(self.0 ^ other.0)
    }
}

impl Not for SquareSet {
    type Output = SquareSet;

    #[inline(always)]
    fn not(self) -> SquareSet {
        SquareSet(!self.0)
    }
}

impl BitOrAssign for SquareSet {
    #[inline(always)]
    fn bitor_assign(&mut self, other: SquareSet) {
        self.0 |= other.0;
    }
}

impl BitXorAssign for SquareSet {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: SquareSet) {
        self.0 ^= other.0;
    }
}

impl fmt::Debug for SquareSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
