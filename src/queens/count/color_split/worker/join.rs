//! What both kinds of join share: their inputs, and the sparse color, which is always counted.

use std::ops::Range;

use super::super::kernels::Stream;
use super::super::part::{Block, KindWeights, Part};
use super::scratch::Worker;
use super::tile::{DenseTile, JoinTile, Subtile};
use crate::{Context, Error};

/// What stays the same while a tile is joined with the streams of some `u`.
pub(super) struct JoinInputs<'a> {
    pub(super) part: &'a Part,
    pub(super) tile: &'a JoinTile,
    pub(super) u_range: Range<usize>,
    pub(super) context: &'a Context,
}

impl JoinInputs<'_> {
    /// False if symmetry or the spread bound rule out every cell of the unit within the block.
    pub(super) fn has_unit(&self, v: usize, u: usize) -> bool {
        self.part.trim(&Block { v: v..v + 1, u: u..u + 1, ..self.tile.block.clone() }).is_some()
    }
}

impl Worker {
    /// The subtotal, in twelfths, of the cells of the tile's block that have these `u`. There may
    /// be at most [`u_at_once`](super::super::shape::JoinShape::u_at_once) of them.
    pub(super) fn join(
        &mut self,
        part: &Part,
        tile: &JoinTile,
        u: Range<usize>,
        context: &Context,
    ) -> Result<u128, Error> {
        let Some(block) = part.trim(&Block { u, ..tile.block.clone() }) else { return Ok(0) };
        let inputs = JoinInputs { part, tile, u_range: block.u, context };
        self.list_sparse_streams(&inputs)?;
        match &tile.dense {
            DenseTile::Slabs(slabs) => self.count_dense(&inputs, slabs),
            DenseTile::Tree(tree) => self.sift(&inputs, tree),
        }
    }

    /// Fills `sparse_streams`. They then serve every `v` of the tile.
    fn list_sparse_streams(&mut self, inputs: &JoinInputs) -> Result<(), Error> {
        self.sparse_streams.resize_with(inputs.u_range.len(), Stream::default);
        for (u, stream) in inputs.u_range.clone().zip(&mut self.sparse_streams) {
            let listing = inputs.part.list_sparse_stream(u, inputs.tile.block.s.clone());
            stream.fill(&mut self.generator, &listing, inputs.context)?;
        }
        Ok(())
    }

    /// Fills `sparse_counts` and `weights`, for the unit of `u` and the subtile's `v`.
    pub(super) fn count_sparse(
        &mut self,
        inputs: &JoinInputs,
        subtile: &Subtile,
        u: usize,
        weights: KindWeights,
    ) -> Result<(), Error> {
        self.weights.set(weights, &subtile.s_kinds, &subtile.r_kinds);
        let stream = &self.sparse_streams[u - inputs.u_range.start];
        let rows = &subtile.s_positions;
        self.counter.join(&subtile.sparse, stream, rows, &mut self.sparse_counts, inputs.context)
    }
}
