//! From what the user asked for to the rows and cases of a table.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::rows::{self, Defaults, PlanRow, Request, Runner};
use crate::harness::erased::{AnyCase, AnyEntry, SolverInfo};
use crate::runtime::{AnyScheduler, MAX_THREADS};
use crate::samples::{AboutSolver, CellKey, WorkloadInfo, one_line};
use crate::sys::usable_cpus;
use crate::{Error, Selection};

/// The cells to measure for one workload: each row on each case.
pub(crate) struct Plan<'a> {
    pub(crate) entry: &'a dyn AnyEntry,
    /// Smallest first.
    pub(crate) cases: Vec<Box<dyn AnyCase + 'a>>,
    pub(crate) rows: Vec<PlanRow<'a>>,
    /// Why rows were left out: a solver cannot run on their scheduler.
    pub(crate) skipped: IndexSet<String>,
    pub(super) selection: &'a Selection,
    /// Leaves out the cells that it does not hold for.
    pub(crate) filter: &'a dyn Fn(&CellKey) -> bool,
}

impl<'a> Plan<'a> {
    /// `schedulers` are all that the registry has.
    pub(crate) fn new(
        entry: &'a dyn AnyEntry,
        schedulers: &[AnyScheduler],
        request: &'a Request,
    ) -> Result<Plan<'a>, Error> {
        let mut cases = entry.cases(&request.selection)?;
        require_distinct("case", cases.iter().map(|case| case.name()))?;
        let programs = request.programs.iter().map(|program| program.name.as_str());
        require_distinct("solver", entry.solvers().iter().map(|it| it.name).chain(programs))?;
        cases.sort_by_key(|case| case.size());

