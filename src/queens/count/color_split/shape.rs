//! How large a block may be, given the caches and the memory bound.

use std::ops::Range;

use super::kernels::{Counter, Generator, Layout, MAX_TAGS, Matrix, Pile, Sifter, Tree};

use super::part::{Block, Join, Part};
use crate::simd::MAX_LANES;

/// The limits on one part's blocks. They change how long it takes, never what it adds up to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) join: Join,
    /// The most `v` times `s` in a tile.
    pub(super) tile_sets: usize,
    /// The most `u` times `r` in one join.
    pub(super) stream_sets: usize,
    /// The most row sets, `r` or `s`.
    pub(super) row_sets: usize,
    /// The dense placements that sifting has room for, its working copies included.
    pub(super) room: usize,
    /// The bits of a worth cell. Only tests choose fewer than 16, to force the wide paths.
    pub(super) digit_bits: u32,
}

/// Typical placements of one row set: of the dense tile and stream, then the sparse ones.
fn list_lengths(part: &Part) -> [f64; 4] {
    [
        part.dense_tile().typical_placements(part.s.queens),
        part.dense_stream().typical_placements(part.r.queens),
        part.sparse_tile().typical_placements(part.r.sparse_queens()),
        part.sparse_stream().typical_placements(part.s.sparse_queens()),
    ]
}

/// The expected time of one cell of `part`, in rough nanoseconds: a fit to measured times.
pub(super) fn cell_cost(part: &Part) -> f64 {
    let [dense_tile, dense_stream, sparse_tile, sparse_stream] = list_lengths(part);
    let count = |tile: f64, stream: f64| 0.1 + (tile + 16.0) * stream / 750.0;
    let dense = match part.join() {
        Join::Count => count(dense_tile, dense_stream),
        // The greater the lead, the fewer pairs survive.
        Join::Sift => (dense_tile * dense_stream).powf(0.7) / (45.0 * part.lead() as f64),
    };
    dense + count(sparse_tile, sparse_stream)
}

/// Lists run this much longer than is typical, at most, averaged over a block.
const HEADROOM: f64 = 1.5;

/// The sparse lists pair `v` with `r` and `u` with `s`. They are short, so they may have this
/// many times the row sets of the dense lists.
const SPARSE_ALLOWANCE: usize = 4;

/// The most dense placements on one side of a block. Building a tile is one task, which must be
/// a small part of the whole count; on large boards more would gain little.
fn most_placements(n: usize) -> f64 {
    3e5 * f64::from(1 << n.saturating_sub(21).min(4))
}

impl Shape {
    /// The fastest shape, with its sides then multiplied by `scale`.
    pub(super) fn new(part: &Part, join: Join, scale: f64) -> Shape {
        let (tile_sets, stream_sets, row_sets) = match join {
            // A unit's two matrices stay in the second-level cache, and each stream serves many `v`.
            Join::Count => (4096, 512, 512),
            // A tile of four times the sets halves the work per pair, but the worth table, here
            // 2 MiB, is read at random and must stay near the second-level cache.
            Join::Sift => (2048, 512, 2048),
        };
        let [tile_length, stream_length, ..] = list_lengths(part);
        let fit = |sets: usize, length: f64, all: usize| {
            let sets = (sets.min(all) as f64).min(most_placements(part.n()) / length);
            ((sets * scale) as usize).clamp(1, MAX_TAGS)
        };
        let Block { v, u, r, s } = part.whole();
        let tile_sets = fit(tile_sets, tile_length, v.len() * s.len());
        let stream_sets =
            fit(stream_sets, stream_length, u.len() * r.len().next_multiple_of(MAX_LANES));
        // A single list may be several times as long as is typical.
        let tile_room = (Tree::COPIES * tile_sets.max(4)) as f64 * tile_length;
        let room = HEADROOM * tile_room.max((Sifter::COPIES * stream_sets) as f64 * stream_length);
        let row_sets = row_sets.min(r.len().max(s.len()));
        Shape { join, tile_sets, stream_sets, row_sets, room: room as usize, digit_bits: 16 }
    }

