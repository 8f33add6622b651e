//! Tables for workloads whose cases are separate instances, of which a solver settles some.

use super::document::{BLANK, Entry, Table, Tone};
use super::grouping::grouped;
use super::workload_results::{SetupRow, WorkloadResults, geometric_mean};
use super::{tables, units};
use crate::samples::Status;
use crate::stats::median;

/// More are left to the CSV and JSON formats.
const MOST_CASES_LISTED: usize = 500;

/// Solvers down and sizes across.
pub(super) fn by_size(workload: &WorkloadResults) -> Table {
    let mut table = Table::new(
        format!("Median time, cases solved, and speed-up over {}", workload.baseline().label),
        &["solver"],
        "The median is over the solved cases of a size. The speed-up is the geometric mean over \
         those that the baseline solved too.",
    );
    let sizes = grouped(workload.cases.iter().enumerate().map(|(index, case)| (case.size, index)));
    let name = |size: Option<u32>| size.map_or("cases".into(), |size| format!("N={size}"));
    table.header.extend(sizes.iter().map(|(size, _)| name(*size)));
    for row in &workload.rows {
        let entries = sizes.iter().map(|(_, cases)| size_entry(workload, row, cases));
        table.rows.push(tables::labeled(row, entries));
    }
    table
}

fn size_entry(workload: &WorkloadResults, row: &SetupRow, cases: &[usize]) -> Entry {
    let cells: Vec<_> = cases.iter().filter_map(|case| row.cells.get(case)).collect();
    let Some(worst) = cells.iter().max_by_key(|cell| cell.series.status) else {
        return BLANK.into();
    };
    let times: Vec<_> = cells.iter().filter_map(|cell| Some(cell.time?.median)).collect();
    let solved = format!("{}/{}", times.len(), cells.len());
    match median(&times).filter(|_| worst.series.status < Status::Failed) {
        Some(time) => {
            let speedup =
                geometric_mean(cases.iter().filter_map(|&case| workload.speedup(row, case)));
            let speedup = speedup.map(|speedup| format!(", {}", units::ratio(speedup)));
            Entry { aside: solved + &speedup.unwrap_or_default(), ..units::time(time).into() }
        }
        None => Entry { aside: solved, ..tables::time_entry(Some(worst), false) },
    }
}

pub(super) fn totals(workload: &WorkloadResults) -> Option<Table> {
    let mut table = Table::new(
        "Solved counts",
        &[
            "solver",
            "solved",
            "timeouts",
            "gave up",
            "failed",
            "wrong",
            "not run",
            "time on solved",
        ],
        "Wrong includes disagreeing with the other solvers.",
    );
    for row in workload.has_instances.then_some(&workload.rows)? {
        let count = |status| Entry::from(row.count(status).to_string());
        let fault = |status| Entry {
            tone: if row.count(status) > 0 { Tone::Bad } else { Tone::Plain },
            ..count(status)
        };
        let total = row.times().map(|(_, time)| time.median).reduce(|sum, time| sum + time);
        let figures = [
            format!("{}/{}", row.times().count(), workload.cases.len()).into(),
            count(Status::Timeout),
            count(Status::Unknown),
            fault(Status::Failed),
            fault(Status::Wrong),
            (workload.cases.len() - row.cells.len()).to_string().into(),
            Entry::or_blank(total.map(units::time)),
        ];
        table.rows.push(tables::labeled(row, figures));
    }
    Some(table)
}

/// Cases down and solvers across.
pub(super) fn by_case(workload: &WorkloadResults) -> Option<Table> {
    if !workload.has_instances || workload.cases.len() > MOST_CASES_LISTED {
        return None;
    }
    let legend = "? marks an unchecked answer: no other solver settled the case.";
    let mut table = Table::new("Median time of each case", &["case", "answer"], legend);
    table.header.extend(workload.rows.iter().map(|row| row.label.clone()));
    for (case, winner) in workload.winners().into_iter().enumerate() {
        let cells = || workload.rows.iter().map(|row| row.cells.get(&case));
        let answer =
            cells().flatten().find(|cell| cell.time.is_some() && !cell.series.answer.is_empty());
        let is_disputed = cells().flatten().any(|cell| cell.series.status == Status::Wrong);
        let answer = match answer {
            None if is_disputed => Entry { tone: Tone::Bad, .."disputed".into() },
            answer => Entry::or_blank(answer.map(|cell| cell.series.answer.clone())),
        };
        let times =
            cells().enumerate().map(|(row, cell)| tables::time_entry(cell, winner == Some(row)));
        table
            .rows
            .push([workload.case_label(case).into(), answer].into_iter().chain(times).collect());
    }
    table.pruned()
}
