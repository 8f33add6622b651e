//! The measuring loop: case by case, and on each case round by round.
//!
//! A machine's speed moves by a third within a minute, but little within a millisecond. So the rows
//! of a case take turns, and reports compare the samples of one round with each other. The order is
//! shuffled, so that no row always follows the same neighbor. A row leaves when its budget is spent:
//!
//! ```text
//! round 0   a b C     first runs, which check the answers and warm up
//! round 1   a C b
//! round 2   C b a
//! round 3   b a       C is slow, and has had its time
//! round 4   a b
//! ```

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Mutex, MutexGuard};

use oorandom::Rand64;

use super::agreement::Votes;
use super::cell::Cell;
use super::clock::Clock;
use super::plan::Plan;
use super::policy::SamplingPolicy;
use super::rows::Runner;
use super::run::Subject;
use super::watch::{self, Watch};
use crate::harness::erased::AnyCase;
use crate::runtime::Progress;
use crate::samples::{CellKey, Recorder, Sample, Status, one_line};
use crate::sync::lock;
use crate::sys::{Counters, Ticks};
use crate::{Context, ContextBuilder, Error, Simd};

/// The share of a cell that its first run stands for, in the progress that is shown.
const FIRST_RUN_SHARE: f64 = 0.2;

/// How to measure, and where the samples go.
pub(crate) struct Benchmark<'a> {
    policy: SamplingPolicy,
    /// Whether to count nodes, in a further run.
    pub(crate) counts_nodes: bool,
    /// What to count the CPU's events with, in further runs.
    pub(crate) counters: Option<Counters>,
    /// The interrupt, the memory bound and where warnings go.
    settings: ContextBuilder,
    clock: &'a dyn Clock,
    recorder: Mutex<Recorder>,
    ticks_at_start: Option<Ticks>,
    pub(crate) watch: Watch,
    pub(crate) progress: Progress,
    /// The workload and the case in hand.
    pub(crate) label: Mutex<String>,
}

/// A cell that is over, and the time of each of its samples.
pub(crate) struct Measured {
    pub(crate) key: CellKey,
    pub(crate) status: Status,
    pub(crate) seconds: Vec<f64>,
}

impl<'a> Benchmark<'a> {
    pub(crate) fn new(
        policy: SamplingPolicy,
        settings: ContextBuilder,
        clock: &'a dyn Clock,
        recorder: Recorder,
    ) -> Self {
        Benchmark {
            policy,
            counts_nodes: true,
            counters: None,
            settings: settings.timeout(policy.timeout),
            clock,
            recorder: Mutex::new(recorder),
            ticks_at_start: Ticks::now(),
            watch: Watch::default(),
            progress: Progress::default(),
            label: Mutex::default(),
        }
    }

