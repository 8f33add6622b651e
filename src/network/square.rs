//! One square of the board.

use std::fmt;

/// Square `xy`: column `x` from the left and row `y` from the top, each from 0 to 7.
///
/// Squares sort by name: `00`, `01`, ... `07`, `10`, ... `77`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square in column `x` and row `y`, unless that is off the board.
    pub const fn new(x: u8, y: u8) -> Option<Square> {
        if x < 8 && y < 8 { Some(Square(8 * x + y)) } else { None }
    }

    /// The column, from the left.
    #[inline(always)]
    pub const fn x(self) -> u8 {
        self.0 / 8 % 8
    }

    /// The row, from the top.
    #[inline(always)]
    pub const fn y(self) -> u8 {
        self.0 % 8
    }

    /// The square whose [`index`](Self::index) is the low six bits of `index`.
    #[inline(always)]
    pub(super) const fn from_index(index: u32) -> Square {
        Square(index as u8 % 64)
    }

    /// `8 * x + y`: the square's bit in a bitboard, and its place in a table.
    ///
    /// It is always below 64; `% 64` lets the compiler drop the bounds check of each look-up.
    #[inline(always)]
    pub(super) const fn index(self) -> usize {
        self.0 as usize % 64
    }

    /// The square `dx` to the right and `dy` down, if there is one.
    pub(super) const fn offset(self, dx: i8, dy: i8) -> Option<Square> {
        Square::new(self.x().wrapping_add_signed(dx), self.y().wrapping_add_signed(dy))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.x(), self.y())
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
