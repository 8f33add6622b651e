//! Counting work items on a scheduler.
//!
//! There is a *slot* for each thread, and each slot is a chain that fetches one work item after
//! another. An item grows a tree of [`Task`]s, with which any idle thread may help.
//!
//! ```text
//! depth:  0                   1                      2
//!         fetch an item ──┬── cut it, build tiles ── join them
//!                         └── (depth 0) fetch the next item
//! ```
//!
//! Tasks deeper than the context's cutoff stay on the thread that made them. A thread finishes
//! its own tasks before it takes others, so no more tiles are alive than there are threads.

use std::sync::Arc;

use super::budget::Fit;
use super::choice::JoinChoice;
use super::method::{Method, Worker};
use super::plan::Plan;
use super::subtotals::{BlockResult, Subtotals};
use super::task::{Task, WorkItem};
use crate::sys::memory::format_bytes;
use crate::sys::thread_time;
use crate::{Context, Error};

/// Counts whatever `next_item` hands out, and passes the results to `on_finished`.
pub(crate) struct Job<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) joins: JoinChoice,
    /// The expected cost of all the work. Progress is reported as a fraction of it.
    pub(crate) total_cost: f64,
    /// The next work item for a slot; `None` ends that slot.
    pub(crate) next_item: &'a (dyn Fn(Slot) -> Result<Option<WorkItem>, Error> + Sync),
    /// Called once for each block of each item, by the thread that completes it.
    pub(crate) on_finished: &'a (dyn Fn(BlockResult) -> Result<(), Error> + Sync),
}

/// One chain of work items.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    /// Which of the `count` slots this is, from 0.
    pub(super) index: usize,
    pub(super) count: usize,
    /// How many items it has had so far.
    pub(super) items_taken: usize,
}

/// What the scheduler runs.
enum Scheduled {
    /// Fetch a slot's next work item.
    Fetch(Slot),
    /// Run one task of an item.
    Count(Arc<Subtotals>, Task),
}

impl Scheduled {
    fn depth(&self) -> u32 {
        match self {
            Scheduled::Fetch(_) => 0,
            Scheduled::Count(_, Task { tile: None, .. }) => 1,
            Scheduled::Count(_, Task { tile: Some(_), .. }) => 2,
        }
    }
}

impl Job<'_> {
    /// Runs until every slot has ended, within the context's memory bound.
    pub(crate) fn run(&self, context: &Context) -> Result<(), Error> {
        self.run_beside(0, context)
    }

    /// The same, for a caller that itself takes `held_bytes` of the bound. Warns if the bound costs
    /// threads.
    pub(crate) fn run_beside(&self, held_bytes: u64, context: &Context) -> Result<(), Error> {
        let Fit { threads, bytes_for_all, methods, .. } =
            Fit::new(self.plan, self.joins, held_bytes, context)?;
        let wanted = context.threads();
        if threads == wanted {
            return self.run_with(&methods, context);
        }
        let bound = format_bytes(context.memory());
        let all_need = format_bytes(bytes_for_all);
        context.warn(&format!(
            "a memory bound of {bound} has room for {threads} of {wanted} threads; all would need {all_need}"
        ));
        self.run_with(&methods, &context.with_threads(threads)?)
    }

    /// Runs on all of the context's threads, with the given method for each part.
    pub(super) fn run_with(
        &self,
        methods: &[Box<dyn Method>],
        context: &Context,
    ) -> Result<(), Error> {
        let count = context.threads();
        let cutoff = context.cutoff().unwrap_or(u32::MAX);
        let slots = (0..count).map(|index| Scheduled::Fetch(Slot { index, count, items_taken: 0 }));
        let mut workers: Vec<_> = (0..count).map(|_| Worker::default()).collect();
        context.run_tasks(slots.collect(), &mut workers, |worker, first, spawned| {
            let mut own = vec![first];
            while let Some(next) = own.pop() {
                context.check()?;
                let children = match next {
                    Scheduled::Fetch(slot) => self.fetch(slot)?,
                    Scheduled::Count(subtotals, task) => {
                        self.count(&subtotals, &task, methods, worker, context)?
                    }
                };
                for child in children {
                    if child.depth() > cutoff { own.push(child) } else { spawned.push(child) }
                }
            }
            Ok(())
        })
    }

    /// Takes a slot's next item. Returns its first task, and the fetch that follows it.
    fn fetch(&self, slot: Slot) -> Result<Vec<Scheduled>, Error> {
        let Some(item) = (self.next_item)(slot)? else { return Ok(Vec::new()) };
        let root = Task::new(item.whole());
        Ok(vec![
            Scheduled::Count(Arc::new(Subtotals::new(item)), root),
            Scheduled::Fetch(Slot { items_taken: slot.items_taken + 1, ..slot }),
        ])
    }

    /// Runs and times a task, reports what that has finished, and returns the task's children.
    fn count(
        &self,
        subtotals: &Arc<Subtotals>,
        task: &Task,
        methods: &[Box<dyn Method>],
        worker: &mut Worker,
        context: &Context,
    ) -> Result<Vec<Scheduled>, Error> {
        let item = &subtotals.item;
        let part = &self.plan.parts()[item.part];
        let started = thread_time();
        let step = task.run(item, part, &*methods[item.part], worker, context)?;
        let gain = subtotals.add(task, &step, thread_time().saturating_sub(started));
        context.advance(gain.cost / self.total_cost);
        gain.completed.into_iter().try_for_each(self.on_finished)?;
        let schedule = |child| Scheduled::Count(subtotals.clone(), child);
        Ok(step.children.into_iter().map(schedule).collect())
    }
}