    /// The most `r` and `s` in a block.
    fn most_rows(&self) -> (usize, usize) {
        let most_s = self.row_sets.min(self.tile_sets).min(SPARSE_ALLOWANCE * self.stream_sets);
        (self.row_sets.min(self.stream_sets).min(SPARSE_ALLOWANCE * self.tile_sets), most_s)
    }

    /// Cuts a block in two if it is too large for one tile.
    pub(super) fn split(&self, block: &Block) -> Option<[Block; 2]> {
        let (most_r, most_s) = self.most_rows();
        if block.r.len() > most_r {
            return Some(cut(&block.r, most_r).map(|r| Block { r, ..block.clone() }));
        }
        if block.s.len() > most_s {
            return Some(cut(&block.s, most_s).map(|s| Block { s, ..block.clone() }));
        }

        let most_v = (self.tile_sets / block.s.len())
            .min(SPARSE_ALLOWANCE * self.tile_sets / block.r.len())
            .max(1);
        (block.v.len() > most_v)
            .then(|| cut(&block.v, most_v).map(|v| Block { v, ..block.clone() }))
    }

    /// How many `u` one join of this block's tile takes.
    pub(super) fn u_at_once(&self, block: &Block) -> usize {
        let most = self.stream_sets / block.r.len().next_multiple_of(MAX_LANES);
        let most = most.min(SPARSE_ALLOWANCE * self.stream_sets / block.s.len()).max(1);
        block.u.len().div_ceil(block.u.len().div_ceil(most))
    }

    /// Bounds on the bytes of one tile, and of a worker's buffers: lists, pile and worth table.
    pub(super) fn bytes(&self, part: &Part) -> [f64; 4] {
        let [dense_tile, dense_stream, sparse_tile, sparse_stream] =
            list_lengths(part).map(|length| HEADROOM * length);
        let (r, s) = self.most_rows();
        // A shelf is padded to its longest list, and to whole lanes.
        let slabs = |sets: usize, length: f64| {
            (sets + MAX_LANES) as f64 * (1.5 * length + 16.0) * (2 * part.n() + 1) as f64 / 8.0
        };
        // Streams take 8 bytes a placement, and one list at a time 12 more while it is sorted.
        // Both are vectors that grow by doubling.
        let streams = |sets: usize, length: f64| 2.0 * 8.0 * sets as f64 * length;
        let sorting = |sets: usize, length: f64| 2.0 * 12.0 * sets as f64 * length;

        let tile =
            slabs((SPARSE_ALLOWANCE * self.tile_sets).min(part.v.sets.len() * r), sparse_tile);
        let fixed = Generator::bytes(part.v.queens) + Counter::BYTES + Matrix::bytes(s, r);
        let lists = fixed as f64
            + streams(
                (SPARSE_ALLOWANCE * self.stream_sets).min(part.u.sets.len() * s),
                sparse_stream,
            )
            + sorting(r, sparse_tile).max(sorting(s, sparse_stream));
        match self.join {
            Join::Count => {
                let dense = streams(self.stream_sets, dense_stream)
                    + sorting(s, dense_tile).max(sorting(r, dense_stream));
                [
                    tile + slabs(self.tile_sets, dense_tile),
                    lists + dense + Matrix::bytes(r, s) as f64,
                    0.0,
                    0.0,
                ]
            }
            Join::Sift => {
                let (layout, room) = (Layout::new(part.n()), self.room.max(Pile::LEAST_ROOM));
                let tree = room / Tree::COPIES * Tree::bytes_per_placement(layout);
                let pile = room * layout.words() * size_of::<u32>();
                let worth = self.tile_sets * (self.stream_sets + MAX_LANES) * size_of::<u16>();
                [tile + tree as f64, lists, pile as f64, worth as f64]
            }
        }
    }
}

/// Cuts `range` in two, so that cutting on ends in equal ranges of at most `most`.
pub(super) fn cut(range: &Range<usize>, most: usize) -> [Range<usize>; 2] {
    let ranges = range.len().div_ceil(most);
    let middle = range.start + range.len() * (ranges / 2) / ranges;
    [range.start..middle, middle..range.end]
}
