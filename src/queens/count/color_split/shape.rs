//! How large a block may be, given the caches and the memory bound.

use std::ops::Range;

use super::kernels::{Counter, Generator, Layout, MAX_TAGS, Matrix, Pile, Tree};
use super::knob;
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
    /// The most dense placements that sifting holds of either side.
    pub(super) placements: usize,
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
    let count = |tile: f64, stream: f64| 0.1 + (tile + 16.0) * stream / 1000.0;
    let dense = match part.join() {
        Join::Count => count(dense_tile, dense_stream),
        Join::Sift => (dense_tile * dense_stream).powf(0.7) / 250.0,
    };
    dense + count(sparse_tile, sparse_stream)
}

/// Lists run this much longer than is typical, at most, averaged over a block.
const HEADROOM: f64 = 1.5;

impl Shape {
    /// The fastest shape, with its sides then multiplied by `scale`.
    pub(super) fn new(part: &Part, join: Join, scale: f64) -> Shape {
        let [tile_length, stream_length, ..] = list_lengths(part);
        let whole = part.whole();
        let fit = |sets: usize, length: f64, all: u64| {
            let sets = (sets as f64).min(knob("ITEMS", 4 << 20) as f64 / length).min(all as f64);
            ((sets * scale) as usize).clamp(1, MAX_TAGS)
        };
        let (tiles, streams) =
            ((whole.v.len() * whole.s.len()) as u64, (whole.u.len() * whole.r.len()) as u64);
        let (tile_sets, stream_sets, row_sets) = match join {
            Join::Count => (knob("CT", 4096), knob("CS", 1024), knob("CR", 512)),
            Join::Sift => (knob("ST", 2048), knob("SS", 1024), knob("SR", 2048)),
        };
        let (tile_sets, stream_sets) =
            (fit(tile_sets, tile_length, tiles), fit(stream_sets, stream_length, streams));
        let row_sets = row_sets.min(whole.r.len().max(whole.s.len()));
        let placements = HEADROOM
            * ((tile_sets as f64).max(4.0) * tile_length).max(stream_sets as f64 * stream_length);
        Shape {
            join,
            tile_sets,
            stream_sets,
            row_sets,
            placements: placements as usize,
            digit_bits: 16,
        }
    }

    /// Cuts a block in two if it is too large for one tile.
    pub(super) fn split(&self, block: &Block) -> Option<[Block; 2]> {
        let (most_r, most_s) =
            (self.row_sets.min(self.stream_sets), self.row_sets.min(self.tile_sets));
        if block.r.len() > most_r {
            return Some(cut(&block.r, most_r).map(|r| Block { r, ..block.clone() }));
        }
        if block.s.len() > most_s {
            return Some(cut(&block.s, most_s).map(|s| Block { s, ..block.clone() }));
        }
        // The sparse tile has `r` for its rows.
        let most_v =
            (self.tile_sets / block.s.len()).min(4 * self.tile_sets / block.r.len()).max(1);
        (block.v.len() > most_v)
            .then(|| cut(&block.v, most_v).map(|v| Block { v, ..block.clone() }))
    }

    /// How many `u` one join of this block's tile takes.
    pub(super) fn u_at_once(&self, block: &Block) -> usize {
        let most = (self.stream_sets / block.r.len().next_multiple_of(MAX_LANES)).max(1);
        block.u.len().div_ceil(block.u.len().div_ceil(most))
    }

    /// Bounds on the bytes of one tile, and of a worker's buffers: lists, pile and worth table.
    pub(super) fn bytes(&self, part: &Part) -> [f64; 4] {
        let [dense_tile, dense_stream, sparse_tile, sparse_stream] =
            list_lengths(part).map(|length| HEADROOM * length);
        let (r, s) = (self.row_sets.min(self.stream_sets), self.row_sets.min(self.tile_sets));
        // A shelf is padded to its longest list, and to 32 row sets.
        let slabs = |sets: usize, length: f64| {
            (sets + 32) as f64 * (2.0 * length + 16.0) * (2 * part.n() + 1) as f64 / 8.0
        };
        // Lists are built in vectors that grow by doubling, at up to 12 bytes a placement.
        let lists = |sets: usize, length: f64| 2.0 * 2.0 * 12.0 * sets as f64 * length;
        let tile = slabs((4 * self.tile_sets).max(r).min(part.v.sets.len() * r), sparse_tile);
        let fixed = Generator::bytes(part.v.queens) + Counter::BYTES + Matrix::bytes(s, r);
        let scratch = fixed as f64 + lists(r, sparse_tile) + lists(s, sparse_stream);
        match self.join {
            Join::Count => [
                tile + slabs(self.tile_sets, dense_tile),
                scratch
                    + lists(s, dense_tile)
                    + lists(r, dense_stream)
                    + 2.0 * Matrix::bytes(r, s) as f64,
                0.0,
                0.0,
            ],
            Join::Sift => {
                let (layout, placements) =
                    (Layout::new(part.n()), self.placements.max(Pile::LEAST_CAPACITY));
                let pile = Pile::ROOM * placements * layout.words() * size_of::<u32>();
                let worth = self.tile_sets * (self.stream_sets + MAX_LANES) * size_of::<u16>();
                [
                    tile + (placements * Tree::bytes_per_placement(layout)) as f64,
                    scratch,
                    pile as f64,
                    worth as f64,
                ]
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
