//! Reasons to doubt timings, each with its remedy.

use super::grouped;
use super::units;
use crate::samples::{EXTERNAL, Host, Results, Series, Setup};
use crate::stats::{median, quantile, sorted};

/// The CPU time that a thread may seem to take for each second.
const MOST_CPU_SHARE: f64 = 1.2;
/// The share of the CPUs that other work may take before the machine counts as busy.
const MOST_OTHER_LOAD: f64 = 0.15;
/// How much the slowest tenth of the gauge readings may exceed the fastest tenth.
const MOST_GAUGE_SWING: f64 = 0.15;
/// Fewer gauge readings than this have no tenths to speak of.
const FEWEST_READINGS: usize = 20;
/// An outlier lies this many interquartile ranges beyond a quartile: Tukey's outer fence.
const FENCE: f64 = 3.0;
/// It is also this far from the median, since tight quartiles would make outliers of trifles.
const LEAST_DEVIATION: f64 = 0.25;
/// Fewer samples than this have no quartiles to speak of.
const FEWEST_SAMPLES: usize = 5;
/// It takes an outlier in this many samples to warn. Rarer ones are normal on any computer.
const SAMPLES_PER_OUTLIER: usize = 20;

/// The warnings that are known before the first run: of the build, and of too many threads.
pub(crate) fn before_measuring(host: &Host, most_threads: Option<usize>) -> Vec<String> {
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

/// The warnings that only the samples can give: of a busy or unsteady machine.
pub(crate) fn after_measuring(results: &Results) -> Vec<String> {
    [of_hidden_threads, of_load, of_speed, of_outliers]
        .iter()
        .filter_map(|of| of(results))
        .collect()
}

/// Warns of solvers that took more CPU time than their threads had.
fn of_hidden_threads(results: &Results) -> Option<String> {
    let cpus = |series: &Series| {
        let (wall, cpu) = (series.estimate()?.median, median(&series.timings.cpu_seconds)?);
        // A built-in solver is charged with the whole process, whose idle workers spin for a while.
        let slack = if series.key.setup.scheduler == EXTERNAL { 0.002 } else { 0.02 };
        (cpu > MOST_CPU_SHARE * wall * series.key.setup.threads as f64 + slack)
            .then_some(cpu / wall)
    };
    let rows = grouped(results.series().iter().filter_map(|it| Some((&it.key.setup, cpus(it)?))));
    let describe = |(setup, cpus): (&Setup, Vec<f64>)| {
        let most = cpus.into_iter().fold(0.0, f64::max);
        format!("{} ({most:.1} CPUs, not {})", setup.label(false), setup.threads)
    };
    let rows = units::some_of(&Vec::from_iter(rows.into_iter().map(describe)));
    (!rows.is_empty()).then(|| {
        format!("by its CPU time, more threads ran than its row says: {rows}; tell a program its {{threads}}")
    })
}

/// Warns if other programs took much of the CPUs.
pub(super) fn of_load(results: &Results) -> Option<String> {
    let load = results.host.as_ref()?.other_load.filter(|&load| load > MOST_OTHER_LOAD)?;
    Some(format!(
        "the machine was busy: other work took {} of the CPUs; stop it and measure again",
        units::percent(load)
    ))
}

/// Warns if the gauge, a fixed piece of work that is timed with every sample, varied much.
fn of_speed(results: &Results) -> Option<String> {
    let conditions = results.series().iter().flat_map(|series| &series.timings.conditions);
    let readings = sorted(&Vec::from_iter(conditions.filter_map(|it| it.gauge_seconds)));
    if readings.len() < FEWEST_READINGS {
        return None;
    }
    let swing = quantile(&readings, 0.9) / quantile(&readings, 0.1) - 1.0;
    (swing > MOST_GAUGE_SWING).then_some(format!(
        "the machine's own speed varied by {}, as when cores are shared or the clock rate moves; \
         use a quieter machine, or add launches with --append",
        units::percent(swing)
    ))
}

fn of_outliers(results: &Results) -> Option<String> {
    let disturbed = results.series().iter().filter(|series| has_outliers(series));
    let names: Vec<_> = disturbed.map(cell_name).collect();
    let cells = match &names[..] {
        [] => return None,
        [only] => only.clone(),
        [first, ..] => format!("{} cells, such as {first}", names.len()),
    };
    Some(format!(
        "outliers among the samples of {cells}; the median resists a few, but for tighter \
         intervals stop other programs or raise --budget"
    ))
}

/// `symmetry (steal×4) on queens 12`.
pub(super) fn cell_name(series: &Series) -> String {
    format!("{} on {} {}", series.key.setup.label(false), series.key.workload, series.key.case)
}

fn has_outliers(series: &Series) -> bool {
    if !series.status.is_finished() || series.timings.seconds.len() < FEWEST_SAMPLES {
        return false;
    }
    let times = sorted(&series.timings.seconds);
    let [low, median, high] = [0.25, 0.5, 0.75].map(|fraction| quantile(&times, fraction));
    let usual = low - FENCE * (high - low)..=high + FENCE * (high - low);
    let is_outlier =
        |time: &&f64| !usual.contains(time) && (*time / median - 1.0).abs() > LEAST_DEVIATION;
    SAMPLES_PER_OUTLIER * times.iter().filter(is_outlier).count() >= times.len()
}
