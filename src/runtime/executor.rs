//! Running the tasks of any solver on any scheduler.
//!
//! Each task is put in a box, so that no scheduler is compiled again for each solver. That costs a
//! few hundred instructions, which a task of some microseconds does not feel. `kernel.rs` is for
//! smaller ones.
//!
//! A scheduler only hands us one task at a time, on some thread. So a thread borrows a *worker*, the
//! owner of one of the solver's states, for each task. It always borrows the same one, which is its
//! own unless the scheduler has more threads than it should.
//!
//! That worker may be taken. Say that a task calls `par_iter` and waits for it. Rayon does not let the
//! thread idle, and starts another of our tasks on top of the first. Waiting for the worker there
//! could last for ever. So that task is *postponed*, until some other task has finished.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crossbeam::queue::SegQueue;
use crossbeam::utils::CachePadded;

use super::observer::{FinishedTask, TaskObserver};
use super::run_state::{Call, RunState};
use super::styles::{Join, Task};
use crate::sync::lock;
use crate::{Error, sys};

thread_local! {
    /// The id of the executor that this thread last served, and its usual worker there.
    static USUAL_WORKER: Cell<(u64, usize)> = const { Cell::new((0, 0)) };
}

/// A solver's task with its type erased. It is given its worker, and returns its children.
pub(super) struct Job<'j>(Box<dyn FnOnce(usize) -> Result<Vec<Job<'j>>, Error> + Send + 'j>);

impl<'j> Job<'j> {
    pub(super) fn new<T: Send + 'j, S: Send, F>(
        task: T,
        states: &'j [CachePadded<Mutex<&mut S>>],
        work: &'j F,
    ) -> Job<'j>
    where
        F: Fn(&mut S, T, &mut Vec<T>) -> Result<(), Error> + Sync,
    {
        Job(Box::new(move |worker| {
            let mut spawned = Vec::new();
            work(&mut lock(&states[worker]), task, &mut spawned)?;
            Ok(spawned.into_iter().map(|child| Job::new(child, states, work)).collect())
        }))
    }
}

struct Waiting<'j> {
    job: Job<'j>,
    depth: u32,
    /// The worker that ran its parent; a root has none.
    spawner: Option<usize>,
}

/// Runs the tasks of one call of `run_tasks`, as a scheduler hands them out.
pub(super) struct Executor<'j> {
    run: &'j RunState,
    observer: Option<&'j dyn TaskObserver>,
    /// Whether a task that runs on another worker than its parent counts as stolen.
    has_steals: bool,
    call: Arc<Call>,
    id: u64,
    /// Locked by the thread that is the worker. It holds the tasks that the worker has spawned,
    /// less those that it has run.
    workers: Vec<CachePadded<Mutex<isize>>>,
    /// How many threads have been given a usual worker.
    threads_seen: AtomicUsize,
    postponed: SegQueue<Waiting<'j>>,
}

impl<'j> Executor<'j> {
    pub(super) fn new(
        run: &'j RunState,
        observer: Option<&'j dyn TaskObserver>,
        workers: usize,
        has_steals: bool,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let workers = (0..workers).map(|_| CachePadded::default()).collect();
        let (call, id) = (Call::begin(), NEXT_ID.fetch_add(1, Relaxed));
        let (threads_seen, postponed) = Default::default();
        Executor { run, observer, has_steals, call, id, workers, threads_seen, postponed }
    }

    /// Has `schedule` run `roots` and all that they spawn. Returns the first failure of any task.
    pub(super) fn run(
        &self,
        roots: Vec<Job<'j>>,
        schedule: impl Fn(Vec<BoxedTask<'_, 'j>>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut undone = roots.len() as isize;
        let mut roots =
            Vec::from_iter(roots.into_iter().map(|job| Waiting { job, depth: 0, spawner: None }));
        // This thread may be in the middle of a task of another executor.
        let outer_worker = USUAL_WORKER.get();
        while !roots.is_empty() {
            schedule(roots.into_iter().map(|task| BoxedTask { executor: self, task }).collect())?;
            // A task can be postponed just after the last running one has finished.
            roots = std::iter::from_fn(|| self.postponed.pop()).collect();
        }
        USUAL_WORKER.set(outer_worker);
        self.call.finish()?;
        // The usual mistake in a new scheduler is to stop while a running task can still spawn.
        undone += self.workers.iter().map(|added| *lock(added)).sum::<isize>();
        match undone {
            1.. => Err(Error::Failed(format!("the scheduler left {undone} of its tasks undone"))),
            _ => Ok(()),
        }
    }

    /// Runs `task` on this thread, and returns the tasks to run next, in order.
    ///
    /// After a failure, a timeout or Ctrl-C it drops the task instead. So schedulers need no error
    /// handling: no more tasks are spawned, and their queues soon run empty.
    fn execute(&self, task: Waiting<'j>) -> Vec<BoxedTask<'_, 'j>> {
        let (id, mut worker) = USUAL_WORKER.get();
        if id != self.id {
            worker = self.threads_seen.fetch_add(1, Relaxed) % self.workers.len();
            USUAL_WORKER.set((self.id, worker));
        }
        let Ok(mut tasks_added) = self.workers[worker].try_lock() else {
            self.postponed.push(task);
            return Vec::new();
        };
        let Waiting { job, depth, spawner } = task;
        let jobs = self.call.attempt(|| {
            self.run.check_flags()?;
            let Some(observer) = self.observer else { return job.0(worker) };
            let started = Instant::now();
            let jobs = job.0(worker)?;
            let (time, children) = (started..Instant::now(), jobs.len());
            let victim = spawner.filter(|&spawner| self.has_steals && spawner != worker);
            observer.task_finished(&FinishedTask { worker, victim, depth, time, children })?;
            Ok(jobs)
        });
        let jobs = jobs.unwrap_or_default();
        *tasks_added += jobs.len() as isize - 1;
        let child = |job| Waiting { job, depth: depth.saturating_add(1), spawner: Some(worker) };
        // One is enough. If every task released them all, most would only be postponed again.
        let next = jobs.into_iter().map(child).chain(self.postponed.pop());
        next.map(|task| BoxedTask { executor: self, task }).collect()
    }
}

/// A task of any solver, as a scheduler gets it.
pub(crate) struct BoxedTask<'e, 'j> {
    executor: &'e Executor<'j>,
    task: Waiting<'j>,
}

impl Task for BoxedTask<'_, '_> {
    fn run(self, spawn: impl FnMut(Self)) {
        // `spawn` may run a child at once, and so go as deep as the tree.
        sys::with_enough_stack(|has_room| {
            let mut children = self.executor.execute(self.task);
            while !has_room && let Some(child) = children.pop() {
                children.extend(self.executor.execute(child.task));
            }
            children.into_iter().rev().for_each(spawn)
        });
    }
}

/// Runs sibling tasks by halving their list until one is left, and then does the same with its
/// children.
pub(crate) fn fork<J: Join>(worker: &mut J::Worker<'_>, mut siblings: Vec<BoxedTask>) {
    sys::with_enough_stack(|has_room| {
        if !has_room {
            return siblings.into_iter().for_each(Task::run_to_end);
        }
        while let [_] = siblings[..] {
            let BoxedTask { executor, task } = siblings.remove(0);
            siblings = executor.execute(task);
        }
        if !siblings.is_empty() {
            let second = siblings.split_off(siblings.len() / 2);
            J::join(worker, |it| fork::<J>(it, siblings), |it| fork::<J>(it, second));
        }
    });
}
