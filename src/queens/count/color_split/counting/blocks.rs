//! What counting shares with sifting: the sides of their blocks, and the sparse color.

use std::ops::Range;

use super::super::listing::Generator;
use super::super::method::HEADROOM;
use super::super::part::{Axis, Block, KindWeights, Part};
use super::super::ranges::{cut, even_cuts};
use super::join::Counter;
use super::matrix::{Matrix, Weights};
use super::slabs::{LaneOrder, Slabs};
use super::stream::Stream;
use crate::simd::MAX_LANES;
use crate::{Context, Error};

/// The most pairs of a `u` and an `r` in one task.
const STREAM_SETS: usize = 512;
/// The sparse lists pair `v` with `r`, and `u` with `s`. They are short, so they may have this many
/// times the row sets of the dense lists.
const SPARSE_ALLOWANCE: usize = 4;

/// The limits on a block.
#[derive(Clone, Copy)]
pub(crate) struct Sides {
    /// The most pairs of a `v` and an `s` in a tile.
    pub(crate) tile_sets: usize,
    /// The most pairs of a `u` and an `r` in one task.
    pub(crate) stream_sets: usize,
    /// The most `r`. They are the rows of the dense stream and of the sparse tile.
    pub(crate) r: usize,
    /// The most `s`. They are the rows of the dense tile and of the sparse stream.
    pub(crate) s: usize,
}

impl Sides {
    /// Sides of at most `tile_sets`, and of `row_sets` along `r` and `s`, shrunk by `scale`.
    pub(crate) fn new(part: &Part, tile_sets: usize, row_sets: usize, scale: f64) -> Sides {
        // Building a tile is one task, which must be a small part of the whole count. So the limit
        // doubles with each size from N = 22 to 25. Beyond that, more would gain little.
        let most_placements = 3e5 * f64::from(1 << part.n().saturating_sub(21).min(4));
        let fit = |sets: usize, length: f64| {
            (((sets as f64).min(most_placements / length) * scale) as usize).max(1)
        };
        let [tile, stream] = part.dense_lengths();
        let Block { v, u, r, s } = part.whole();
        let tile_sets = fit(tile_sets.min(v.len() * s.len()), tile);
        let stream_sets =
            fit(STREAM_SETS.min(u.len() * r.len().next_multiple_of(MAX_LANES)), stream);
        let row_sets = row_sets.min(r.len().max(s.len()));
        let r = row_sets.min(stream_sets).min(SPARSE_ALLOWANCE * tile_sets);
        let s = row_sets.min(tile_sets).min(SPARSE_ALLOWANCE * stream_sets);
        Sides { tile_sets, stream_sets, r, s }
    }

    /// Cuts a block in two if it is too large for one tile.
    pub(crate) fn split(&self, block: &Block) -> Option<[Block; 2]> {
        if block.r.len() > self.r {
            return Some(cut(&block.r, self.r).map(|r| Block { r, ..block.clone() }));
        }
        if block.s.len() > self.s {
            return Some(cut(&block.s, self.s).map(|s| Block { s, ..block.clone() }));
        }
        let for_dense = self.tile_sets / block.s.len();
        let for_sparse = SPARSE_ALLOWANCE * self.tile_sets / block.r.len();
        let most_v = for_dense.min(for_sparse).max(1);
        (block.v.len() > most_v)
            .then(|| cut(&block.v, most_v).map(|v| Block { v, ..block.clone() }))
    }

    /// How many `u` to join with this block's tile at once, so that the tasks are few and even.
    pub(crate) fn u_at_once(&self, tile: &Block) -> usize {
        let for_dense = self.stream_sets / tile.r.len().next_multiple_of(MAX_LANES);
        let for_sparse = SPARSE_ALLOWANCE * self.stream_sets / tile.s.len();
        let tasks = tile.u.len().div_ceil(for_dense.min(for_sparse).max(1));
        tile.u.len().div_ceil(tasks)
    }

    /// The tasks for those cells of `tile` that have these `u`.
    pub(crate) fn tasks(&self, tile: &Block, u: Range<usize>) -> Vec<Block> {
        even_cuts(u, self.u_at_once(tile)).map(|u| Block { u, ..tile.clone() }).collect()
    }

