//! How much a time changed between two runs, and how sure that is.
//!
//! Two runs of one build differ by more than the scatter of their samples suggests. The machine's
//! own speed moves, and each launch (a start of the program) has its own luck with memory layout
//! and thread placement. The gauge, a fixed piece of work that is timed with every sample, shows
//! the machine's speed. So:
//!
//! 1. Find the fastest state of the machine that both runs saw.
//! 2. Compare only the samples that were taken in that state, or nearest to it.
//! 3. Widen the interval by an allowance for luck, which shrinks with more launches.
//! 4. Widen one end further by whatever difference in the gauge remains.
//!
//! Widths and allowances are natural logarithms of ratios, so 0.05 is about 5%. The constants were
//! chosen from measurements, and `scripts/calibrate-diff` checks them.

use std::collections::BTreeMap;

use statrs::statistics::Statistics;

use super::estimate::Estimate;
use super::summary::{median, quantile, sorted};

/// Gauge readings this close show the same state of the machine.
const SAME_STATE: f64 = 0.05;
/// The quantile of a run's gauge readings that stands for its fastest state: low, but no freak.
const FASTEST_QUANTILE: f64 = 0.1;
/// This many samples are compared even if fewer are from the right state.
const FEWEST_COMPARED: usize = 3;
/// Stands in for the interval of one or two samples, which only long runs are left with.
const SUPPOSED_SCATTER: f64 = 0.08;
/// A slower machine slows a solver by up to this power of what it does to the gauge.
const SENSITIVITY: f64 = 2.5;
/// The allowance for the luck of one launch, on one thread.
const SERIAL_ALLOWANCE: f64 = 0.05;
/// The same on several threads. It is larger because the gauge sees only one of the cores.
const PARALLEL_ALLOWANCE: f64 = 0.10;
/// Waking workers may take this much longer in one launch than in another.
const WAKING_SECONDS: f64 = 1e-3;
/// The most that waking adds to the allowance, however short the run.
const MOST_WAKING_ALLOWANCE: f64 = 0.35;
/// The allowance for samples without gauge readings, such as those of another tool.
const UNGAUGED_ALLOWANCE: f64 = 0.02;

/// The times of one solver on one case.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Timings {
    /// The wall time of each sample.
    pub(crate) seconds: Vec<f64>,
    /// For each of those, at the same index.
    pub(crate) conditions: Vec<Conditions>,
    /// The CPU time of those samples that have one.
    pub(crate) cpu_seconds: Vec<f64>,
}

/// When a sample was taken, and how fast the machine was then.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Conditions {
    pub(crate) launch: u32,
    pub(crate) round: Option<u32>,
    pub(crate) gauge_seconds: Option<f64>,
}

/// The change from an old time to a new one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    /// The medians of the samples that were compared.
    pub(crate) old: f64,
    pub(crate) new: f64,
    /// The interval of [`Change::ratio`].
    pub(crate) low: f64,
    pub(crate) high: f64,
    /// Whether both runs have samples from the same state of the machine.
    pub(crate) is_like_for_like: bool,
}

impl Change {
    /// Compares two runs on `threads` threads. `None` unless both have times.
    pub(crate) fn between(old: &Timings, new: &Timings, threads: usize) -> Option<Change> {
        let state = fastest_state(old).zip(fastest_state(new)).map(|(old, new)| old.max(new));
        // A program that mostly waits does not feel the machine's speed.
        let wall = median(&old.seconds)?;
        let cpu_share = median(&old.cpu_seconds).map_or(1.0, |cpu| (cpu / wall).min(1.0));
        let (old, new) = (Compared::nearest(old, state)?, Compared::nearest(new, state)?);

        let allowance = match (state, threads) {
            (None, _) => UNGAUGED_ALLOWANCE,
            (_, 1) => SERIAL_ALLOWANCE,
            _ => PARALLEL_ALLOWANCE + (WAKING_SECONDS / old.median).min(MOST_WAKING_ALLOWANCE),
        };
        let launches = old.launches.min(new.launches) as f64;
        // The ratio is least if the new time is at the low end of its interval and the old at the high.
        let width = |old: f64, new: f64| old.hypot(new) + allowance / launches.sqrt();
        let (below, above) = (width(old.above, new.below), width(old.below, new.above));
        // Above zero if the machine was slower for the new run, which excuses a slowdown.
        let drift = old.gauge.zip(new.gauge).map_or(0.0, |(old, new)| (new / old).ln() * cpu_share);
        let ratio = new.median / old.median;
        Some(Change {
            old: old.median,
            new: new.median,
            low: ratio / (below + SENSITIVITY * drift.max(0.0)).exp(),
            high: ratio * (above - SENSITIVITY * drift.min(0.0)).exp(),
            is_like_for_like: drift.abs() <= 2.0 * SAME_STATE,
        })
    }

    /// The new time over the old one.
    pub(crate) fn ratio(&self) -> f64 {
        self.new / self.old
    }
}

/// The gauge reading at which the machine was fastest; `None` if there are no readings.
fn fastest_state(timings: &Timings) -> Option<f64> {
    let readings: Vec<_> = timings.conditions.iter().filter_map(|it| it.gauge_seconds).collect();
    (!readings.is_empty()).then(|| quantile(&sorted(&readings), FASTEST_QUANTILE))
}

/// A summary of those samples of one run that enter the comparison.
struct Compared {
    median: f64,
    /// How far below and above it the true median may be, by the scatter within launches or between.
    below: f64,
    above: f64,
    /// The median gauge reading.
    gauge: Option<f64>,
    /// How many launches the samples come from.
    launches: usize,
}

impl Compared {
    /// Takes the samples whose gauge reading is nearest to `state`, or all if that is `None`.
    fn nearest(timings: &Timings, state: Option<f64>) -> Option<Compared> {
        let mut samples: Vec<_> = timings.seconds.iter().zip(&timings.conditions).collect();
        if let Some(state) = state {
            let distance = |conditions: &Conditions| {
                conditions.gauge_seconds.map_or(f64::MAX, |gauge| (gauge / state).ln().abs())
            };
            samples.sort_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)));
            let near = samples.partition_point(|(_, it)| distance(it) <= SAME_STATE);
            samples.truncate(near.max(FEWEST_COMPARED));
        }
        let times: Vec<_> = samples.iter().map(|(time, _)| **time).collect();
        let time = Estimate::of(&times)?;
        let [below, above] = if times.len() < FEWEST_COMPARED {
            // Their own interval is so wide that a slow case could never be flagged.
            [((times[0] / times[times.len() - 1]).ln().abs() / 2.0).max(SUPPOSED_SCATTER); 2]
        } else {
            let (low, high) = time.bounds();
            [time.median / low, high / time.median].map(f64::ln)
        };

        let mut launches = BTreeMap::<u32, Vec<f64>>::new();
        for &(&time, conditions) in &samples {
            launches.entry(conditions.launch).or_default().push(time);
        }
        // Two standard errors of the launches' medians. One launch gives NaN, which `max` skips.
        let log_medians = launches.values().filter_map(|times| median(times)).map(f64::ln);
        let between_launches = 2.0 * log_medians.std_dev() / (launches.len() as f64).sqrt();
        let readings: Vec<_> = samples.iter().filter_map(|(_, it)| it.gauge_seconds).collect();
        Some(Compared {
            median: time.median,
            below: below.max(between_launches),
            above: above.max(between_launches),
            gauge: median(&readings),
            launches: launches.len(),
        })
    }
}
