//! How time grows with N, for workloads that are one problem at growing sizes.

use super::document::{Entry, Table};
use super::units;
use super::workload_results::{Cell, SetupRow, WorkloadResults};

/// The factor by which the time grows for each step of N, from the row's case before to this one.
/// From 10 ms at N=8 to 250 ms at N=10, it is 5.
pub(super) fn per_step(workload: &WorkloadResults, row: &SetupRow, case: usize) -> Option<f64> {
    let (&before, _) = row.cells.range(..case).next_back().filter(|_| !workload.has_instances)?;
    let steps = workload.cases[case].size? - workload.cases[before].size?;
    Some((row.time(case)?.median / row.time(before)?.median).powf(1.0 / f64::from(steps)))
}

/// The largest size that a row finished within a second.
pub(super) struct LargestSize {
    pub(super) size: u32,
    /// Whether the next size was seen to take longer. If not, this is only a lower bound.
    is_exact: bool,
}

/// `None` for a row with a wrong answer, on whichever size.
pub(super) fn within_a_second(workload: &WorkloadResults, row: &SetupRow) -> Option<LargestSize> {
    let (case, _) =
        row.times().rfind(|(_, time)| time.median <= 1.0).filter(|_| !row.is_disqualified)?;
    let size = workload.cases[case].size.filter(|_| !workload.has_instances)?;
    let is_next_size = |cell: &Cell| cell.series.size == size.checked_add(1) && cell.time.is_some();
    let is_exact = row.cells.range(case + 1..).next().is_some_and(|(_, cell)| is_next_size(cell));
    Some(LargestSize { size, is_exact })
}

/// `None` unless there are several sizes.
pub(super) fn table(workload: &WorkloadResults) -> Option<Table> {
    if workload.has_instances || workload.cases.iter().filter_map(|it| it.size).count() < 2 {
        return None;
    }
    let mut table = Table::new("Growth per step of N", &["solver"], "");
    let later_cases = 1..workload.cases.len();
    table.header.extend(later_cases.clone().map(|it| format!("to {}", workload.case_label(it))));
    table.header.push("largest N in 1 s".into());
    for row in &workload.rows {
        let steps = later_cases.clone().map(|case| per_step(workload, row, case).map(units::ratio));
        let largest = within_a_second(workload, row)
            .map(|it| if it.is_exact { it.size.to_string() } else { format!("≥ {}", it.size) });
        let figures = Vec::from_iter(steps.chain([largest]));
        if figures.iter().any(Option::is_some) {
            table.push_row(&row.label, figures.into_iter().map(Entry::or_blank));
        }
    }
    if table.figures().any(|entry| entry.text.starts_with('≥')) {
        table.add_note("≥ means that the next size was not timed to its end.");
    }
    table.pruned()
}
