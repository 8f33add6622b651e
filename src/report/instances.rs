//! Tables for workloads whose cases are separate instances, such as puzzles from files. A solver
//! may solve only some of them, so every time comes with a count.

use super::document::{BLANK, Entry, Table, Tone};
use super::grouped;
use super::workload_results::{SetupRow, WorkloadResults};
use super::{times, units};
use crate::samples::Status;
use crate::stats::{geometric_mean, median};

/// More cases than this are left to the CSV and JSON formats.
const MOST_CASES_LISTED: usize = 500;

/// The main table: setups down and sizes across.
pub(super) fn by_size(workload: &WorkloadResults) -> Table {
    let legend = "The median is over the solved cases of a size.";
    let mut table = Table::new("Median time, and cases solved", &["solver"], legend);
    if workload.has_speedups() {
        let baseline = &workload.baseline.label;
        table.title = format!("Median time, cases solved, and speed-up over {baseline}");
        table.add_note(
            "The speed-up is the geometric mean over those that the baseline solved too.",
        );
    }
    let sizes = grouped(workload.cases.iter().enumerate().map(|(index, case)| (case.size, index)));
    let name = |size: Option<u32>| size.map_or("cases".into(), |size| format!("N={size}"));
    table.header.extend(sizes.keys().copied().map(name));
    for row in &workload.rows {
        let entries = sizes.values().map(|cases| size_entry(workload, row, cases));
        table.push_row(&row.label, entries);
    }
    table
}

/// The median time over the solved `cases` of one size. A failure or a wrong answer hides it.
fn size_entry(workload: &WorkloadResults, row: &SetupRow, cases: &[usize]) -> Entry {
    let cells: Vec<_> = cases.iter().filter_map(|case| row.cells.get(case)).collect();
    let Some(worst) = cells.iter().max_by_key(|cell| cell.series.status) else {
        return BLANK.into();
    };
    let medians: Vec<_> = cells.iter().filter_map(|cell| Some(cell.time?.median)).collect();
    let solved = format!("{}/{}", medians.len(), cells.len());
    match median(&medians).filter(|_| worst.series.status < Status::Failed) {
        Some(time) => {
            let speedup = geometric_mean(
                cases.iter().filter_map(|&it| Some(workload.speedup(row, it)?.ratio)),
            );
            let speedup = speedup.filter(|_| workload.has_speedups());
            let speedup = speedup.map(|speedup| format!(", {}", units::ratio(speedup)));
            Entry {
                aside: solved + &speedup.unwrap_or_default(),
                ..workload.unit.time(time).into()
            }
        }
        None => Entry { aside: solved, ..times::entry(workload, Some(worst)) },
    }
}

/// How each row's cases ended. `None` unless the workload has instances.
pub(super) fn totals(workload: &WorkloadResults) -> Option<Table> {
    if !workload.has_instances {
        return None;
    }
    let header =
        ["solver", "solved", "timeouts", "gave up", "failed", "wrong", "not run", "time on solved"];
    let mut table = Table::new("Solved counts", &header, "");
    if workload.rows.iter().any(|row| row.count(Status::Wrong) > 0) {
        table.add_note("Wrong includes disagreeing with the other solvers.");
    }
    for row in &workload.rows {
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
            Entry::or_blank(total.map(|total| workload.unit.time(total))),
        ];
        table.push_row(&row.label, figures);
    }
    Some(table)
}

/// Cases down and setups across, with each case's answer.
pub(super) fn by_case(workload: &WorkloadResults) -> Option<Table> {
    if !workload.has_instances || workload.cases.len() > MOST_CASES_LISTED {
        return None;
    }
    let mut table = Table::new("Median time of each case", &["case", "answer"], "");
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
        let entries = cells()
            .enumerate()
            .map(|(row, cell)| times::entry(workload, cell).best_if(winner == Some(row)));
        table.push_row(&workload.case_label(case), [answer].into_iter().chain(entries));
    }
    times::explain_marks(&mut table);
    table.pruned()
}
