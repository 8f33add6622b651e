//! The rows that a request asks for: each solver with each choice of settings.
//!
//! Each list in a request multiplies the rows of the solvers that it matters to. Two schedulers
//! and three cutoffs give a parallel solver six rows, and leave any other solver with one.

use super::command::Program;
use crate::harness::erased::SolverInfo;
use crate::runtime::{AnyScheduler, MAX_THREADS};
use crate::samples::{EXTERNAL, OWN_THREADS, Setup, one_line};
use crate::{Error, Scheduler, Selection, Simd};

/// Limits on one solver's sweep. Every row's threads stay up, so that the rows can take turns.
const MOST_THREADS_IN_ALL: usize = 4 * MAX_THREADS;
const MOST_ROWS: usize = 10_000;

/// What to compare. An empty list leaves the choice to the defaults.
#[derive(Default)]
pub(crate) struct Request {
    pub(crate) selection: Selection,
    pub(crate) solvers: Vec<String>,
    pub(crate) schedulers: Vec<AnyScheduler>,
    pub(crate) threads: Vec<usize>,
    pub(crate) cutoffs: Vec<u32>,
    pub(crate) simds: Vec<Simd>,
    pub(crate) programs: Vec<Program>,
}

/// What the rows depend on where the request says nothing.
pub(super) struct Defaults<'a> {
    /// The CPUs that the process may use.
    pub(super) cpus: usize,
    /// All that the registry has.
    pub(super) schedulers: &'a [AnyScheduler],
    /// [`Workload::default_cutoffs`](crate::Workload::default_cutoffs).
    pub(super) cutoffs: &'a [u32],
    /// Whether the workload is one of the three that compare schedulers.
    pub(super) has_kernel: bool,
}

/// A solver or a program, with one choice of settings.
pub(crate) struct PlanRow<'a> {
    /// The settings by name, as they are stored.
    pub(crate) setup: Setup,
    pub(super) runner: Runner<'a>,
    pub(super) scheduler: AnyScheduler,
}

impl PlanRow<'_> {
    /// The solver that it runs; `None` for an outside program.
    pub(crate) fn solver(&self) -> Option<SolverInfo<'_>> {
        match self.runner {
            Runner::Solver { solver, .. } => Some(solver),
            Runner::Program(_) => None,
        }
    }

    /// Whether all its work is done on the calling thread, where hardware counters can follow it.
    pub(crate) fn runs_on_caller(&self) -> bool {
        self.setup.is_serial() && self.solver().is_some_and(|solver| !solver.has_own_threads)
    }
}

/// What a row runs.
#[derive(Clone, Copy)]
pub(super) enum Runner<'a> {
    Solver { solver: SolverInfo<'a>, simd: Simd },
    Program(&'a Program),
}

/// A scheduler and its number of threads.
type PoolChoice = (AnyScheduler, usize);

const SERIAL: PoolChoice = (AnyScheduler::BuiltIn(Scheduler::Serial), 1);

/// A row for each combination of the settings that matter to `solver`.
pub(super) fn of_solver<'a>(
    solver: SolverInfo<'a>,
    request: &Request,
    defaults: &Defaults,
) -> Result<Vec<PlanRow<'a>>, Error> {
    let mut simds: Vec<_> =
        request.simds.iter().map(|simd| simd.require()).collect::<Result<_, _>>()?;
    if simds.is_empty() || !solver.is_vectorized {
        simds = vec![Simd::best()];
    }
    // A kernel without cutoffs of its own makes a task of every node, by definition.
    let takes_cutoff = solver.is_parallel && !(solver.is_kernel && defaults.cutoffs.is_empty());
    let cutoffs = cutoffs(takes_cutoff, request, defaults);
    let pools = pools(solver, request, defaults);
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
        for (scheduler, threads) in &pools {
            // Tiny tasks slow the serial run too, so it is no yardstick without the solver's own.
            let is_yardstick =
                *scheduler == SERIAL.0 && pools.len() + cutoffs.len() > 2 && cutoffs != [None];
            for cutoff in is_yardstick.then_some(None).into_iter().chain(cutoffs.iter().copied()) {
                let name = if solver.has_own_threads { OWN_THREADS } else { scheduler.name() };
                let setup = Setup {
                    solver: one_line(solver.name),
                    scheduler: name.into(),
                    threads: *threads,
                    cutoff,
                    simd: if solver.is_vectorized { simd.name().into() } else { String::new() },
                };
                let runner = Runner::Solver { solver, simd };
                rows.push(PlanRow { setup, runner, scheduler: scheduler.clone() });
            }
        }
    }
    Ok(rows)
}

fn cutoffs(takes_cutoff: bool, request: &Request, defaults: &Defaults) -> Vec<Option<u32>> {
    let cutoffs = if request.cutoffs.is_empty() { defaults.cutoffs } else { &request.cutoffs };
    if cutoffs.is_empty() || !takes_cutoff {
        vec![None]
    } else {
        cutoffs.iter().copied().map(Some).collect()
    }
}

