//! What each plot of a workload shows. A chart is empty if the samples have nothing for it.
//!
//! A plot has room for about a line for each solver and scheduler. So of the settings that it does
//! not have on an axis, it takes the best cutoff and the most threads.

use super::chart::{Chart, Line, Point, Quantity, Scale, Step};
use crate::report::scaling::{self, Sweep};
use crate::report::task_cost::{self, Grain};
use crate::report::workload_results::{SetupRow, WorkloadResults};
use crate::report::{gains, grouped};
use crate::samples::Status;
use crate::stats::sorted;

const SIZE: Quantity = ("N", Scale::Count);
const MEDIAN_TIME: Quantity = ("median time (log scale)", Scale::LogTime);

/// Each row's time at each size.
pub(super) fn time(workload: &WorkloadResults) -> Chart {
    let line = |row: &SetupRow| {
        let step_on = |&case: &usize| {
            let x = workload.cases[case].size?.into();
            Some(step(row, case, Some(x), time_point(x, row, case)))
        };
        line(workload, &row.label, row, row.cells.keys().filter_map(step_on))
    };
    let lines = on_most_threads(&workload.at_best_cutoffs().rows, |row| row).map(line).collect();
    Chart { title: format!("{}: time against N", workload.name), x: SIZE, y: MEDIAN_TIME, lines }
}

/// Each solver's nodes at each size.
pub(super) fn nodes(workload: &WorkloadResults) -> Chart {
    let line = |rows: Vec<&SetupRow>| {
        let step_on = |case: usize| {
            let x = workload.cases[case].size?.into();
            let row = rows.iter().find(|row| row.nodes(case).is_some());
            let row = row.or_else(|| rows.iter().find(|row| row.cells.contains_key(&case)))?;
            // A log scale has no zero.
            let point = |nodes: u64| Point { x, y: nodes.max(1) as f64, interval: None };
            Some(step(row, case, Some(x), row.nodes(case).map(point)))
        };
        let label = Vec::from_iter(rows.iter().map(|row| row.label_with_unit())).join(", ");
        line(workload, &label, rows[0], (0..workload.cases.len()).filter_map(step_on))
    };
    let title = format!("{}: nodes against N", workload.name);
    let lines = rows_by_tree(workload).into_iter().map(line).collect();
    Chart { title, x: SIZE, y: ("nodes (log scale)", Scale::LogCount), lines }
}

/// A row for each solver that counts its nodes. Those that search the same tree are grouped, since
/// their lines would hide each other.
fn rows_by_tree<'a>(workload: &'a WorkloadResults) -> Vec<Vec<&'a SetupRow<'a>>> {
    let is_same_tree = |a: &SetupRow, b: &SetupRow| {
        let counts =
            Vec::from_iter(a.cells.keys().filter_map(|&case| a.nodes(case).zip(b.nodes(case))));
        let is_comparable = a.work_unit == b.work_unit && a.can_be_ranked() && b.can_be_ranked();
        is_comparable && counts.len() > 1 && counts.iter().all(|(a, b)| a == b)
    };
    let mut trees: Vec<Vec<&SetupRow>> = Vec::new();
    for row in gains::counted_rows(workload) {
        match trees.iter_mut().find(|rows| rows.iter().all(|other| is_same_tree(row, other))) {
            Some(rows) => rows.push(row),
            None => trees.push(vec![row]),
        }
    }
    trees
}

/// A cactus plot: each row's times in rising order, so that the point (5, 2 s) says that 5 cases
/// took at most 2 s each. A line that reaches further right solved more.
pub(super) fn cactus(workload: &WorkloadResults) -> Chart {
    let line = |row: &SetupRow| {
        let times = sorted(&Vec::from_iter(row.times().map(|(_, time)| time.median)));
        line(workload, &row.label, row, numbered(times))
    };
    Chart {
        title: format!(
            "{}: cases solved within a time, of {}",
            workload.name,
            workload.cases.len()
        ),
        x: ("cases solved", Scale::Count),
        y: ("time allowed for each (log scale)", Scale::LogTime),
        lines: workload.at_best_cutoffs().rows.iter().map(line).collect(),
    }
}

/// Each thread sweep's speed-up over the serial run of the same solver.
pub(super) fn speedup(workload: &WorkloadResults) -> Chart {
    let threads = |row: &SetupRow| Some(row.setup.threads as f64);
    let point = |row: &SetupRow, case| {
        let speedup = scaling::at(workload, row, case)?.speedup;
        Some(Point { x: threads(row)?, y: speedup.ratio, interval: speedup.interval() })
    };
    let (subject, mut lines) =
        sweep_lines(workload, scaling::sweeps(workload).iter(), threads, point);
    // A sweep that was not run on one thread starts from the serial run itself.
    for line in &mut lines {
        if line.points().map(|point| point.x).chain(line.wrong_xs()).all(|threads| threads > 1.0) {
            line.steps.insert(0, Step::Point(Point { x: 1.0, y: 1.0, interval: None }));
        }
    }
    let (x, y) = (("threads", Scale::Count), ("speed-up over the serial run", Scale::Ratio));
    Chart { title: format!("{subject}: speed-up against threads"), x, y, lines }
}

/// Each cutoff sweep's time against the number of tasks that the cutoff makes.
pub(super) fn cutoff(workload: &WorkloadResults) -> Chart {
    let point = |row: &SetupRow, case| time_point(Grain::of(workload, row, case)?.tasks, row, case);
    let (subject, lines) = cutoff_lines(workload, point);
    let title = format!("{subject}: time against task count, as the cutoff deepens");
    Chart { title, x: ("tasks (log scale)", Scale::LogCount), y: MEDIAN_TIME, lines }
}

