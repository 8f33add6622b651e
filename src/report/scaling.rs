//! Thread sweeps and cutoff sweeps.

use super::document::{Entry, Table};
use super::grouping::grouped;
use super::workload_results::{SetupRow, WorkloadResults};
use super::{tables, units};

/// A parallel run against the same solver's serial one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scaling {
    pub(super) speedup: f64,
    pub(super) efficiency: f64,
    /// Karp and Flatt's measure: the serial share for which Amdahl's law gives this speed-up.
    pub(super) serial_fraction: Option<f64>,
}

pub(super) fn at(workload: &WorkloadResults, row: &SetupRow, case: usize) -> Option<Scaling> {
    let speedup = workload.serial_of(row)?.time(case)?.median / row.time(case)?.median;
    let threads = row.setup.threads as f64;
    let fraction = (1.0 / speedup - 1.0 / threads) / (1.0 - 1.0 / threads);
    let serial_fraction = (threads > 1.0).then_some(fraction);
    Some(Scaling { speedup, efficiency: speedup / threads, serial_fraction })
}

/// Rows that differ in one setting, and the case on which to compare them.
pub(super) struct Sweep<'a> {
    pub(super) label: String,
    pub(super) rows: Vec<&'a SetupRow<'a>>,
    pub(super) case: usize,
}

impl<'a> Sweep<'a> {
    /// Takes the largest of the cases that the most rows have a figure for.
    fn new(
        label: String,
        mut rows: Vec<&'a SetupRow<'a>>,
        has_figure: impl Fn(&SetupRow, usize) -> bool,
    ) -> Option<Sweep<'a>> {
        let figures = rows.iter().flat_map(|row| {
            row.times().filter(|&(case, _)| has_figure(row, case)).map(|(case, _)| (case, ()))
        });
        let (case, _) =
            grouped(figures).into_iter().max_by_key(|(case, all)| (all.len(), *case))?;
        rows.retain(|row| has_figure(row, case));
        Some(Sweep { label, rows, case })
    }
}

pub(super) fn thread_sweeps<'a>(workload: &'a WorkloadResults) -> Vec<Sweep<'a>> {
    let rows = workload.rows.iter().filter(|row| !row.setup.is_serial());
    let groups =
        grouped(rows.map(|row| ((&row.family, &row.setup.scheduler, row.setup.cutoff), row)));
    let sweep = |((family, scheduler, cutoff), rows): ((_, _, Option<u32>), Vec<&'a SetupRow>)| {
        let cutoff = cutoff.map(|depth| format!(", cutoff {depth}")).unwrap_or_default();
        let label = format!("{family}, {scheduler}{cutoff}");
        Sweep::new(label, rows, |row, case| at(workload, row, case).is_some())
    };
    let sweeps = groups.into_iter().filter_map(sweep);
    sweeps.filter(|sweep| sweep.rows.iter().any(|row| row.setup.threads > 1)).collect()
}

pub(super) fn cutoff_sweeps<'a>(workload: &'a WorkloadResults) -> Vec<Sweep<'a>> {
    let rows = workload.rows.iter().filter(|row| row.setup.cutoff.is_some());
    let groups =
        grouped(rows.map(|row| ((&row.family, &row.setup.scheduler, row.setup.threads), row)));
    let sweep = |((family, scheduler, threads), rows)| {
        let label = format!("{family}, {scheduler}×{threads}");
        Sweep::new(label, rows, |row, case| row.time(case).is_some())
    };
    groups.into_iter().filter_map(sweep).filter(|sweep| sweep.rows.len() > 1).collect()
}

pub(super) fn threads(workload: &WorkloadResults) -> Option<Table> {
    let mut table = Table::new(
        "Scaling with threads",
        &["solver", "case", "speed-up", "efficiency", "serial fraction"],
        "Speed-up is over the same solver's serial run, and efficiency is that per thread. \
         The serial fraction is the Karp-Flatt metric.",
    );
    for Sweep { rows, case, .. } in thread_sweeps(workload) {
        for (row, scaling) in rows.iter().filter_map(|row| Some((row, at(workload, row, case)?))) {
            let figures = [
                workload.case_label(case).into(),
                units::ratio(scaling.speedup).into(),
                units::percent(scaling.efficiency).into(),
                Entry::or_blank(scaling.serial_fraction.map(|fraction| format!("{fraction:.3}"))),
            ];
            table.rows.push(tables::labeled(row, figures));
        }
    }
    table.pruned()
}

pub(super) fn cutoffs(workload: &WorkloadResults) -> Option<Table> {
    let mut table = Table::new(
        "Time against task count",
        &["solver", "case", "tasks", "steals", "balance", "median time"],
        "Too few tasks leave workers idle; too many cost more to schedule than to run.",
    );
    for Sweep { rows, case, .. } in cutoff_sweeps(workload) {
        for row in rows {
            let cell = &row.cells[&case];
            let figures = [
                workload.case_label(case).into(),
                Entry::or_blank(cell.series.effort.tasks.map(units::count)),
                Entry::or_blank(cell.series.effort.steals.map(units::count)),
                Entry::or_blank(tables::balance(cell).map(units::percent)),
                tables::time_entry(Some(cell), false),
            ];
            table.rows.push(tables::labeled(row, figures));
        }
    }
    table.pruned()
}
