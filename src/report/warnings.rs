//! Reasons to doubt timings, each with its remedy.

use super::units;
use crate::samples::{Host, Results, Series, quantile, sorted};

/// The share of the CPUs that other work may take before the machine counts as busy.
const BUSY: f64 = 0.15;
/// An outlier lies this many interquartile ranges beyond a quartile: Tukey's outer fence.
const FENCE: f64 = 3.0;
/// It is also this far from the median, since tight quartiles would make outliers of trifles.
const LEAST_DEVIATION: f64 = 0.25;

/// What is known before the first run.
pub(crate) fn of_set_up(host: &Host, most_threads: Option<usize>) -> Vec<String> {
    let mut warnings = Vec::new();
    if host.profile == "debug" {
        warnings.push("a debug build's times mean little; build with --release".into());
    }
    if let Some(threads) = most_threads.filter(|&threads| (1..threads).contains(&host.cores)) {
        warnings.push(format!(
            "{threads} threads is more than the {0} usable CPUs, so they take turns and the \
             speed-up suffers; keep --threads to {0} or fewer",
            host.cores
        ));
    }
    warnings
}

/// What shows only afterwards.
pub(crate) fn of_noise(results: &Results) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(load) =
        results.host.as_ref().and_then(|host| host.other_load).filter(|&it| it > BUSY)
    {
        warnings.push(format!(
            "the machine was busy: other work took {} of the CPUs; stop it and measure again",
            units::percent(load)
        ));
    }
    let name = |series: &Series| {
        format!("{} on {} {}", series.key.setup.label(false), series.key.workload, series.key.case)
    };
    let disturbed: Vec<_> =
        results.series().iter().filter(|it| has_outliers(it)).map(name).collect();
    if !disturbed.is_empty() {
        warnings.push(format!(
            "outliers among the samples of {}; the median resists a few, but for tighter \
             intervals stop other programs or raise --budget",
            units::some_of(&disturbed)
        ));
    }
    warnings
}

fn has_outliers(series: &Series) -> bool {
    if !series.status.is_finished() || series.seconds.len() < 5 {
        return false;
    }
    let times = sorted(&series.seconds);
    let [low, median, high] = [0.25, 0.5, 0.75].map(|fraction| quantile(&times, fraction));
    let usual = low - FENCE * (high - low)..=high + FENCE * (high - low);
    let is_outlier =
        |time: &&f64| !usual.contains(time) && (*time / median - 1.0).abs() > LEAST_DEVIATION;
    // One stray sample in a long series is the normal state of a computer.
    20 * times.iter().filter(is_outlier).count() >= times.len()
}
