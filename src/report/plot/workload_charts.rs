//! What each plot of a workload shows. A chart is empty if the samples have nothing for it.

use std::collections::HashSet;

use super::chart::{BarChart, BarGroup, Line, LineChart, Point, Quantity, Scale, Step};
use crate::report::grouping::grouped;
use crate::report::scaling::{self, Sweep};
use crate::report::task_cost::{self, Grain};
use crate::report::workload_results::{SetupRow, WorkloadResults};
use crate::report::{gains, units};
use crate::samples::Status;
use crate::stats::{Estimate, sorted};

/// More runs than this make the load plot too tall to take in.
const MOST_LOAD_GROUPS: usize = 18;
const SIZE: Quantity = Quantity { caption: "N", scale: Scale::Count };
const MEDIAN_TIME: Quantity =
    Quantity { caption: "median time (log scale)", scale: Scale::LogTime };

/// Each row's time at each size.
pub(super) fn time(workload: &WorkloadResults) -> LineChart {
    let line = |row: &SetupRow| {
        let step_on = |&case: &usize| {
            let x = workload.cases[case].size?.into();
            Some(step(row, case, Some(x), row.time(case).map(|time| time_point(x, time))))
        };
        row_line(workload, row, row.cells.keys().filter_map(step_on).collect())
    };
    LineChart {
        title: format!("{}: time against N", workload.name),
        x: SIZE,
        y: MEDIAN_TIME,
        lines: workload.rows.iter().map(line).collect(),
        has_ideal: false,
    }
}

