//! Counting blocks on a scheduler.
//!
//! ```text
//! draw an order ─┬─ cut it to shape ─┬─ build a tile ─┬─ join some u     depth 0   1   2
//!                │                   └─ build a tile  └─ join some u
//!                └─ draw the next
//! ```
//!
//! A worker finishes its own tasks before it takes others, so no more tiles are alive than there
//! are workers.

use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::budget;
use super::part::{Block, Join, Part};
use super::plan::Plan;
use super::shape::{Shape, cut};
use super::worker::{Tile, Worker};
use crate::sync::lock;
use crate::sys::thread_time;
use crate::{Context, Error};

/// Blocks of one part that differ only in `u`, where each follows the one before.
pub(crate) struct WorkItem {
    /// An index into [`Plan::parts`].
    pub(crate) part: usize,
    /// Each block, with an id of the caller's choice and its expected cost.
    pub(crate) blocks: Vec<(usize, Block, f64)>,
}

/// The result of one block of an order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Finished {
    pub(crate) id: usize,
    pub(crate) twelfths: u128,
    /// The CPU time that workers spent on it, its share of the tiles included.
    pub(crate) busy: Duration,
}

/// Counts whatever a source hands out.
pub(crate) struct Job<'a> {
    pub(crate) plan: &'a Plan,
    /// How to join each part's dense color: normally [`Part::join`]. Results do not depend on it.
    pub(crate) join: &'a (dyn Fn(&Part) -> Join + Sync),
    /// The cost of all that will be drawn, by which progress is reported.
    pub(crate) total_cost: f64,
    /// The next order for one of as many lanes as there are threads; `None` ends that lane.
    pub(crate) draw: &'a (dyn Fn(Slot) -> Result<Option<WorkItem>, Error> + Sync),
    /// Called once for each block, by the worker that completes it.
    pub(crate) finished: &'a (dyn Fn(Finished) -> Result<(), Error> + Sync),
}

/// One chain of draws.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub(crate) index: usize,
    pub(crate) lanes: usize,
    /// How many orders it has drawn before.
    pub(crate) drawn: usize,
}

pub(super) enum Task {
    Draw(Slot),
    Tile(Arc<Ledger>, Block),
    Join(Arc<Ledger>, Arc<Tile>, Range<usize>),
}

/// The running subtotals of an order.
pub(super) struct Ledger {
    part: usize,
    accounts: Vec<Account>,
}

struct Account {
    u: Range<usize>,
    cost_per_cell: f64,
    /// The cells that are not yet counted, and the result so far.
    state: Mutex<(u64, Finished)>,
}

impl Task {
    fn depth(&self) -> u32 {
        match self {
            Task::Draw(_) => 0,
            Task::Tile(..) => 1,
            Task::Join(..) => 2,
        }
    }
}

