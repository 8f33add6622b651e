//! How time changes with the number of threads.

use std::collections::{BTreeMap, BTreeSet};

use super::document::{Entry, Table};
use super::grouped;
use super::units;
use super::workload_results::{SetupRow, WorkloadResults};
use crate::stats::Speedup;

/// A parallel run against the same solver's fastest serial one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scaling {
    pub(super) speedup: Speedup,
    /// The speed-up per thread.
    pub(super) efficiency: f64,
    /// Karp and Flatt's measure: the serial share for which Amdahl's law gives this speed-up.
    /// `None` on one thread.
    pub(super) serial_fraction: Option<f64>,
}

/// How `row` scales on a case. `None` unless both it and its serial row finished the case.
pub(super) fn at(workload: &WorkloadResults, row: &SetupRow, case: usize) -> Option<Scaling> {
    let serial = workload.best_serial(&row.family, case).filter(|_| !row.setup.is_serial())?;
    let speedup = row.speedup_over(serial, case)?;
    let threads = row.setup.threads as f64;
    let fraction = (1.0 / speedup.ratio - 1.0 / threads) / (1.0 - 1.0 / threads);
    let serial_fraction = (threads > 1.0).then_some(fraction);
    Some(Scaling { speedup, efficiency: speedup.ratio / threads, serial_fraction })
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

/// For each solver and scheduler, the rows that differ only in their number of threads. They have
/// the cutoff that is best on the most threads.
pub(super) fn sweeps<'a>(workload: &'a WorkloadResults) -> Vec<Sweep<'a>> {
    let rows = workload.rows.iter().filter(|row| !row.setup.is_serial());
    let sweep = |mut rows: Vec<&'a SetupRow>| {
        let most_threads = rows.last()?.setup.threads;
        let widest =
            rows.iter().filter(|row| row.setup.threads == most_threads && most_threads > 1);
        let best = *widest.min_by_key(|row| row.rough_rank())?;
        rows.retain(|row| row.setup.cutoff == best.setup.cutoff);
        Sweep::new(best.label_without_threads(), rows, |row, case| {
            at(workload, row, case).is_some()
        })
    };
    let by_scheduler = grouped(rows.map(|row| ((&row.family, &row.setup.scheduler), row)));
    by_scheduler.into_values().filter_map(sweep).collect()
}

/// A line for each row or, if there are several sweeps over several thread counts, for each sweep.
pub(super) fn table(workload: &WorkloadResults) -> Option<Table> {
    let legend = "Speed-up is over the same solver's fastest serial row. Efficiency is that per \
                  thread, and the serial fraction the Karp-Flatt metric, on a line's most threads.";
    let mut table = Table::new("Scaling with threads", &["solver", "case"], legend);
    let sweeps = sweeps(workload);
    let counts = sweeps.iter().flat_map(|sweep| &sweep.rows).map(|row| row.setup.threads);
    let counts = BTreeSet::from_iter(counts);
    let is_grid = sweeps.len() > 1 && counts.len() > 1;
    let columns = if is_grid { Vec::from_iter(counts.into_iter().map(Some)) } else { vec![None] };
    let heading = |threads: &Option<_>| threads.map_or("speed-up".into(), |it| format!("×{it}"));
    table.header.extend(columns.iter().map(heading));
    table.header.extend(["efficiency", "serial fraction"].map(String::from));
    for Sweep { label, rows, case, .. } in sweeps {
        for rows in rows.chunks(if is_grid { rows.len() } else { 1 }) {
            let on = |threads: &Option<usize>| {
                let row = rows.iter().find(|row| threads.is_none_or(|it| it == row.setup.threads));
                at(workload, row?, case)
            };
            let speedups = columns.iter().map(|threads| Some(units::speedup(on(threads)?.speedup)));
            let last = columns.iter().rev().find_map(on)?;
            let fraction = last.serial_fraction.map(|fraction| format!("{fraction:.3}"));
            let figures = speedups.chain([Some(units::percent(last.efficiency)), fraction]);
            let entries = [Some(workload.case_label(case))].into_iter().chain(figures);
            let label = if is_grid { &label } else { &rows[0].label };
            table.push_row(label, entries.map(Entry::or_blank));
        }
    }
    table.pruned()
}