        let cpus = usable_cpus().min(MAX_THREADS);
        let has_kernel = entry.solvers().iter().any(|solver| solver.is_kernel);
        let defaults = Defaults { cpus, schedulers, cutoffs: entry.default_cutoffs(), has_kernel };
        let mut rows = Vec::new();
        let mut skipped = IndexSet::new();
        for solver in chosen_solvers(entry, request)? {
            for row in rows::of_solver(solver, request, &defaults)? {
                let admitted = match solver.is_kernel {
                    true => Ok(()),
                    false => row.scheduler.admit_any_task(),
                };
                match admitted.and(entry.admit_scheduler(solver.index, row.scheduler.kind())) {
                    Ok(()) => rows.push(row),
                    Err(reason) => {
                        let (solver, scheduler) = (solver.name, row.scheduler.name());
                        skipped.insert(format!("{solver} skips {scheduler}: {reason}"));
                    }
                }
            }
        }
        for program in &request.programs {
            if !entry.takes_numbers() {
                return Err(Error::Input(format!(
                    "an outside program needs answers that are numbers, and those of '{}' are not",
                    entry.name()
                )));
            }
            rows.extend(rows::of_program(program, request, &defaults)?);
        }
        Ok(Plan { entry, cases, rows, skipped, selection: &request.selection, filter: &|_| true })
    }

    /// The indices of the rows that run on `case`. Unless the user named sizes, slow solvers stop
    /// early.
    pub(super) fn rows_on(&self, case: &dyn AnyCase) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(move |&index| {
            let row = &self.rows[index];
            let largest = row.solver().and_then(|solver| solver.largest_default_size);
            let is_too_large = largest.is_some() && case.size() > largest;
            !(is_too_large && self.has_default_cases()) && (self.filter)(&self.key(index, case))
        })
    }

    pub(super) fn key(&self, row: usize, case: &dyn AnyCase) -> CellKey {
        let (workload, case) = (one_line(self.entry.name()), one_line(case.name()));
        CellKey { workload, case, setup: self.rows[row].setup.clone() }
    }

    /// Every cell that it will measure.
    pub(crate) fn cells(&self) -> impl Iterator<Item = CellKey> {
        let cases = self.cases.iter().map(Box::as_ref);
        cases.flat_map(move |case| self.rows_on(case).map(move |row| self.key(row, case)))
    }

    /// Fails unless a solver or a row has this name.
    pub(crate) fn check_baseline(&self, name: &str) -> Result<(), Error> {
        let mut names: Vec<_> = self.rows.iter().map(|row| row.setup.solver.as_str()).collect();
        names.dedup();
        let is_label =
            |row: &PlanRow| [false, true].iter().any(|&simd| row.setup.label(simd) == name);
        if names.contains(&name) || self.rows.iter().any(is_label) {
            return Ok(());
        }
        Err(Error::unknown_name("baseline", name, &names))
    }

    /// Whether the user left the choice of cases to the workload.
    pub(crate) fn has_default_cases(&self) -> bool {
        self.selection.sizes.is_none() && self.selection.puzzles.is_empty()
    }

    /// Whether another seed would give other cases, going by their names.
    pub(crate) fn is_seeded(&self) -> bool {
        let names_with = |seed| -> Vec<String> {
            let selection = Selection { seed: Some(seed), ..self.selection.clone() };
            let cases = self.entry.cases(&selection).unwrap_or_default();
            cases.iter().map(|case| case.name().into()).collect()
        };
        // A puzzle may come from a pipe, which cannot be read again.
        !self.selection.puzzles.is_empty() || names_with(1) != names_with(2)
    }

    /// The workload's name, and what `host.json` keeps of it.
    pub(crate) fn info(&self) -> (String, WorkloadInfo) {
        let registered = self.entry.solvers().into_iter().map(|solver| one_line(solver.name));
        let programs = self.rows.iter().filter(|row| matches!(row.runner, Runner::Program(_)));
        let mut solvers: Vec<_> =
            registered.chain(programs.map(|row| row.setup.solver.clone())).collect();
        solvers.dedup();
        let shares_size = |pair: &[Box<dyn AnyCase + 'a>]| {
            pair[0].size().is_some() && pair[0].size() == pair[1].size()
        };
        let about = |solver: SolverInfo| {
            let description = one_line(solver.description);
            let work_unit = one_line(solver.work_unit);
            (
                one_line(solver.name),
                AboutSolver { description, work_unit, builds_on: solver.builds_on.map(one_line) },
            )
        };
        let info = WorkloadInfo {
            baseline: self.entry.baseline().map(one_line),
            solvers,
            about: self.entry.solvers().into_iter().map(about).collect(),
            compares_schedulers: self.entry.solvers().iter().any(|solver| solver.is_kernel),
            instances: !self.selection.puzzles.is_empty() || self.cases.windows(2).any(shares_size),
            ..WorkloadInfo::default()
        };
        (one_line(self.entry.name()), info)
    }
}

/// Fails unless the results can tell `names` apart. They keep each on one line, and trimmed.
fn require_distinct<'a>(kind: &str, names: impl Iterator<Item = &'a str>) -> Result<(), Error> {
    let mut seen = HashSet::new();
    match names.map(one_line).find(|name| name.is_empty() || !seen.insert(name.clone())) {
        Some(name) if name.is_empty() => Err(Error::Input(format!("a {kind} has no name"))),
        Some(name) => {
            Err(Error::Input(format!("two {kind}s are named '{name}': the name is taken")))
        }
        None => Ok(()),
    }
}

fn chosen_solvers<'a>(
    entry: &'a dyn AnyEntry,
    request: &Request,
) -> Result<Vec<SolverInfo<'a>>, Error> {
    let mut solvers = entry.solvers();
    let wanted = &request.solvers;
    let programs = request.programs.iter().map(|program| program.name.as_str());
    let names: Vec<_> = solvers.iter().map(|solver| solver.name).chain(programs).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(Error::unknown_name("solver", unknown, &names));
    }
    solvers.retain(|solver| wanted.is_empty() || wanted.iter().any(|name| name == solver.name));
    Ok(solvers)
}
