//! The transposition table: a fixed number of slots, shared by all threads without a lock.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Score;
use super::trail::Key;
use crate::network::{Move, Square};

/// What a search found out about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) best: Move,
    pub(super) depth: u8,
    /// The value at that depth is within these bounds.
    pub(super) at_least: Score,
    pub(super) at_most: Score,
}

impl Entry {
    fn pack(self) -> u64 {
        let from = self.best.from().map_or(u8::MAX, |from| from.index() as u8);
        let ([a, b], [c, d]) = (self.at_least.0.to_le_bytes(), self.at_most.0.to_le_bytes());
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
            at_least: Score(i16::from_le_bytes([a, b])),
            at_most: Score(i16::from_le_bytes([c, d])),
        }
    }
}

/// If two threads write a slot at once, its halves no longer fit any key (Hyatt and Mann's trick).
#[derive(Default)]
struct Slot {
    entry: AtomicU64,
    entry_xor_key: AtomicU64,
}

#[derive(Default)]
#[repr(align(32))]
struct Bucket {
    deepest: Slot,
    newest: Slot,
}

pub(super) struct Table(Box<[Bucket]>);

impl Table {
    /// The largest table within `bytes`, but of at least one bucket.
    pub(super) fn new(bytes: u64) -> Table {
        let buckets = 1 << (bytes / size_of::<Bucket>() as u64).max(1).ilog2();
        Table((0..buckets).map(|_: usize| Bucket::default()).collect())
    }

    fn bucket(&self, key: Key) -> &Bucket {
        &self.0[key.0 as usize & (self.0.len() - 1)]
    }

    pub(super) fn get(&self, key: Key) -> Option<Entry> {
        let Bucket { deepest, newest } = self.bucket(key);
        [deepest, newest].into_iter().find_map(|slot| {
            let word = slot.entry.load(Relaxed);
            (slot.entry_xor_key.load(Relaxed) ^ word == key.0 && word != 0)
                .then(|| Entry::unpack(word))
        })
    }

    pub(super) fn insert(&self, key: Key, entry: Entry) {
        let Bucket { deepest, newest } = self.bucket(key);
        let is_deepest = entry.depth >= Entry::unpack(deepest.entry.load(Relaxed)).depth;
        let (slot, word) = (if is_deepest { deepest } else { newest }, entry.pack());
        slot.entry.store(word, Relaxed);
        slot.entry_xor_key.store(word ^ key.0, Relaxed);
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
            at_least: -Score::INFINITE,
            at_most: Score(-7),
        };
        let table = Table::new(63);
        assert_eq!(table.get(Key(0)), None, "the empty board's key");
        let entries = [entry(5, "34"), entry(2, "11"), entry(1, "76-01")];
        (0..).zip(entries).for_each(|(key, entry)| table.insert(Key(key), entry));
        let found = [0, 1, 2].map(|key| table.get(Key(key)));
        assert_eq!(found, [Some(entries[0]), None, Some(entries[2])]);
    }
}
