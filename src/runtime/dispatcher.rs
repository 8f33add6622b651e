//! Running tasks for a scheduler that does not say which worker a thread is.
//!
//! Our own schedulers give each thread one worker for a whole call. A library such as rayon or
//! chili only hands us one task at a time, on some thread. So here a thread borrows a worker for
//! each task, at the cost of an uncontended lock. It always borrows the same one, which is its own
//! unless the scheduler has more threads than it should.
//!
//! That worker may be taken. Say that a task calls `par_iter` and waits for it. Rayon does not let the
//! thread idle, and starts another of our tasks on top of the first. Waiting for the worker there
//! could last for ever. So that task is *postponed*, until some other task has finished.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crossbeam::queue::SegQueue;
use smallvec::SmallVec;

use super::executor::{Executor, Work, Worker};
use super::observer::Origin;
use crate::Error;

/// The tasks that one task spawned. Most have few, which then need no allocation.
pub(super) type Children<T> = SmallVec<[T; 4]>;

thread_local! {
    /// The id of the dispatcher that this thread last served, and its usual worker there.
    static USUAL_WORKER: Cell<(u64, usize)> = const { Cell::new((0, 0)) };
}

pub(super) struct Dispatcher<'e, 'a, W: Work> {
    executor: &'e Executor<'a, W>,
    id: u64,
    /// How many threads have been given a usual worker.
    threads_seen: AtomicUsize,
    postponed: SegQueue<W::Task>,
}

impl<'e, 'a, W: Work> Dispatcher<'e, 'a, W> {
    /// Has `schedule` run `roots` and all that they spawn, through [`execute`](Self::execute).
    pub(super) fn run(
        executor: &'e Executor<'a, W>,
        mut roots: Vec<W::Task>,
        schedule: impl Fn(&Self, Vec<W::Task>),
    ) {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let dispatcher = Dispatcher {
            executor,
            id: NEXT_ID.fetch_add(1, Relaxed),
            threads_seen: AtomicUsize::new(0),
            postponed: SegQueue::new(),
        };
        // This thread may be in the middle of a task of another dispatcher.
        let outer_worker = USUAL_WORKER.get();
        let first_tasks = roots.len() as isize;
        while !roots.is_empty() {
            schedule(&dispatcher, roots);
            // A task can be postponed just after the last running one has finished.
            roots = std::iter::from_fn(|| dispatcher.postponed.pop()).collect();
        }
        USUAL_WORKER.set(outer_worker);
        // The usual mistake in a new scheduler is to stop while a running task can still spawn.
        let lost = first_tasks + executor.tasks_added();
        if lost > 0 {
            executor.fail(Error::Failed(format!("the scheduler left {lost} of its tasks undone")));
        }
    }

    /// Runs `task` on this thread, and passes the tasks to run next to `keep`, which must only store
    /// them.
    ///
    /// `spawner` is the worker that ran the task's parent; a root has none. The result is what to
    /// pass as the `spawner` of the children.
    #[inline]
    pub(super) fn execute(
        &self,
        task: W::Task,
        spawner: Option<usize>,
        mut keep: impl FnMut(W::Task),
    ) -> Option<usize> {
        let Some(mut worker) = self.borrow_worker() else {
            self.postponed.push(task);
            return None;
        };
        let is_stolen = spawner.is_some_and(|spawner| spawner != worker.index);
        let children = worker.execute(task, if is_stolen { Origin::Stolen } else { Origin::Own });
        let added = children.len() as isize - 1;
        children.drain(..).for_each(&mut keep);
        worker.count_added(added);
        // One is enough. If every task released them all, most would only be postponed again.
        if !self.postponed.is_empty()
            && let Some(task) = self.postponed.pop()
        {
            keep(task);
        }
        Some(worker.index)
    }

    #[inline]
    fn borrow_worker(&self) -> Option<Worker<'e, 'a, W>> {
        let workers = self.executor.workers();
        let (id, mut usual) = USUAL_WORKER.get();
        if id != self.id {
            usual = self.threads_seen.fetch_add(1, Relaxed) % workers;
            USUAL_WORKER.set((self.id, usual));
        }
        self.executor.try_worker(usual)
    }
}
