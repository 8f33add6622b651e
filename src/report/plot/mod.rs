//! Which plots a workload has, and what each shows.

mod axis;
mod bars;
mod lines;
mod svg;

use super::document::Plot;
use super::grouping::grouped;
use super::scaling::{self, Sweep};
use super::units;
use super::workload_results::{SetupRow, WorkloadResults};
use crate::stats::{Estimate, sorted};
use axis::Scale;
use lines::{Chart, Line, Point};

/// The plots that the samples allow. `index` tells the workload from others with a similar name.
pub(super) fn all(workload: &WorkloadResults, index: usize) -> Vec<Plot> {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    let stem = match workload.name {
        name if name.len() <= 60 && name.chars().all(is_plain) => name.into(),
        _ => format!("workload_{}", index + 1),
    };
    let chart = |chart: Chart| chart.draw().map(|svg| (chart.title, svg));
    let drawn = [
        ("time", time(workload).and_then(chart)),
        ("cactus", cactus(workload).and_then(chart)),
        ("speedup", chart(speedup(workload))),
        ("cutoff", chart(cutoff(workload))),
        ("load", load(workload)),
    ];
    let plot = |(kind, drawn): (_, Option<_>)| {
        drawn.map(|(title, svg)| Plot { file_name: format!("{stem}-{kind}.svg"), title, svg })
    };
    let mut plots: Vec<_> = drawn.into_iter().filter_map(plot).collect();
    // A sweep at one size has better things to show than a column of points.
    if workload.cases.len() == 1 && plots.len() > 1 {
        plots.retain(|plot| !plot.file_name.ends_with("-time.svg"));
    }
    plots
}

fn timed(x: f64, time: Estimate) -> Point {
    Point { x, y: time.median, interval: time.interval }
}

fn line_of(row: &SetupRow, points: Vec<Point>) -> Line {
    Line { label: row.label.clone(), family: row.setup.solver.clone(), points }
}

/// One line for each sweep, whose case goes in the title if they all share it.
fn sweep_lines(
    workload: &WorkloadResults,
    sweeps: &[Sweep],
    points: impl Fn(&Sweep) -> Vec<Point>,
) -> (String, Vec<Line>) {
    let shared =
        sweeps.first().map(|it| it.case).filter(|&case| sweeps.iter().all(|it| it.case == case));
    let suffix = |case| format!(", {}", workload.case_label(case));
    let line = |sweep: &Sweep| Line {
        label: sweep.label.clone()
            + &if shared.is_some() { String::new() } else { suffix(sweep.case) },
        ..line_of(sweep.rows[0], points(sweep))
    };
    (
        format!("{}{}", workload.name, shared.map(suffix).unwrap_or_default()),
        sweeps.iter().map(line).collect(),
    )
}

fn time(workload: &WorkloadResults) -> Option<Chart> {
    let line = |row: &SetupRow| {
        let point = |(case, time): (usize, _)| Some(timed(workload.cases[case].size?.into(), time));
        line_of(row, row.times().filter_map(point).collect())
    };
    (!workload.has_instances).then(|| Chart {
        title: format!("{}: time against N", workload.name),
        x: ("N", Scale::Whole),
        y: ("median time (log scale)", Scale::LogTime),
        lines: workload.rows.iter().map(line).collect(),
        has_ideal: false,
    })
}

/// Each solver's times in rising order: a line that reaches further right solved more.
fn cactus(workload: &WorkloadResults) -> Option<Chart> {
    let line = |row: &SetupRow| {
        let times = sorted(&Vec::from_iter(row.times().map(|(_, time)| time.median)));
        let point = |(solved, y): (u32, f64)| Point { x: solved.into(), y, interval: None };
        line_of(row, (1..).zip(times).map(point).collect())
    };
    workload.has_instances.then(|| Chart {
        title: format!(
            "{}: cases solved within a time, of {}",
            workload.name,
            workload.cases.len()
        ),
        x: ("cases solved", Scale::Whole),
        y: ("time allowed for each (log scale)", Scale::LogTime),
        lines: workload.rows.iter().map(line).collect(),
        has_ideal: false,
    })
}

fn speedup(workload: &WorkloadResults) -> Chart {
    let (subject, lines) = sweep_lines(workload, &scaling::thread_sweeps(workload), |sweep| {
        let point = |row: &&SetupRow| {
            let y = scaling::at(workload, row, sweep.case)?.speedup;
            let time = row.time(sweep.case)?;
            let interval =
                time.interval.map(|(low, high)| (y * time.median / high, y * time.median / low));
            Some(Point { x: row.setup.threads as f64, y, interval })
        };
        let serial =
            (sweep.rows[0].setup.threads > 1).then_some(Point { x: 1.0, y: 1.0, interval: None });
        serial.into_iter().chain(sweep.rows.iter().filter_map(point)).collect()
    });
    Chart {
        title: format!("{subject}: speed-up against threads"),
        x: ("threads", Scale::Whole),
        y: ("speed-up over the serial run", Scale::FromZero),
        lines,
        has_ideal: true,
    }
}

fn cutoff(workload: &WorkloadResults) -> Chart {
    let (subject, lines) = sweep_lines(workload, &scaling::cutoff_sweeps(workload), |sweep| {
        let point = |row: &&SetupRow| {
            let cell = &row.cells[&sweep.case];
            Some(timed(cell.series.effort.tasks?.max(1) as f64, cell.time?))
        };
        sweep.rows.iter().filter_map(point).collect()
    });
    Chart {
        title: format!("{subject}: time against task count, as the cutoff deepens"),
        x: ("tasks (log scale)", Scale::LogCount),
        y: ("median time (log scale)", Scale::LogTime),
        lines,
        has_ideal: false,
    }
}

/// Each solver and scheduler on its most threads and its largest case.
fn load(workload: &WorkloadResults) -> Option<(String, String)> {
    let rows = workload.rows.iter().filter(|row| row.setup.threads > 1);
    let sweeps =
        grouped(rows.map(|row| ((&row.family, &row.setup.scheduler, row.setup.cutoff), row)));
    let group = |(_, rows): (_, Vec<&SetupRow>)| {
        rows.iter().rev().find_map(|row| {
            let (case, _) = row.times().next_back()?;
            let busy = &row.cells[&case].series.effort.busy_seconds;
            let most = busy.iter().copied().reduce(f64::max).filter(|&most| most > 0.0)?;
            Some(bars::Group {
                label: row.label.clone(),
                detail: format!("{}, busiest {}", workload.case_label(case), units::time(most)),
                shares: busy.iter().map(|seconds| seconds / most).collect(),
            })
        })
    };
    let groups: Vec<_> = sweeps.into_iter().filter_map(group).collect();
    let title = format!("{}: load per worker", workload.name);
    let svg = (!groups.is_empty()).then(|| bars::draw(&title, &groups))?;
    Some((title, svg))
}