/// Each cutoff sweep's efficiency against the mean work in a task.
pub(super) fn efficiency(workload: &WorkloadResults) -> Chart {
    let point = |row: &SetupRow, case| {
        let (grain, time) = (Grain::of(workload, row, case)?, row.time(case)?);
        let at = |seconds| grain.efficiency() * time.median / seconds;
        let interval = time.interval.map(|(low, high)| (at(high), at(low)));
        Some(Point { x: grain.task_size(), y: grain.efficiency(), interval })
    };
    let (subject, mut lines) = cutoff_lines(workload, point);
    // A deeper cutoff makes smaller tasks.
    lines.iter_mut().for_each(|line| line.steps.reverse());
    Chart {
        title: format!("{subject}: how small a task may be"),
        x: ("mean work in a task (log scale)", Scale::LogTime),
        y: ("share of the ideal speed-up", Scale::Share),
        lines,
    }
}

/// How busy each worker was, on each row's largest case.
pub(super) fn load(workload: &WorkloadResults) -> Chart {
    let line = |row: &SetupRow| {
        let (case, _) = row.times().next_back().filter(|_| row.setup.threads > 1)?;
        let busy = sorted(&row.cells[&case].series.effort.busy_seconds);
        let busiest = busy.last().filter(|&&seconds| seconds > 0.0)?;
        let shares = busy.iter().rev().map(|seconds| seconds / busiest);
        let label = format!("{}, {}", row.label, workload.case_label(case));
        Some(line(workload, &label, row, numbered(shares)))
    };
    Chart {
        title: format!("{}: load per worker", workload.name),
        x: ("workers, from the busiest", Scale::Count),
        y: ("time in tasks, over the busiest worker's", Scale::Share),
        lines: on_most_threads(&workload.at_best_cutoffs().rows, |row| row)
            .filter_map(line)
            .collect(),
    }
}

/// Of the `items` whose rows share a solver and a scheduler, the last, which has the most threads.
fn on_most_threads<'i, 'a: 'i, T>(
    items: &'i [T],
    row: impl Fn(&'i T) -> &'i SetupRow<'a>,
) -> impl Iterator<Item = &'i T> {
    let key = |row: &'i SetupRow| (&row.family, &row.setup.scheduler, row.setup.is_serial());
    grouped(items.iter().map(|it| (key(row(it)), it))).into_values().filter_map(|mut it| it.pop())
}

/// Points at x = 1, 2, 3 and so on.
fn numbered(ys: impl IntoIterator<Item = f64>) -> impl Iterator<Item = Step> {
    (1u32..).zip(ys).map(|(x, y)| Step::Point(Point { x: x.into(), y, interval: None }))
}

fn time_point(x: f64, row: &SetupRow, case: usize) -> Option<Point> {
    row.time(case).map(|time| Point { x, y: time.median, interval: time.interval })
}

/// The `point` of a row on a case, or what stands in its place. `x` is known even for a wrong
/// answer, unless the axis is something measured.
fn step(row: &SetupRow, case: usize, x: Option<f64>, point: Option<Point>) -> Step {
    let is_wrong = row.cells.get(&case).is_some_and(|cell| cell.series.status == Status::Wrong);
    point.map(Step::Point).or(x.filter(|_| is_wrong).map(Step::Wrong)).unwrap_or(Step::Gap)
}

/// A line of `row`. Its label names the first case on which its solver was wrong, if it was.
fn line(
    workload: &WorkloadResults,
    label: &str,
    row: &SetupRow,
    steps: impl Iterator<Item = Step>,
) -> Line {
    let cells = workload.family_of(row).iter().flat_map(|row| &row.cells);
    let wrong = cells.filter(|(_, cell)| cell.series.status == Status::Wrong).map(|it| it.0).min();
    let flag = wrong.map(|&case| format!(": × wrong on {}", workload.case_label(case)));
    let label = label.to_owned() + &flag.unwrap_or_default();
    Line { label, solver: workload.solver_index(row), steps: steps.collect() }
}

fn cutoff_lines(
    workload: &WorkloadResults,
    point: impl Fn(&SetupRow, usize) -> Option<Point>,
) -> (String, Vec<Line>) {
    let mut sweeps = task_cost::sweeps(workload);
    sweeps.retain(|sweep| sweep.rows.len() > 1);
    sweep_lines(workload, on_most_threads(&sweeps, |sweep| sweep.rows[0]), |_| None, point)
}

/// The start of the chart's title, and a line for each sweep. `point` gives a row's point on a
/// case, and `x` its place if it has none. If all sweeps share a case, the title names it
/// (`queens, N=16`); otherwise each label does.
fn sweep_lines<'a>(
    workload: &WorkloadResults,
    sweeps: impl Iterator<Item = &'a Sweep<'a>>,
    x: impl Fn(&SetupRow) -> Option<f64>,
    point: impl Fn(&SetupRow, usize) -> Option<Point>,
) -> (String, Vec<Line>) {
    let sweeps = Vec::from_iter(sweeps);
    let with_case =
        |text: &str, sweep: &Sweep| format!("{text}, {}", workload.case_label(sweep.case));
    let shares_case = !sweeps.is_empty() && sweeps.iter().all(|it| it.case == sweeps[0].case);
    let line = |sweep: &&Sweep| {
        let label = if shares_case { sweep.label.clone() } else { with_case(&sweep.label, sweep) };
        let rows = sweep.all_rows.iter().filter(|row| row.cells.contains_key(&sweep.case));
        let steps = rows.map(|row| step(row, sweep.case, x(row), point(row, sweep.case)));
        line(workload, &label, sweep.rows[0], steps)
    };
    let subject =
        if shares_case { with_case(workload.name, sweeps[0]) } else { workload.name.into() };
    (subject, sweeps.iter().map(line).collect())
}
