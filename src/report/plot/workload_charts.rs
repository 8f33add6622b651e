//! What each plot of a workload shows. A chart is empty if the samples have nothing for it.

use super::chart::{BarChart, BarGroup, Line, LineChart, Point, Quantity, Scale};
use crate::report::grouping::grouped;
use crate::report::scaling::{self, Sweep};
use crate::report::task_cost::Grain;
use crate::report::units;
use crate::report::workload_results::{SetupRow, WorkloadResults};
use crate::stats::{Estimate, sorted};

const MEDIAN_TIME: Quantity =
    Quantity { caption: "median time (log scale)", scale: Scale::LogTime };

/// Each row's time at each size.
pub(super) fn time(workload: &WorkloadResults) -> LineChart {
    let point =
        |(case, time): (usize, _)| Some(time_point(workload.cases[case].size?.into(), time));
    let line = |row: &SetupRow| row_line(row, row.times().filter_map(point).collect());
    LineChart {
        title: format!("{}: time against N", workload.name),
        x: Quantity { caption: "N", scale: Scale::Count },
        y: MEDIAN_TIME,
        lines: workload.rows.iter().map(line).collect(),
        has_ideal: false,
    }
}

/// A cactus plot: each row's times in rising order, so that the point (5, 2 s) says that 5 cases
/// took at most 2 s each. A line that reaches further right solved more.
pub(super) fn cactus(workload: &WorkloadResults) -> LineChart {
    let line = |row: &SetupRow| {
        let times = sorted(&Vec::from_iter(row.times().map(|(_, time)| time.median)));
        let point = |(solved, y): (u32, f64)| Point { x: solved.into(), y, interval: None };
        row_line(row, (1..).zip(times).map(point).collect())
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
    let (subject, mut lines) = sweep_lines(workload, &scaling::thread_sweeps(workload), point);
    // A sweep that was not run on one thread starts from the serial run itself.
    for line in &mut lines {
        if line.points.first().is_some_and(|first| first.x > 1.0) {
            line.points.insert(0, Point { x: 1.0, y: 1.0, interval: None });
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
        let cell = &row.cells[&case];
        // A log scale has no zero.
        Some(time_point(cell.series.effort.tasks?.max(1) as f64, cell.time?))
    };
    let (subject, lines) = sweep_lines(workload, &scaling::cutoff_sweeps(workload), point);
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
    let (subject, mut lines) = sweep_lines(workload, &scaling::cutoff_sweeps(workload), point);
    // A deeper cutoff makes smaller tasks.
    lines.iter_mut().for_each(|line| line.points.reverse());
    LineChart {
        title: format!("{subject}: how small a task may be"),
        x: Quantity { caption: "mean work in a task (log scale)", scale: Scale::LogTime },
        y: Quantity { caption: "share of the ideal speed-up", scale: Scale::Share },
        lines,
        has_ideal: false,
    }
}

/// How busy each worker was, for each thread sweep on its most threads and its largest case.
pub(super) fn load(workload: &WorkloadResults) -> BarChart {
    let group = |row: &SetupRow| {
        let (case, _) = row.times().next_back()?;
        let busy = &row.cells[&case].series.effort.busy_seconds;
        let busiest = busy.iter().copied().reduce(f64::max).filter(|&seconds| seconds > 0.0)?;
        Some(BarGroup {
            label: row.label.clone(),
            detail: format!("{}, busiest {}", workload.case_label(case), units::time(busiest)),
            shares: busy.iter().map(|seconds| seconds / busiest).collect(),
        })
    };
    let rows = workload.rows.iter().filter(|row| row.setup.threads > 1);
    let sweeps =
        grouped(rows.map(|row| ((&row.family, &row.setup.scheduler, row.setup.cutoff), row)));
    let on_most_threads = |(_, rows): (_, Vec<_>)| rows.into_iter().rev().find_map(group);
    let caption = "each worker's time inside tasks, as a share of the busiest's";
    BarChart {
        title: format!("{}: load per worker", workload.name),
        x: Quantity { caption, scale: Scale::Share },
        groups: sweeps.into_iter().filter_map(on_most_threads).collect(),
    }
}

fn time_point(x: f64, time: Estimate) -> Point {
    Point { x, y: time.median, interval: time.interval }
}

fn row_line(row: &SetupRow, points: Vec<Point>) -> Line {
    Line { label: row.label.clone(), solver: row.setup.solver.clone(), points }
}

/// The start of the chart's title, and a line for each sweep. `point` gives a row's point on a
/// case. If all sweeps share a case, the title names it (`queens, N=16`); otherwise each label does.
fn sweep_lines(
    workload: &WorkloadResults,
    sweeps: &[Sweep],
    point: impl Fn(&SetupRow, usize) -> Option<Point>,
) -> (String, Vec<Line>) {
    let with_case =
        |text: &str, sweep: &Sweep| format!("{text}, {}", workload.case_label(sweep.case));
    let shares_case = !sweeps.is_empty() && sweeps.iter().all(|it| it.case == sweeps[0].case);
    let line = |sweep: &Sweep| Line {
        label: if shares_case { sweep.label.clone() } else { with_case(&sweep.label, sweep) },
        solver: sweep.rows[0].setup.solver.clone(),
        points: sweep.rows.iter().filter_map(|row| point(row, sweep.case)).collect(),
    };
    let subject =
        if shares_case { with_case(workload.name, &sweeps[0]) } else { workload.name.into() };
    (subject, sweeps.iter().map(line).collect())
}
