//! The tree of tasks that counts one work item.
//!
//! Each task stands for a block of cells. A block that is too large for one tile is cut in two.
//! One that fits gets its tile, and its children each join that tile with a few `u`.
//!
//! ```text
//! the item's cells ─┬─ first half: build a tile ─┬─ join it with u in 0..8
//!                   │                            └─ join it with u in 8..16
//!                   └─ second half ─┬─ ...
//!                                   └─ ...
//! ```
//!
//! Children never overlap. Cells of a task that none of its children has are finished: they were
//! counted, or symmetry or the spread bound ruled them out. Nothing here knows of threads, clocks
//! or progress.

use std::ops::Range;
use std::sync::Arc;

use super::part::{Block, Part};
use super::shape::{Shape, cut};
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
            let twelfths = worker.join(part, tile, self.block.u.clone(), context)?;
            return Ok(Step { twelfths, children: Vec::new() });
        }
        if let Some(halves) = shape.split(&self.block) {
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
            for u in even_cuts(overlap(&member.block.u, &kept.u), shape.u_at_once(&kept)) {
                let block = Block { u, ..kept.clone() };
                children.push(Task { block, tile: Some(tile.clone()) });
            }
        }
        Ok(Step { twelfths: 0, children })
    }
}

impl Step {
    fn split(halves: [Block; 2]) -> Step {
        Step { twelfths: 0, children: halves.map(Task::new).into() }
    }
}

/// What two ranges have in common, which may be nothing.
pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// Cuts `range` into the fewest nearly equal ranges that are no longer than `most`.
fn even_cuts(range: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> {
    let cuts = range.len().div_ceil(most);
    let boundary = move |index: usize| range.start + range.len() * index / cuts;
    (0..cuts).map(move |index| boundary(index)..boundary(index + 1))
}

/// Halves a block along `v` or `s`, the two axes that its dense tile depends on.
fn halve_tile(block: &Block) -> [Block; 2] {
    if block.v.len() > 1 {
        cut(&block.v, 1).map(|v| Block { v, ..block.clone() })
    } else {
        cut(&block.s, 1).map(|s| Block { s, ..block.clone() })
    }
}
