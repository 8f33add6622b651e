//! Choosing the settings of a context, and starting its threads.

use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;

use super::context::{Settings, Warn};
use super::pool::MAX_THREADS;
use super::scheduler::{AnyScheduler, CustomScheduler};
use super::timer;
use crate::sys::memory::format_bytes;
use crate::{Context, Error, Interrupt, Scheduler, Simd, sys};

/// This much memory is enough for nearly any work, so a default bound that is lowered to this or
/// more is not worth a warning.
const AMPLE_BYTES: u64 = 2 << 30;

impl Context {
    /// Begins with the default settings.
    pub fn builder() -> ContextBuilder {
        ContextBuilder::default()
    }
}

/// The settings of a [`Context`]. Each has a default.
#[derive(Clone, Default)]
#[must_use]
pub struct ContextBuilder {
    scheduler: Option<AnyScheduler>,
    threads: Option<usize>,
    cutoff: Option<u32>,
    simd: Option<Simd>,
    memory: Option<u64>,
    timeout: Option<Duration>,
    interrupt: Interrupt,
    warn: Option<Warn>,
}

impl ContextBuilder {
    /// By default `rayon`, or `serial` on one thread. [`Scheduler::Custom`] stands for the one that
    /// [`custom_scheduler`](Self::custom_scheduler) has been given.
    pub fn scheduler(self, scheduler: Scheduler) -> Self {
        let is_chosen = self.scheduler.as_ref().is_some_and(|it| it.kind() == scheduler);
        if is_chosen { self } else { self.any_scheduler(scheduler.into()) }
    }

    /// A scheduler of your own, in place of a built-in one.
    pub fn custom_scheduler(self, scheduler: impl CustomScheduler) -> Self {
        self.any_scheduler(AnyScheduler::Custom(Arc::new(scheduler)))
    }

    pub(crate) fn any_scheduler(self, scheduler: AnyScheduler) -> Self {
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

    /// A bound on peak memory; by default half of what the machine or container has. Either is
    /// lowered to fit the process's own limits, those of `ulimit -v` and `ulimit -d`.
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
    /// If the thread count is out of range, the threads cannot be started, or the CPU lacks the
    /// back end.
    pub fn build(self) -> Result<Context, Error> {
        let simd = self.simd.map_or(Ok(Simd::best()), Simd::require)?;
        let threads = self.threads.unwrap_or_else(|| sys::usable_cpus().min(MAX_THREADS));
        let scheduler = self.scheduler.clone().unwrap_or(Scheduler::default_for(threads).into());
        if self.timeout.is_some() {
            timer::start()?;
        }
        let pool = scheduler.start(threads)?;
        let settings = Settings {
            scheduler,
            cutoff: self.cutoff,
            simd,
            memory: self.memory_bound(),
            timeout: self.timeout,
            interrupt: self.interrupt,
            warn: self.warn,
        };
        Ok(Context::new(pool, settings))
    }

    /// The bound that was asked for, or less if the process's limits leave less. Call this once
    /// the threads are running, since their stacks count against those limits.
    fn memory_bound(&self) -> u64 {
        static USABLE_MEMORY: LazyLock<u64> = LazyLock::new(sys::memory::usable);
        // A benchmark builds many contexts.
        static WARNING: Once = Once::new();

        let wanted = self.memory.unwrap_or_else(|| *USABLE_MEMORY / 2);
        let Some(left) = sys::address_space::bytes_left() else { return wanted };
        // A quarter is kept for what is reserved but not used: further stacks, and spare capacity.
        let room = left / 4 * 3;
        if room < wanted
            && (self.memory.is_some() || room < AMPLE_BYTES)
            && let Some(warn) = &self.warn
        {
            let room = format_bytes(room);
            WARNING
                .call_once(|| warn(&format!("ulimit -v or -d lowers the memory bound to {room}")));
        }
        wanted.min(room)
    }
}
