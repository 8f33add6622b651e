//! Adding up what the tasks of a work item have counted, and noticing when a block is finished.
//!
//! Each block of the item starts with all its cells left. Every step takes off the cells that it
//! has finished, and the step that takes off the last ones completes the block.

use std::sync::Mutex;
use std::time::Duration;

use super::part::Block;
use super::ranges::overlap;
use super::task::{ItemBlock, Step, Task, WorkItem};
use crate::sync::lock;

/// The result of one block of a work item.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BlockResult {
    /// The id that the work item gave the block.
    pub(crate) id: usize,
    pub(crate) twelfths: u128,
    /// What all threads spent on it, its share of the tiles included.
    pub(crate) cpu_time: Duration,
}

/// A work item that is being counted, which its tasks share.
pub(super) struct Subtotals {
    pub(super) item: WorkItem,
    /// One for each of the item's blocks.
    running: Vec<Mutex<Running>>,
}

/// How far one block has come.
struct Running {
    cells_left: u64,
    result: BlockResult,
}

/// What a step has added to its work item.
#[derive(Default)]
pub(super) struct Gain {
    /// The expected cost of the cells that it finished.
    pub(super) cost: f64,
    /// The blocks that it completed.
    pub(super) completed: Vec<BlockResult>,
}

impl Subtotals {
    pub(super) fn new(item: WorkItem) -> Subtotals {
        let start = |ItemBlock { id, block, .. }: &ItemBlock| {
            assert!(block.volume() > 0, "a work item has no empty block");
            let result = BlockResult { id: *id, twelfths: 0, cpu_time: Duration::ZERO };
            Mutex::new(Running { cells_left: block.volume(), result })
        };
        Subtotals { running: item.blocks.iter().map(start).collect(), item }
    }

    /// Adds the `step` that came of `task`. The blocks that the task touches share its `cpu_time`
    /// by their cells.
    ///
    /// Call this before the step's children run, or they could complete a block without that time.
    pub(super) fn add(&self, task: &Task, step: &Step, cpu_time: Duration) -> Gain {
        let mut gain = Gain::default();
        for (member, running) in self.item.blocks.iter().zip(&self.running) {
            let cells_of = |task: &Task| {
                Block { u: overlap(&member.block.u, &task.block.u), ..task.block.clone() }.volume()
            };
            let touched = cells_of(task);
            if touched == 0 {
                continue;
            }
            let finished = touched - step.children.iter().map(cells_of).sum::<u64>();
            gain.cost += member.cost * finished as f64 / member.block.volume() as f64;

            let mut running = lock(running);
            running.cells_left -= finished;
            running.result.twelfths += step.twelfths;
            running.result.cpu_time +=
                cpu_time.mul_f64(touched as f64 / task.block.volume() as f64);
            if running.cells_left == 0 {
                gain.completed.push(running.result);
            }
        }
        gain
    }
}
