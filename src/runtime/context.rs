//! What a solver is given besides its case.

use std::fmt;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use super::replay::{Recorder, Trace};
use super::schedulers::{Load, MAX_THREADS, Pool, Run, Stop, Work};
use crate::sync::lock;
use crate::sys::usable_cpus;
use crate::{Error, Interrupt, Scheduler, Simd};

/// Progress is a fixed-point fraction, so that threads can add to it without a lock.
const WHOLE: f64 = (1u64 << 60) as f64;

const ALWAYS_ALLOWED_THREADS: usize = 256;

type Warn = Arc<dyn Fn(&str) + Send + Sync>;

/// The threads, settings, progress and cancellation of one run.
pub struct Context {
    pool: Arc<Pool>,
    settings: ContextBuilder,
    simd: Simd,
    memory: u64,
    stop: Arc<Stop>,
    progress: Arc<AtomicU64>,
    threads_used: AtomicUsize,
    loads: Option<Arc<Mutex<Vec<Load>>>>,
    recorder: Option<Recorder>,
}

/// The settings of a [`Context`]. Each has a default.
#[derive(Clone, Default)]
#[must_use]
pub struct ContextBuilder {
    scheduler: Option<Scheduler>,
    threads: Option<usize>,
    cutoff: Option<u32>,
    simd: Option<Simd>,
    memory: Option<u64>,
    timeout: Option<Duration>,
    interrupt: Interrupt,
    warn: Option<Warn>,
}

impl ContextBuilder {
    /// By default `rayon`, or `serial` on one thread.
    pub fn scheduler(self, scheduler: Scheduler) -> Self {
        Self { scheduler: Some(scheduler), ..self }
    }

    /// From 1 to 256, or to four for each usable CPU if that is more, and never over 4096. By
    /// default the CPUs that this process may use. `serial` always has one.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// How deep tasks spawn tasks; by default each strategy chooses.
    pub fn cutoff(self, depth: u32) -> Self {
        Self { cutoff: Some(depth), ..self }
    }

    /// By default the fastest back end that the CPU has.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd: Some(simd), ..self }
    }

    /// A bound on peak memory; by default half of what the machine or container has.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// A time limit, counted from [`build`](Self::build).
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// A flag by which another thread can stop the work.
    pub fn interrupt(self, interrupt: Interrupt) -> Self {
        Self { interrupt, ..self }
    }

    /// Where solvers' warnings go; by default nowhere.
    pub fn on_warning(self, warn: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { warn: Some(Arc::new(warn)), ..self }
    }

    /// Starts the threads.
    ///
    /// # Errors
    /// If the thread count is out of range, or the CPU lacks the back end.
    pub fn build(self) -> Result<Context, Error> {
        static INSTALLED: LazyLock<u64> = LazyLock::new(crate::sys::memory::installed);
        let threads = self.threads.unwrap_or_else(|| usable_cpus().min(MAX_THREADS));
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::Input(format!(
                "the thread count must be from 1 to {MAX_THREADS}, not {threads}"
            )));
        }
        // Idle threads search each other for work, which far beyond the CPUs takes minutes.
        if threads > ALWAYS_ALLOWED_THREADS && threads > 4 * usable_cpus() {
            return Err(Error::Input(format!(
                "{threads} threads are too many for this machine: the limit is {ALWAYS_ALLOWED_THREADS}, or four for each usable CPU"
            )));
        }
        let simd = self.simd.map_or(Ok(Simd::best()), Simd::require)?;
        let usual = if threads == 1 { Scheduler::Serial } else { Scheduler::Rayon };
        let pool = Arc::new(Pool::new(self.scheduler.unwrap_or(usual), threads)?);
        let memory = self.memory.unwrap_or_else(|| *INSTALLED / 2);
        Ok(Context::start(pool, self, simd, memory))
    }
}

impl Context {
    /// Begins with the default settings.
    pub fn builder() -> ContextBuilder {
        ContextBuilder::default()
    }

    fn start(pool: Arc<Pool>, settings: ContextBuilder, simd: Simd, memory: u64) -> Context {
        let deadline = settings.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let stop = Arc::new(Stop::new(settings.interrupt.clone(), deadline));
        let threads_used = AtomicUsize::new(pool.threads());
        Context {
            pool,
            settings,
            simd,
            memory,
            stop,
            progress: Arc::default(),
            threads_used,
            loads: None,
            recorder: None,
        }
    }

    /// The same threads and settings for another run: no progress yet, and the whole time limit.
    pub fn restarted(&self) -> Context {
        Context::start(self.pool.clone(), self.settings.clone(), self.simd, self.memory)
    }

    /// The same threads and settings with another time limit.
    pub(crate) fn limited(&self, timeout: Duration) -> Context {
        let settings = self.settings.clone().timeout(timeout);
        Context::start(self.pool.clone(), settings, self.simd, self.memory)
    }

