//! From what the user asked for to the rows and cases of a table.
//!
//! Each list in a request multiplies the rows of the solvers that it matters to. Two schedulers
//! and three cutoffs give a parallel solver six rows, and leave any other solver with one.

use std::collections::HashSet;

use super::command::Program;
use crate::harness::erased::{AnyCase, AnyEntry, SolverInfo};
use crate::runtime::MAX_THREADS;
use crate::samples::{EXTERNAL, Setup, WorkloadInfo, one_line};
use crate::sys::usable_cpus;
use crate::{Error, Scheduler, Selection, Simd};

/// Limits on one solver's sweep. Every row's threads stay up, so that the rows can take turns.
const MOST_THREADS_IN_ALL: usize = 4 * MAX_THREADS;
const MOST_ROWS: usize = 10_000;

/// What to compare. An empty list leaves the choice to the defaults.
#[derive(Default)]
pub(crate) struct Request {
    pub(crate) selection: Selection,
    pub(crate) solvers: Vec<String>,
    pub(crate) schedulers: Vec<Scheduler>,
    pub(crate) threads: Vec<usize>,
    pub(crate) cutoffs: Vec<u32>,
    pub(crate) simds: Vec<Simd>,
    pub(crate) programs: Vec<Program>,
}

/// The cells to measure for one workload: each row on each case.
pub(crate) struct Plan<'a> {
    pub(crate) entry: &'a dyn AnyEntry,
    /// Smallest first.
    pub(crate) cases: Vec<Box<dyn AnyCase + 'a>>,
    pub(crate) rows: Vec<PlanRow<'a>>,
    pub(super) selection: &'a Selection,
}

/// A solver or a program, with one choice of settings.
pub(crate) struct PlanRow<'a> {
    /// The settings by name, as they are stored.
    pub(crate) setup: Setup,
    pub(super) runner: Runner<'a>,
}

/// What a row runs.
#[derive(Clone, Copy)]
pub(super) enum Runner<'a> {
    Solver { solver: SolverInfo<'a>, scheduler: Scheduler, simd: Simd },
    Program(&'a Program),
}

impl<'a> Plan<'a> {
    pub(crate) fn new(entry: &'a dyn AnyEntry, request: &'a Request) -> Result<Plan<'a>, Error> {
        let mut cases = entry.cases(&request.selection)?;
        let mut names = HashSet::new();
        if let Some(repeated) = cases.iter().find(|case| !names.insert(case.name())) {
            return Err(Error::Input(format!("two cases are named '{}'", repeated.name())));
        }
        cases.sort_by_key(|case| case.size());

        let mut rows = Vec::new();
        for solver in chosen_solvers(entry, request)? {
            rows.extend(solver_rows(solver, request)?);
        }
        for program in &request.programs {
            let name = &program.name;
            if !entry.takes_numbers() {
                return Err(Error::Input(format!(
                    "an outside program needs answers that are numbers, and those of '{}' are not",
                    entry.name()
                )));
            }
            let solvers = entry.solvers().into_iter().map(|solver| solver.name);
            let mut names = solvers.chain(rows.iter().map(|row| row.setup.solver.as_str()));
            if names.any(|taken| taken == name) {
                return Err(Error::Input(format!("the program's name '{name}' is taken")));
            }
            rows.extend(program_rows(program, request));
        }
        Ok(Plan { entry, cases, rows, selection: &request.selection })
    }

    /// Whether `row` runs on `case`: unless the user named sizes, slow solvers stop early.
    pub(crate) fn includes(&self, row: &PlanRow, case: &dyn AnyCase) -> bool {
        match row.runner {
            Runner::Solver { solver, .. } if self.has_default_cases() => {
                solver.largest_default_size.is_none_or(|largest| case.size() <= Some(largest))
            }
            _ => true,
        }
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
        let info = WorkloadInfo {
            baseline: self.entry.baseline().map(one_line),
            solvers,
            instances: !self.selection.puzzles.is_empty() || self.cases.windows(2).any(shares_size),
        };
        (one_line(self.entry.name()), info)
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

/// A row for each combination of the settings that matter to `solver`.
fn solver_rows<'a>(solver: SolverInfo<'a>, request: &Request) -> Result<Vec<PlanRow<'a>>, Error> {
    let mut simds: Vec<_> =
        request.simds.iter().map(|simd| simd.require()).collect::<Result<_, _>>()?;
    if simds.is_empty() || !solver.is_vectorized {
        simds = vec![Simd::best()];
    }
    let mut cutoffs: Vec<_> = request.cutoffs.iter().copied().map(Some).collect();
    if cutoffs.is_empty() || !solver.is_parallel {
        cutoffs = vec![None];
    }
    let pools = pools(solver, request, usable_cpus().min(MAX_THREADS));
    if pools.iter().map(|(_, threads)| threads).sum::<usize>() > MOST_THREADS_IN_ALL
        || pools.len() * cutoffs.len() * simds.len() > MOST_ROWS
    {
        return Err(Error::Limit(format!(
            "the sweep is too wide: the limits are {MOST_THREADS_IN_ALL} threads in all and \
             {MOST_ROWS} rows for a solver; list fewer thread counts, like 1,2,4,8"
        )));
    }
    let mut rows = Vec::new();
    for &simd in &simds {
        for &(scheduler, threads) in &pools {
            for &cutoff in &cutoffs {
                let setup = Setup {
                    solver: one_line(solver.name),
                    scheduler: scheduler.name().into(),
                    threads,
                    cutoff,
                    simd: if solver.is_vectorized { simd.name().into() } else { String::new() },
                };
                rows.push(PlanRow { setup, runner: Runner::Solver { solver, scheduler, simd } });
            }
        }
    }
    Ok(rows)
}

