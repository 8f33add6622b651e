//! The two sides, and the parts of the board that belong to each.

use std::fmt;

use super::SquareSet;

/// A side. White moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Joins the left column to the right one.
    White,
    /// Joins the top row to the bottom one.
    Black,
}

impl Color {
    /// White, then Black: the order of every array that is indexed by `color as usize`.
    pub(crate) const BOTH: [Color; 2] = [Color::White, Color::Black];

    /// The other side.
    #[inline(always)]
    #[must_use]
    pub const fn opponent(self) -> Color {
        match self {
            Color::White => Color::Black,
            Color::Black => Color::White,
        }
    }

    /// This side's two goals: left then right, or top then bottom.
    #[inline(always)]
    pub const fn goals(self) -> [SquareSet; 2] {
        match self {
            Color::White => [SquareSet(0x7e), SquareSet(0x7e << 56)],
            Color::Black => [SquareSet(0x0001_0101_0101_0100), SquareSet(0x0080_8080_8080_8000)],
        }
    }

    /// Where this side's chips may stand: its own goals, and the 6 by 6 interior.
    #[inline(always)]
    pub(crate) fn territory(self) -> SquareSet {
        let [first_goal, second_goal] = self.goals();
        first_goal | second_goal | SquareSet::INTERIOR
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Color::White => "White",
            Color::Black => "Black",
        })
    }
}
