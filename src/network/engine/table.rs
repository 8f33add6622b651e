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

/// An entry, and the entry xor its key: if two threads write a slot at once, its halves no longer
/// fit any key (Hyatt and Mann's trick).
type Slot = [AtomicU64; 2];

/// The deepest entry with this hash, and the newest of the rest.
type Bucket = [Slot; 2];

pub(super) struct Table(Box<[Bucket]>);

impl Table {
    /// The largest table within `bytes`, but of at least one bucket.
    pub(super) fn new(bytes: u64) -> Table {
        let buckets = 1 << (bytes / size_of::<Bucket>() as u64).max(1).ilog2();
        // Zeroed memory costs nothing until it is touched, which a quick search never does.
        Table(bytemuck::zeroed_slice_box(buckets))
    }

    fn bucket(&self, key: Key) -> &Bucket {
        &self.0[key.0 as usize & (self.0.len() - 1)]
    }

    pub(super) fn get(&self, key: Key) -> Option<Entry> {
        self.bucket(key).iter().find_map(|[entry, seal]| {
            let word = entry.load(Relaxed);
            (seal.load(Relaxed) ^ word == key.0 && word != 0).then(|| Entry::unpack(word))
        })
    }

    pub(super) fn insert(&self, key: Key, entry: Entry) {
        let [deepest, newest] = self.bucket(key);
        let is_deepest = entry.depth >= Entry::unpack(deepest[0].load(Relaxed)).depth;
        let ([slot, seal], word) = (if is_deepest { deepest } else { newest }, entry.pack());
        slot.store(word, Relaxed);
        seal.store(word ^ key.0, Relaxed);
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
