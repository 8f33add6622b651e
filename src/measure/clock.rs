//! The clocks that measuring reads. They are behind a trait, so that tests need not wait.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use super::{decoy, watch};
use crate::{Context, sys};

/// Some tens of microseconds of work. Changing it would make stored readings incomparable.
const GAUGE_DEPTH: u32 = 19;
/// A reading is the least of a few tries, since an interrupt may hit one.
const GAUGE_TRIES: usize = 3;

pub(crate) trait Clock: Sync {
    /// The wall time since some fixed moment.
    fn now(&self) -> Duration;

    /// What reading [`now`](Self::now) adds to the time between two readings.
    fn reading_cost(&self) -> Duration;

    /// The CPU time of all of this process's threads so far, if the system tells.
    fn cpu_time(&self) -> Option<Duration>;

    /// How long a fixed piece of work takes right now: the *gauge*, which shows how fast the
    /// machine itself is.
    ///
    /// That speed moves with the clock rate and with whatever shares the core. On a cloud machine
    /// it moves by a fifth or more for many seconds on end, with no trace in the system's figures.
    fn gauge(&self) -> Duration;

    /// A number that grows whenever the process has been suspended, as by Ctrl-Z.
    fn pauses(&self) -> u64;

    /// Runs the [`decoy`].
    fn run_decoy(&self, context: &Context);
}

/// The real clocks.
pub(crate) struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    fn reading_cost(&self) -> Duration {
        sys::usage::clock_cost()
    }

    fn cpu_time(&self) -> Option<Duration> {
        sys::usage::cpu_time()
    }

    fn gauge(&self) -> Duration {
        let time_once = |_| {
            let started = Instant::now();
            black_box(fibonacci(black_box(GAUGE_DEPTH)));
            started.elapsed()
        };
        (0..GAUGE_TRIES).map(time_once).min().unwrap_or_default()
    }

    fn pauses(&self) -> u64 {
        watch::pauses()
    }

    fn run_decoy(&self, context: &Context) {
        decoy::run(context);
    }
}

/// Calls and branches, like a search. A chain of arithmetic would not feel a shared core.
#[inline(never)]
fn fibonacci(n: u32) -> u32 {
    if n < 2 { n } else { black_box(fibonacci(n - 1)) + fibonacci(n - 2) }
}
