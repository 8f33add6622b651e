//! How large a block may be, given the caches and the memory bound.
//!
//! Larger blocks are faster, because a tile is built once and serves every stream of its block.
//! They stop gaining when their tables leave the cache, and they need more memory. A [`Shape`]
//! holds the limits for one part, and says how much memory a worker needs for them.

use std::ops::Range;

use super::kernels::{
    Counter, DiagonalTree, Generator, MAX_TAGS, Matrix, PlacementBuffer, Sifter, WordLayout,
};
use super::part::{Block, Join, Part};
use crate::simd::MAX_LANES;

/// For counting: a unit's two matrices stay in the second-level cache, and each stream that is
/// listed serves many `v`.
const COUNT_ROW_SETS: usize = 512;
const COUNT_TILE_SETS: usize = 4096;
/// For sifting: a larger tile means less work for each pair. But the multiplier table has
/// `SIFT_TILE_SETS * STREAM_SETS` cells, or 2 MiB, is read at random, and must stay near the
/// second-level cache.
const SIFT_TILE_SETS: usize = 2048;
const STREAM_SETS: usize = 512;
/// The sparse lists pair `v` with `r`, and `u` with `s`. They are short, so they may have this many
/// times the row sets of the dense lists.
const SPARSE_ALLOWANCE: usize = 4;
/// Memory is set aside for lists this many times as long as is typical, averaged over a block.
const HEADROOM: f64 = 1.5;

/// The limits on one part's blocks. They change how long it takes, never what it adds up to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) join: Join,
    /// The most pairs of a `v` and an `s` in a tile.
    pub(super) tile_sets: usize,
    /// The most pairs of a `u` and an `r` in one join.
    pub(super) stream_sets: usize,
    /// The most `r`, and the most `s`, in a block.
    pub(super) row_sets: usize,
    /// The dense placements that sifting has room for, its working copies included.
    pub(super) room: usize,
    /// The bits of a cell of the multiplier table, and half those of a dot product's lane. Only
    /// tests choose fewer than 16, to make small boards take the paths for large numbers.
    pub(super) digit_bits: u32,
}

/// How many placements one row set has with one column set, in each class.
struct ListLengths {
    dense_tile: f64,
    dense_stream: f64,
    sparse_tile: f64,
    sparse_stream: f64,
}

impl ListLengths {
    /// The typical lengths in `part`, times `factor`.
    fn new(part: &Part, factor: f64) -> ListLengths {
        ListLengths {
            dense_tile: factor * part.dense_tile().typical_placements(part.s.queens),
            dense_stream: factor * part.dense_stream().typical_placements(part.r.queens),
            sparse_tile: factor * part.sparse_tile().typical_placements(part.r.sparse_queens()),
            sparse_stream: factor * part.sparse_stream().typical_placements(part.s.sparse_queens()),
        }
    }
}

/// The expected time of one cell of `part`, in rough nanoseconds. The numbers in the two formulas
/// are fitted to measured times.
pub(super) fn cell_cost(part: &Part) -> f64 {
    let ListLengths { dense_tile, dense_stream, sparse_tile, sparse_stream } =
        ListLengths::new(part, 1.0);
    // Counting takes time for each pair, and for the unused bits of the slabs.
    let count = |tile: f64, stream: f64| 0.1 + (tile + 16.0) * stream / 750.0;
    let dense = match part.join() {
        Join::Count => count(dense_tile, dense_stream),
        // Sifting skips more as the lists grow, and the greater the lead, the fewer pairs are left.
        Join::Sift => (dense_tile * dense_stream).powf(0.7) / (45.0 * part.lead() as f64),
    };
    dense + count(sparse_tile, sparse_stream)
}

/// The most dense placements in a tile, or in the streams of one join.
///
/// Building a tile is one task, which must be a small part of the whole count. So the limit doubles
/// with each size from N = 22 to 25. Beyond that, more would gain little.
fn most_placements(n: usize) -> f64 {
    3e5 * f64::from(1 << n.saturating_sub(21).min(4))
}

impl Shape {
    /// The fastest shape for `part`, with its tile and stream then shrunk by the factor `scale`.
    pub(super) fn new(part: &Part, join: Join, scale: f64) -> Shape {
        let (tile_sets, row_sets) = match join {
            Join::Count => (COUNT_TILE_SETS, COUNT_ROW_SETS),
            Join::Sift => (SIFT_TILE_SETS, SIFT_TILE_SETS),
        };
        let ListLengths { dense_tile, dense_stream, .. } = ListLengths::new(part, 1.0);
        let fit = |sets: usize, length: f64, in_part: usize| {
            let sets = (sets.min(in_part) as f64).min(most_placements(part.n()) / length);
            ((sets * scale) as usize).clamp(1, MAX_TAGS)
        };
        let Block { v, u, r, s } = part.whole();
        let tile_sets = fit(tile_sets, dense_tile, v.len() * s.len());
        let stream_sets =
            fit(STREAM_SETS, dense_stream, u.len() * r.len().next_multiple_of(MAX_LANES));
        // A single list may be several times as long as is typical, so allow for at least four.
        let tile_room = (DiagonalTree::COPIES * tile_sets.max(4)) as f64 * dense_tile;
        let stream_room = (Sifter::COPIES * stream_sets) as f64 * dense_stream;
        let room = (HEADROOM * tile_room.max(stream_room)) as usize;
        let row_sets = row_sets.min(r.len().max(s.len()));
        Shape { join, tile_sets, stream_sets, row_sets, room, digit_bits: u16::BITS }
    }

