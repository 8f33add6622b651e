//! What a task costs on each scheduler, and how small a task may be.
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
//!
//! A kernel that has no cutoff is compared with its *floor* instead: the same kernel on plain calls.

use super::document::{BLANK, Entry, Table};
use super::grouped;
use super::scaling::Sweep;
use super::units::{self, TimeUnit};
use super::workload_results::{SetupRow, WorkloadResults};
use crate::samples::EXTERNAL;

/// A task is large enough if it keeps this much of the ideal speed-up.
const LEAST_EFFICIENCY: f64 = 0.5;

/// How finely one row cuts a case into tasks, and how long it then takes.
#[derive(Clone, Copy)]
pub(super) struct Grain<'a> {
    row: &'a SetupRow<'a>,
    pub(super) tasks: f64,
    seconds: f64,
    threads: f64,
    /// The seconds that the work takes on one thread, with no cost for tasks.
    work: f64,
}

impl<'a> Grain<'a> {
    /// `None` unless `row` finished the case, and made tasks.
    pub(super) fn of(workload: &WorkloadResults, row: &'a SetupRow, case: usize) -> Option<Self> {
        // The work cannot be more than the threads' time in any row of the same kernel. The least
        // of those is usually the floor's.
        let bound = |row: &SetupRow| {
            let threads = row.setup.threads as f64;
            Some(
                tasks(workload, row, case).unwrap_or(threads).min(threads) * row.time(case)?.median,
            )
        };
        let rows = workload.family_of(row).iter().chain(floor(workload, row, case));
        let (tasks, seconds) = (tasks(workload, row, case)?, row.time(case)?.median);
        let work = rows.filter_map(bound).reduce(f64::min).filter(|_| !row.is_disqualified)?;
        Some(Grain { row, tasks, seconds, threads: row.setup.threads as f64, work })
    }

    /// The mean work in a task, in seconds.
    pub(super) fn task_size(&self) -> f64 {
        self.work / self.tasks
    }

    /// The share of the ideal speed-up that it reaches.
    pub(super) fn efficiency(&self) -> f64 {
        self.work / (self.threads * self.seconds)
    }
}

/// The tasks of `row`. Where schedulers are compared, a row that could not be watched has as many
/// as the kernel's rows of the same cutoff or, if the kernel has none, one for each node.
fn tasks(workload: &WorkloadResults, row: &SetupRow, case: usize) -> Option<f64> {
    let counted = |row: &SetupRow| row.cells.get(&case)?.series.effort.tasks;
    let of_kernel = || {
        let rows = workload.family_of(&workload.baseline);
        let mut alike = rows.iter().filter(|other| other.setup.cutoff == row.setup.cutoff);
        match row.setup.cutoff {
            _ if !workload.compares_schedulers => None,
            Some(_) => alike.find_map(counted),
            None if rows.iter().any(|other| other.setup.cutoff.is_some()) => None,
            None => alike.find_map(|other| counted(other).or(other.nodes(case))),
        }
    };
    counted(row).or_else(of_kernel).filter(|&tasks| tasks > 0).map(|tasks| tasks as f64)
}

/// The row that does the work of `row` with no scheduler. An outside program has ours.
fn floor<'a>(
    workload: &'a WorkloadResults,
    row: &SetupRow,
    case: usize,
) -> Option<&'a SetupRow<'a>> {
    let is_outside = workload.compares_schedulers && row.setup.scheduler == EXTERNAL;
    let family = if is_outside { &workload.baseline } else { row };
    let is_plain = |it: &&SetupRow| {
        it.setup.is_serial() && it.setup.cutoff.is_none() && it.setup.scheduler != EXTERNAL
    };
    let plain =
        workload.family_of(family).iter().find(is_plain).filter(|it| it.time(case).is_some());
    plain.or_else(|| workload.best_serial(&family.family, case).filter(|it| it.setup.is_serial()))
}

