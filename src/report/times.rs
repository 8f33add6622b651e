//! The tables that have a figure for every cell, and the list of the cells that have none.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::document::{BLANK, Entry, Table, Tone};
use super::grouped;
use super::units::{self, MARGIN_SIGN};
use super::workload_results::{Cell, SetupRow, WorkloadResults};
use crate::samples::{NODES, Status};

/// Follows the figure of an answer that there was nothing to compare with.
const UNCHECKED_MARK: &str = " ?";
/// More faults than this are left to the CSV and JSON formats.
const MOST_FAULTS: usize = 20;

/// The main table: the median time with its interval, and the speed-up over the baseline.
pub(super) fn table(workload: &WorkloadResults) -> Table {
    let grid = grid(workload, true, &|row, case| entry(workload, row.cells.get(&case)));
    // A grid has no room for a second figure.
    let has_speedups = workload.has_speedups() && grid.is_none();
    let with_speedup = |row: &SetupRow, case| {
        let speedup = workload.speedup(row, case).filter(|_| has_speedups);
        let aside = speedup.map(units::speedup).unwrap_or_default();
        Entry { aside, ..entry(workload, row.cells.get(&case)) }
    };
    let mut table = grid.unwrap_or_else(|| by_case(workload, true, &with_speedup));
    table.title.insert_str(0, "Median time");
    explain_marks(&mut table);
    if has_speedups {
        table.title += &format!(", and speed-up over {}", workload.baseline.label);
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Figure {
    Time,
    Speedup,
    Nodes,
}

/// A table with one `figure` in a cell, for a slide or a paper. `None` if no cell has it.
pub(super) fn of_figure(workload: &WorkloadResults, figure: Figure) -> Option<Table> {
    let value = |row: &SetupRow, case| match figure {
        Figure::Speedup => Some(units::ratio(workload.speedup(row, case)?.ratio).into()),
        Figure::Nodes => Some(units::count(row.nodes(case)?).into()),
        Figure::Time => Some(Entry::time(row.time(case)?.median, workload.unit, "")),
    };
    let has_value = |row: &SetupRow| row.cells.keys().any(|&case| value(row, case).is_some());
    if figure != Figure::Time && !workload.rows.iter().any(has_value) {
        return None;
    }
    let entry = |row: &SetupRow, case| match (row.cells.get(&case), value(row, case)) {
        (Some(cell), Some(value)) => marked(value, cell),
        (cell, _) => entry(workload, cell.filter(|cell| cell.time.is_none())),
    };
    let is_timed = figure != Figure::Nodes;
    let grid = grid(workload, is_timed, &entry);
    let mut table = grid.unwrap_or_else(|| by_case(workload, is_timed, &entry)).pruned()?;
    explain_marks(&mut table);
    let name = match figure {
        Figure::Speedup => format!("Speed-up over {}", workload.baseline.label),
        Figure::Nodes => "Nodes".into(),
        Figure::Time => "Median time".into(),
    };
    table.title.insert_str(0, &name);
    if figure == Figure::Speedup {
        explain_missing_speedups(workload, &mut table);
    } else if !is_timed && workload.rows.iter().any(|row| row.work_unit != NODES) {
        table.add_note(
            "A solver that counts something other than nodes has its unit after its name.",
        );
    }
    // Instances are many and have long names, so they go down.
    Some(if workload.has_instances { table.transposed("case") } else { table })
}

/// What stands in a table for a row on a case.
type EntryOf<'a> = &'a dyn Fn(&SetupRow, usize) -> Entry;

/// Rows down and cases across. If its figures are `of_time`, it marks the winners.
fn by_case(workload: &WorkloadResults, of_time: bool, entry: EntryOf) -> Table {
    let mut table = Table::new("", &["solver"], "");
    table.header.extend((0..workload.cases.len()).map(|case| workload.case_label(case)));
    let winners = workload.winners();
    for (index, row) in workload.rows.iter().enumerate() {
        let entry = |case| entry(row, case).best_if(of_time && winners[case] == Some(index));
        let label = if of_time { row.label.clone() } else { row.label_with_unit() };
        table.push_row(&label, (0..winners.len()).map(entry));
    }
    table
}

/// The same with cutoffs or thread counts across, if most rows sweep them, and over more values
/// than there are cases.
fn grid(workload: &WorkloadResults, of_time: bool, entry: EntryOf) -> Option<Table> {
    [true, false].into_iter().filter(|_| !workload.has_instances).find_map(|by_cutoff| {
        let setting = |row: &SetupRow| {
            if by_cutoff { row.setup.cutoff } else { Some(row.setup.threads as u32) }
        };
        let label = |row: &SetupRow| match by_cutoff {
            true => workload.label_without_cutoff(row),
            false => row.label_without_threads(),
        };
        let columns = BTreeSet::from_iter(workload.rows.iter().map(setting));
        let lines = grouped(workload.rows.iter().enumerate().map(|it| (label(it.1), it)));
        let sweeps = lines.values().filter(|rows| rows.len() > 1).count();
        (sweeps > 1 && 2 * sweeps >= lines.len() && columns.len() > workload.cases.len())
            .then_some(())?;

        let mut table = Table::new("", &["solver"], "");
        table.header.extend(columns.iter().map(|column| match column {
            None => "own cutoff".into(),
            Some(depth) if by_cutoff => format!("cutoff {depth}"),
            Some(threads) => format!("×{threads}"),
        }));
        for (case, winner) in workload.winners().into_iter().enumerate() {
            let mut place = format!(", {}", workload.case_label(case));
            if workload.cases.len() == 1 {
                table.title = std::mem::take(&mut place);
            }
            for (label, rows) in &lines {
                let entry = |&column| match rows.iter().find(|it| setting(it.1) == column) {
                    Some(&(index, row)) => {
                        entry(row, case).best_if(of_time && winner == Some(index))
                    }
                    None => BLANK.into(),
                };
                table.push_row(&format!("{label}{place}"), columns.iter().map(entry));
            }
        }
        Some(table)
    })
}

/// Whether the main table is a grid.
pub(super) fn is_grid(workload: &WorkloadResults) -> bool {
    grid(workload, false, &|_, _| Entry::default()).is_some()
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
fn explain_missing_speedups(workload: &WorkloadResults, table: &mut Table) {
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
    match cell.time {
        Some(time) => {
            marked(Entry::time(time.median, workload.unit, &units::margin(time.margin())), cell)
        }
        None if status.is_faulty() => Entry { tone: Tone::Bad, ..status.name().into() },
        None => status.name().into(),
    }
}

fn marked(mut entry: Entry, cell: &Cell) -> Entry {
    entry.text += if cell.series.status == Status::Unchecked { UNCHECKED_MARK } else { "" };
    entry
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
