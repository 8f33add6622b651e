//! Timing a count without doing it: follow one cell down the tree of tasks that a real run makes.
//!
//! Each task on the way is run and timed, and its time is spread over its cells. The sum is the
//! time that the run would spend on that cell, tiles included, at the real size of blocks.

use std::ops::Range;

use super::budget::Fit;
use super::part::{Block, Part};
use super::plan::Plan;
use super::run::{Job, Ledger, Task};
use super::worker::Worker;
use crate::sys::thread_time;
use crate::{Context, Error};

/// One thread's scratch space for timing.
#[derive(Default)]
pub(crate) struct Probe(Option<Worker>);

impl Probe {
    /// The CPU seconds of the whole count, judged by one cell; right on average if the five
    /// coordinates of `point` are uniform in 0..1. The plan must have pieces.
    pub(crate) fn seconds(
        &mut self,
        plan: &Plan,
        fit: &Fit,
        [along, within @ ..]: [f64; 5],
        context: &Context,
    ) -> Result<f64, Error> {
        let job = Job {
            plan,
            join: &Part::join,
            total_cost: f64::INFINITY,
            draw: &|_| Ok(None),
            finished: &|_| Ok(()),
        };
        let order = plan.order(plan.strip_at(along));
        let cost: f64 = order.blocks.iter().map(|(_, _, cost)| cost).sum();
        let mut next = Ledger::open(order);
        let strip = next.as_ref().and_then(cells_of).expect("a strip has cells");
        let cell = strip.cell_at(within);

        let (mut seconds, mut children) = (0.0, Vec::new());
        while let Some(task) = next {
            let (cells, started) =
                (cells_of(&task).map_or(1, |block| block.volume()), thread_time());
            job.step(task, &mut self.0, &fit.shapes, &mut children, context)?;
            seconds += (thread_time() - started).as_secs_f64() / cells as f64;
            next = children.drain(..).find(|child| cells_of(child).is_some_and(|b| b.holds(cell)));
        }
        Ok(seconds * strip.volume() as f64 * plan.total_cost() / cost)
    }
}

fn cells_of(task: &Task) -> Option<Block> {
    match task {
        Task::Draw(_) => None,
        Task::Tile(_, block) => Some(block.clone()),
        Task::Join(_, tile, u) => Some(Block { u: u.clone(), ..tile.block.clone() }),
    }
}

impl Block {
    fn ranges(&self) -> [&Range<usize>; 4] {
        [&self.v, &self.u, &self.r, &self.s]
    }

    /// The `v`, `u`, `r` and `s` at these fractions of the block's ranges.
    pub(crate) fn cell_at(&self, fractions: [f64; 4]) -> [usize; 4] {
        std::array::from_fn(|axis| {
            let range = self.ranges()[axis];
            range.start + ((fractions[axis] * range.len() as f64) as usize).min(range.len() - 1)
        })
    }

    fn holds(&self, cell: [usize; 4]) -> bool {
        self.ranges().into_iter().zip(cell).all(|(range, index)| range.contains(&index))
    }
}
