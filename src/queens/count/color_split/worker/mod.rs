//! Counting one block, in two steps that a scheduler runs as separate tasks.
//!
//! 1. [`Worker::tile`] builds what all of the block's tasks need.
//! 2. [`Worker::count`] counts some of its cells. It only reads the tile, so several workers can
//!    share one.
//!
//! A join (`tile.rs`, `join.rs`) always counts the sparse color. It then counts the dense color too
//! (`counting.rs`), or sifts it (`sifting.rs`). `enumerating.rs` and `necklaces.rs` each have both
//! steps of their method.

mod counting;
mod enumerating;
mod join;
mod necklaces;
mod row_forms;
mod scratch;
mod sifting;
mod tile;

use super::part::{Block, Part};
use super::shape::Shape;
use crate::{Context, Error};
use enumerating::EnumerationTile;
use necklaces::NecklaceTile;
pub(super) use scratch::Worker;
use tile::JoinTile;

/// What the tasks of a block share.
pub(super) enum Tile {
    Join(JoinTile),
    Enumeration(EnumerationTile),
    Necklaces(Box<NecklaceTile>),
}

impl Worker {
    /// Builds the tile of a trimmed block that fits `shape`. Returns `None` if the block turns out
    /// to have more placements than the shape has room for; the caller must then split it.
    pub(super) fn tile(
        &mut self,
        part: &Part,
        block: &Block,
        shape: &Shape,
        context: &Context,
    ) -> Result<Option<Tile>, Error> {
        Ok(match shape {
            Shape::Join(shape) => self.join_tile(part, block, shape, context)?.map(Tile::Join),
            Shape::Necklaces(_) => {
                Some(Tile::Necklaces(self.necklace_tile(part, block, context)?.into()))
            }
            Shape::Enumeration(shape) => {
                Some(Tile::Enumeration(self.enumeration_tile(part, block, shape, context)?))
            }
        })
    }

    /// The subtotal, in twelfths, of one of the blocks that [`Shape::joins`] cuts the tile's into.
    pub(super) fn count(
        &mut self,
        part: &Part,
        tile: &Tile,
        block: &Block,
        context: &Context,
    ) -> Result<u128, Error> {
        match tile {
            Tile::Join(tile) => self.join(part, tile, block.u.clone(), context),
            Tile::Necklaces(tile) => self.count_necklaces(part, tile, block, context),
            Tile::Enumeration(tile) => self.enumerate(part, tile, block, context),
        }
    }
}
