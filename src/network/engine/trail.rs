//! Keys of positions, and the repetitions among those that led to the current one.

use crate::network::game::{Game, REPETITIONS};
use crate::network::{Color, Move, Position, SquareSet};

/// A position's Zobrist hash: the exclusive or of a random word for each chip, and one for the turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key(pub(super) u64);

const BLACK_TO_MOVE: u64 = scramble(128);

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
    fn of(position: &Position) -> Key {
        let turn = if position.mover() == Color::Black { BLACK_TO_MOVE } else { 0 };
        let with_chips = |key: Key, color| key.toggle(color, position.chips(color));
        Color::BOTH.into_iter().fold(Key(turn), with_chips)
    }

    fn toggle(self, color: Color, chips: SquareSet) -> Key {
        Key(chips.iter().fold(self.0, |key, chip| key ^ CHIP_WORDS[color as usize][chip.index()]))
    }

    #[inline(always)]
    fn after(self, mover: Color, mv: Move) -> Key {
        let words = &CHIP_WORDS[mover as usize];
        let lifted = mv.from().map_or(0, |from| words[from.index()]);
        Key(self.0 ^ BLACK_TO_MOVE ^ lifted ^ words[mv.to().index()])
    }
}

const TALLIES: usize = 1024;

/// The positions of the game, and then those of the line that is being searched.
pub(super) struct Trail {
    keys: Vec<Key>,
    /// How many keys have each remainder, which nearly always spares a look through them.
    tallies: [u32; TALLIES],
    key: Key,
    mover: Color,
}

impl Trail {
    pub(super) fn new(game: &Game) -> Trail {
        let keys: Vec<_> = game.history().iter().map(|(earlier, _)| Key::of(earlier)).collect();
        let mut tallies = [0; TALLIES];
        keys.iter().for_each(|key| tallies[key.0 as usize % TALLIES] += 1);
        Trail { keys, tallies, key: Key::of(game.position()), mover: game.position().mover() }
    }

    pub(super) fn key(&self) -> Key {
        self.key
    }

    #[inline(always)]
    pub(super) fn key_after(&self, mv: Move) -> Key {
        self.key.after(self.mover, mv)
    }

    #[inline(always)]
    pub(super) fn mover(&self) -> Color {
        self.mover
    }

    pub(super) fn push(&mut self, mv: Move) {
        self.keys.push(self.key);
        self.tallies[self.key.0 as usize % TALLIES] += 1;
        (self.key, self.mover) = (self.key_after(mv), self.mover.opponent());
    }

    pub(super) fn pop(&mut self) {
        self.key = self.keys.pop().expect("a pop follows a push");
        self.tallies[self.key.0 as usize % TALLIES] -= 1;
        self.mover = self.mover.opponent();
    }

    /// Whether `mv` would end the game by repetition.
    #[inline(always)]
    pub(super) fn is_drawn_by(&self, mv: Move) -> bool {
        let key = self.key_after(mv);
        self.tallies[key.0 as usize % TALLIES] as usize + 1 >= REPETITIONS
            && self.keys.iter().filter(|&&earlier| earlier == key).count() + 1 >= REPETITIONS
    }
}