/// The schedulers and thread counts that a solver runs with.
fn pools(solver: SolverInfo, request: &Request, cpus: usize) -> Vec<(Scheduler, usize)> {
    const SERIAL: (Scheduler, usize) = (Scheduler::Serial, 1);
    let Request { schedulers, threads, cutoffs, .. } = request;
    if !solver.is_parallel {
        return vec![SERIAL];
    }
    if schedulers.is_empty() && threads.is_empty() && cutoffs.is_empty() {
        let all_cores = solver.all_core_rows.iter().map(|&scheduler| (scheduler, cpus));
        return [SERIAL].into_iter().chain(all_cores).collect();
    }
    // A thread sweep is judged against the serial run.
    let mut pools = if threads.len() > 1 { vec![SERIAL] } else { Vec::new() };
    for count in or_default(threads, cpus) {
        for scheduler in or_default(schedulers, Scheduler::default_for(count)) {
            let pool = if scheduler == Scheduler::Serial { SERIAL } else { (scheduler, count) };
            if !pools.contains(&pool) {
                pools.push(pool);
            }
        }
    }
    pools
}

fn or_default<T: Clone>(chosen: &[T], default: T) -> Vec<T> {
    if chosen.is_empty() { vec![default] } else { chosen.to_vec() }
}

/// A row for each thread count, if the program is told of it.
fn program_rows<'a>(program: &'a Program, request: &Request) -> Vec<PlanRow<'a>> {
    let mut counts = if program.takes_threads() { request.threads.clone() } else { Vec::new() };
    // A thread sweep is judged against one thread.
    if counts.len() != 1 && !counts.contains(&1) {
        counts.insert(0, 1);
    }
    let row = |threads| {
        let (solver, scheduler) = (program.name.clone(), EXTERNAL.into());
        let setup = Setup { solver, scheduler, threads, ..Setup::default() };
        PlanRow { setup, runner: Runner::Program(program) }
    };
    counts.into_iter().map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use Scheduler::{Rayon, Serial, Steal};

    fn pools_of(schedulers: &[Scheduler], threads: &[usize]) -> Vec<(Scheduler, usize)> {
        let solver = SolverInfo {
            index: 0,
            name: "solver",
            description: "",
            is_parallel: true,
            is_vectorized: false,
            all_core_rows: &[Steal],
            largest_default_size: None,
        };
        let (schedulers, threads) = (schedulers.to_vec(), threads.to_vec());
        pools(solver, &Request { schedulers, threads, ..Request::default() }, 8)
    }

    #[test]
    fn flags_choose_the_pools() {
        assert_eq!(pools_of(&[], &[]), [(Serial, 1), (Steal, 8)]);
        assert_eq!(pools_of(&[], &[1]), [(Serial, 1)]);
        assert_eq!(pools_of(&[], &[1, 4]), [(Serial, 1), (Rayon, 4)]);
        assert_eq!(pools_of(&[Serial, Rayon], &[]), [(Serial, 1), (Rayon, 8)]);
        assert_eq!(pools_of(&[Steal], &[1, 2]), [(Serial, 1), (Steal, 1), (Steal, 2)]);
    }
}