impl Job<'_> {
    /// Runs until every lane has ended, within the context's memory bound.
    pub(crate) fn run(&self, context: &Context) -> Result<(), Error> {
        let fit = budget::fit(self.plan, self.join, context)?;
        if fit.threads < context.threads() {
            return self.run_with(&fit.shapes, &context.with_threads(fit.threads)?);
        }
        self.run_with(&fit.shapes, context)
    }

    pub(super) fn run_with(&self, shapes: &[Shape], context: &Context) -> Result<(), Error> {
        let (lanes, cutoff) = (context.threads(), context.cutoff().unwrap_or(u32::MAX));
        let roots = (0..lanes).map(|index| Task::Draw(Slot { index, lanes, drawn: 0 })).collect();
        let mut workers: Vec<Option<Worker>> = (0..lanes).map(|_| None).collect();
        context.run_tasks(roots, &mut workers, |worker, task, spawned| {
            let (mut own, mut children) = (vec![task], Vec::new());
            while let Some(task) = own.pop() {
                context.check()?;
                self.step(task, worker, shapes, &mut children, context)?;
                for child in children.drain(..) {
                    if child.depth() > cutoff { own.push(child) } else { spawned.push(child) }
                }
            }
            Ok(())
        })
    }

    pub(super) fn step(
        &self,
        task: Task,
        worker: &mut Option<Worker>,
        shapes: &[Shape],
        children: &mut Vec<Task>,
        context: &Context,
    ) -> Result<(), Error> {
        let started = thread_time();
        match task {
            Task::Draw(lane) => {
                if let Some(order) = (self.draw)(lane)? {
                    children.extend(Ledger::open(order));
                    children.push(Task::Draw(Slot { drawn: lane.drawn + 1, ..lane }));
                }
                Ok(())
            }
            Task::Tile(ledger, block) => {
                let (part, shape) = (&self.plan.parts()[ledger.part], &shapes[ledger.part]);
                if let Some(halves) = shape.split(&block) {
                    children.extend(halves.map(|half| Task::Tile(ledger.clone(), half)));
                    return Ok(());
                }
                let Some(kept) = part.trim(&block) else {
                    return self.credit(&ledger, &block, None, 0, started, context);
                };
                let Some(tile) =
                    worker.get_or_insert_default().tile(part, &kept, shape, context)?
                else {
                    children
                        .extend(halve_tile(&block).map(|half| Task::Tile(ledger.clone(), half)));
                    return Ok(());
                };
                // Credit first: the joins then finish every account that has any.
                self.credit(&ledger, &block, Some(&kept), 0, started, context)?;
                let (tile, most) = (Arc::new(tile), shape.u_at_once(&kept));
                for account in &ledger.accounts {
                    let joins = even_cuts(overlap(&account.u, &kept.u), most);
                    children.extend(joins.map(|u| Task::Join(ledger.clone(), tile.clone(), u)));
                }
                Ok(())
            }
            Task::Join(ledger, tile, u) => {
                let part = &self.plan.parts()[ledger.part];
                let twelfths =
                    worker.get_or_insert_default().join(part, &tile, u.clone(), context)?;
                self.credit(
                    &ledger,
                    &Block { u, ..tile.block.clone() },
                    None,
                    twelfths,
                    started,
                    context,
                )
            }
        }
    }

    /// Books the cells of `block`, less those still `pending`, with the CPU time since `started`.
    /// Twelfths come only from a block within one account.
    fn credit(
        &self,
        ledger: &Ledger,
        block: &Block,
        pending: Option<&Block>,
        twelfths: u128,
        started: Duration,
        context: &Context,
    ) -> Result<(), Error> {
        let busy = thread_time().saturating_sub(started);
        for account in &ledger.accounts {
            let cells_in = |block: &Block| {
                Block { u: overlap(&account.u, &block.u), ..block.clone() }.volume()
            };
            if cells_in(block) == 0 {
                continue;
            }
            let cells = cells_in(block) - pending.map_or(0, cells_in);
            context.advance(cells as f64 * account.cost_per_cell / self.total_cost);
            let (left, result) = {
                let (left, result) = &mut *lock(&account.state);
                *left -= cells;
                result.twelfths += twelfths;
                result.busy += busy.mul_f64(cells_in(block) as f64 / block.volume() as f64);
                (*left, *result)
            };
            if left == 0 {
                (self.finished)(result)?;
            }
        }
        Ok(())
    }
}

impl Ledger {
    /// The task that counts all of `order`, unless that is empty.
    pub(super) fn open(order: WorkItem) -> Option<Task> {
        let (first, last) = (&order.blocks.first()?.1, &order.blocks.last()?.1);
        let whole = Block { u: first.u.start..last.u.end, ..first.clone() };
        let account = |(id, block, cost): &(usize, Block, f64)| {
            assert!(block.volume() > 0, "an order has no empty block");
            let state = Mutex::new((block.volume(), Finished { id: *id, ..Finished::default() }));
            Account { u: block.u.clone(), cost_per_cell: cost / block.volume() as f64, state }
        };
        let ledger =
            Ledger { part: order.part, accounts: order.blocks.iter().map(account).collect() };
        Some(Task::Tile(Arc::new(ledger), whole))
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// `range` in as few nearly equal ranges of at most `most` as can be.
fn even_cuts(range: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> {
    let (start, len, cuts) = (range.start, range.len(), range.len().div_ceil(most));
    (0..cuts).map(move |index| start + len * index / cuts..start + len * (index + 1) / cuts)
}

/// Halves a block that has several `v` or `s`.
fn halve_tile(block: &Block) -> [Block; 2] {
    if block.v.len() > 1 {
        cut(&block.v, 1).map(|v| Block { v, ..block.clone() })
    } else {
        cut(&block.s, 1).map(|s| Block { s, ..block.clone() })
    }
}
