//! How long the lists of a part are, and how much memory they take.

use super::super::part::Part;
use crate::simd::MAX_LANES;

/// Memory is set aside for lists this many times as long as is typical, averaged over a block.
pub(super) const HEADROOM: f64 = 1.5;

/// How many placements one row set has with one column set, in each class.
pub(crate) struct ListLengths {
    pub(crate) dense_tile: f64,
    pub(crate) dense_stream: f64,
    pub(crate) sparse_tile: f64,
    pub(crate) sparse_stream: f64,
}

impl ListLengths {
    /// The typical lengths in `part`, times `factor`.
    pub(crate) fn new(part: &Part, factor: f64) -> ListLengths {
        ListLengths {
            dense_tile: factor * part.dense_tile().typical_placements(part.s.queens),
            dense_stream: factor * part.dense_stream().typical_placements(part.r.queens),
            sparse_tile: factor * part.sparse_tile().typical_placements(part.r.sparse_queens()),
            sparse_stream: factor * part.sparse_stream().typical_placements(part.s.sparse_queens()),
        }
    }
}

/// The slabs of `sets` lists of some `length`. A placement has a bit in each of a slab's 2N + 1
/// vectors. A group of row sets is padded to whole vectors, to its longest list, and to whole
/// layers of 16.
pub(super) fn slab_bytes(n: usize, sets: usize, length: f64) -> f64 {
    (sets + MAX_LANES) as f64 * (1.5 * length + 16.0) * (2 * n + 1) as f64 / 8.0
}

/// Streams take 8 bytes a placement, in a vector that grows by doubling.
pub(super) fn stream_bytes(sets: usize, length: f64) -> f64 {
    2.0 * 8.0 * sets as f64 * length
}

/// A list takes 12 more while it is sorted into slabs or a stream.
pub(super) fn sorting_bytes(sets: usize, length: f64) -> f64 {
    2.0 * 12.0 * sets as f64 * length
}

/// Bounds on the bytes of a worker's allocations. They are kept apart because each stays at
/// the largest size that any part has needed.
#[derive(Clone, Copy, Default)]
pub(crate) struct WorkerBytes {
    pub(super) tile: f64,
    /// Its lists and matrices.
    pub(super) lists: f64,
    /// Its placement buffer.
    pub(super) buffer: f64,
    /// Its multiplier table.
    pub(super) table: f64,
    /// What only enumeration uses.
    pub(super) enumeration: f64,
}

impl WorkerBytes {
    /// What a worker needs that has served both.
    pub(crate) fn max(self, other: WorkerBytes) -> WorkerBytes {
        WorkerBytes {
            tile: self.tile.max(other.tile),
            lists: self.lists.max(other.lists),
            buffer: self.buffer.max(other.buffer),
            table: self.table.max(other.table),
            enumeration: self.enumeration.max(other.enumeration),
        }
    }

    pub(crate) fn total(self) -> u64 {
        (self.tile + self.lists + self.buffer + self.table + self.enumeration) as u64
    }
}