    /// The most `r` in a block. They are the rows of the dense stream and of the sparse tile.
    fn most_r(&self) -> usize {
        self.row_sets.min(self.stream_sets).min(SPARSE_ALLOWANCE * self.tile_sets)
    }

    /// The most `s` in a block. They are the rows of the dense tile and of the sparse stream.
    fn most_s(&self) -> usize {
        self.row_sets.min(self.tile_sets).min(SPARSE_ALLOWANCE * self.stream_sets)
    }

    /// Cuts a block in two if it is too large for one tile.
    pub(super) fn split(&self, block: &Block) -> Option<[Block; 2]> {
        if block.r.len() > self.most_r() {
            return Some(cut(&block.r, self.most_r()).map(|r| Block { r, ..block.clone() }));
        }
        if block.s.len() > self.most_s() {
            return Some(cut(&block.s, self.most_s()).map(|s| Block { s, ..block.clone() }));
        }
        let for_dense = self.tile_sets / block.s.len();
        let for_sparse = SPARSE_ALLOWANCE * self.tile_sets / block.r.len();
        let most_v = for_dense.min(for_sparse).max(1);
        (block.v.len() > most_v)
            .then(|| cut(&block.v, most_v).map(|v| Block { v, ..block.clone() }))
    }

    /// How many `u` to join with this block's tile at once, so that the joins are few and even.
    pub(super) fn u_at_once(&self, block: &Block) -> usize {
        let for_dense = self.stream_sets / block.r.len().next_multiple_of(MAX_LANES);
        let for_sparse = SPARSE_ALLOWANCE * self.stream_sets / block.s.len();
        let joins = block.u.len().div_ceil(for_dense.min(for_sparse).max(1));
        block.u.len().div_ceil(joins)
    }

    /// What a worker needs for blocks of this shape.
    pub(super) fn bytes(&self, part: &Part) -> WorkerBytes {
        let ListLengths { dense_tile, dense_stream, sparse_tile, sparse_stream } =
            ListLengths::new(part, HEADROOM);
        let (r, s) = (self.most_r(), self.most_s());
        // A placement has a bit in each of a slab's 2N + 1 vectors. A group of row sets is padded
        // to whole vectors, to its longest list, and to whole layers of 16.
        let slabs = |sets: usize, length: f64| {
            (sets + MAX_LANES) as f64 * (1.5 * length + 16.0) * (2 * part.n() + 1) as f64 / 8.0
        };
        // Streams take 8 bytes a placement, and one list at a time 12 more while it is sorted.
        // Both are vectors that grow by doubling.
        let streams = |sets: usize, length: f64| 2.0 * 8.0 * sets as f64 * length;
        let sorting = |sets: usize, length: f64| 2.0 * 12.0 * sets as f64 * length;

        // The sparse color is counted, whichever join the dense one has.
        let sparse_tile_sets = (SPARSE_ALLOWANCE * self.tile_sets).min(part.v.sets.len() * r);
        let sparse_stream_sets = (SPARSE_ALLOWANCE * self.stream_sets).min(part.u.sets.len() * s);
        let tile = slabs(sparse_tile_sets, sparse_tile);
        let lists = (Generator::bytes(part.v.queens) + Counter::BYTES + Matrix::bytes(s, r)) as f64
            + streams(sparse_stream_sets, sparse_stream)
            + sorting(r, sparse_tile).max(sorting(s, sparse_stream));
        match self.join {
            Join::Count => {
                let dense_slabs = slabs(self.tile_sets, dense_tile);
                let dense_lists = streams(self.stream_sets, dense_stream)
                    + sorting(s, dense_tile).max(sorting(r, dense_stream));
                let lists = lists + dense_lists + Matrix::bytes(r, s) as f64;
                WorkerBytes { tile: tile + dense_slabs, lists, buffer: 0.0, table: 0.0 }
            }
            Join::Sift => {
                let layout = WordLayout::new(part.n());
                let room = self.room.max(PlacementBuffer::LEAST_ROOM);
                let tree = room / DiagonalTree::COPIES * DiagonalTree::bytes_per_placement(layout);
                let buffer = (room * layout.words() * size_of::<u32>()) as f64;
                let table = self.tile_sets * (self.stream_sets + MAX_LANES) * size_of::<u16>();
                WorkerBytes { tile: tile + tree as f64, lists, buffer, table: table as f64 }
            }
        }
    }
}

/// Bounds on the bytes of a worker's four allocations. They are kept apart because each stays at
/// the largest size that any part has needed.
#[derive(Clone, Copy, Default)]
pub(super) struct WorkerBytes {
    tile: f64,
    /// Its lists and matrices.
    lists: f64,
    /// Its placement buffer.
    buffer: f64,
    /// Its multiplier table.
    table: f64,
}

impl WorkerBytes {
    /// What a worker needs that has served both.
    pub(super) fn max(self, other: WorkerBytes) -> WorkerBytes {
        WorkerBytes {
            tile: self.tile.max(other.tile),
            lists: self.lists.max(other.lists),
            buffer: self.buffer.max(other.buffer),
            table: self.table.max(other.table),
        }
    }

    pub(super) fn total(self) -> u64 {
        (self.tile + self.lists + self.buffer + self.table) as u64
    }
}

/// Cuts `range` in two, at a point from which further cuts end in nearly equal ranges of at most
/// `most`. With `most` = 4, the range `0..12` is cut at 4, not at 6, and ends as three ranges.
pub(super) fn cut(range: &Range<usize>, most: usize) -> [Range<usize>; 2] {
    let ranges = range.len().div_ceil(most);
    let middle = range.start + range.len() * (ranges / 2) / ranges;
    [range.start..middle, middle..range.end]
}
