//! Zobrist hashing: a position's key is the exclusive or of a random word for each chip, and one
//! more if Black is to move.
//!
//! A move changes only a few of those words, so the next key follows from the last in three steps.

use crate::network::{Color, Move, Position};

/// A position's hash. The engine takes two positions with the same key to be the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key(pub(super) u64);

/// The random word that follows the 128 of the chips.
const BLACK_TO_MOVE: u64 = scramble(128);

/// A random word for each color and square.
static CHIP_WORDS: [[u64; 64]; 2] = {
    let mut words = [[0; 64]; 2];
    let mut index = 0;
    while index < 128 {
        words[index / 64][index % 64] = scramble(index as u64);
        index += 1;
    }
    words
};

/// SplitMix64's output function, which unlike a library's generator can run at compile time.
const fn scramble(index: u64) -> u64 {
    let word = (index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

impl Key {
    /// The key of `position`, from all of its chips.
    pub(super) fn of(position: &Position) -> Key {
        let mut key = if position.mover() == Color::Black { BLACK_TO_MOVE } else { 0 };
        for color in Color::BOTH {
            for chip in position.chips(color).iter() {
                key ^= CHIP_WORDS[color as usize][chip.index()];
            }
        }
        Key(key)
    }

    /// The key after `mover` has played `mv`.
    #[inline(always)]
    pub(super) fn after(self, mover: Color, mv: Move) -> Key {
        let words = &CHIP_WORDS[mover as usize];
        let lifted = mv.from().map_or(0, |from| words[from.index()]);
        Key(self.0 ^ BLACK_TO_MOVE ^ lifted ^ words[mv.to().index()])
    }
}
