//! Running a plan: case by case, with the rows taking turns on each.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::agreement::Votes;
use super::cell::Cell;
use super::clock::Clock;
use super::listener::Listener;
use super::plan::Plan;
use super::policy::SamplingPolicy;
use super::rows::Runner;
use super::sampler::CellSampler;
use crate::harness::erased::{AnyCase, AnyInput};
use crate::samples::{CellKey, Sample, Status, one_line};
use crate::sys::Counters;
use crate::{Context, ContextBuilder, Error, Simd};

/// A plan, and how to run it.
pub(crate) struct Benchmark<'a> {
    pub(crate) plan: &'a Plan<'a>,
    pub(crate) policy: SamplingPolicy,
    /// Whether to count nodes, in a further run.
    pub(crate) counts_nodes: bool,
    /// What to count the CPU's events with, in further runs.
    pub(crate) counters: Option<Counters>,
    /// The interrupt, the memory bound and where warnings go.
    pub(crate) settings: ContextBuilder,
    pub(crate) clock: &'a dyn Clock,
    pub(crate) listener: &'a dyn Listener,
}

impl Benchmark<'_> {
    /// Measures every cell of the plan.
    pub(crate) fn run(&self) -> Result<(), Error> {
        self.for_each_case(sample_in_turns)
    }

    /// Calls `measure` on each case, smallest first, with the rows that should run on it.
    pub(super) fn for_each_case(
        &self,
        mut measure: impl FnMut(&mut CaseRun, &[usize]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Plan { rows, cases, selection, .. } = self.plan;
        let planned_rows = |case: &dyn AnyCase| -> Vec<usize> {
            (0..rows.len()).filter(|&row| self.plan.includes(&rows[row], case)).collect()
        };
        let cells: usize = cases.iter().map(|case| planned_rows(case.as_ref()).len()).sum();
        let contexts = self.contexts()?;
        for note in cases.iter().flat_map(|case| case.notes()) {
            contexts.iter().take(1).for_each(|context| context.warn(note));
        }

        // A row that times out on every case of one size is spared the larger sizes. That does not
        // hold for a user's files, whose sizes say little of how hard they are.
        let mut is_spared = vec![false; rows.len()];
        for same_size in cases.chunk_by(|a, b| a.size() == b.size()) {
            let mut timeouts = vec![0; rows.len()];
            for case in same_size.iter().map(Box::as_ref) {
                let mut entered = planned_rows(case);
                let share = entered.len() as f64 / cells as f64;
                entered.retain(|&row| !is_spared[row]);

                let mut run = CaseRun::new(self, case, &contexts);
                measure(&mut run, &entered)?;
                for (&row, sampler) in &run.samplers {
                    timeouts[row] += usize::from(sampler.status() == Status::Timeout);
                }
                self.listener.advance(share);
            }
            if same_size[0].size().is_some() && selection.puzzles.is_empty() {
                for (is_spared, timeouts) in is_spared.iter_mut().zip(timeouts) {
                    *is_spared |= timeouts == same_size.len();
                }
            }
        }
        Ok(())
    }

    /// A context for each row. All threads start here, outside every timing, and rows with the
    /// same scheduler and thread count share them.
    fn contexts(&self) -> Result<Vec<Context>, Error> {
        let mut pools = HashMap::new();
        let mut contexts = Vec::new();
        for row in &self.plan.rows {
            let (threads, simd) = match row.runner {
                Runner::Solver { simd, .. } => (row.setup.threads, simd),
                Runner::Program(_) => (1, Simd::best()),
            };
            let pool = match pools.entry((row.scheduler.name(), threads)) {
                Entry::Occupied(pool) => pool.into_mut(),
                Entry::Vacant(place) => {
                    let builder = self.settings.clone().timeout(self.policy.timeout);
                    place.insert(
                        builder.any_scheduler(row.scheduler.clone()).threads(threads).build()?,
                    )
                }
            };
            contexts.push(pool.restarted_with(|settings| {
                settings.cutoff = row.setup.cutoff;
                settings.simd = simd;
            }));
        }
        Ok(contexts)
    }
}

