//! The main table, of median times, and the list of the cells that have none.

use std::cmp::Reverse;

use super::document::{BLANK, Entry, Table, Tone};
use super::units::{self, MARGIN_SIGN};
use super::workload_results::{Cell, WorkloadResults};
use crate::samples::Status;

/// Follows the figure of an answer that there was nothing to compare with.
pub(super) const UNCHECKED_MARK: &str = " ?";
/// More faults than this are left to the CSV and JSON formats.
const MOST_FAULTS: usize = 20;

/// Setups down and cases across: the median time, and the speed-up over the baseline.
pub(super) fn table(workload: &WorkloadResults) -> Table {
    let has_speedups = workload.has_speedups();
    let title = if has_speedups {
        format!("Median time, and speed-up over {}", workload.baseline.label)
    } else {
        "Median time".into()
    };
    let mut table = Table::new(title, &["solver"], "");
    table.header.extend((0..workload.cases.len()).map(|case| workload.case_label(case)));
    let winners = workload.winners();
    for (index, row) in workload.rows.iter().enumerate() {
        let entries = winners.iter().enumerate().map(|(case, &winner)| {
            let speedup = workload.speedup(row, case).filter(|_| has_speedups);
            Entry {
                aside: speedup.map(units::speedup).unwrap_or_default(),
                ..entry(workload, row.cells.get(&case)).best_if(winner == Some(index))
            }
        });
        table.push_row(&row.label, entries);
    }

    explain_marks(&mut table);
    if has_speedups {
        explain_missing_speedups(workload, &mut table);
    }
    let times = || workload.rows.iter().flat_map(|row| row.times()).map(|(_, time)| time);
    if times().any(|time| time.interval.is_none()) {
        let has_intervals = times().any(|time| time.interval.is_some());
        let which = if has_intervals { "A time without ±" } else { "Each time" };
        table.add_note(&format!("{which} is from one sample."));
    }
    table
}

/// Adds a note on each mark that [`entry`] has left in the table.
pub(super) fn explain_marks(table: &mut Table) {
    if table.figures().any(|entry| entry.text.contains(MARGIN_SIGN)) {
        table.add_note("± is a 95% interval.");
    }
    if table.figures().any(|entry| entry.text.ends_with(UNCHECKED_MARK)) {
        table.add_note("? marks an unchecked answer: there was nothing to compare it with.");
    }
}

/// Adds a note on the cases that some row finished, but the baseline did not.
pub(super) fn explain_missing_speedups(workload: &WorkloadResults, table: &mut Table) {
    let is_timed = |case| workload.rows.iter().any(|row| row.time(case).is_some());
    let cases = (0..workload.cases.len())
        .filter(|&it| is_timed(it) && workload.baseline.time(it).is_none());
    let cases = units::some_of(&Vec::from_iter(cases.map(|case| workload.case_label(case))));
    if !cases.is_empty() {
        let baseline = &workload.baseline.label;
        table.add_note(&format!("There is no speed-up where {baseline} has no time: {cases}."));
    }
}

/// The cell's time, or the reason why it has none.
pub(super) fn entry(workload: &WorkloadResults, cell: Option<&Cell>) -> Entry {
    let Some(cell) = cell else { return BLANK.into() };
    let status = cell.series.status;
    match (cell.time.map(|time| workload.unit.estimate(&time)), status) {
        (Some(time), Status::Unchecked) => (time + UNCHECKED_MARK).into(),
        (Some(time), _) => time.into(),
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