/// Each solver's nodes at each size.
pub(super) fn nodes(workload: &WorkloadResults) -> LineChart {
    let line = |rows: &[&SetupRow]| {
        let step_on = |case: usize| {
            let x = workload.cases[case].size?.into();
            let row = rows.iter().find(|row| row.nodes(case).is_some());
            let row = row.or_else(|| rows.iter().find(|row| row.cells.contains_key(&case)))?;
            // A log scale has no zero.
            let point = |nodes: u64| Point { x, y: nodes.max(1) as f64, interval: None };
            Some(step(row, case, Some(x), row.nodes(case).map(point)))
        };
        let labels = Vec::from_iter(rows.iter().map(|row| row.label_with_unit()));
        Line {
            label: flagged(&labels.join(", "), workload, rows),
            solver: workload.solver_index(rows[0]),
            steps: (0..workload.cases.len()).filter_map(step_on).collect(),
        }
    };
    let mut lines = Vec::from_iter(rows_by_tree(workload).iter().map(|rows| line(rows)));
    if !workload.grows() || lines.iter().all(|line| line.points().count() < 2) {
        lines.clear();
    }
    LineChart {
        title: format!("{}: nodes against N", workload.name),
        x: SIZE,
        y: Quantity { caption: "nodes (log scale)", scale: Scale::LogCount },
        lines,
        has_ideal: false,
    }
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
pub(super) fn cactus(workload: &WorkloadResults) -> LineChart {
    let line = |row: &SetupRow| {
        let times = sorted(&Vec::from_iter(row.times().map(|(_, time)| time.median)));
        let point = |(solved, y): (u32, f64)| Point { x: solved.into(), y, interval: None };
        row_line(workload, row, (1..).zip(times).map(point).map(Step::Point).collect())
    };
    let cases = workload.cases.len();
    LineChart {
        title: format!("{}: cases solved within a time, of {cases}", workload.name),
        x: Quantity { caption: "cases solved", scale: Scale::Count },
        y: Quantity { caption: "time allowed for each (log scale)", scale: Scale::LogTime },
        lines: workload.rows.iter().map(line).collect(),
        has_ideal: false,
    }
}

/// Each thread sweep's speed-up over the serial run of the same solver.
pub(super) fn speedup(workload: &WorkloadResults) -> LineChart {
    let point = |row: &SetupRow, case| {
        let speedup = scaling::at(workload, row, case)?.speedup;
        let time = row.time(case)?;
        let serial_time = speedup * time.median;
        let interval = time.interval.map(|(low, high)| (serial_time / high, serial_time / low));
        Some(Point { x: row.setup.threads as f64, y: speedup, interval })
    };
    let threads = |row: &SetupRow| Some(row.setup.threads as f64);
    let (subject, mut lines) =
        sweep_lines(workload, &scaling::thread_sweeps(workload), threads, point);
    // A sweep that was not run on one thread starts from the serial run itself.
    for line in &mut lines {
        if line.points().map(|point| point.x).chain(line.wrong_xs()).all(|threads| threads > 1.0) {
            line.steps.insert(0, Step::Point(Point { x: 1.0, y: 1.0, interval: None }));
        }
    }
    LineChart {
        title: format!("{subject}: speed-up against threads"),
        x: Quantity { caption: "threads", scale: Scale::Count },
        y: Quantity { caption: "speed-up over the serial run", scale: Scale::Ratio },
        lines,
        has_ideal: true,
    }
}

/// Each cutoff sweep's time against the number of tasks that the cutoff makes.
pub(super) fn cutoff(workload: &WorkloadResults) -> LineChart {
    let point = |row: &SetupRow, case| {
        let cell = row.cells.get(&case)?;
        // A log scale has no zero.
        Some(time_point(cell.series.effort.tasks?.max(1) as f64, cell.time?))
    };
    let (subject, lines) = sweep_lines(
        workload,
        &task_cost::sweeps(workload).into_iter().filter(|it| it.rows.len() > 1).collect::<Vec<_>>(),
        |_| None,
        point,
    );
    LineChart {
        title: format!("{subject}: time against task count, as the cutoff deepens"),
        x: Quantity { caption: "tasks (log scale)", scale: Scale::LogCount },
        y: MEDIAN_TIME,
        lines,
        has_ideal: false,
    }
}

/// Each cutoff sweep's efficiency against the mean work in a task.
pub(super) fn efficiency(workload: &WorkloadResults) -> LineChart {
    let point = |row: &SetupRow, case| {
        let grain = Grain::of(workload, row, case)?;
        Some(Point { x: grain.task_size(), y: grain.efficiency(), interval: None })
    };
    let (subject, mut lines) = sweep_lines(
        workload,
        &task_cost::sweeps(workload).into_iter().filter(|it| it.rows.len() > 1).collect::<Vec<_>>(),
        |_| None,
        point,
    );
    // A deeper cutoff makes smaller tasks.
    lines.iter_mut().for_each(|line| line.steps.reverse());
    LineChart {
        title: format!("{subject}: how small a task may be"),
        x: Quantity { caption: "mean work in a task (log scale)", scale: Scale::LogTime },
        y: Quantity { caption: "share of the ideal speed-up", scale: Scale::Share },
        lines,
        has_ideal: false,
    }
}

/// How busy each worker was, for each thread sweep on its most threads and its largest case.
/// If there is no room for all, each scheduler gets an equal share of it.
pub(super) fn load(workload: &WorkloadResults) -> BarChart {
    let group = |row: &SetupRow| {
        let (case, _) = row.times().next_back()?;
        let busy = &row.cells[&case].series.effort.busy_seconds;
        let busiest = busy.iter().copied().reduce(f64::max).filter(|&seconds| seconds > 0.0)?;
        Some(BarGroup {
            label: flagged(&row.label, workload, &[row]),
            detail: format!("{}, busiest {}", workload.case_label(case), units::time(busiest)),
            shares: busy.iter().map(|seconds| seconds / busiest).collect(),
        })
    };
    let rows = workload.rows.iter().filter(|row| row.setup.threads > 1);
    let sweeps =
        grouped(rows.map(|row| ((&row.family, &row.setup.scheduler, row.setup.cutoff), row)));
    let on_most_threads = |((_, scheduler, _), rows): (_, Vec<_>)| {
        Some((scheduler, rows.into_iter().rev().find_map(group)?))
    };
    let runs = Vec::from_iter(sweeps.into_iter().filter_map(on_most_threads));
    let by_scheduler =
        grouped(runs.iter().enumerate().map(|(index, (scheduler, _))| (*scheduler, index)));
    let share = match runs.len() {
        ..=MOST_LOAD_GROUPS => MOST_LOAD_GROUPS,
        _ => (MOST_LOAD_GROUPS / by_scheduler.len()).max(1),
    };
    let drawn: HashSet<usize> =
        by_scheduler.values().flat_map(|runs| spread(runs, share)).collect();
    let caption = "time in tasks, over the busiest worker's";
    BarChart {
        title: format!("{}: load per worker", workload.name),
        x: Quantity { caption, scale: Scale::Share },
        left_out: runs.len() - drawn.len(),
        groups: (0..)
            .zip(runs)
            .filter(|(index, _)| drawn.contains(index))
            .map(|(_, (_, group))| group)
            .collect(),
    }
}

/// At most `most` of `items`, evenly spaced: of nine, three are the second, fifth and eighth.
fn spread(items: &[usize], most: usize) -> impl Iterator<Item = usize> {
    let count = most.min(items.len());
    (0..count).map(move |index| items[(2 * index + 1) * items.len() / (2 * count)])
}

fn time_point(x: f64, time: Estimate) -> Point {
    Point { x, y: time.median, interval: time.interval }
}

/// The `point` of a row on a case, or what stands in its place. `x` is known even for a wrong
/// answer, unless the axis is something measured.
fn step(row: &SetupRow, case: usize, x: Option<f64>, point: Option<Point>) -> Step {
    let is_wrong = row.cells.get(&case).is_some_and(|cell| cell.series.status == Status::Wrong);
    match (point, x) {
        (Some(point), _) => Step::Point(point),
        (None, Some(x)) if is_wrong => Step::Wrong { x },
        (None, _) => Step::Gap,
    }
}

/// `label`, and the first case on which any of `rows` was wrong: `mine: × wrong on N=9`.
fn flagged(label: &str, workload: &WorkloadResults, rows: &[&SetupRow]) -> String {
    let cells = rows.iter().flat_map(|row| &row.cells);
    match cells.filter(|(_, cell)| cell.series.status == Status::Wrong).map(|(case, _)| case).min()
    {
        Some(&case) => format!("{label}: × wrong on {}", workload.case_label(case)),
        None => label.into(),
    }
}

fn row_line(workload: &WorkloadResults, row: &SetupRow, steps: Vec<Step>) -> Line {
    Line { label: flagged(&row.label, workload, &[row]), solver: workload.solver_index(row), steps }
}

/// The start of the chart's title, and a line for each sweep. `point` gives a row's point on a
/// case, and `x` its place if it has none. If all sweeps share a case, the title names it
/// (`queens, N=16`); otherwise each label does.
fn sweep_lines(
    workload: &WorkloadResults,
    sweeps: &[Sweep],
    x: impl Fn(&SetupRow) -> Option<f64>,
    point: impl Fn(&SetupRow, usize) -> Option<Point>,
) -> (String, Vec<Line>) {
    let with_case =
        |text: &str, sweep: &Sweep| format!("{text}, {}", workload.case_label(sweep.case));
    let shares_case = !sweeps.is_empty() && sweeps.iter().all(|it| it.case == sweeps[0].case);
    let line = |sweep: &Sweep| {
        let label = if shares_case { sweep.label.clone() } else { with_case(&sweep.label, sweep) };
        let rows = sweep.all_rows.iter().filter(|row| row.cells.contains_key(&sweep.case));
        Line {
            label: flagged(&label, workload, &sweep.all_rows),
            solver: workload.solver_index(sweep.rows[0]),
            steps: rows.map(|row| step(row, sweep.case, x(row), point(row, sweep.case))).collect(),
        }
    };
    let subject =
        if shares_case { with_case(workload.name, &sweeps[0]) } else { workload.name.into() };
    (subject, sweeps.iter().map(line).collect())
}
