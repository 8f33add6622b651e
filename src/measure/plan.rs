//! From what the user asked for to the rows and cases of a table.

use std::collections::HashSet;

use super::command::Program;
use crate::harness::erased::{AnyCase, AnyEntry, SolverInfo};
use crate::runtime::MAX_THREADS;
use crate::samples::{EXTERNAL, Setup, WorkloadInfo, one_line};
use crate::sys::usable_cpus;
use crate::{Error, Scheduler, Selection, Simd};

/// Every row's threads stay up, so that the rows can take turns.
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

pub(crate) struct Plan<'a> {
    pub(crate) entry: &'a dyn AnyEntry,
    pub(crate) cases: Vec<Box<dyn AnyCase + 'a>>,
    pub(crate) rows: Vec<Row<'a>>,
    pub(super) selection: &'a Selection,
}

/// A solver or a program, with one choice of settings.
pub(crate) struct Row<'a> {
    pub(crate) setup: Setup,
    pub(super) runner: Runner<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Runner<'a> {
    Solver { solver: SolverInfo<'a>, scheduler: Scheduler, simd: Simd },
    Program(&'a Program),
}

impl<'a> Plan<'a> {
    pub(crate) fn new(entry: &'a dyn AnyEntry, request: &'a Request) -> Result<Plan<'a>, Error> {
        let mut cases = entry.cases(&request.selection)?;
        let mut names = HashSet::new();
        if let Some(twin) = cases.iter().find(|case| !names.insert(case.name())) {
            return Err(Error::Input(format!("two cases are named '{}'", twin.name())));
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
                    "--command needs answers that are numbers, and those of '{}' are not",
                    entry.name()
                )));
            }
            let solvers = entry.solvers().into_iter().map(|solver| solver.name);
            if solvers.chain(rows.iter().map(|row| row.setup.solver.as_str())).any(|n| n == name) {
                return Err(Error::Input(format!("--command: the name '{name}' is taken")));
            }
            rows.extend(program_rows(program, request));
        }
        Ok(Plan { entry, cases, rows, selection: &request.selection })
    }

    /// Whether `row` runs on `case`: unless the user named sizes, slow solvers stop early.
    pub(crate) fn includes(&self, row: &Row, case: &dyn AnyCase) -> bool {
        match row.runner {
            Runner::Solver { solver, .. } if self.has_default_cases() => {
                solver.largest_default_size.is_none_or(|largest| case.size() <= Some(largest))
            }
            _ => true,
        }
    }

    /// Fails unless a solver or a row has this name.
    pub(crate) fn require_row(&self, name: &str) -> Result<(), Error> {
        let mut names: Vec<_> = self.rows.iter().map(|row| row.setup.solver.as_str()).collect();
        names.dedup();
        let is_label = |row: &Row| [false, true].iter().any(|&simd| row.setup.label(simd) == name);
        if names.contains(&name) || self.rows.iter().any(is_label) {
            return Ok(());
        }
        Err(Error::unknown_name("baseline", name, &names))
    }

    pub(crate) fn has_default_cases(&self) -> bool {
        self.selection.sizes.is_none() && self.selection.puzzles.is_empty()
    }

    /// What `host.json` keeps of the workload.
    pub(crate) fn info(&self) -> (String, WorkloadInfo) {
        let registered = self.entry.solvers().into_iter().map(|solver| one_line(solver.name));
        let programs = self.rows.iter().filter(|row| matches!(row.runner, Runner::Program(_)));
        let mut solvers: Vec<_> =
            registered.chain(programs.map(|row| row.setup.solver.clone())).collect();
        solvers.dedup();
        let info = WorkloadInfo {
            baseline: self.entry.baseline().map(one_line),
            solvers,
            instances: !self.selection.puzzles.is_empty()
                || self
                    .cases
                    .windows(2)
                    .any(|pair| pair[0].size().is_some() && pair[0].size() == pair[1].size()),
        };
        (one_line(self.entry.name()), info)
    }
}

fn chosen_solvers<'a>(
    entry: &'a dyn AnyEntry,
    request: &Request,
) -> Result<Vec<SolverInfo<'a>>, Error> {
    let (mut solvers, wanted) = (entry.solvers(), &request.solvers);
    let programs = request.programs.iter().map(|program| program.name.as_str());
    let names: Vec<_> = solvers.iter().map(|solver| solver.name).chain(programs).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(Error::unknown_name("solver", unknown, &names));
    }
    solvers.retain(|solver| wanted.is_empty() || wanted.iter().any(|name| name == solver.name));
    Ok(solvers)
}

fn solver_rows<'a>(solver: SolverInfo<'a>, request: &Request) -> Result<Vec<Row<'a>>, Error> {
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
        return Err(Error::Input(format!(
            "the sweep is too wide: the limits are {MOST_THREADS_IN_ALL} threads in all and \
             {MOST_ROWS} rows for a solver; list fewer, like --threads 1,2,4,8"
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
                rows.push(Row { setup, runner: Runner::Solver { solver, scheduler, simd } });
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
    for &count in if threads.is_empty() { std::slice::from_ref(&cpus) } else { threads } {
        let usual = [if count == 1 { Scheduler::Serial } else { Scheduler::Rayon }];
        for &scheduler in if schedulers.is_empty() { &usual[..] } else { schedulers } {
            let pool = if scheduler == Scheduler::Serial { SERIAL } else { (scheduler, count) };
            if !pools.contains(&pool) {
                pools.push(pool);
            }
        }
    }
    pools
}

fn program_rows<'a>(program: &'a Program, request: &Request) -> Vec<Row<'a>> {
    let mut counts = if program.takes_threads() { request.threads.clone() } else { Vec::new() };
    // A thread sweep is judged against one thread.
    if counts.len() != 1 && !counts.contains(&1) {
        counts.insert(0, 1);
    }
    let row = |threads| {
        let (solver, scheduler) = (program.name.clone(), EXTERNAL.into());
        let setup = Setup { solver, scheduler, threads, ..Setup::default() };
        Row { setup, runner: Runner::Program(program) }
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
