//! The tree of tasks that counts one work item.
//!
//! Each task stands for a block of cells. A block that is too large for one tile is cut in two.
//! One that fits gets its tile, and its children each count some of its cells.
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

use super::method::{Method, Tile, Worker};
use super::part::{Block, Part};
use super::ranges::{cut, overlap};
use crate::{Context, Error};

/// What a thread is given to count: some blocks of one part, each with a result of its own.
///
/// They have the same `v`, `r` and `s`, and their ranges of `u` follow each other with no gap. So
/// they can share their tiles, which do not depend on `u`.
pub(crate) struct WorkItem {
    /// An index into the plan's parts.
    pub(crate) part: usize,
    /// There is at least one, and none is empty.
    pub(super) blocks: Vec<ItemBlock>,
}

/// One block of a [`WorkItem`].
pub(super) struct ItemBlock {
    /// Comes back with the result. For a piece it is the piece's number.
    pub(super) id: usize,
    pub(super) block: Block,
    /// Its expected cost, by which progress is reported.
    pub(super) cost: f64,
}

impl WorkItem {
    /// An item of one block, which adds nothing to the progress.
    pub(super) fn single(part: usize, id: usize, block: Block) -> WorkItem {
        WorkItem { part, blocks: vec![ItemBlock { id, block, cost: 0.0 }] }
    }

    /// All the blocks as one.
    pub(crate) fn whole(&self) -> Block {
        let first = &self.blocks[0].block;
        let last = &self.blocks[self.blocks.len() - 1].block;
        Block { u: first.u.start..last.u.end, ..first.clone() }
    }
}

/// A node of the tree.
pub(super) struct Task {
    pub(super) block: Block,
    /// The tile to join with the block's `u`; `None` while the block has no tile.
    pub(super) tile: Option<Arc<dyn Tile>>,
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

    /// Runs this task of `item`, but not its children. `part` and `method` are the item's.
    pub(super) fn run(
        &self,
        item: &WorkItem,
        part: &Part,
        method: &dyn Method,
        worker: &mut Worker,
        context: &Context,
    ) -> Result<Step, Error> {
        if let Some(tile) = &self.tile {
            let twelfths = tile.count(part, &self.block, worker, context)?;
            return Ok(Step { twelfths, children: Vec::new() });
        }
        if let Some(halves) = method.split(part, &self.block) {
            return Ok(Step::split(halves));
        }
        let Some(kept) = part.trim(&self.block) else { return Ok(Step::default()) };
        let Some(tile) = method.tile(part, &kept, worker, context)? else {
            // Its lists are longer than the method expects.
            return Ok(Step::split(halve_tile(&self.block)));
        };

        // A join gives one sum, so it must not reach from one of the item's blocks into the next.
        let shares = item.blocks.iter().map(|member| overlap(&member.block.u, &kept.u));
        let tasks = |u| tile.tasks(part, &Block { u, ..kept.clone() });
        let blocks = shares.filter(|u| !u.is_empty()).flat_map(tasks);
        let children = blocks.map(|block| Task { block, tile: Some(tile.clone()) }).collect();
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
