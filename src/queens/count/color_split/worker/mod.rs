//! Counting one block, in two steps that a scheduler runs as separate tasks.
//!
//! 1. [`Worker::tile`] builds the tiles of both colors, for the block's `v`.
//! 2. [`Worker::join`] lists the streams of a few `u`, and joins them with those tiles. It only
//!    reads the tiles, so several workers can share them.
//!
//! A join always counts the sparse color (`join.rs`). It then counts the dense color too
//! (`counting.rs`), or sifts it (`sifting.rs`).

mod counting;
mod join;
mod scratch;
mod sifting;
mod tile;

use std::ops::Range;

use super::part::{Block, Part};
use crate::{Context, Error};
use join::JoinInputs;
pub(super) use scratch::Worker;
use tile::DenseTile;
pub(super) use tile::Tile;

impl Worker {
    /// The subtotal, in twelfths, of the cells of the tile's block that have these `u`. There may
    /// be at most [`u_at_once`](super::shape::Shape::u_at_once) of them.
    pub(super) fn join(
        &mut self,
        part: &Part,
        tile: &Tile,
        u: Range<usize>,
        context: &Context,
    ) -> Result<u128, Error> {
        let Some(block) = part.trim(&Block { u, ..tile.block.clone() }) else { return Ok(0) };
        let inputs = JoinInputs { part, tile, u_range: block.u, context };
        self.list_sparse_streams(&inputs)?;
        match &tile.dense {
            DenseTile::Slabs(slabs) => self.count(&inputs, slabs),
            DenseTile::Tree(tree) => self.sift(&inputs, tree),
        }
    }
}
