//! What a task costs on each scheduler, and how small a task may be, from a sweep of cutoffs.
//!
//! A deeper cutoff cuts the same work into more tasks, so any extra time is their cost. Say that a
//! search takes 8 ms on one thread, and this on two:
//!
//! ```text
//!   tasks    time    task size    efficiency
//!     100    4 ms    80 µs        8 / (2 * 4)  = 100%
//! 200,100   12 ms    40 ns        8 / (2 * 12) =  33%
//! ```
//!
//! The further 200,000 tasks take 8 ms more on each of two threads, which is 80 ns a task.
//! Half of the efficiency is lost at 8 ms, which is at 100,100 tasks, each with 80 ns of work. Task
//! Bench (Slaughter and others, 2020) calls that size the *minimum effective task granularity*.

use super::document::{Entry, Table};
use super::scaling::{self, Sweep};
use super::units::{self, TimeUnit};
use super::workload_results::{SetupRow, WorkloadResults};
use crate::stats::Estimate;

/// A task is large enough if it keeps this much of the ideal speed-up.
const LEAST_EFFICIENCY: f64 = 0.5;

/// Without an interval, a time is trusted to within this fraction.
const LONE_SAMPLE_MARGIN: f64 = 0.05;

/// How finely one row of a sweep cuts a case into tasks, and how long it then takes.
#[derive(Clone, Copy)]
pub(super) struct Grain {
    tasks: f64,
    time: Estimate,
    threads: f64,
    /// The seconds that the work takes on one thread, with no cost for tasks.
    work: f64,
}

impl Grain {
    /// `None` unless `row` finished the case, and made tasks.
    pub(super) fn of(workload: &WorkloadResults, row: &SetupRow, case: usize) -> Option<Grain> {
        // The work cannot be more than the threads' time in any row of the same solver. The least
        // of those is usually from one thread, at a shallow cutoff.
        let bound = |row: &SetupRow| {
            let busy_threads = tasks(row, case)?.min(row.setup.threads as f64);
            Some(busy_threads * row.time(case)?.median)
        };
        let work = workload.family_of(row).iter().filter_map(bound).reduce(f64::min)?;
        Grain::new(row, case, work)
    }

    fn new(row: &SetupRow, case: usize, work: f64) -> Option<Grain> {
        let threads = row.setup.threads as f64;
        Some(Grain { tasks: tasks(row, case)?, time: row.time(case)?, threads, work })
    }

    /// The mean work in a task, in seconds.
    pub(super) fn task_size(&self) -> f64 {
        self.work / self.tasks
    }

    /// The share of the ideal speed-up that it reaches.
    pub(super) fn efficiency(&self) -> f64 {
        self.work / (self.threads * self.time.median)
    }
}

fn tasks(row: &SetupRow, case: usize) -> Option<f64> {
    let tasks = row.cells.get(&case)?.series.effort.tasks?;
    (tasks > 0 && !row.is_disqualified).then_some(tasks as f64)
}

/// The rows that differ from `row` only in their cutoff, itself included, with the fewest tasks first.
pub(super) fn grains(workload: &WorkloadResults, row: &SetupRow, case: usize) -> Vec<Grain> {
    let is_in_sweep = |other: &&SetupRow| {
        let (a, b) = (row.setup, other.setup);
        b.cutoff.is_some() && a.threads == b.threads && a.scheduler == b.scheduler
    };
    let own = row.setup.cutoff.and_then(|_| Grain::of(workload, row, case));
    let Some(Grain { work, .. }) = own else { return Vec::new() };
    let rows = workload.family_of(row).iter().filter(is_in_sweep);
    let mut grains: Vec<_> = rows.filter_map(|row| Grain::new(row, case, work)).collect();
    grains.sort_by(|a, b| a.tasks.total_cmp(&b.tasks));
    grains
}

