//! The tables of times, faults, growth and effort.

use super::document::{BLANK, Entry, Table, Tone};
use super::units;
use super::workload_results::{Cell, SetupRow, WorkloadResults};
use crate::samples::Status;
use crate::stats::median;

const MOST_FAULTS: usize = 20;

/// Solvers down and cases across: the median time, and the speed-up over the baseline.
pub(super) fn times(workload: &WorkloadResults) -> Table {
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
        let entry = |case| {
            let mut entry = time_entry(row.cells.get(&case), winners[case] == Some(index));
            entry.aside = workload.speedup(row, case).map(units::ratio).unwrap_or_default();
            entry
        };
        table.rows.push(labeled(row, (0..workload.cases.len()).map(entry)));
    }
    table
}

pub(super) fn labeled(row: &SetupRow, figures: impl IntoIterator<Item = Entry>) -> Vec<Entry> {
    [row.label.as_str().into()].into_iter().chain(figures).collect()
}

/// The cell's time, or the reason why it has none.
pub(super) fn time_entry(cell: Option<&Cell>, is_winner: bool) -> Entry {
    let Some(cell) = cell else { return BLANK.into() };
    let (text, tone) = match (cell.time, cell.series.status) {
        (Some(time), status) => (
            units::estimate(&time) + if status == Status::Unchecked { " ?" } else { "" },
            if is_winner { Tone::Best } else { Tone::Plain },
        ),
        (None, status @ (Status::Wrong | Status::Failed)) => (status.name().into(), Tone::Bad),
        (None, status) => (status.name().into(), Tone::Plain),
    };
    Entry { tone, ..text.into() }
}

/// Why cells are marked, wrong answers first.
pub(super) fn faults(workload: &WorkloadResults) -> Option<Vec<String>> {
    let mut faults: Vec<_> = (workload.rows.iter())
        .flat_map(|row| row.cells.iter().map(move |(&case, cell)| (row, case, cell.series)))
        .filter(|(_, _, series)| match series.status {
            Status::Wrong | Status::Failed => true,
            // Instances have a table that counts them.
            Status::Timeout => !workload.has_instances,
            _ => false,
        })
        .collect();
    faults.sort_by_key(|(_, _, series)| std::cmp::Reverse(series.status));
    let mut lines = Vec::new();
    for (row, case, series) in faults.iter().take(MOST_FAULTS) {
        let reason =
            if series.note.is_empty() { String::new() } else { format!(": {}", series.note) };
        let (status, case) = (series.status.name(), workload.case_label(*case));
        lines.push(format!("{status}: {} on {case}{reason}", row.label));
    }
    if faults.len() > MOST_FAULTS {
        lines.push(format!("and {} more, which --format csv lists", faults.len() - MOST_FAULTS));
    }
    (!lines.is_empty()).then_some(lines)
}

/// The factor by which the time grows for each step of N, from the case before to this one.
pub(super) fn growth_at(workload: &WorkloadResults, row: &SetupRow, case: usize) -> Option<f64> {
    let (&before, cell) =
        row.cells.range(..case).next_back().filter(|_| !workload.has_instances)?;
    let steps = workload.cases[case].size? - workload.cases[before].size?;
    Some((row.time(case)?.median / cell.time?.median).powf(1.0 / f64::from(steps)))
}

/// The largest size finished within a second, and whether the next was seen to take longer.
pub(super) fn within_a_second(workload: &WorkloadResults, row: &SetupRow) -> Option<(u32, bool)> {
    let (case, _) = row.times().rfind(|(_, time)| time.median <= 1.0)?;
    let size = workload.cases[case].size.filter(|_| !workload.has_instances)?;
    let next = row.cells.range(case + 1..).next().map(|(_, cell)| cell);
    let is_last = |next: &Cell| next.series.size == size.checked_add(1) && next.time.is_some();
    Some((size, next.is_some_and(is_last)))
}

pub(super) fn growth(workload: &WorkloadResults) -> Option<Table> {
    if workload.has_instances
        || workload.cases.iter().filter(|case| case.size.is_some()).count() < 2
    {
        return None;
    }
    let legend = "≥ means that the next size was not timed to its end.";
    let mut table = Table::new("Growth per step of N", &["solver"], legend);
    table
        .header
        .extend((1..workload.cases.len()).map(|case| format!("to {}", workload.case_label(case))));
    table.header.push("largest N in 1 s".into());
    for row in &workload.rows {
        let steps =
            (1..workload.cases.len()).map(|case| growth_at(workload, row, case).map(units::ratio));
        let largest = within_a_second(workload, row)
            .map(|(size, is_last)| if is_last { size.to_string() } else { format!("≥ {size}") });
        table.rows.push(labeled(row, steps.chain([largest]).map(Entry::or_blank)));
    }
    table.pruned()
}

/// The least busy worker's time inside tasks, over the busiest one's.
pub(super) fn balance(cell: &Cell) -> Option<f64> {
    let busy = &cell.series.effort.busy_seconds;
    let most =
        busy.iter().copied().reduce(f64::max).filter(|&most| most > 0.0 && busy.len() > 1)?;
    Some(busy.iter().copied().fold(most, f64::min) / most)
}

pub(super) fn effort(workload: &WorkloadResults) -> Option<Table> {
    let mut table = Table::new(
        "Effort on each solver's largest case",
        &["solver", "case", "CPU time", "nodes", "peak memory", "tasks", "steals", "balance"],
        "Memory is the whole process's. Balance is the least busy worker's time over the busiest's.",
    );
    for row in &workload.rows {
        let Some((case, _)) = row.times().next_back() else { continue };
        let cell = &row.cells[&case];
        let effort = &cell.series.effort;
        let figures = [
            median(&cell.series.cpu_seconds).map(units::time),
            effort.nodes.map(units::count),
            effort.peak_bytes.map(units::bytes),
            effort.tasks.map(units::count),
            effort.steals.filter(|_| !row.setup.is_serial()).map(units::count),
            balance(cell).map(units::percent),
        ];
        if figures.iter().any(Option::is_some) {
            let all = [Some(workload.case_label(case))].into_iter().chain(figures);
            table.rows.push(labeled(row, all.map(Entry::or_blank)));
        }
    }
    table.pruned()
}
