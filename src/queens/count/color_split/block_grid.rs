//! The small blocks from which an estimate of Q(N) takes its sample.
//!
//! A fixed grid cuts all cells into blocks of one `v`, one `u`, and a few `r` and `s`. A uniform
//! point picks a cell, and so the block that holds it. Blocks are thus picked in proportion to
//! their cells, and the twelfths per cell of a picked block are, on average, those of the board.

use std::ops::Range;

use super::part::{Block, Part};
use super::plan::Plan;
use super::ranges::index_at;
use super::task::WorkItem;

/// Every cell of a board that may have solutions, cut into small blocks.
pub(crate) struct BlockGrid {
    /// By part, and then by `v`.
    slices: Vec<Slice>,
}

/// The cells of one `v`.
struct Slice {
    part: usize,
    block: Block,
    /// The most `r` or `s` in one block of the grid.
    side: usize,
    /// How many cells this slice and all earlier ones have.
    end: u64,
}

impl BlockGrid {
    pub(crate) fn new(plan: &Plan) -> BlockGrid {
        let mut slices = Vec::new();
        let mut end = 0;
        for (index, part) in plan.parts().iter().enumerate() {
            let slice = |v| part.trim(&Block { v: v..v + 1, ..part.whole() });
            for block in part.whole().v.filter_map(slice) {
                end += block.volume();
                slices.push(Slice { part: index, block, side: block_side(part), end });
            }
        }
        BlockGrid { slices }
    }

    /// How many cells there are.
    pub(crate) fn cells(&self) -> u64 {
        self.slices.last().map_or(0, |slice| slice.end)
    }

    /// How many blocks there are.
    pub(crate) fn blocks(&self) -> u64 {
        let blocks = |Slice { block, side, .. }: &Slice| {
            (block.u.len() * block.r.len().div_ceil(*side) * block.s.len().div_ceil(*side)) as u64
        };
        self.slices.iter().map(blocks).sum()
    }

    /// The block at a `point`, to be counted under `id`. The coordinates are in 0..1: the first
    /// picks a slice, in proportion to its cells, and the others a cell in it.
    pub(crate) fn work_item(&self, id: usize, point: [f64; 4]) -> WorkItem {
        let [along, u, r, s] = point;
        let cell = ((along * self.cells() as f64) as u64).min(self.cells() - 1);
        let Slice { part, block, side, .. } =
            &self.slices[self.slices.partition_point(|slice| slice.end <= cell)];
        let u = index_at(&block.u, u);
        let r = cut_at(&block.r, *side, r);
        let s = cut_at(&block.s, *side, s);
        WorkItem::single(*part, id, Block { v: block.v.clone(), u: u..u + 1, r, s })
    }
}

/// The most `r` or `s` in a block of `part`: 128, halved twice for every three dense queens beyond
/// ten. Lists grow longer with the queens, and this keeps a block to a few milliseconds.
fn block_side(part: &Part) -> usize {
    128 >> (part.dense_queens().saturating_sub(10) * 2 / 3).min(7)
}

/// Cuts `range` into nearly equal ranges of at most `side`, and returns the one at `fraction`.
fn cut_at(range: &Range<usize>, side: usize, fraction: f64) -> Range<usize> {
    let index = index_at(range, fraction);
    let side = range.len().div_ceil(range.len().div_ceil(side));
    let start = index - (index - range.start) % side;
    start..range.end.min(start + side)
}