/// The seconds of one thread that a task costs: the grain with the most tasks, against the fastest
/// of those with at most half as many. `None` unless the first is clearly slower.
pub(super) fn seconds_per_task(grains: &[Grain]) -> Option<f64> {
    let finest = grains.last()?;
    let coarser = grains.iter().filter(|grain| 2.0 * grain.tasks <= finest.tasks);
    let best = coarser.min_by(|a, b| a.time.median.total_cmp(&b.time.median))?;
    let bounds = |Estimate { median, interval }| {
        interval
            .unwrap_or((median * (1.0 - LONE_SAMPLE_MARGIN), median * (1.0 + LONE_SAMPLE_MARGIN)))
    };
    let extra_seconds = finest.threads * (finest.time.median - best.time.median);
    (bounds(finest.time).0 > bounds(best.time).1)
        .then(|| extra_seconds / (finest.tasks - best.tasks))
}

/// The smallest task that is large enough, as text. `None` if no grain is efficient enough.
fn smallest_task(grains: &[Grain], unit: TimeUnit) -> Option<String> {
    let last_good = grains.iter().rposition(|grain| grain.efficiency() >= LEAST_EFFICIENCY)?;
    let good = grains[last_good];
    let Some(bad) = grains.get(last_good + 1) else {
        return Some(format!("≤ {}", unit.time(good.task_size())));
    };
    // Time grows in a straight line with the number of tasks.
    let longest_time = good.work / (good.threads * LEAST_EFFICIENCY);
    let along = (longest_time - good.time.median) / (bad.time.median - good.time.median);
    Some(unit.time(good.work / (good.tasks + along * (bad.tasks - good.tasks))))
}

pub(super) fn table(workload: &WorkloadResults) -> Option<Table> {
    let mut table = Table::new(
        "The cost of a task",
        &["solver", "case", "best share of ideal", "per task", "smallest task"],
        "The ideal is the best time on one thread, divided by the threads; with no such run, the best \
         row stands for it.",
    );
    for Sweep { label, rows, case, .. } in scaling::cutoff_sweeps(workload) {
        let grains = grains(workload, rows[0], case);
        let Some(best) = grains.iter().map(Grain::efficiency).reduce(f64::max) else { continue };
        let figures = [
            Some(workload.case_label(case)),
            Some(units::percent(best)),
            seconds_per_task(&grains).map(|seconds| workload.unit.time(seconds)),
            smallest_task(&grains, workload.unit),
        ];
        table.push_row(&label, figures.map(Entry::or_blank));
    }
    let mut table = table.pruned()?;
    let note =
        "Per task is the threads' extra time for each further task, where the sweep shows any.";
    table.explain("per task", note);
    let note = "The smallest task is the least work in a task that keeps half of the ideal.";
    table.explain("smallest task", note);
    Some(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// On two threads, of 8 ms of work.
    fn grain(tasks: u32, milliseconds: &[f64]) -> Grain {
        let seconds: Vec<_> = milliseconds.iter().map(|time| time / 1e3).collect();
        Grain {
            tasks: tasks.into(),
            time: Estimate::of(&seconds).unwrap(),
            threads: 2.0,
            work: 8e-3,
        }
    }

    #[test]
    fn the_figures_are_those_of_the_example() {
        let grains = [grain(1, &[8.1]), grain(100, &[4.0]), grain(200_100, &[12.0])];
        assert_eq!(seconds_per_task(&grains).map(units::time).unwrap(), "80.0 ns");
        assert_eq!(smallest_task(&grains, TimeUnit::Fitting).unwrap(), "79.9 ns");
    }

    #[test]
    fn a_sweep_claims_only_what_it_shows() {
        let flat = [grain(100, &[4.0, 4.2, 4.4]), grain(1000, &[4.1, 4.3, 4.5])];
        assert_eq!(seconds_per_task(&flat), None);
        assert_eq!(smallest_task(&flat, TimeUnit::Fitting).unwrap(), "≤ 8.00 µs");
        assert_eq!(smallest_task(&[grain(1, &[9.0]), grain(10, &[9.0])], TimeUnit::Fitting), None);
    }
}
