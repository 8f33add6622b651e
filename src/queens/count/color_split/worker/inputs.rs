//! The arguments that the steps of a join share.

use std::ops::Range;

use super::super::part::{Block, Part};
use super::tile::Tile;
use crate::Context;

/// What stays the same while a tile is joined with the streams of some `u`.
pub(super) struct JoinInputs<'a> {
    pub(super) part: &'a Part,
    pub(super) tile: &'a Tile,
    pub(super) u_range: Range<usize>,
    pub(super) context: &'a Context,
}

impl JoinInputs<'_> {
    /// False if symmetry or the spread bound rule out every cell of the unit within the block.
    pub(super) fn has_unit(&self, v: usize, u: usize) -> bool {
        self.part.trim(&Block { v: v..v + 1, u: u..u + 1, ..self.tile.block.clone() }).is_some()
    }
}
