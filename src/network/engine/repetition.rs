//! Seeing draws by repetition during a search.

use super::table::Key;
use crate::network::game::{Game, REPETITIONS};
use crate::network::{Color, Move};

/// Far more than a game has positions, so that few keys share a bucket.
const BUCKETS: usize = 1024;

/// The positions that led to the one being searched: first the game's, then the search's own.
pub(super) struct RepetitionHistory {
    /// The keys of the earlier positions, oldest first.
    keys: Vec<Key>,
    /// How many of `keys` fall in each bucket, `key % BUCKETS`. A position whose bucket has fewer
    /// than two cannot be a third occurrence, so `keys` is hardly ever scanned.
    counts: [u32; BUCKETS],
    /// The current position's key, and its side to move.
    key: Key,
    mover: Color,
}

impl RepetitionHistory {
    pub(super) fn new(game: &Game) -> RepetitionHistory {
        let keys: Vec<_> = game.history().iter().map(|(earlier, _)| Key::of(earlier)).collect();
        let mut counts = [0; BUCKETS];
        keys.iter().for_each(|key| counts[key.0 as usize % BUCKETS] += 1);
        RepetitionHistory {
            keys,
            counts,
            key: Key::of(game.position()),
            mover: game.position().mover(),
        }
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

    /// Follows the search as it makes `mv`.
    pub(super) fn push(&mut self, mv: Move) {
        self.keys.push(self.key);
        self.counts[self.key.0 as usize % BUCKETS] += 1;
        (self.key, self.mover) = (self.key_after(mv), self.mover.opponent());
    }

    /// Follows the search as it takes its last move back.
    pub(super) fn pop(&mut self) {
        self.key = self.keys.pop().expect("a pop follows a push");
        self.counts[self.key.0 as usize % BUCKETS] -= 1;
        self.mover = self.mover.opponent();
    }

    /// Whether `mv` would end the game by repetition.
    #[inline(always)]
    pub(super) fn is_drawn_by(&self, mv: Move) -> bool {
        let key = self.key_after(mv);
        self.counts[key.0 as usize % BUCKETS] as usize + 1 >= REPETITIONS
            && self.keys.iter().filter(|&&earlier| earlier == key).count() + 1 >= REPETITIONS
    }
}
