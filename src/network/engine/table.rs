//! The transposition table: a cache of what the search found out about each position.
//!
//! Different orders of moves often lead to one position (a *transposition*): 22, 30, 45 gives the
//! same as 45, 30, 22. The table saves searching it twice, and remembers its best move for the next
//! depth. It has a fixed size, and all threads share it without a lock.
//!
//! Zobrist hashing: a position's key is the exclusive or of a random word for each chip, and one
//! more if Black is to move.
//!
//! A move changes only a few of those words, so the next key follows from the last in three steps.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Score;
use crate::network::{Color, Move, Position, Square};

/// What a search found out about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    /// The best move that was found, which a later search tries first.
    pub(super) best: Move,
    /// How many plies were searched below the position.
    pub(super) depth: u8,
    /// The value at that depth is within these bounds, which are equal if it is known exactly.
    pub(super) lower_bound: Score,
    pub(super) upper_bound: Score,
}

impl Entry {
    /// The entry as one word, so that it can be stored atomically. It is never 0.
    fn pack(self) -> u64 {
        let from = self.best.from().map_or(u8::MAX, |from| from.index() as u8);
        let ([a, b], [c, d]) = (self.lower_bound.0.to_le_bytes(), self.upper_bound.0.to_le_bytes());
        u64::from_le_bytes([self.depth, from, self.best.to().index() as u8, 0, a, b, c, d])
    }

    fn unpack(word: u64) -> Entry {
        let [depth, from, to, _, a, b, c, d] = word.to_le_bytes();
        let to = Square::from_index(to.into());
        Entry {
            best: match from {
                u8::MAX => Move::add(to),
                _ => Move::step(Square::from_index(from.into()), to),
            },
            depth,
            lower_bound: Score(i16::from_le_bytes([a, b])),
            upper_bound: Score(i16::from_le_bytes([c, d])),
        }
    }
}

/// Two words: a packed entry, and `entry ^ key`. A reader accepts the entry if the exclusive or of
/// the two is its key. If two threads wrote at once, and left one word each, that gives neither
/// key, and the slot is just a miss (Hyatt and Mann's lockless hashing).
type Slot = [AtomicU64; 2];

/// The two slots in which a key can be. The first keeps the deepest entry, which was the most work
/// to find, and the second the newest of the rest.
type Bucket = [Slot; 2];

/// A power of two of buckets, indexed by the low bits of a key.
pub(super) struct TranspositionTable(Box<[Bucket]>);

impl TranspositionTable {
    /// The largest table within `bytes`, but of at least one bucket.
    pub(super) fn new(bytes: u64) -> TranspositionTable {
        let buckets = 1 << (bytes / size_of::<Bucket>() as u64).max(1).ilog2();
        // Zeroed memory costs nothing until it is touched, which a quick search never does.
        TranspositionTable(bytemuck::zeroed_slice_box(buckets))
    }

    fn bucket(&self, key: Key) -> &Bucket {
        &self.0[key.0 as usize & (self.0.len() - 1)]
    }

    /// The entry of the position with this key, if it is still there.
    pub(super) fn get(&self, key: Key) -> Option<Entry> {
        self.bucket(key).iter().find_map(|[entry, checksum]| {
            let word = entry.load(Relaxed);
            (checksum.load(Relaxed) ^ word == key.0 && word != 0).then(|| Entry::unpack(word))
        })
    }

    /// Stores an entry in place of an older one.
    pub(super) fn insert(&self, key: Key, entry: Entry) {
        let [deepest, newest] = self.bucket(key);
        let is_deepest = entry.depth >= Entry::unpack(deepest[0].load(Relaxed)).depth;
        let [slot, checksum] = if is_deepest { deepest } else { newest };
        let word = entry.pack();
        slot.store(word, Relaxed);
        checksum.store(word ^ key.0, Relaxed);
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_table_keeps_the_deepest_and_the_newest() {
        let entry = |depth, best: &str| Entry {
            best: best.parse().unwrap(),
            depth,
            lower_bound: -Score::INFINITE,
            upper_bound: Score(-7),
        };
        let table = TranspositionTable::new(63);
        assert_eq!(table.get(Key(0)), None, "the empty board's key");
        let entries = [entry(5, "34"), entry(2, "11"), entry(1, "76-01")];
        (0..).zip(entries).for_each(|(key, entry)| table.insert(Key(key), entry));
        let found = [0, 1, 2].map(|key| table.get(Key(key)));
        assert_eq!(found, [Some(entries[0]), None, Some(entries[2])]);
    }
}
