//! The flags of every command that runs one solver.

use std::time::Duration;

use super::{catch_signals, output, values};
use crate::runtime::AnyScheduler;
use crate::{Context, ContextBuilder, Error, Scheduler, Simd, Solver, Workload};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Running")]
pub(super) struct RunOptions {
    /// One that `queenside list --schedulers` names [default: rayon, or serial on one thread]
    #[arg(long, value_name = "NAME")]
    pub(super) scheduler: Option<AnyScheduler>,
    /// Worker threads [default: the CPUs that this process may use]
    #[arg(long, value_name = "T", value_parser = values::threads, allow_negative_numbers = true)]
    pub(super) threads: Option<usize>,
    /// How deep tasks spawn tasks [default: chosen by the strategy]
    #[arg(long, value_name = "DEPTH", value_parser = values::cutoff, allow_negative_numbers = true)]
    pub(super) cutoff: Option<u32>,
    /// Vector back end: auto, avx512, avx512bw, avx2, neon or portable
    #[arg(long, value_name = "NAME", default_value = "auto")]
    pub(super) simd: Simd,
    /// Stop after this long: 500ms, 10s, 2h
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    pub(super) timeout: Option<Duration>,
}

impl RunOptions {
    /// The settings that these flags ask for, with warnings on standard error.
    pub(super) fn builder(&self) -> ContextBuilder {
        let mut builder = Context::builder().simd(self.simd).on_warning(output::warning);
        if let Some(scheduler) = &self.scheduler {
            builder = builder.any_scheduler(scheduler.clone());
        }
        if let Some(threads) = self.threads {
            if threads > 1 && self.scheduler == Some(Scheduler::Serial.into()) {
                output::warning("--threads has no effect: the serial scheduler uses one thread");
            }
            builder = builder.threads(threads);
        }
        if let Some(cutoff) = self.cutoff {
            builder = builder.cutoff(cutoff);
        }
        if let Some(timeout) = self.timeout {
            builder = builder.timeout(timeout);
        }
        builder
    }

    /// Refuses a solver that cannot run on the context's scheduler.
    pub(super) fn admit<W: Workload>(
        &self,
        solver: &dyn Solver<W>,
        context: &Context,
    ) -> Result<(), Error> {
        if solver.is_parallel() && !solver.has_own_threads() {
            return solver.admit_scheduler(context.scheduler());
        }
        Ok(())
    }

    /// A context that Ctrl-C and SIGTERM stop.
    pub(super) fn context(&self) -> Result<Context, Error> {
        self.builder().interrupt(catch_signals()).build()
    }
}
