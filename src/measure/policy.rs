//! How long a sample is, and when there are enough. No clock is read here.
//!
//! Nothing depends on how well the samples agree. Stopping once an interval is narrow would make
//! it cover the truth less often than it claims.

use std::time::Duration;

/// In a run this long, cold caches at the start no longer matter.
const SELF_WARMING_RUN: Duration = Duration::from_millis(100);
/// Recording the workers' loads adds about this to each task.
const LOAD_COST_PER_TASK: Duration = Duration::from_nanos(200);

/// Counting nodes may take this many times as long as a timed run on one thread, since a vector
/// solver counts them far more slowly than it solves.
const NODE_COUNT_SLOWDOWN: u32 = 5;
/// It may take this long in any case.
const LEAST_NODE_COUNT_TIME: Duration = Duration::from_secs(2);

/// The limits on sampling one cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SamplingPolicy {
    /// The time for all its samples. A run that has begun is not cut short for it.
    pub(crate) budget: Duration,
    /// The time for one run.
    pub(crate) timeout: Duration,
    /// This many samples are taken even if they overrun the budget.
    pub(crate) fewest_samples: usize,
    pub(crate) most_samples: usize,
    /// A sample is one run, unless several fit in this time.
    pub(crate) batch_time: Duration,
}

impl SamplingPolicy {
    pub(crate) const fn new(budget: Duration, timeout: Duration) -> SamplingPolicy {
        // A shorter span is only a few ticks of the clock. A longer one would let a small search
        // repeat, and be learnt.
        let batch_time = Duration::from_micros(1);
        SamplingPolicy { budget, timeout, fewest_samples: 1, most_samples: 10_000, batch_time }
    }

    /// Whether a first run is also a sample: it took too much `time` to throw away as a warm-up,
    /// and recording the loads of its `tasks` added next to nothing.
    pub(super) fn keeps_first_run(&self, time: Duration, tasks: u64) -> bool {
        time >= SELF_WARMING_RUN.max(self.budget / 4) && is_cheap_to_record(tasks, time)
    }

    /// The time limit for counting nodes, if a timed run on so many `threads` takes `run_time`.
    pub(super) fn node_count_timeout(&self, run_time: Duration, threads: usize) -> Duration {
        let allowed = run_time.saturating_mul(NODE_COUNT_SLOWDOWN * threads as u32);
        allowed.max(LEAST_NODE_COUNT_TIME).min(self.timeout)
    }

    /// Whether a cell that has `spent` so long on its `samples` gets another.
    pub(super) fn allows_more(&self, samples: usize, spent: Duration) -> bool {
        samples < self.most_samples && (samples < self.fewest_samples || spent < self.budget)
    }

    /// How far such a cell is on its way to its last sample, from 0 to 1.
    pub(super) fn share_done(&self, samples: usize, spent: Duration) -> f64 {
        let of = |limit: usize| samples as f64 / limit as f64;
        of(self.fewest_samples).min(spent.div_duration_f64(self.budget)).max(of(self.most_samples))
    }
}

/// How many runs of `run_time` fit in `span`: at least one, and not so many that their answers
/// would take fresh memory.
pub(super) fn runs_in(span: Duration, run_time: Duration) -> u32 {
    (span.as_nanos() / run_time.as_nanos().max(1)).clamp(1, 4096) as u32
}

/// Whether recording the loads of so many `tasks` adds under a thousandth to a run of this `time`.
pub(super) fn is_cheap_to_record(tasks: u64, time: Duration) -> bool {
    LOAD_COST_PER_TASK.mul_f64(tasks as f64) <= time / 1000
}
