//! How long a sample is, and when there are enough. No clock is read here.

use std::time::Duration;

use crate::stats::Estimate;

/// Once the median is known to within this fraction, more samples would tell nothing new.
const TIGHT_MARGIN: f64 = 0.01;
/// Fewer samples than this may agree by luck.
const FEWEST_SAMPLES: usize = 10;

/// Short runs are batched so that about this many samples fill the budget.
const SAMPLES_PER_BUDGET: u32 = 50;
/// A shorter batch would mostly measure the clock.
const SHORTEST_BATCH: Duration = Duration::from_micros(500);
/// A longer batch would leave the other rows waiting while the machine's speed drifts.
const LONGEST_BATCH: Duration = Duration::from_millis(100);

/// In a run this long, cold caches at the start no longer matter.
const SELF_WARMING_RUN: Duration = Duration::from_millis(100);
/// Recording the workers' loads adds about this to each task.
const LOAD_COST_PER_TASK: Duration = Duration::from_nanos(100);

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
    pub(crate) most_samples: Option<u32>,
}

impl SamplingPolicy {
    pub(crate) const fn new(budget: Duration, timeout: Duration) -> SamplingPolicy {
        SamplingPolicy { budget, timeout, most_samples: None }
    }

    /// How many runs make a sample, if one run and its check take `cost`.
    pub(super) fn batch_size(&self, cost: Duration) -> u64 {
        let samples = self.most_samples.unwrap_or(SAMPLES_PER_BUDGET);
        let length = (self.budget / samples).clamp(SHORTEST_BATCH, LONGEST_BATCH);
        (length.as_nanos() / cost.as_nanos().max(1)).max(1) as u64
    }

    /// Whether a first run is also a sample: it took too much `time` to throw away as a warm-up,
    /// and recording the loads of its `tasks` added under a thousandth.
    pub(super) fn keeps_first_run(&self, time: Duration, tasks: u64) -> bool {
        time >= SELF_WARMING_RUN.max(self.budget / 4)
            && LOAD_COST_PER_TASK.mul_f64(tasks as f64) < time / 1000
    }

    /// The time limit for counting nodes, if a timed run on so many `threads` takes `run_time`.
    pub(super) fn node_count_timeout(&self, run_time: Duration, threads: usize) -> Duration {
        let allowed = run_time.saturating_mul(NODE_COUNT_SLOWDOWN * threads as u32);
        allowed.max(LEAST_NODE_COUNT_TIME).min(self.timeout)
    }

    /// Whether the limits leave room for another sample.
    pub(super) fn allows_more(&self, samples: usize, spent: Duration) -> bool {
        spent < self.budget && self.most_samples.is_none_or(|most| samples < most as usize)
    }
}

/// Whether these sample times pin the median down so well that no more are needed.
pub(super) fn is_precise(seconds: &[f64]) -> bool {
    let margin = || Estimate::of(seconds).and_then(|estimate| estimate.margin());
    seconds.len() >= FEWEST_SAMPLES && margin().is_some_and(|margin| margin <= TIGHT_MARGIN)
}
