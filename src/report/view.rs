//! Choosing what a report shows.

use indexmap::IndexSet;

use super::grouping::grouped;
use super::workload_results::WorkloadResults;
use crate::Error;
use crate::samples::{Results, Series};

/// What to show of the samples.
#[derive(Clone, Debug, Default)]
pub(crate) struct View {
    /// What speed-ups are over: a solver, or the label of a row. By default each workload's own.
    pub(crate) baseline: Option<String>,
    /// Only this workload.
    pub(crate) workload: Option<String>,
    /// Only the cases of these sizes.
    pub(crate) sizes: Option<Vec<u32>>,
    /// Only each workload's table of times.
    pub(crate) brief: bool,
}

impl View {
    /// The results of each workload that has something to show.
    pub(super) fn select<'a>(
        &self,
        folders: &'a [Results],
    ) -> Result<Vec<WorkloadResults<'a>>, Error> {
        let mut by_name = grouped(folders.iter().enumerate().flat_map(|(index, folder)| {
            folder.series().iter().map(move |it| (it.key.workload.as_str(), (index, it)))
        }));
        if let Some(wanted) = self.workload.as_deref() {
            if !by_name.contains_key(wanted) {
                let names: Vec<_> = by_name.into_keys().collect();
                return Err(Error::unknown_name("workload", wanted, &names));
            }
            by_name.retain(|name, _| *name == wanted);
        }
        let mut workloads = Vec::new();
        for (name, mut members) in by_name {
            members.retain(|(_, series)| self.shows_size_of(series));
            if !members.is_empty() {
                workloads.push(WorkloadResults::new(name, folders, &members));
            }
        }
        if let Some(wanted) = self.baseline.as_ref().filter(|_| !workloads.is_empty()) {
            choose_baseline(&mut workloads, wanted)?;
        }
        Ok(workloads)
    }

    fn shows_size_of(&self, series: &Series) -> bool {
        self.sizes.as_ref().is_none_or(|sizes| series.size.is_some_and(|it| sizes.contains(&it)))
    }
}

/// A workload that has no such row keeps its own baseline, but one of them must have it.
fn choose_baseline(workloads: &mut [WorkloadResults], wanted: &str) -> Result<(), Error> {
    if workloads.iter().all(|workload| workload.row_named(wanted).is_none()) {
        let rows = workloads.iter().flat_map(|workload| &workload.rows);
        let solvers: IndexSet<_> = rows.map(|row| row.setup.solver.as_str()).collect();
        return Err(Error::unknown_name("baseline", wanted, &Vec::from_iter(solvers)));
    }
    for workload in workloads {
        workload.baseline_row = workload.row_named(wanted).unwrap_or(workload.baseline_row);
    }
    Ok(())
}
