//! What a solver is given besides its case.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;

use super::executor::{Executor, Job};
use super::observer::{TaskObserver, WalkedTree};
use super::pool::Pool;
use super::run_state::{Progress, RunState};
use super::scheduler::AnyScheduler;
use super::styles::Task;
use crate::{Error, Interrupt, Scheduler, Simd};

/// Where solvers' warnings go.
pub(super) type Warn = Arc<dyn Fn(&str) + Send + Sync>;

/// The threads, settings, progress and cancellation of one run.
///
/// A run is one call of a solver. To call one again without starting new threads, use
/// [`restarted`](Self::restarted).
pub struct Context {
    pub(super) pool: Arc<Pool>,
    pub(super) settings: Settings,
    pub(super) run: Arc<RunState>,
    pub(super) progress: Arc<Progress>,
    pub(super) observer: Option<Arc<dyn TaskObserver>>,
    /// Where [`count_nodes`](Self::count_nodes) notes what it sees.
    pub(crate) walked: Option<Arc<Mutex<WalkedTree>>>,
}

/// What the user chose, with the defaults filled in. See [`ContextBuilder`](crate::ContextBuilder).
#[derive(Clone)]
pub(crate) struct Settings {
    pub(super) scheduler: AnyScheduler,
    pub(crate) cutoff: Option<u32>,
    /// The CPU must have it.
    pub(crate) simd: Simd,
    pub(super) memory: u64,
    pub(crate) timeout: Option<Duration>,
    pub(super) interrupt: Interrupt,
    pub(super) warn: Option<Warn>,
}

// There are two ways to derive a context. `restarted` and `restarted_with` begin a new run on the
// same pool. Each `with_` method goes on with the same run, and changes only what it names.
impl Context {
    pub(super) fn new(pool: Pool, settings: Settings) -> Context {
        Context::begin_run(Arc::new(pool), settings)
    }

    fn begin_run(pool: Arc<Pool>, settings: Settings) -> Context {
        let run = RunState::new(settings.interrupt.clone(), settings.timeout, pool.workers);
        let (progress, observer, walked) = Default::default();
        Context { pool, settings, run: Arc::new(run), progress, observer, walked }
    }

    /// The same threads and settings for another run: no progress yet, and the whole time limit.
    pub fn restarted(&self) -> Context {
        self.restarted_with(|_| ())
    }

    /// Another run on the same threads, with settings that `change` alters.
    pub(crate) fn restarted_with(&self, change: impl FnOnce(&mut Settings)) -> Context {
        let mut settings = self.settings.clone();
        change(&mut settings);
        Context::begin_run(self.pool.clone(), settings)
    }

    fn same_run(&self) -> Context {
        Context {
            pool: self.pool.clone(),
            settings: self.settings.clone(),
            run: self.run.clone(),
            progress: self.progress.clone(),
            observer: self.observer.clone(),
            walked: self.walked.clone(),
        }
    }

    /// The same run on a new pool of fewer threads.
    pub(crate) fn with_threads(&self, threads: usize) -> Result<Context, Error> {
        let pool = Arc::new(self.settings.scheduler.start(threads)?);
        self.run.threads_used.store(threads, Relaxed);
        Ok(Context { pool, ..self.same_run() })
    }

    /// The same run on another back end, which the CPU must have.
    pub(crate) fn with_simd(&self, simd: Simd) -> Context {
        Context { settings: Settings { simd, ..self.settings.clone() }, ..self.same_run() }
    }

    /// The same run, for a further step whose progress starts at zero.
    pub(crate) fn with_fresh_progress(&self) -> Context {
        Context { progress: Arc::default(), ..self.same_run() }
    }

    /// The same run, with `observer` told of every task, at two clock readings a task.
    pub(crate) fn with_observer(&self, observer: Arc<dyn TaskObserver>) -> Context {
        Context { observer: Some(observer), ..self.same_run() }
    }

    /// The threads that did the work, which [`with_threads`](Self::with_threads) lowers.
    pub(crate) fn threads_used(&self) -> usize {
        self.run.threads_used.load(Relaxed)
    }
}

impl Context {
    /// How many workers [`run_tasks`](Self::run_tasks) has.
    pub fn threads(&self) -> usize {
        self.pool.workers
    }

