//! The work behind the times: CPU time, memory and tasks. Nodes are in `gains`.

use super::document::{BLANK, Entry, Table};
use super::units;
use super::workload_results::WorkloadResults;
use crate::samples::{Effort, Series};
use crate::stats::median;

/// The least busy worker's time inside tasks, over the busiest one's. `None` for one worker.
fn balance(effort: &Effort) -> Option<f64> {
    let most = effort.busy_seconds.iter().copied().fold(0.0, f64::max);
    let least = effort.busy_seconds.iter().copied().fold(most, f64::min);
    (effort.busy_seconds.len() > 1 && most > 0.0).then_some(least / most)
}

/// The effort of each row on the largest case that it finished.
pub(super) fn table(workload: &WorkloadResults) -> Option<Table> {
    let mut table = Table::new(
        "Effort on each solver's largest case",
        &["solver", "case", "CPU time", "peak memory", "tasks", "steals", "balance"],
        "",
    );
    for row in &workload.rows {
        let Some((case, _)) = row.times().next_back() else { continue };
        let Series { timings, effort, .. } = row.cells[&case].series;
        let cpu = median(&timings.cpu_seconds).map(|it| Entry::time(it, workload.unit, ""));
        let figures = [
            effort.peak_bytes.map(units::bytes),
            effort.tasks.map(units::count),
            effort.steals.filter(|_| !row.setup.is_serial()).map(units::count),
            balance(effort).map(units::percent),
        ];
        if cpu.is_some() || figures.iter().any(Option::is_some) {
            let entries = [workload.case_label(case).into(), cpu.unwrap_or(BLANK.into())];
            table.push_row(&row.label, entries.into_iter().chain(figures.map(Entry::or_blank)));
        }
    }
    let mut table = table.pruned()?;
    table.explain("peak memory", "Memory is the whole process's.");
    table.explain("balance", "Balance is the least busy worker's time over the busiest's.");
    Some(table)
}