    /// The memory for the sparse color: that of its tiles, and that of a [`SparseCounter`].
    pub(crate) fn sparse_bytes(&self, part: &Part) -> [f64; 2] {
        let [tile, stream] = part.sparse_lengths().map(|length| HEADROOM * length);
        let tile_sets = (SPARSE_ALLOWANCE * self.tile_sets).min(part.v.sets.len() * self.r);
        let stream_sets = (SPARSE_ALLOWANCE * self.stream_sets).min(part.u.sets.len() * self.s);
        let fixed =
            Generator::bytes(part.v.queens) + Counter::BYTES + Matrix::bytes(self.s, self.r);
        let sorting =
            Stream::sorting_bytes(self.r, tile).max(Stream::sorting_bytes(self.s, stream));
        let scratch = fixed as f64 + Stream::bytes(stream_sets, stream) + sorting;
        [Slabs::bytes(part.n(), tile_sets, tile), scratch]
    }
}

/// The sparse tile of one `v`, and the layout of its units' sparse matrices. It covers only those
/// of the block's `r` and `s` that symmetry keeps with this `v`.
pub(crate) struct SparseTile {
    pub(crate) v: usize,
    pub(crate) slabs: Slabs,
    /// For each `s`, its row of the matrix.
    s_positions: Vec<u32>,
    /// For each row of the matrix, the kind of its `s`.
    pub(crate) s_kinds: Vec<u8>,
    /// For each column of the matrix, the kind of its `r`.
    pub(crate) r_kinds: Vec<u8>,
}

impl SparseTile {
    /// `r_order` gives the matrix's columns, and `s_positions` its rows.
    pub(crate) fn new(
        part: &Part,
        block: &Block,
        v: usize,
        r_order: LaneOrder,
        s_positions: Vec<u32>,
        generator: &mut Generator,
        context: &Context,
    ) -> Result<SparseTile, Error> {
        let entry = &part.v.sets[v];
        let listing = part.list_sparse_tile(v, part.r.kept(&block.r, entry));
        let slabs = Slabs::new(generator, &listing, r_order, context)?;
        let kinds_by_position = |axis: &Axis, first: usize, positions: &[u32]| {
            let mut kinds = vec![0; positions.len()];
            for (index, &position) in (first..).zip(positions) {
                kinds[position as usize] = axis.kind(index, entry) as u8;
            }
            kinds
        };
        let s_kinds = kinds_by_position(&part.s, block.s.start, &s_positions);
        let r_kinds = kinds_by_position(&part.r, block.r.start, &slabs.positions);
        Ok(SparseTile { v, slabs, s_positions, s_kinds, r_kinds })
    }
}

/// Counts the sparse color of one unit after another.
#[derive(Default)]
pub(crate) struct SparseCounter {
    pub(crate) counter: Counter,
    /// The stream of each `u` of the task, from `first_u` on.
    streams: Vec<Stream>,
    first_u: usize,
    /// The unit's counts, with a row for each `s` and a column for each `r`.
    pub(crate) counts: Matrix,
    /// The weights of those cells.
    pub(crate) weights: Weights,
}

impl SparseCounter {
    /// Lists the streams of a task's block. They then serve every `v`.
    pub(crate) fn start(
        &mut self,
        part: &Part,
        block: &Block,
        generator: &mut Generator,
        context: &Context,
    ) -> Result<(), Error> {
        self.first_u = block.u.start;
        self.streams.resize_with(block.u.len(), Stream::default);
        block.u.clone().zip(&mut self.streams).try_for_each(|(u, stream)| {
            stream.fill(generator, &part.list_sparse_stream(u, block.s.clone()), context)
        })
    }

    /// Fills `counts` and `weights`, for the unit of `u` and the tile's `v`.
    pub(crate) fn count(
        &mut self,
        tile: &SparseTile,
        u: usize,
        weights: KindWeights,
        context: &Context,
    ) -> Result<(), Error> {
        self.weights.set(weights, &tile.s_kinds, &tile.r_kinds);
        let stream = &self.streams[u - self.first_u];
        self.counter.join(&tile.slabs, stream, &tile.s_positions, &mut self.counts, context)
    }
}
