//! A table with one figure in a cell, for a slide or a paper.

use super::document::{BLANK, Entry, Table};
use super::workload_results::{SetupRow, WorkloadResults};
use super::{times, units};
use crate::samples::{NODES, Status};

/// What the cells of the table hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Figure {
    Time,
    #[value(alias = "speed-up")]
    Speedup,
    Nodes,
}

impl Figure {
    fn title(self, workload: &WorkloadResults) -> String {
        match self {
            Figure::Time => "Median time".into(),
            Figure::Speedup => format!("Speed-up over {}", workload.baseline.label),
            Figure::Nodes => "Nodes".into(),
        }
    }

    /// The figure of a cell that finished, if it has one.
    fn text(self, workload: &WorkloadResults, row: &SetupRow, case: usize) -> Option<String> {
        match self {
            Figure::Time => Some(workload.unit.time(row.time(case)?.median)),
            Figure::Speedup => workload.speedup(row, case).map(|it| units::ratio(it.ratio)),
            Figure::Nodes => row.nodes(case).map(units::count),
        }
    }

    /// Whether any cell of the workload has this figure.
    pub(super) fn is_in(self, workload: &WorkloadResults) -> bool {
        let is_in_row =
            |row: &SetupRow| row.cells.keys().any(|&case| self.text(workload, row, case).is_some());
        self == Figure::Time || workload.rows.iter().any(is_in_row)
    }
}

/// Rows down and cases across. Instances go down instead, since they are many and have long names.
pub(super) fn table(workload: &WorkloadResults, figure: Figure) -> Option<Table> {
    let mut table = Table::new(figure.title(workload), &["solver"], "");
    table.header.extend((0..workload.cases.len()).map(|case| workload.case_label(case)));
    let winners = workload.winners();
    for (index, row) in workload.rows.iter().enumerate() {
        let entries = winners.iter().enumerate().map(|(case, &winner)| {
            let entry = entry(workload, row, case, figure);
            let is_best = figure != Figure::Nodes && winner == Some(index) && entry.text != BLANK;
            entry.best_if(is_best)
        });
        let label = if figure == Figure::Nodes { row.label_with_unit() } else { row.label.clone() };
        table.push_row(&label, entries);
    }
    let mut table = table.pruned()?;
    times::explain_marks(&mut table);
    if figure == Figure::Speedup {
        times::explain_missing_speedups(workload, &mut table);
    }
    if figure == Figure::Nodes && workload.rows.iter().any(|row| row.work_unit != NODES) {
        table.add_note(
            "A solver that counts something other than nodes has its unit after its name.",
        );
    }
    Some(if workload.has_instances { table.transposed("case") } else { table })
}

fn entry(workload: &WorkloadResults, row: &SetupRow, case: usize, figure: Figure) -> Entry {
    let Some(cell) = row.cells.get(&case) else { return BLANK.into() };
    match figure.text(workload, row, case) {
        Some(text) if cell.series.status == Status::Unchecked => {
            (text + times::UNCHECKED_MARK).into()
        }
        Some(text) => text.into(),
        None if cell.time.is_some() => BLANK.into(),
        None => times::entry(workload, Some(cell)),
    }
}
