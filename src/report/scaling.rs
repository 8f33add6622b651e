//! How time changes with the number of threads.

use std::collections::BTreeMap;

use super::document::{Entry, Table};
use super::grouping::grouped;
use super::units;
use super::workload_results::{SetupRow, WorkloadResults};

/// A parallel run against the same solver's fastest serial one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scaling {
    pub(super) speedup: f64,
    /// The speed-up per thread.
    pub(super) efficiency: f64,
    /// Karp and Flatt's measure: the serial share for which Amdahl's law gives this speed-up.
    /// `None` on one thread.
    pub(super) serial_fraction: Option<f64>,
}

/// How `row` scales on a case. `None` unless both it and its serial row finished the case.
pub(super) fn at(workload: &WorkloadResults, row: &SetupRow, case: usize) -> Option<Scaling> {
    let serial = workload.best_serial(&row.family, case).filter(|_| !row.setup.is_serial())?;
    let speedup = row.speedup_over(serial, case)?.ratio;
    let threads = row.setup.threads as f64;
    let fraction = (1.0 / speedup - 1.0 / threads) / (1.0 - 1.0 / threads);
    let serial_fraction = (threads > 1.0).then_some(fraction);
    Some(Scaling { speedup, efficiency: speedup / threads, serial_fraction })
}

/// Rows that differ in one setting, and the case on which to compare them.
pub(super) struct Sweep<'a> {
    /// What the rows share, such as `symmetry, steal`.
    pub(super) label: String,
    /// In rising order of the setting. Each has a figure for the case.
    pub(super) rows: Vec<&'a SetupRow<'a>>,
    pub(super) case: usize,
    /// Those and the rows that have no figure for the case, in the same order.
    pub(super) all_rows: Vec<&'a SetupRow<'a>>,
}

impl<'a> Sweep<'a> {
    /// Takes the largest of the cases that the most rows have a figure for.
    pub(super) fn new(
        label: String,
        all_rows: Vec<&'a SetupRow<'a>>,
        has_figure: impl Fn(&SetupRow, usize) -> bool,
    ) -> Option<Sweep<'a>> {
        let mut rows_by_case = BTreeMap::<usize, usize>::new();
        for row in &all_rows {
            for &case in row.cells.keys().filter(|&&case| has_figure(row, case)) {
                *rows_by_case.entry(case).or_default() += 1;
            }
        }
        let (case, _) = rows_by_case.into_iter().max_by_key(|&(case, rows)| (rows, case))?;
        let rows = all_rows.iter().copied().filter(|row| has_figure(row, case)).collect();
        Some(Sweep { label, rows, case, all_rows })
    }
}

/// The sets of rows that differ only in their number of threads.
pub(super) fn thread_sweeps<'a>(workload: &'a WorkloadResults) -> Vec<Sweep<'a>> {
    let rows = workload.rows.iter().filter(|row| !row.setup.is_serial());
    let keyed = rows.map(|row| ((&row.family, &row.setup.scheduler, row.setup.cutoff), row));
    let mut sweeps = Vec::new();
    for ((family, scheduler, cutoff), rows) in grouped(keyed) {
        let cutoff = cutoff.map(|depth| format!(", cutoff {depth}")).unwrap_or_default();
        let label = format!("{family}, {scheduler}{cutoff}");
        let sweep = Sweep::new(label, rows, |row, case| at(workload, row, case).is_some());
        sweeps.extend(sweep.filter(|sweep| sweep.rows.iter().any(|row| row.setup.threads > 1)));
    }
    sweeps
}

pub(super) fn thread_table(workload: &WorkloadResults) -> Option<Table> {
    let mut table = Table::new(
        "Scaling with threads",
        &["solver", "case", "speed-up", "efficiency", "serial fraction"],
        "Speed-up is over the same solver's fastest serial row, and efficiency is that per thread.",
    );
    for Sweep { rows, case, .. } in thread_sweeps(workload) {
        for row in rows {
            let Some(scaling) = at(workload, row, case) else { continue };
            let figures = [
                workload.case_label(case).into(),
                units::ratio(scaling.speedup).into(),
                units::percent(scaling.efficiency).into(),
                Entry::or_blank(scaling.serial_fraction.map(|fraction| format!("{fraction:.3}"))),
            ];
            table.push_row(&row.label, figures);
        }
    }
    let mut table = table.pruned()?;
    table.explain("serial fraction", "The serial fraction is the Karp-Flatt metric.");
    Some(table)
}
