//! Positions that several tests start from.

use queenside::network::{Color, Position};

use crate::support::position;

/// White, to move, has no square for a ninth chip.
pub const NO_MOVES: &str =
    ".B.B.B../......../.WW..WW./...B..../....B.../.WW..WW./......../.B.B.B.. w";

/// Six chips that make a network for White, from its left goal to its right one.
pub const WHITE_NETWORK: &str = "02 22 24 44 43 73";

/// White, to move, has five chips of a network, and completes it with 73 or 76.
pub fn white_wins_in_one() -> Position {
    position("02 22 24 44 43", "10 30 16 56 66", Color::White)
}
