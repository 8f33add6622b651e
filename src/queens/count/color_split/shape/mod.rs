//! How large a block may be, given the caches and the memory bound.
//!
//! A [`Shape`] holds the limits for one part, and says how much memory a worker needs for them.
//! The limits change how long a part takes, never what it adds up to.

mod cut;
mod enumeration;
mod join;
mod memory;
mod necklaces;

use std::ops::Range;

use super::method::Method;
use super::part::{Block, Part};
pub(super) use cut::{cut, overlap};
pub(super) use enumeration::EnumerationShape;
pub(super) use join::JoinShape;
pub(super) use memory::{ListLengths, WorkerBytes};
pub(super) use necklaces::NecklaceShape;

/// The limits on one part's blocks.
#[derive(Clone, Copy, Debug)]
pub(super) enum Shape {
    Join(JoinShape),
    Enumeration(EnumerationShape),
    Necklaces(NecklaceShape),
}

impl Shape {
    /// The fastest shape for `part`, with its sides then shrunk by the factor `scale`.
    pub(super) fn new(part: &Part, method: Method, scale: f64) -> Shape {
        match method {
            Method::Join(join) => Shape::Join(JoinShape::new(part, join, scale)),
            Method::Necklaces => Shape::Necklaces(NecklaceShape::new(part, scale)),
            Method::Enumerate(colors) => {
                Shape::Enumeration(EnumerationShape::new(part, colors, scale))
            }
        }
    }

    pub(super) fn method(&self) -> Method {
        match self {
            Shape::Join(shape) => Method::Join(shape.join),
            Shape::Enumeration(shape) => Method::Enumerate(shape.colors),
            Shape::Necklaces(_) => Method::Necklaces,
        }
    }

    /// Cuts a block in two if it is too large for one tile.
    pub(super) fn split(&self, part: &Part, block: &Block) -> Option<[Block; 2]> {
        match self {
            Shape::Join(shape) => shape.split(block),
            Shape::Enumeration(shape) => shape.split(part, block),
            Shape::Necklaces(shape) => shape.split(part, block),
        }
    }

    /// Cuts those cells of a tile's block that have these `u` into the blocks of single tasks.
    pub(super) fn joins(&self, part: &Part, tile: &Block, u: Range<usize>) -> Vec<Block> {
        if u.is_empty() {
            return Vec::new();
        }
        match self {
            Shape::Join(shape) => {
                let cuts = cut::even_cuts(u, shape.u_at_once(tile));
                cuts.map(|u| Block { u, ..tile.clone() }).collect()
            }
            Shape::Enumeration(shape) => shape.tasks(part, &Block { u, ..tile.clone() }),
            Shape::Necklaces(_) => NecklaceShape::tasks(part, &Block { u, ..tile.clone() }),
        }
    }

    /// What a worker needs for blocks of this shape.
    pub(super) fn bytes(&self, part: &Part) -> WorkerBytes {
        match self {
            Shape::Join(shape) => shape.bytes(part),
            Shape::Enumeration(shape) => shape.bytes(part),
            Shape::Necklaces(shape) => shape.bytes(part),
        }
    }
}
