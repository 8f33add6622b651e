//! The main table, of median times, and the list of the cells that have none.

use std::cmp::Reverse;

use super::document::{BLANK, Entry, Table, Tone};
use super::units;
use super::workload_results::{Cell, WorkloadResults};
use crate::samples::Status;

/// More faults than this are left to the CSV and JSON formats.
const MOST_FAULTS: usize = 20;

/// Setups down and cases across: the median time, and the speed-up over the baseline.
pub(super) fn table(workload: &WorkloadResults) -> Table {
    let cells = || workload.rows.iter().flat_map(|row| row.cells.values());
    let mut legend = String::from("± is the 95% interval of the median.");
    if cells().any(|cell| cell.time.is_some_and(|time| time.interval.is_none())) {
        legend += " A time without it is from one sample.";
    }
    if cells().any(|cell| cell.series.status == Status::Unchecked) {
        legend += " ? marks an unchecked answer: there was nothing to compare it with.";
    }
    let title = format!("Median time, and speed-up over {}", workload.baseline().label);
    let mut table = Table::new(title, &["solver"], legend);
    table.header.extend((0..workload.cases.len()).map(|case| workload.case_label(case)));
    let winners = workload.winners();
    for (index, row) in workload.rows.iter().enumerate() {
        let entries = winners.iter().enumerate().map(|(case, &winner)| Entry {
            aside: workload.speedup(row, case).map(units::ratio).unwrap_or_default(),
            ..entry(row.cells.get(&case)).best_if(winner == Some(index))
        });
        table.push_row(&row.label, entries);
    }
    table
}

/// The cell's time, or the reason why it has none.
pub(super) fn entry(cell: Option<&Cell>) -> Entry {
    let Some(cell) = cell else { return BLANK.into() };
    let status = cell.series.status;
    match (cell.time, status) {
        (Some(time), Status::Unchecked) => format!("{} ?", units::estimate(&time)).into(),
        (Some(time), _) => units::estimate(&time).into(),
        (None, Status::Wrong | Status::Failed) => Entry { tone: Tone::Bad, ..status.name().into() },
        (None, _) => status.name().into(),
    }
}

/// A line on each cell that was wrong, failed or timed out, in that order.
pub(super) fn faults(workload: &WorkloadResults) -> Option<Vec<String>> {
    let mut faults: Vec<_> = (workload.rows.iter())
        .flat_map(|row| row.cells.iter().map(move |(&case, cell)| (row, case, cell.series)))
        .filter(|(_, _, series)| match series.status {
            Status::Wrong | Status::Failed => true,
            // Instances have a table that counts their timeouts.
            Status::Timeout => !workload.has_instances,
            _ => false,
        })
        .collect();
    faults.sort_by_key(|(_, _, series)| Reverse(series.status));
    let mut lines = Vec::new();
    for (row, case, series) in faults.iter().take(MOST_FAULTS) {
        let (status, case) = (series.status.name(), workload.case_label(*case));
        let colon = if series.note.is_empty() { "" } else { ": " };
        lines.push(format!("{status}: {} on {case}{colon}{}", row.label, series.note));
    }
    if faults.len() > MOST_FAULTS {
        lines.push(format!("and {} more, which --format csv lists", faults.len() - MOST_FAULTS));
    }
    (!lines.is_empty()).then_some(lines)
}
