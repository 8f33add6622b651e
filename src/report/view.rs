//! Choosing what a report shows.

use indexmap::IndexSet;

use super::grouped;
use super::units::TimeUnit;
use super::workload_results::{SetupRow, WorkloadResults, row_named};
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
    /// Only the rows with these solvers or labels; all of them if it is empty.
    pub(crate) solvers: Vec<String>,
    /// Only the rows on these schedulers, where `serial` is any row on the calling thread.
    pub(crate) schedulers: Vec<String>,
    /// Only the rows with these numbers of threads.
    pub(crate) threads: Vec<usize>,
    pub(crate) unit: TimeUnit,
    /// LaTeX or HTML without the document around it.
    pub(crate) is_fragment: bool,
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
        let mut of_other_sizes = Vec::new();
        for members in by_name.values_mut() {
            let hidden = members.extract_if(.., |(_, series)| !self.shows_size_of(series));
            of_other_sizes.extend(hidden.map(|(_, series)| series));
        }
        by_name.retain(|_, members| !members.is_empty());
        let mut workloads = Vec::from_iter(
            by_name.iter().map(|(name, members)| WorkloadResults::new(name, folders, members)),
        );
        if workloads.is_empty() {
            return Ok(workloads);
        }

        if let Some(wanted) = &self.baseline {
            require_row(&workloads, &of_other_sizes, "baseline", wanted)?;
            // A workload that has no such row keeps its own baseline.
            for workload in &mut workloads {
                if let Some(row) = row_named(&workload.rows, wanted) {
                    workload.baseline = row.clone();
                }
            }
        }
        for name in &self.solvers {
            require_row(&workloads, &of_other_sizes, "solver", name)?;
        }
        let rows = workloads.iter().flat_map(|workload| &workload.rows);
        let schedulers: IndexSet<_> = rows.flat_map(scheduler_names).collect();
        if let Some(name) = self.schedulers.iter().find(|it| !schedulers.contains(it.as_str())) {
            return Err(Error::unknown_name("scheduler", name, &Vec::from_iter(schedulers)));
        }
        workloads.iter_mut().for_each(|workload| workload.retain_rows(|row| self.shows(row)));
        workloads.retain(|workload| !workload.rows.is_empty());
        if workloads.is_empty() {
            return Err(Error::Input("no row has the chosen solver, scheduler and threads".into()));
        }
        workloads.iter_mut().for_each(|workload| workload.unit = self.unit);
        Ok(workloads)
    }

    fn shows(&self, row: &SetupRow) -> bool {
        let is_on = |name: &String| scheduler_names(row).any(|own| own == name);
        (self.solvers.is_empty() || self.solvers.iter().any(|name| row.is_named(name)))
            && (self.schedulers.is_empty() || self.schedulers.iter().any(is_on))
            && (self.threads.is_empty() || self.threads.contains(&row.setup.threads))
    }

    fn shows_size_of(&self, series: &Series) -> bool {
        self.sizes.as_ref().is_none_or(|sizes| series.size.is_some_and(|it| sizes.contains(&it)))
    }
}

fn scheduler_names<'a>(row: &SetupRow<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    row.setup.is_serial().then_some("serial").into_iter().chain([row.setup.scheduler.as_str()])
}

/// Fails unless some workload has a row of this name. `role` is what the error calls it.
fn require_row(
    workloads: &[WorkloadResults],
    of_other_sizes: &[&Series],
    role: &'static str,
    name: &str,
) -> Result<(), Error> {
    let rows = || workloads.iter().flat_map(|workload| &workload.rows);
    if rows().any(|row| row.is_named(name)) {
        return Ok(());
    }
    let mut setups = of_other_sizes.iter().map(|series| &series.key.setup);
    if setups.any(|setup| setup.solver == name || setup.label(false) == name) {
        return Err(Error::Input(format!(
            "the {role} '{name}' has no samples of the chosen sizes"
        )));
    }
    let solvers: IndexSet<_> = rows().map(|row| row.setup.solver.as_str()).collect();
    Err(Error::unknown_name(role, name, &Vec::from_iter(solvers)))
}