/// The schedulers and thread counts that a solver runs with.
fn pools(solver: SolverInfo, request: &Request, defaults: &Defaults) -> Vec<PoolChoice> {
    let Request { schedulers, threads, cutoffs, .. } = request;
    let is_swept = !(schedulers.is_empty() && threads.is_empty() && cutoffs.is_empty());
    // A default benchmark is judged against the serial run, and so are threads and task sizes.
    let compares_schedulers = solver.is_kernel || !defaults.cutoffs.is_empty();
    let needs_serial = !is_swept || threads.len() > 1 || cutoffs.len() > 1 || compares_schedulers;
    let mut pools = if needs_serial { vec![SERIAL] } else { Vec::new() };
    for count in or_default(threads, defaults.cpus) {
        let usual = AnyScheduler::from(Scheduler::default_for(count));
        let chosen = if solver.has_own_threads {
            // Its context needs some scheduler, whose threads then stay idle.
            vec![usual]
        } else if !solver.is_parallel {
            return vec![SERIAL];
        } else if !schedulers.is_empty() {
            schedulers.clone()
        } else if compares_schedulers {
            defaults.schedulers.to_vec()
        } else if is_swept {
            vec![usual]
        } else {
            solver.all_core_rows.iter().map(|&it| it.into()).collect()
        };
        for scheduler in chosen {
            let pool = if scheduler == SERIAL.0 { SERIAL } else { (scheduler, count) };
            if !pools.contains(&pool) {
                pools.push(pool);
            }
        }
    }
    pools
}

fn or_default(chosen: &[usize], default: usize) -> Vec<usize> {
    if chosen.is_empty() { vec![default] } else { chosen.to_vec() }
}

/// A row for each thread count and cutoff that the program is told of.
pub(super) fn of_program<'a>(
    program: &'a Program,
    request: &Request,
    defaults: &Defaults,
) -> Result<Vec<PlanRow<'a>>, Error> {
    let Request { schedulers, threads, .. } = request;
    // It gets as many threads as the rows that it is compared with.
    let is_parallel = match schedulers[..] {
        [] => defaults.has_kernel || !request.cutoffs.is_empty(),
        _ => schedulers.iter().any(|scheduler| *scheduler != SERIAL.0),
    };
    let mut counts = or_default(threads, if is_parallel { defaults.cpus } else { 1 });
    if !program.mentions("{threads}") {
        counts = vec![1];
    }
    // A thread sweep is judged against one thread.
    if counts.len() > 1 && !counts.contains(&1) {
        counts.insert(0, 1);
    }
    let takes_cutoff = program.mentions("{cutoff}");
    let cutoffs = cutoffs(takes_cutoff, request, defaults);
    if takes_cutoff && cutoffs == [None] {
        let name = &program.name;
        return Err(Error::Input(format!("{name} takes {{cutoff}}, but no cutoff is chosen")));
    }
    let row = |threads, cutoff| {
        let (solver, scheduler) = (program.name.clone(), EXTERNAL.into());
        let setup = Setup { solver, scheduler, threads, cutoff, ..Setup::default() };
        PlanRow { setup, runner: Runner::Program(program), scheduler: SERIAL.0 }
    };
    Ok(counts.iter().flat_map(|&count| cutoffs.iter().map(move |&it| row(count, it))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use Scheduler::{Rayon, Serial, Steal};

    const PARALLEL: SolverInfo = SolverInfo {
        index: 0,
        name: "a",
        description: "",
        work_unit: "nodes",
        builds_on: None,
        is_parallel: true,
        has_own_threads: false,
        is_vectorized: false,
        is_kernel: false,
        all_core_rows: &[Steal],
        largest_default_size: None,
    };

    /// The labels of the rows on a machine with 8 CPUs.
    fn labels(
        solver: SolverInfo,
        schedulers: &[Scheduler],
        threads: &[usize],
        default_cutoffs: &[u32],
    ) -> String {
        let schedulers = schedulers.iter().map(|&scheduler| scheduler.into()).collect();
        let request = Request { schedulers, threads: threads.to_vec(), ..Request::default() };
        let known = [Serial, Rayon, Steal].map(AnyScheduler::from);
        let defaults =
            Defaults { cpus: 8, schedulers: &known, cutoffs: default_cutoffs, has_kernel: false };
        let rows = of_solver(solver, &request, &defaults).unwrap();
        rows.iter().map(|row| row.setup.label(false)).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn flags_choose_the_pools() {
        let labels = |schedulers, threads| labels(PARALLEL, schedulers, threads, &[]);
        assert_eq!(labels(&[], &[]), "a; a (steal×8)");
        assert_eq!(labels(&[], &[1]), "a");
        assert_eq!(labels(&[], &[1, 4]), "a; a (rayon×4)");
        assert_eq!(labels(&[Serial, Rayon], &[]), "a; a (rayon×8)");
        assert_eq!(labels(&[Steal], &[1, 2]), "a; a (steal×1); a (steal×2)");
    }

    #[test]
    fn default_cutoffs_sweep_every_scheduler() {
        let expected = "a; a (cutoff 3); a (rayon×8, cutoff 3); a (steal×8, cutoff 3)";
        assert_eq!(labels(PARALLEL, &[], &[], &[3]), expected);
    }

    #[test]
    fn a_solver_with_its_own_threads_never_carries_a_schedulers_name() {
        let own = SolverInfo { has_own_threads: true, ..PARALLEL };
        assert_eq!(labels(own, &[], &[], &[]), "a; a (8 threads)");
        assert_eq!(labels(own, &[Steal, Rayon], &[1, 2], &[]), "a; a (2 threads)");
    }
}