    /// What [`run_tasks`](Self::run_tasks) runs on.
    pub fn scheduler(&self) -> Scheduler {
        self.settings.scheduler.kind()
    }

    /// That scheduler's name, which for [`Scheduler::Custom`] is the one that its author gave it.
    pub fn scheduler_name(&self) -> &str {
        self.settings.scheduler.name()
    }

    /// How deep tasks should spawn tasks, if the user chose.
    pub fn cutoff(&self) -> Option<u32> {
        self.settings.cutoff
    }

    /// The vector back end to use. The CPU has it.
    pub fn simd(&self) -> Simd {
        self.settings.simd
    }

    /// The bound on peak memory, in bytes.
    pub fn memory(&self) -> u64 {
        self.settings.memory
    }

    /// When the time limit passes, if there is one.
    pub fn deadline(&self) -> Option<Instant> {
        self.run.deadline
    }

    /// A solver calls this many times a second, outside its innermost loops.
    ///
    /// # Errors
    /// [`Error::Timeout`] or [`Error::Interrupted`], for the solver to pass on.
    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        self.run.check()
    }

    /// Reports that another `fraction` of the whole work is done.
    pub fn advance(&self, fraction: f64) {
        self.progress.advance(fraction);
    }

    /// The fraction of the work reported as done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.progress.fraction()
    }

    /// Tells the user of something that does not stop the work.
    pub fn warn(&self, message: &str) {
        if let Some(warn) = &self.settings.warn {
            warn(message);
        }
    }

    /// Runs `roots`, and every task that they spawn, on the scheduler.
    ///
    /// `work` gets its worker's entry of `states` (scratch space, a running sum), the task, and a
    /// list to which it may push new tasks. `states` needs one entry for each of the
    /// [`threads`](Self::threads).
    ///
    /// A task may use rayon's parallel iterators and `join`, though other threads help only if they
    /// are idle in rayon. It may also call `run_tasks` on any context. A call that finds this context's
    /// threads busy with another call runs its tasks on the calling thread instead.
    ///
    /// ```
    /// let context = queenside::Context::builder().build()?;
    /// let mut leaves = vec![0; context.threads()];
    /// context.run_tasks(vec![10], &mut leaves, |leaves, height, spawned| {
    ///     match height {
    ///         0 => *leaves += 1,
    ///         _ => spawned.extend([height - 1; 2]),
    ///     }
    ///     Ok(())
    /// })?;
    /// assert_eq!(leaves.iter().sum::<u32>(), 1024);
    /// # Ok::<(), queenside::Error>(())
    /// ```
    ///
    /// # Errors
    /// The first error or panic of any task. It also fails the other tasks' [`check`](Self::check).
    pub fn run_tasks<T: Send, S: Send>(
        &self,
        roots: Vec<T>,
        states: &mut [S],
        work: impl Fn(&mut S, T, &mut Vec<T>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let (given, threads) = (states.len(), self.threads());
        let states = states.get_mut(..threads).ok_or_else(|| {
            Error::Input(format!(
                "run_tasks needs a state for each of {threads} threads, but got {given}"
            ))
        })?;
        // A deadline that passed a moment ago may not have raised its flag yet.
        if !roots.is_empty() {
            self.check()?;
        }
        if let Some(observer) = &self.observer {
            observer.roots_added(roots.len());
        }
        let states = Vec::from_iter(states.iter_mut().map(|it| CachePadded::new(Mutex::new(it))));
        self.run_jobs(roots.into_iter().map(|root| Job::new(root, &states, &work)).collect())
    }

    fn run_jobs<'j>(&'j self, roots: Vec<Job<'j>>) -> Result<(), Error> {
        let (threads, claim) = (&self.pool.threads, self.pool.claim());
        let executor = Executor::new(
            &self.run,
            self.observer.as_deref(),
            self.threads(),
            threads.has_steals(),
        );
        executor.run(roots, |roots| {
            // `serial` needs no recursion, so even an endless chain of tasks takes no memory.
            if claim.is_some() && self.scheduler() != Scheduler::Serial {
                return threads.run_boxed(roots);
            }
            roots.into_iter().for_each(Task::run_to_end);
            Ok(())
        })
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("scheduler", &self.scheduler())
            .field("threads", &self.threads())
            .field("simd", &self.simd())
            .finish_non_exhaustive()
    }
}
