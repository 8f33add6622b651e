//! A line for each solver, as for marking a class's programs: how far it is right, and how fast.

use super::document::{BLANK, Entry, Table, Tone};
use super::workload_results::{SetupRow, WorkloadResults};
use crate::samples::Status;

pub(super) fn table(workload: &WorkloadResults) -> Option<Table> {
    let time = |rows: &[SetupRow], case| {
        rows.iter().filter_map(|row| Some(row.time(case)?.median)).reduce(f64::min)
    };
    // The largest of the cases that the most solvers finished.
    let finishers = |&case: &usize| workload.families().filter_map(|it| time(it, case)).count();
    let shared = (0..workload.cases.len()).max_by_key(finishers)?;

    let time_header = format!("time on {}", workload.case_label(shared));
    let header = ["solver", "right up to", &time_header, "first fault", "on", "cause"];
    let legend = "A solver is right up to the case before its first fault, in any of its rows.";
    let mut table = Table::new("Verdicts", &header, legend);
    for rows in workload.families() {
        let mut cells = Vec::from_iter(rows.iter().flat_map(|row| &row.cells));
        cells.sort_by_key(|&(case, _)| case);
        let first = |test: fn(Status) -> bool| cells.iter().find(|it| test(it.1.series.status));
        // A timeout is the fault only if there is no worse one.
        let fault = first(Status::is_faulty).or(first(|status| !status.is_finished()));
        let before = cells.iter().filter(|(case, _)| fault.is_none_or(|fault| *case < fault.0));
        let right = before.rev().find(|(_, cell)| cell.series.status == Status::Ok);
        let name = |&(&case, _): &(&usize, _)| workload.cases[case].name.to_owned();
        let entries = [
            Entry::or_blank(right.map(name)),
            time(rows, shared).map_or(BLANK.into(), |it| Entry::time(it, workload.unit, "")),
            fault.map_or(BLANK.into(), |it| Entry {
                tone: Tone::Bad,
                ..it.1.series.status.name().into()
            }),
            Entry::or_blank(fault.map(name)),
            Entry::or_blank(fault.map(|it| it.1.series.note.clone()).filter(|it| !it.is_empty())),
        ];
        table.push_row(&rows[0].family, entries);
    }
    table.ends_with_prose = true;
    Some(table)
}