/// The rows that differ from `row` only in their cutoff, itself included, with the fewest tasks first.
pub(super) fn grains<'a>(
    workload: &'a WorkloadResults,
    row: &SetupRow,
    case: usize,
) -> Vec<Grain<'a>> {
    let is_in_sweep = |other: &&SetupRow| {
        let (a, b) = (row.setup, other.setup);
        (a.cutoff.is_some(), a.threads, &a.scheduler)
            == (b.cutoff.is_some(), b.threads, &b.scheduler)
    };
    let rows = workload.family_of(row).iter().filter(is_in_sweep);
    let mut grains: Vec<_> = rows.filter_map(|row| Grain::of(workload, row, case)).collect();
    grains.sort_by(|a, b| a.tasks.total_cmp(&b.tasks));
    grains
}

/// The seconds of one thread that a task costs.
pub(super) struct Cost {
    pub(super) seconds: f64,
    interval: Option<(f64, f64)>,
    /// Whether the samples show that it is above zero.
    pub(super) is_clear: bool,
}

/// The grain with the most tasks, against the fastest of those with at most half as many.
pub(super) fn cost(workload: &WorkloadResults, grains: &[Grain], case: usize) -> Option<Cost> {
    let finest = *grains.last()?;
    let coarser = grains.iter().filter(|grain| 2.0 * grain.tasks <= finest.tasks);
    let base = coarser.copied().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).or_else(|| {
        let row = floor(workload, finest.row, case).filter(|row| row.label != finest.row.label)?;
        let floor =
            Grain { row, tasks: 0.0, seconds: row.time(case)?.median, threads: 1.0, ..finest };
        workload.compares_schedulers.then_some(floor)
    })?;
    let slowdown = base.row.speedup_over(finest.row, case)?;
    let at = |ratio: f64| {
        base.seconds * (finest.threads * ratio - base.threads) / (finest.tasks - base.tasks)
    };
    let interval = slowdown.interval().map(|(low, high)| (at(low), at(high)));
    Some(Cost { seconds: at(slowdown.ratio), interval, is_clear: at(slowdown.least()) > 0.0 })
}

/// The smallest task that is large enough, in seconds, and whether a smaller one might do too.
fn smallest_task(grains: &[Grain]) -> Option<(f64, bool)> {
    let last_good = grains.iter().rposition(|grain| grain.efficiency() >= LEAST_EFFICIENCY)?;
    let good = grains[last_good];
    let Some(bad) = grains.get(last_good + 1) else { return Some((good.task_size(), true)) };
    // Time grows in a straight line with the number of tasks.
    let longest_time = good.work / (good.threads * LEAST_EFFICIENCY);
    let along = (longest_time - good.seconds) / (bad.seconds - good.seconds);
    Some((good.work / (good.tasks + along * (bad.tasks - good.tasks)), false))
}

/// The sets of rows that differ only in their cutoff. Where schedulers are compared, one row will do.
pub(super) fn sweeps<'a>(workload: &'a WorkloadResults) -> Vec<Sweep<'a>> {
    let rows = workload.rows.iter().filter(|row| {
        let is_floor = row.setup.is_serial() && row.setup.scheduler != EXTERNAL;
        row.setup.cutoff.is_some() || (workload.compares_schedulers && !is_floor)
    });
    let keyed = grouped(rows.map(|row| (workload.label_without_cutoff(row), row)));
    let sweep = |(label, rows)| Sweep::new(label, rows, |row, case| row.time(case).is_some());
    let sweeps = keyed.into_iter().filter_map(sweep);
    sweeps.filter(|sweep| sweep.rows.len() > 1 || workload.compares_schedulers).collect()
}

