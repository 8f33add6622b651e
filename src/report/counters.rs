//! Why a node costs what it does: its cycles, instructions and branch misses.

use super::document::{BLANK, Entry, Table};
use super::units;
use super::workload_results::{SetupRow, WorkloadResults};
use crate::samples::CpuEvents;

/// `None` unless `row` finished the case, and had hardware counters.
fn events(row: &SetupRow, case: usize) -> Option<CpuEvents> {
    row.time(case).and(row.cells.get(&case)?.series.effort.events)
}

/// The cycles, instructions and branch misses for each node, if those were counted too.
pub(super) fn per_node(row: &SetupRow, case: usize) -> [Option<f64>; 3] {
    let (Some(events), Some(nodes @ 1..)) = (events(row, case), row.nodes(case)) else {
        return [None; 3];
    };
    [events.cycles, events.instructions, events.branch_misses]
        .map(|count| Some(count as f64 / nodes as f64))
}

/// The rows with counters, on the largest of the cases that the most of them have counted.
pub(super) fn table(workload: &WorkloadResults) -> Option<Table> {
    let counted_on = |case| {
        let rows = workload.rows.iter().filter(|row| row.can_be_ranked());
        rows.filter_map(move |row| Some((row, events(row, case)?)))
    };
    let with_nodes = |case| counted_on(case).filter(|(row, _)| row.nodes(case).is_some()).count();
    let cases = 0..workload.cases.len();
    let case = cases.max_by_key(|&case| (with_nodes(case), counted_on(case).count()))?;

    let mut table = Table::new(
        format!("Hardware counters, per node, on {}", workload.case_label(case)),
        &["solver", "cycles", "instructions", "branch misses", "instructions per cycle"],
        "Counted on one thread, without the kernel's work.",
    );
    for (row, CpuEvents { cycles, instructions, .. }) in counted_on(case) {
        let per_cycle = (cycles > 0).then(|| instructions as f64 / cycles as f64);
        let figures = per_node(row, case).into_iter().chain([per_cycle]);
        let entries = figures.map(|figure| Entry::or_blank(figure.map(units::digits)));
        table.push_row(&row.label_with_unit(), entries);
    }
    if table.rows.iter().any(|row| row[1].text == BLANK) {
        table.add_note("A row whose nodes were not counted has no figures per node.");
    }
    table.pruned()
}