/// Samples the rows in turns, so that a drift in the machine's speed hits all alike. The next turn
/// goes to the row that has had the least time. A row that has enough samples stays in until the
/// others have too.
fn sample_in_turns(case: &mut CaseRun, rows: &[usize]) -> Result<(), Error> {
    let started = rows.iter().try_for_each(|&row| case.start(row).map(|_| ()));
    // Also after Ctrl-C, or the samples that wait for it would be lost.
    case.cross_check()?;
    started?;
    case.benchmark.listener.first_runs_ended()?;

    let samplers = &mut case.samplers;
    samplers.values_mut().try_for_each(CellSampler::warm_up)?;
    while !samplers.values().all(CellSampler::is_done) {
        let waiting = samplers.values_mut().filter(|sampler| sampler.may_go_on());
        let next = waiting.min_by_key(|sampler| sampler.spent());
        next.expect("one that is not done may go on").take_sample()?;
    }
    Ok(())
}

/// One case, and the rows that have started on it. Rows go by their index in the plan.
pub(super) struct CaseRun<'a> {
    benchmark: &'a Benchmark<'a>,
    pub(super) case: &'a dyn AnyCase,
    contexts: &'a [Context],
    /// Loaded when the first row starts.
    input: Option<Rc<dyn AnyInput + 'a>>,
    /// Nodes are counted once for each solver and back end, whatever the scheduler.
    nodes: HashMap<(&'a str, &'a str), Option<u64>>,
    samplers: BTreeMap<usize, CellSampler<'a>>,
}

impl<'a> CaseRun<'a> {
    fn new(benchmark: &'a Benchmark, case: &'a dyn AnyCase, contexts: &'a [Context]) -> Self {
        let (nodes, samplers) = Default::default();
        CaseRun { benchmark, case, contexts, input: None, nodes, samplers }
    }

    /// The sampler of the row `index`, which has had its first run. `None`, after a warning, if
    /// the row's solver refuses the case.
    pub(super) fn start(&mut self, index: usize) -> Result<Option<&mut CellSampler<'a>>, Error> {
        if !self.samplers.contains_key(&index) {
            let Some(cell) = self.cell(index)? else { return Ok(None) };
            let Benchmark { policy, counts_nodes, counters, listener, .. } = *self.benchmark;
            listener.cell_started()?;
            let setup = &cell.row.setup;
            let nodes = self.nodes.entry((&setup.solver, &setup.simd));
            let sampler = CellSampler::start(cell, policy, |cell, run_time| {
                let timeout = policy.node_count_timeout(run_time, setup.threads);
                let events = counters.and_then(|counters| cell.count_events(counters, run_time));
                (*nodes.or_insert_with(|| counts_nodes.then(|| cell.count_nodes(timeout))?), events)
            })?;
            self.samplers.insert(index, sampler);
        }
        Ok(self.samplers.get_mut(&index))
    }

    fn cell(&mut self, index: usize) -> Result<Option<Cell<'a>>, Error> {
        let Benchmark { plan, policy, clock, listener, .. } = *self.benchmark;
        let (row, context) = (&plan.rows[index], &self.contexts[index]);
        let input = match &self.input {
            Some(input) => input.clone(),
            None => self.input.insert(self.case.load()?.into()).clone(),
        };
        if let Runner::Solver { solver, .. } = row.runner
            && let Err(limit) = input.admit(solver.index)
        {
            context.warn(&format!("{} skips {}: {limit}", solver.name, self.case.name()));
            return Ok(None);
        }
        let key = CellKey {
            workload: one_line(plan.entry.name()),
            case: one_line(self.case.name()),
            setup: row.setup.clone(),
        };
        let template = Sample { key, size: self.case.size(), ..Sample::default() };
        Ok(Some(Cell { row, input, context, template, timeout: policy.timeout, clock, listener }))
    }

    /// Checks the answers that have no reference against each other.
    pub(super) fn cross_check(&mut self) -> Result<(), Error> {
        let mut votes = Votes::default();
        self.samplers.values().for_each(|sampler| sampler.vote(&mut votes));
        self.samplers.values_mut().try_for_each(|sampler| sampler.cross_check(&votes))
    }
}
