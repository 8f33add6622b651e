//! Timing a count without doing it: follow one cell down the tree of tasks that a real run makes.
//!
//! Each task on the way is run and timed, and its time is spread over its cells. Say that the
//! cell's tile takes 30 ms and serves 3,000 cells, and that its join takes 10 ms for 100 of them.
//! Then the cell costs 0.01 + 0.1 ms, as it would in a real run.

use super::budget::Fit;
use super::method::{Worker, timed};
use super::plan::Plan;
use super::ranges::index_at;
use super::task::Task;
use crate::{Context, Error};

/// One thread's scratch space for timing.
#[derive(Default)]
pub(crate) struct Probe(Worker);

impl Probe {
    /// The CPU seconds of the whole count, judged by one cell. The plan must have pieces.
    ///
    /// The first coordinate of `point` picks a strip, and the others a cell in it. The result is
    /// right on average if all are uniform in 0..1.
    pub(crate) fn seconds(
        &mut self,
        plan: &Plan,
        fit: &Fit,
        point: [f64; 5],
        context: &Context,
    ) -> Result<f64, Error> {
        let [along, v, u, r, s] = point;
        let pieces = plan.strip_at(along);
        let item = plan.work_item(pieces.clone());
        let strip = item.whole();
        let (v, u) = (index_at(&strip.v, v), index_at(&strip.u, u));
        let (r, s) = (index_at(&strip.r, r), index_at(&strip.s, s));
        let has_cell = |Task { block, .. }: &Task| {
            block.v.contains(&v)
                && block.u.contains(&u)
                && block.r.contains(&r)
                && block.s.contains(&s)
        };

        let part = &plan.parts()[item.part];
        let mut cell_seconds = 0.0;
        let mut next = Some(Task::new(strip.clone()));
        while let Some(task) = next {
            let (method, worker) = (&*fit.methods[item.part], &mut self.0);
            let (children, seconds) = match &task.tile {
                Some(tile) => {
                    (Vec::new(), tile.seconds(part, &task.block, [v, u], worker, context)?)
                }
                None => timed(|| Ok(task.run(&item, part, method, worker, context)?.children))?,
            };
            cell_seconds += seconds / task.block.volume() as f64;
            next = children.into_iter().find(has_cell);
        }
        // A strip is picked in proportion to its expected cost, so divide by that chance.
        let chance = plan.cost_of(pieces) / plan.total_cost();
        Ok(cell_seconds * strip.volume() as f64 / chance)
    }
}
