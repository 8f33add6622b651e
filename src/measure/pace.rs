//! How long a sample is and when there are enough. No clock is read here.

use std::time::Duration;

use crate::stats::Estimate;

/// The margin of the median at which more samples would tell nothing new.
const TIGHT: f64 = 0.01;
/// Fewer samples may agree by luck.
const FEWEST_SAMPLES: usize = 10;
/// Short runs are batched so that about this many samples fill the budget.
const SAMPLES_PER_BUDGET: u32 = 50;
const SHORTEST_SAMPLE: Duration = Duration::from_micros(500);
const LONGEST_BATCH: Duration = Duration::from_millis(100);
/// A run this long warms itself up.
const SELF_WARMING: Duration = Duration::from_millis(100);

/// Counting nodes may take this many times as long as a run on one thread, and this long in any case.
const COUNTING_FACTOR: u32 = 5;
const LEAST_COUNTING: Duration = Duration::from_secs(2);

/// The time that one solver may spend on one case.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    /// For all its samples.
    pub(crate) budget: Duration,
    /// For one run.
    pub(crate) timeout: Duration,
    pub(crate) most_samples: Option<u32>,
}

impl Pace {
    pub(crate) const fn new(budget: Duration, timeout: Duration) -> Pace {
        Pace { budget, timeout, most_samples: None }
    }

    /// How many runs make a sample, if one run and its check take `cost`.
    pub(super) fn batch(&self, cost: Duration) -> u64 {
        let samples = self.most_samples.unwrap_or(SAMPLES_PER_BUDGET);
        let length = (self.budget / samples).clamp(SHORTEST_SAMPLE, LONGEST_BATCH);
        (length.as_nanos() / cost.as_nanos().max(1)).max(1) as u64
    }

    /// Whether a first run was too long to throw away as a warm-up.
    pub(super) fn keeps_first(&self, run: Duration) -> bool {
        run >= SELF_WARMING.max(self.budget / 4)
    }

    /// How long the run that counts nodes may take: a vector solver counts them far more slowly.
    pub(super) fn counting_limit(&self, run: Duration, threads: usize) -> Duration {
        run.saturating_mul(COUNTING_FACTOR * threads as u32).max(LEAST_COUNTING).min(self.timeout)
    }

    pub(super) fn allows_more(&self, samples: usize, spent: Duration) -> bool {
        spent < self.budget && self.most_samples.is_none_or(|most| samples < most as usize)
    }

    pub(super) fn is_done(&self, seconds: &[f64], spent: Duration) -> bool {
        let margin = || Estimate::of(seconds).and_then(|estimate| estimate.margin());
        let is_tight = || seconds.len() >= FEWEST_SAMPLES && margin().is_some_and(|m| m <= TIGHT);
        !seconds.is_empty() && (!self.allows_more(seconds.len(), spent) || is_tight())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PACE: Pace = Pace::new(Duration::from_secs(1), Duration::MAX);

    /// How many samples a solver gets whose times cycle through these milliseconds.
    fn samples_taken(milliseconds: &[u64]) -> usize {
        let (mut seconds, mut spent) = (Vec::new(), Duration::ZERO);
        for &time in milliseconds.iter().cycle() {
            if PACE.is_done(&seconds, spent) {
                break;
            }
            seconds.push(time as f64 / 1e3);
            spent += Duration::from_millis(time);
        }
        seconds.len()
    }

    #[test]
    fn sampling_ends_when_tight_or_out_of_budget() {
        assert_eq!(samples_taken(&[20]), FEWEST_SAMPLES);
        assert_eq!(samples_taken(&[10, 30]), 50);
        assert_eq!(samples_taken(&[400]), 3);
        assert_eq!(samples_taken(&[9000]), 1);
    }

    #[test]
    fn short_runs_are_batched() {
        assert_eq!(PACE.batch(Duration::from_nanos(100)), 200_000);
        assert_eq!(PACE.batch(Duration::from_secs(1)), 1);
        assert!(PACE.batch(Duration::ZERO) > 0);
    }
}