/// Each sweep with its grains and its cost for a task, the cheapest first.
fn costs<'a>(workload: &'a WorkloadResults) -> Vec<(Sweep<'a>, Vec<Grain<'a>>, Option<Cost>)> {
    let with_cost = |sweep: Sweep<'a>| {
        let grains = grains(workload, sweep.rows[0], sweep.case);
        let cost = cost(workload, &grains, sweep.case);
        (!grains.is_empty()).then_some((sweep, grains, cost))
    };
    let mut costs = Vec::from_iter(sweeps(workload).into_iter().filter_map(with_cost));
    let seconds = |cost: &Option<Cost>| cost.as_ref().map_or(f64::MAX, |cost| cost.seconds);
    costs.sort_by(|a, b| seconds(&a.2).total_cmp(&seconds(&b.2)));
    costs
}

impl Cost {
    /// `12.0 ns ±3%`, or a bound if the cost may be nothing.
    fn entry(&self, unit: TimeUnit) -> Option<Entry> {
        let arm = |(low, high): (f64, f64)| (high - self.seconds).max(self.seconds - low);
        let margin = units::margin(self.interval.map(|it| arm(it) / self.seconds));
        match self.is_clear {
            true => Some(Entry::time(self.seconds, unit, &margin)),
            false => Some(at_most(self.interval?.1.max(0.0), unit)),
        }
    }
}

fn at_most(seconds: f64, unit: TimeUnit) -> Entry {
    Entry { seconds: Some(seconds), ..format!("≤ {}", unit.time(seconds)).into() }
}

/// `A task costs from 2.00 ns ±5% on chili×2 to 300 ns ±3% on queue×2.`
pub(super) fn sentence(workload: &WorkloadResults) -> Option<String> {
    let costs = costs(workload).into_iter().filter(|it| !it.0.rows[0].setup.is_serial());
    let mut costs = costs.filter_map(|(sweep, _, cost)| {
        Some(format!("{} on {}", cost?.entry(workload.unit)?.text, sweep.label))
    });
    Some(format!("A task costs from {} to {}.", costs.next()?, costs.next_back()?))
}

pub(super) fn table(workload: &WorkloadResults) -> Option<Table> {
    let header =
        ["solver", "case", "per task", "finest time", "best share of ideal", "smallest task"];
    let legend = "Per task is the threads' extra time for each further task, with its 95% \
                  interval. The finest time is with the most tasks. The ideal is the floor over the threads.";
    let mut table = Table::new("The cost of a task", &header, legend);
    let time = |seconds| Entry::time(seconds, workload.unit, "");
    let mut push = |label: &str, case, figures: [Option<Entry>; 4]| {
        let figures = figures.map(|entry| entry.unwrap_or(BLANK.into()));
        table.push_row(label, [workload.case_label(case).into()].into_iter().chain(figures));
    };
    let costs = costs(workload);
    let floors = costs.iter().filter_map(|(Sweep { rows, case, .. }, ..)| {
        floor(workload, rows[0], *case).map(|floor| ((&floor.family, *case), floor))
    });
    for ((family, case), floors) in grouped(floors) {
        let is_only = workload.compares_schedulers && floors[0].folder.is_none();
        let label = format!("{} floor: no scheduler", if is_only { "" } else { family });
        push(
            label.trim_start(),
            case,
            [None, floors[0].time(case).map(|it| time(it.median)), None, None],
        );
    }
    for (sweep, grains, cost) in &costs {
        let efficiency = grains.iter().map(Grain::efficiency).reduce(f64::max);
        let smallest = smallest_task(grains).filter(|_| grains.len() > 1);
        let figures = [
            cost.as_ref().and_then(|cost| cost.entry(workload.unit)),
            grains.last().map(|finest| time(finest.seconds)),
            efficiency.map(|it| units::percent(it).into()),
            smallest
                .map(|(it, is_bound)| if is_bound { at_most(it, workload.unit) } else { time(it) }),
        ];
        push(&sweep.label, sweep.case, figures);
    }
    let mut table = table.pruned()?;
    let smallest = "The smallest task is the least work in one that keeps half of the ideal.";
    table.explain("smallest task", smallest);
    if workload.compares_schedulers {
        table.add_note("A scheduler without a join, such as steal, adds results to a sum for each worker instead of returning them.");
    }
    Some(table)
}
