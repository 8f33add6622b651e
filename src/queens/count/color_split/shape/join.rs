//! The shapes of blocks that are counted or sifted.
//!
//! Larger blocks are faster, because a tile is built once and serves every stream of its block.
//! They stop gaining when their tables leave the cache, and they need more memory.

use super::super::kernels::{
    Counter, DiagonalTree, Generator, MAX_TAGS, Matrix, PlacementBuffer, Sifter, WordLayout,
};
use super::super::method::Join;
use super::super::part::{Block, Part};
use super::cut::cut;
use super::memory::{HEADROOM, ListLengths, WorkerBytes, slab_bytes, sorting_bytes, stream_bytes};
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

/// The limits on the blocks of a part whose dense color is joined.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JoinShape {
    pub(crate) join: Join,
    /// The most pairs of a `v` and an `s` in a tile.
    pub(crate) tile_sets: usize,
    /// The most pairs of a `u` and an `r` in one join.
    pub(crate) stream_sets: usize,
    /// The most `r`, and the most `s`, in a block.
    pub(crate) row_sets: usize,
    /// The dense placements that sifting has room for, its working copies included.
    pub(crate) room: usize,
    /// The bits of a cell of the multiplier table, and half those of a dot product's lane. Only
    /// tests choose fewer than 16, to make small boards take the paths for large numbers.
    pub(crate) digit_bits: u32,
}

/// The most dense placements in a tile, or in the streams of one join.
///
/// Building a tile is one task, which must be a small part of the whole count. So the limit doubles
/// with each size from N = 22 to 25. Beyond that, more would gain little.
fn most_placements(n: usize) -> f64 {
    3e5 * f64::from(1 << n.saturating_sub(21).min(4))
}

impl JoinShape {
    /// The fastest shape for `part`, with its tile and stream then shrunk by the factor `scale`.
    pub(crate) fn new(part: &Part, join: Join, scale: f64) -> JoinShape {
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
        JoinShape { join, tile_sets, stream_sets, row_sets, room, digit_bits: u16::BITS }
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
    pub(crate) fn split(&self, block: &Block) -> Option<[Block; 2]> {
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
    pub(crate) fn u_at_once(&self, block: &Block) -> usize {
        let for_dense = self.stream_sets / block.r.len().next_multiple_of(MAX_LANES);
        let for_sparse = SPARSE_ALLOWANCE * self.stream_sets / block.s.len();
        let joins = block.u.len().div_ceil(for_dense.min(for_sparse).max(1));
        block.u.len().div_ceil(joins)
    }

    /// What a worker needs for blocks of this shape.
    pub(crate) fn bytes(&self, part: &Part) -> WorkerBytes {
        let ListLengths { dense_tile, dense_stream, sparse_tile, sparse_stream } =
            ListLengths::new(part, HEADROOM);
        let (r, s) = (self.most_r(), self.most_s());
        let slabs = |sets, length| slab_bytes(part.n(), sets, length);

        // The sparse color is counted, whichever join the dense one has.
        let sparse_tile_sets = (SPARSE_ALLOWANCE * self.tile_sets).min(part.v.sets.len() * r);
        let sparse_stream_sets = (SPARSE_ALLOWANCE * self.stream_sets).min(part.u.sets.len() * s);
        let tile = slabs(sparse_tile_sets, sparse_tile);
        let lists = (Generator::bytes(part.v.queens) + Counter::BYTES + Matrix::bytes(s, r)) as f64
            + stream_bytes(sparse_stream_sets, sparse_stream)
            + sorting_bytes(r, sparse_tile).max(sorting_bytes(s, sparse_stream));
        match self.join {
            Join::Count => {
                let dense_slabs = slabs(self.tile_sets, dense_tile);
                let dense_lists = stream_bytes(self.stream_sets, dense_stream)
                    + sorting_bytes(s, dense_tile).max(sorting_bytes(r, dense_stream));
                let lists = lists + dense_lists + Matrix::bytes(r, s) as f64;
                WorkerBytes { tile: tile + dense_slabs, lists, ..WorkerBytes::default() }
            }
            Join::Sift => {
                let layout = WordLayout::new(part.n());
                let room = self.room.max(PlacementBuffer::LEAST_ROOM);
                let tree = room / DiagonalTree::COPIES * DiagonalTree::bytes_per_placement(layout);
                let buffer = (room * layout.words() * size_of::<u32>()) as f64;
                let table = self.tile_sets * (self.stream_sets + MAX_LANES) * size_of::<u16>();
                WorkerBytes {
                    tile: tile + tree as f64,
                    lists,
                    buffer,
                    table: table as f64,
                    enumeration: 0.0,
                }
            }
        }
    }
}