    /// The same threads with another cutoff and back end, which the CPU must have.
    pub(crate) fn tuned(&self, cutoff: Option<u32>, simd: Simd) -> Context {
        let settings = ContextBuilder { cutoff, ..self.settings.clone() };
        Context::start(self.pool.clone(), settings, simd, self.memory)
    }

    /// The same run on fewer threads: it shares this one's deadline, progress and loads.
    pub(crate) fn with_threads(&self, threads: usize) -> Result<Context, Error> {
        let pool = Arc::new(Pool::new(self.scheduler(), threads)?);
        self.threads_used.store(threads, Relaxed);
        let (stop, progress, loads) =
            (self.stop.clone(), self.progress.clone(), self.loads.clone());
        Ok(Context {
            stop,
            progress,
            loads,
            ..Context::start(pool, self.settings.clone(), self.simd, self.memory)
        })
    }

    /// The same run on another back end, which the CPU must have.
    pub(crate) fn with_simd(&self, simd: Simd) -> Context {
        Context { simd, progress: self.progress.clone(), ..self.with_fresh_progress() }
    }

    /// The same threads, settings and deadline for further work, which has no progress yet.
    pub(crate) fn with_fresh_progress(&self) -> Context {
        Context { stop: self.stop.clone(), ..self.restarted() }
    }

    /// The threads that did the work: fewer than [`threads`](Self::threads) after [`narrowed`](Self::with_threads).
    pub(crate) fn threads_used(&self) -> usize {
        self.threads_used.load(Relaxed)
    }

    /// How many workers [`run_tasks`](Self::run_tasks) has.
    pub fn threads(&self) -> usize {
        self.pool.threads()
    }

    /// What [`run_tasks`](Self::run_tasks) runs on.
    pub fn scheduler(&self) -> Scheduler {
        self.pool.scheduler()
    }

    /// How deep tasks should spawn tasks, if the user chose.
    pub fn cutoff(&self) -> Option<u32> {
        self.settings.cutoff
    }

    /// The vector back end to use. The CPU has it.
    pub fn simd(&self) -> Simd {
        self.simd
    }

    /// The bound on peak memory, in bytes.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// When the time limit passes, if there is one.
    pub fn deadline(&self) -> Option<Instant> {
        self.stop.deadline
    }

    /// A solver calls this many times a second, outside its innermost loops.
    ///
    /// # Errors
    /// [`Error::Timeout`] or [`Error::Interrupted`], for the solver to pass on.
    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        self.stop.check()
    }

    /// Reports that another `fraction` of the whole work is done.
    pub fn advance(&self, fraction: f64) {
        self.progress.fetch_add((fraction * WHOLE) as u64, Relaxed);
    }

    /// The fraction of the work reported as done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        (self.progress.load(Relaxed) as f64 / WHOLE).min(1.0)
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
        let Some(recorder) = &self.recorder else { return self.schedule(roots, states, &work) };
        self.schedule(recorder.begin(roots), states, &|state, (number, task), spawned| {
            recorder.time(number, spawned, |children| work(state, task, children))
        })
    }

    fn schedule<T: Send, S: Send>(
        &self,
        roots: Vec<T>,
        states: &mut [S],
        work: &Work<'_, T, S>,
    ) -> Result<(), Error> {
        let (given, threads) = (states.len(), self.threads());
        let states = states.get_mut(..threads).ok_or_else(|| {
            Error::Input(format!(
                "run_tasks needs a state for each of {threads} threads, but got {given}"
            ))
        })?;
        let run = Run::new(work, states, &self.stop, self.loads.is_some());
        self.pool.run(&run, roots);
        let loads = run.finish()?;
        if let Some(totals) = &self.loads {
            let mut totals = lock(totals);
            for (total, load) in totals.iter_mut().zip(loads) {
                total.tasks += load.tasks;
                total.steals += load.steals;
                total.busy += load.busy;
            }
        }
        Ok(())
    }

    /// Records every task's time and children, for [`take_trace`](Self::take_trace).
    pub(crate) fn tracing(self) -> Context {
        Context { recorder: Some(Recorder::default()), ..self }
    }

    pub(crate) fn take_trace(&self) -> Trace {
        self.recorder.as_ref().map(Recorder::take).unwrap_or_default()
    }

    /// Makes the workers keep their [`loads`](Self::loads), at two clock readings a task.
    pub(crate) fn recording_load(self) -> Context {
        Context { loads: Some(Arc::new(Mutex::new(vec![Load::default(); self.threads()]))), ..self }
    }

    /// What each worker has done; empty unless [`recording_load`](Self::recording_load).
    pub(crate) fn loads(&self) -> Vec<Load> {
        let read = |loads: &Mutex<Vec<Load>>| lock(loads).clone();
        self.loads.as_deref().map(read).unwrap_or_default()
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("scheduler", &self.scheduler())
            .field("threads", &self.threads())
            .field("simd", &self.simd)
            .finish_non_exhaustive()
    }
}
