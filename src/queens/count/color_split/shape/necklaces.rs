//! The shapes of blocks that are counted by necklaces.
//!
//! Tiles are cut only between families, and have one family of `v`. A task does all or half of the
//! work of one family of `u`.

use std::ops::Range;

use super::super::kernels::{Counter, Generator, Matrix};
use super::super::part::{Axis, Block, Part};
use super::cut::{cut, even_cuts};
use super::memory::{HEADROOM, ListLengths, WorkerBytes, slab_bytes, sorting_bytes};

/// Smaller blocks leave more lanes of their slabs idle. Larger ones gain little more, and make
/// tasks too long to share among many threads.
const MOST_R: usize = 256;
const MOST_S: usize = 512;

/// The limits on the blocks of a part that is counted by necklaces. A single family may exceed
/// them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NecklaceShape {
    pub(crate) r: usize,
    pub(crate) s: usize,
}

/// Cuts `range` between two families, if it has several and more than `most` sets.
fn cut_between_families(
    axis: &Axis,
    range: &Range<usize>,
    most: usize,
) -> Option<[Range<usize>; 2]> {
    let [even_half, _] = (range.len() > most).then(|| cut(range, most))?;
    let starts = axis.families(range).skip(1).map(|family| family.start);
    let middle = starts.min_by_key(|start| start.abs_diff(even_half.end))?;
    Some([range.start..middle, middle..range.end])
}

impl NecklaceShape {
    pub(super) fn new(part: &Part, scale: f64) -> NecklaceShape {
        let [r, s] = [MOST_R, MOST_S].map(|side| ((side as f64 * scale) as usize).max(part.n()));
        NecklaceShape { r, s }
    }

    /// Cuts a block in two if it is too large for one tile.
    pub(super) fn split(&self, part: &Part, block: &Block) -> Option<[Block; 2]> {
        if let Some(halves) = cut_between_families(&part.v, &block.v, 1) {
            return Some(halves.map(|v| Block { v, ..block.clone() }));
        }
        if let Some(halves) = cut_between_families(&part.r, &block.r, self.r) {
            return Some(halves.map(|r| Block { r, ..block.clone() }));
        }
        let halves = cut_between_families(&part.s, &block.s, self.s)?;
        Some(halves.map(|s| Block { s, ..block.clone() }))
    }

    /// Cuts a block that fits one tile into the blocks of single tasks.
    pub(super) fn tasks(part: &Part, block: &Block) -> Vec<Block> {
        let halves = |family: Range<usize>| {
            // If neither family is its own mirror image, the units fall into two groups that share
            // no stream, so each can be a task.
            let is_whole =
                part.v.sets[block.v.start].is_own_mirror || part.u.sets[family.start].is_own_mirror;
            even_cuts(family.clone(), family.len().div_ceil(if is_whole { 1 } else { 2 }))
        };
        part.u.families(&block.u).flat_map(halves).map(|u| Block { u, ..block.clone() }).collect()
    }

    /// What a worker needs for blocks of this shape.
    pub(super) fn bytes(&self, part: &Part) -> WorkerBytes {
        let ListLengths { dense_tile, dense_stream, sparse_tile, sparse_stream } =
            ListLengths::new(part, HEADROOM);
        let (r, s) = (self.r.min(part.r.sets.len()), self.s.min(part.s.sets.len()));
        // Each set of a necklace occurs on one parity, and about half of them on the other too.
        let both_parities = |sets: usize| sets * 8 / 5;
        let columns = both_parities(part.v.lines.count()) as f64;
        let (r_sets, s_sets) = (both_parities(r), both_parities(s));
        let slabs =
            slab_bytes(part.n(), s_sets, dense_tile) + slab_bytes(part.n(), r_sets, sparse_tile);
        let streams = 8.0 * (r_sets as f64 * dense_stream + s_sets as f64 * sparse_stream);
        // For each `(r, s)`: two forms, two places, and a cell of three tables.
        let by_rows = (r * s * 96) as f64;
        let buffers = Generator::bytes(part.v.queens) + Counter::BYTES + Matrix::bytes(r, s);
        WorkerBytes {
            tile: columns * slabs + by_rows,
            lists: columns * streams + sorting_bytes(r.max(s), dense_tile) + buffers as f64,
            ..WorkerBytes::default()
        }
    }
}
