//! How much a cell's time changed between two runs, and how sure that is.
//!
//! Two runs of one build differ by more than their samples' scatter suggests: the machine's own
//! speed moves, and each process has its own luck with memory layout and thread placement. So
//! only samples that were taken at the same machine speed are compared, and the interval has an
//! allowance for the rest. All widths here are natural logarithms of ratios.

use crate::report::grouping::grouped;
use crate::samples::{Conditions, Series};
use crate::stats::{Estimate, median, quantile, sorted};

/// Gauge readings this close show the same state of the machine.
const SAME_STATE: f64 = 0.05;
const FEWEST_COMPARED: usize = 3;
/// Stands in for the interval of one or two samples, which only long runs are left with.
const SUPPOSED_SCATTER: f64 = 0.08;
/// A slower machine slows a solver by up to this power of what it does to the gauge.
const SENSITIVITY: f64 = 2.5;
/// The luck of one launch.
const SERIAL_ALLOWANCE: f64 = 0.05;
/// The gauge sees only one of the cores.
const PARALLEL_ALLOWANCE: f64 = 0.10;
/// Waking workers may take this much longer in one launch than in another.
const WAKING_SECONDS: f64 = 1e-3;
const MOST_WAKING: f64 = 0.35;
/// For samples from elsewhere, of whose conditions nothing is known.
const LEAST_ALLOWANCE: f64 = 0.02;

/// The new time over the old one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    /// The medians of the samples that were compared.
    pub(super) old: f64,
    pub(super) new: f64,
    pub(super) low: f64,
    pub(super) high: f64,
    /// Whether both runs have samples from the same state of the machine.
    pub(super) is_like_for_like: bool,
}

impl Change {
    /// `None` unless both finished.
    pub(super) fn between(old: &Series, new: &Series) -> Option<Change> {
        // The fastest state that both runs saw.
        let state = fastest_state(old).zip(fastest_state(new)).map(|(old, new)| old.max(new));
        let threads = old.key.setup.threads;
        // A program that mostly waits does not feel the machine's speed.
        let cpu_share =
            median(&old.cpu_seconds).zip(median(&old.seconds)).map(|(cpu, wall)| cpu / wall);
        let (old, new) = (Side::of(old, state)?, Side::of(new, state)?);
        let allowance = match (state, threads) {
            (None, _) => LEAST_ALLOWANCE,
            (_, 1) => SERIAL_ALLOWANCE,
            _ => PARALLEL_ALLOWANCE + (WAKING_SECONDS / old.median).min(MOST_WAKING),
        };
        let launches = old.launches.min(new.launches) as f64;
        let width = old.width.hypot(new.width) + allowance / launches.sqrt();
        let drift = old.gauge.zip(new.gauge).map_or(0.0, |(old, new)| (new / old).ln());
        let drift = drift * cpu_share.unwrap_or(1.0).min(1.0);
        let ratio = new.median / old.median;
        Some(Change {
            old: old.median,
            new: new.median,
            low: ratio / (width + SENSITIVITY * drift.max(0.0)).exp(),
            high: ratio * (width - SENSITIVITY * drift.min(0.0)).exp(),
            is_like_for_like: drift.abs() <= 2.0 * SAME_STATE,
        })
    }

    pub(super) fn ratio(&self) -> f64 {
        self.new / self.old
    }
}

/// A low reading of the gauge, though not a freak one.
fn fastest_state(series: &Series) -> Option<f64> {
    let readings: Vec<_> = series.conditions.iter().filter_map(|it| it.gauge_seconds).collect();
    (!readings.is_empty()).then(|| quantile(&sorted(&readings), 0.1))
}

/// The samples of one run that lie nearest to a state of the machine.
struct Side {
    median: f64,
    width: f64,
    gauge: Option<f64>,
    launches: usize,
}

impl Side {
    fn of(series: &Series, state: Option<f64>) -> Option<Side> {
        let mut samples: Vec<(&f64, &Conditions)> =
            series.seconds.iter().zip(&series.conditions).collect();
        if let Some(state) = state {
            let distance =
                |it: &Conditions| it.gauge_seconds.map_or(f64::MAX, |it| (it / state).ln().abs());
            samples.sort_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
            let near = samples.partition_point(|sample| distance(sample.1) <= SAME_STATE);
            samples.truncate(near.max(FEWEST_COMPARED));
        }
        let times: Vec<_> = samples.iter().map(|(time, _)| **time).collect();
        let time = Estimate::of(&times).filter(|_| series.status.is_finished())?;
        let within = if times.len() < FEWEST_COMPARED {
            // Their own interval is so wide that a slow case could never be flagged.
            ((times[0] / times[times.len() - 1]).ln().abs() / 2.0).max(SUPPOSED_SCATTER)
        } else {
            let (low, high) = time.bounds();
            (high / time.median).max(time.median / low).ln()
        };

        let launches = grouped(samples.iter().map(|(time, it)| (it.launch, **time)));
        let levels: Vec<_> =
            launches.iter().filter_map(|(_, times)| median(times)).map(f64::ln).collect();
        let readings: Vec<_> = samples.iter().filter_map(|(_, it)| it.gauge_seconds).collect();
        Some(Side {
            median: time.median,
            width: within.max(2.0 * standard_error(&levels)),
            gauge: median(&readings),
            launches: launches.len(),
        })
    }
}

/// Of the mean; zero for a single value.
fn standard_error(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (squares / (count * (count - 1.0).max(1.0))).sqrt()
}
