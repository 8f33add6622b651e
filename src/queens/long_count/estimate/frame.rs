//! The small blocks that an estimate of Q(N) draws from.
//!
//! All cells lie on one line, by part and then by `v`. A point picks a cell, and so the block of a
//! fixed grid that holds it. Blocks are thus drawn in proportion to their cells, and the twelfths
//! per cell of a drawn block are, on average, those of the whole board.

use std::ops::Range;

use crate::queens::count::color_split::{Block, Plan, WorkItem};

/// Every cell of a board that may have solutions.
pub(super) struct Frame {
    slices: Vec<Slice>,
}

/// The cells of one `v`.
struct Slice {
    part: usize,
    block: Block,
    /// The most `r` or `s` of a block.
    side: usize,
    /// The cells up to the end of this slice.
    end: u64,
}

impl Frame {
    pub(super) fn new(plan: &Plan) -> Frame {
        let (mut slices, mut end) = (Vec::new(), 0);
        for (index, part) in plan.parts().iter().enumerate() {
            // Lists grow longer with the queens, so this keeps a block to a few milliseconds.
            let side = (128 >> (part.dense_queens().saturating_sub(10) * 2 / 3).min(7)) as usize;
            let slice = |v| part.trim(&Block { v: v..v + 1, ..part.whole() });
            for block in part.whole().v.filter_map(slice) {
                end += block.volume();
                slices.push(Slice { part: index, block, side, end });
            }
        }
        Frame { slices }
    }

    pub(super) fn cells(&self) -> u64 {
        self.slices.last().map_or(0, |slice| slice.end)
    }

    pub(super) fn blocks(&self) -> u64 {
        let blocks = |Slice { block, side, .. }: &Slice| {
            (block.u.len() * block.r.len().div_ceil(*side) * block.s.len().div_ceil(*side)) as u64
        };
        self.slices.iter().map(blocks).sum()
    }

    /// The part and the block at a point.
    pub(super) fn block(&self, [along, u, r, s]: [f64; 4]) -> (usize, Block) {
        let place = ((along * self.cells() as f64) as u64).min(self.cells() - 1);
        let slice = &self.slices[self.slices.partition_point(|slice| slice.end <= place)];
        let [v, u, r, s] = slice.block.cell_at([0.0, u, r, s]);
        let (r, s) = (cut_at(&slice.block.r, slice.side, r), cut_at(&slice.block.s, slice.side, s));
        (slice.part, Block { v: v..v + 1, u: u..u + 1, r, s })
    }

    pub(super) fn order(&self, id: usize, point: [f64; 4]) -> WorkItem {
        let (part, block) = self.block(point);
        WorkItem { part, blocks: vec![(id, block, 0.0)] }
    }
}

/// Of the nearly equal cuts of `range` into at most `side`, the one that holds `index`.
fn cut_at(range: &Range<usize>, side: usize, index: usize) -> Range<usize> {
    let side = range.len().div_ceil(range.len().div_ceil(side));
    let start = index - (index - range.start) % side;
    start..range.end.min(start + side)
}