    pub(crate) fn recorder(&self) -> MutexGuard<'_, Recorder> {
        lock(&self.recorder)
    }

    /// The share of the CPUs that other work has taken. It is unknown after a pause, during which
    /// other work did no harm.
    pub(crate) fn other_load(&self) -> Option<f64> {
        Ticks::now()?.other_load_since(self.ticks_at_start?).filter(|_| watch::pauses() == 0)
    }

    /// Measures every cell of `plan`, which is one of several that have `all_cells` between them.
    /// `take` gets each cell once its case is over.
    pub(crate) fn run(
        &self,
        plan: &Plan,
        all_cells: usize,
        mut take: impl FnMut(Measured) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let contexts = self.contexts(plan)?;
        let mut random = Rand64::new(0);
        // A row that times out on every case of one size is spared the larger sizes.
        let mut is_spared = vec![false; plan.rows.len()];
        for same_size in plan.cases.chunk_by(|a, b| a.size() == b.size()) {
            let mut timeouts = HashMap::new();
            for case in same_size.iter().map(Box::as_ref) {
                let mut rows: Vec<_> = plan.rows_on(case).collect();
                let (start, cells) = (self.progress.fraction(), rows.len() as f64);
                let reach = |cells: f64| self.progress.reach(start + cells / all_cells as f64);
                rows.retain(|&row| !is_spared[row]);
                for cell in self.run_case(plan, case, &rows, &contexts, &mut random, &reach)? {
                    if cell.status == Status::Timeout {
                        *timeouts.entry(cell.key.setup.clone()).or_insert(0) += 1;
                    }
                    take(cell)?;
                }
                reach(cells);
            }
            // The sizes of a user's files say little of how hard they are.
            if same_size[0].size().is_some() && plan.selection.puzzles.is_empty() {
                for (is_spared, row) in is_spared.iter_mut().zip(&plan.rows) {
                    *is_spared |= timeouts.get(&row.setup) == Some(&same_size.len());
                }
            }
        }
        Ok(())
    }

    /// A context for each row. All threads start here, outside every timing, and rows with the
    /// same scheduler and thread count share them.
    fn contexts(&self, plan: &Plan) -> Result<Vec<Context>, Error> {
        let mut pools = HashMap::new();
        let mut contexts = Vec::new();
        for row in &plan.rows {
            let (threads, simd) = match row.runner {
                Runner::Solver { simd, .. } => (row.setup.threads, simd),
                Runner::Program(_) => (1, Simd::best()),
            };
            let pool = (row.scheduler.name(), threads);
            if let Entry::Vacant(place) = pools.entry(pool) {
                let builder = self.settings.clone().any_scheduler(row.scheduler.clone());
                place.insert(builder.threads(threads).build()?);
            }
            contexts.push(pools[&pool].restarted_with(|settings| {
                settings.cutoff = row.setup.cutoff;
                settings.simd = simd;
            }));
        }
        Ok(contexts)
    }

    /// `reach` is told how many cells' worth of the case is done.
    fn run_case(
        &self,
        plan: &Plan,
        case: &dyn AnyCase,
        rows: &[usize],
        contexts: &[Context],
        random: &mut Rand64,
        reach: &dyn Fn(f64),
    ) -> Result<Vec<Measured>, Error> {
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        *lock(&self.label) = one_line(&format!("{} {}", plan.entry.name(), case.name()));
        let input = case.load()?;
        let mut subjects = Vec::new();
        for &index in rows {
            let (row, context, key) = (&plan.rows[index], &contexts[index], plan.key(index, case));
            if let Some(Err(limit)) = row.solver().map(|solver| input.admit(solver.index)) {
                context.warn(&format!("{} skips {}: {limit}", key.setup.solver, key.case));
                continue;
            }
            let template = Sample { key, size: case.size(), ..Sample::default() };
            let (timeout, clock, watch) = (self.policy.timeout, self.clock, &self.watch);
            subjects.push(Subject {
                row,
                input: &*input,
                context,
                template,
                timeout,
                clock,
                watch,
            });
        }

        let mut cells = self.first_round(subjects, reach)?;
        for round in 1.. {
            let sampled: f64 = cells.iter().map(|cell| cell.share_done(&self.policy)).sum();
            reach(FIRST_RUN_SHARE * cells.len() as f64 + (1.0 - FIRST_RUN_SHARE) * sampled);
            let waiting = cells.iter_mut().filter(|cell| cell.wants_sample(&self.policy));
            let mut waiting: Vec<_> = waiting.collect();
            if waiting.is_empty() {
                break;
            }
            for last in 1..waiting.len() {
                waiting.swap(last, random.rand_range(0..last as u64 + 1) as usize);
            }
            for cell in waiting {
                cell.run(&self.policy)?;
                self.recorder().record(cell.sample(round))?;
            }
        }
        let measured = |cell: Cell| Measured {
            status: cell.status(),
            key: cell.subject.template.key,
            seconds: cell.seconds,
        };
        Ok(cells.into_iter().map(measured).collect())
    }

    /// Gives each subject its first run, and checks the answers that have no reference against
    /// each other.
    fn first_round<'c>(
        &self,
        subjects: Vec<Subject<'c>>,
        reach: &dyn Fn(f64),
    ) -> Result<Vec<Cell<'c>>, Error> {
        let mut cells = Vec::new();
        let mut nodes = HashMap::new();
        let started: Result<(), Error> = subjects.into_iter().try_for_each(|subject| {
            self.recorder().begin()?;
            let mut cell = Cell::start(subject)?;
            if cell.latest.is_refusal {
                let row = cell.subject.row.setup.label(false);
                self.recorder().refuse(&format!("{row}: {}", cell.latest.result.note))?;
            } else if cell.status().is_finished() {
                self.count_work(&mut cell, &mut nodes);
            }
            // An unchecked answer must wait for the others.
            if cell.status() != Status::Unchecked && cell.keeps_first_run(&self.policy) {
                self.recorder().record(cell.sample(0))?;
            }
            cells.push(cell);
            reach(FIRST_RUN_SHARE * cells.len() as f64);
            Ok(())
        });

        // Also after Ctrl-C, or the runs that wait would be lost.
        let mut votes = Votes::default();
        cells
            .iter()
            .for_each(|cell| votes.add(&cell.subject.row.setup.solver, &cell.latest.result));
        for cell in &mut cells {
            cell.latest.result = votes.decide(cell.latest.result.clone());
            if cell.keeps_first_run(&self.policy) {
                self.recorder().record(cell.sample(0))?;
            }
        }
        started?;
        self.recorder().accept()?;
        Ok(cells)
    }

    /// Counts the cell's events and nodes, in runs that are not timed. `nodes` keeps the count of
    /// each solver and back end, which does not depend on the scheduler.
    fn count_work<'c>(&self, cell: &mut Cell<'c>, nodes: &mut HashMap<[&'c str; 2], Option<u64>>) {
        let (subject, run_time) = (&mut cell.subject, cell.latest.wall);
        let setup = &subject.row.setup;
        let timeout = self.policy.node_count_timeout(run_time, setup.threads);
        let count = || self.counts_nodes.then(|| subject.count_nodes(timeout))?;
        subject.template.effort.nodes =
            *nodes.entry([&setup.solver, &setup.simd]).or_insert_with(count);
        subject.template.effort.events =
            self.counters.and_then(|it| subject.count_events(it, run_time));
    }
}
