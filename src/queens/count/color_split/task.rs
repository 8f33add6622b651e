//! The tree of tasks that counts one work item.
//!
//! Each task stands for a block of cells. A block that is too large for one tile is cut in two.
//! One that fits gets its tile, and its children each join that tile with a few `u`, or
//! enumerate some of its cells.
//!
//! ```text
//! the item's cells ─┬─ first half: build a tile ─┬─ join it with u in 0..8
//!                   │                            └─ join it with u in 8..16
//!                   └─ second half ─┬─ ...
//!                                   └─ ...
//! ```
//!
//! Children never overlap. Cells of a task that none of its children has are finished: they were
//! counted, or symmetry or the spread bound ruled them out. (Two tasks that share a family of
//! necklaces divide its work in another way, but are finished when both have run.) Nothing here
//! knows of threads, clocks or progress.

use std::sync::Arc;

use super::part::{Block, Part};
use super::shape::{Shape, cut, overlap};
use super::work_item::WorkItem;
use super::worker::{Tile, Worker};
use crate::{Context, Error};

/// A node of the tree.
pub(super) struct Task {
    pub(super) block: Block,
    /// The tile to join with the block's `u`; `None` while the block has no tile.
    pub(super) tile: Option<Arc<Tile>>,
}

/// What came of running a task.
#[derive(Default)]
pub(super) struct Step {
    /// What the task itself counted. Only a join counts anything, and it lies within one block of
    /// the work item.
    pub(super) twelfths: u128,
    /// The tasks for the cells that are left.
    pub(super) children: Vec<Task>,
}

impl Task {
    /// The task that counts all of `block`.
    pub(super) fn new(block: Block) -> Task {
        Task { block, tile: None }
    }

    /// Runs this task of `item`, but not its children. `part` and `shape` are the item's.
    pub(super) fn run(
        &self,
        item: &WorkItem,
        part: &Part,
        shape: &Shape,
        worker: &mut Worker,
        context: &Context,
    ) -> Result<Step, Error> {
        if let Some(tile) = &self.tile {
            let twelfths = worker.count(part, tile, &self.block, context)?;
            return Ok(Step { twelfths, children: Vec::new() });
        }
        if let Some(halves) = shape.split(part, &self.block) {
            return Ok(Step::split(halves));
        }
        let Some(kept) = part.trim(&self.block) else { return Ok(Step::default()) };
        let Some(tile) = worker.tile(part, &kept, shape, context)? else {
            // Its lists are longer than the shape expects.
            return Ok(Step::split(halve_tile(&self.block)));
        };

        // A join gives one sum, so it must not reach from one of the item's blocks into the next.
        let tile = Arc::new(tile);
        let mut children = Vec::new();
        for member in &item.blocks {
            let blocks = shape.joins(part, &kept, overlap(&member.block.u, &kept.u));
            children
                .extend(blocks.into_iter().map(|block| Task { block, tile: Some(tile.clone()) }));
        }
        Ok(Step { twelfths: 0, children })
    }
}

impl Step {
    fn split(halves: [Block; 2]) -> Step {
        Step { twelfths: 0, children: halves.map(Task::new).into() }
    }
}

/// Halves a block along `v` or `s`, the two axes that its dense tile depends on.
fn halve_tile(block: &Block) -> [Block; 2] {
    if block.v.len() > 1 {
        cut(&block.v, 1).map(|v| Block { v, ..block.clone() })
    } else {
        cut(&block.s, 1).map(|s| Block { s, ..block.clone() })
    }
}
