//! One row on one case: timing a batch of its runs, and checking every answer.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::clock::Clock;
use super::command::{Program, ProgramRun};
use super::listener::Listener;
use super::rows::{PlanRow, Runner};
use super::run_result::RunResult;
use crate::harness::erased::AnyInput;
use crate::runtime::LoadRecorder;
use crate::samples::{CpuEvents, Sample, Status};
use crate::sys::Counters;
use crate::{Context, Error, sys};

/// A batch is timed in *groups*: runs that go back to back between two readings of the clock, and
/// whose answers are checked afterwards. A group lasts about this long. With more answers waiting
/// they would take fresh memory, and its page faults would be timed.
const GROUP_TIME: Duration = Duration::from_micros(100);
const MOST_RUNS_IN_GROUP: u128 = 4096;
/// Short runs are repeated for this long under the hardware counters, so that starting and reading
/// the counters adds little.
const EVENT_COUNT_TIME: Duration = Duration::from_millis(20);
/// How often a run is repeated because the process was suspended. There must be a limit, since a
/// tool that throttles a process suspends it all the time.
const MOST_RETAKES: u32 = 10;

/// A solver or an outside program, with its settings and its input.
pub(super) struct Cell<'a> {
    pub(super) row: &'a PlanRow<'a>,
    pub(super) input: Rc<dyn AnyInput + 'a>,
    /// The row's threads and settings. Each group of runs restarts it.
    pub(super) context: &'a Context,
    /// The fields that are copied into every sample: the names of the cell, and the case's size.
    pub(super) template: Sample,
    /// The limit on one run.
    pub(super) timeout: Duration,
    pub(super) clock: &'a dyn Clock,
    pub(super) listener: &'a dyn Listener,
}

/// Some runs of one cell, taken together.
#[derive(Clone)]
pub(super) struct Batch {
    pub(super) runs: u64,
    /// The time inside the solver.
    pub(super) wall: Duration,
    /// The same with the checking of the answers, which is what uses up a budget.
    pub(super) elapsed: Duration,
    pub(super) cpu: Option<Duration>,
    /// Of an outside program, or of this process during a first run.
    pub(super) peak_bytes: Option<u64>,
    /// The mean of [`Clock::gauge`] before and after.
    pub(super) gauge: Option<Duration>,
    pub(super) result: RunResult,
    /// Whether it failed before it could begin: the solver refused its settings, such as too little
    /// memory, or the program could not be started.
    pub(super) is_refusal: bool,
}

/// A cell's first run, which is watched more closely than the others.
pub(super) struct FirstRun {
    pub(super) batch: Batch,
    /// What each worker did.
    pub(super) loads: Arc<LoadRecorder>,
}

impl Batch {
    fn new(runs: u64, wall: Duration, result: RunResult) -> Batch {
        Batch {
            runs,
            wall,
            elapsed: wall,
            cpu: None,
            peak_bytes: None,
            gauge: None,
            result,
            is_refusal: false,
        }
    }

    fn followed_by(self, later: Batch) -> Batch {
        Batch {
            runs: self.runs + later.runs,
            wall: self.wall + later.wall,
            cpu: self.cpu.zip(later.cpu).map(|(cpu, more)| cpu + more),
            result: self.result.merge(later.result),
            ..self
        }
    }

    /// Whether it was wrong or failed, which no pause can explain.
    fn is_faulty(&self) -> bool {
        matches!(self.result.status, Status::Wrong | Status::Failed)
    }

    /// One run's share of `total`.
    pub(super) fn per_run(&self, total: Duration) -> Duration {
        total.div_f64(self.runs as f64)
    }
}

impl Cell<'_> {
    /// Times and checks `runs` runs that take about `run_time` each. It stops at the first that
    /// goes wrong, which the batch's result then says. The only error is [`Error::Interrupted`].
    pub(super) fn run(&self, runs: u64, run_time: Duration) -> Result<Batch, Error> {
        let group_size = GROUP_TIME.as_nanos() / run_time.as_nanos().max(1);
        let group_size = group_size.clamp(1, MOST_RUNS_IN_GROUP) as u64;
        let attempt = || self.run_batch(runs, group_size, || self.context.restarted());
        self.retake_if_paused(attempt, Batch::is_faulty)
    }

    /// The same for one run, with its peak memory and the loads of its workers.
    pub(super) fn run_first(&self) -> Result<FirstRun, Error> {
        let attempt = || {
            let loads = Arc::new(LoadRecorder::new(self.context.threads()));
            let observed = || self.context.restarted().with_observer(loads.clone());
            let (batch, own_peak) = sys::usage::peak_memory(|| self.run_batch(1, 1, observed));
            let mut batch = batch?;
            batch.peak_bytes = match self.row.runner {
                Runner::Solver { .. } => own_peak,
                Runner::Program(program) => self.peak_of_program(program, &batch, own_peak),
            };
            Ok(FirstRun { batch, loads })
        };
        self.retake_if_paused(attempt, |first| first.batch.is_faulty())
    }

    /// The peak memory of a program's `first` run. If that is no more than `our_peak`, it may be
    /// only what the program inherited from us, so a further run must tell.
    fn peak_of_program(
        &self,
        program: &Program,
        first: &Batch,
        our_peak: Option<u64>,
    ) -> Option<u64> {
        let is_own = |peak| !sys::CHILD_INHERITS_PEAK || our_peak.is_some_and(|ours| peak > ours);
        match first.peak_bytes? {
            peak if is_own(peak) => Some(peak),
            _ if first.result.status.is_finished() => {
                let (size, threads) = (self.template.size, self.row.setup.threads);
                program.own_peak_bytes(size, threads, &self.context.restarted())
            }
            _ => None,
        }
    }

    /// `None` if the solver does not count nodes, or takes too long. That is no fault of its runs.
    pub(super) fn count_nodes(&self, timeout: Duration) -> Option<u64> {
        let solver = self.row.solver()?;
        self.run_untimed("nodes", timeout, |context| self.input.nodes(solver.index, context))
    }

    /// The events of one run that takes about `run_time`. `None` for a row that they do not apply
    /// to. They are counted apart from the timed runs, which counting may slow in a virtual machine.
    pub(super) fn count_events(&self, counters: Counters, run_time: Duration) -> Option<CpuEvents> {
        let solver = self.row.solver().filter(|_| self.row.runs_on_caller())?;
        let runs = EVENT_COUNT_TIME.min(self.timeout / 2).as_nanos() / run_time.as_nanos().max(1);
        let runs = runs.clamp(1, MOST_RUNS_IN_GROUP) as u64;
        let totals = self.run_untimed("events", self.timeout, |context| {
            let mut prepared = self.input.prepare(solver.index, runs as usize);
            let (solved, totals) = counters.count(|| prepared.solve(context));
            solved.map(|()| totals)
        })?;
        let [cycles, instructions, branch_misses] = totals.map(|total| (total + runs / 2) / runs);
        Some(CpuEvents { cycles, instructions, branch_misses })
    }

    /// Calls the solver to `count` something, under the same watch as a timed run.
    fn run_untimed<T>(
        &self,
        what: &str,
        timeout: Duration,
        count: impl Fn(&Context) -> Result<Option<T>, Error>,
    ) -> Option<T> {
        let note = format!("counting its {what} did not stop");
        let timeout_sample = Arc::new(Sample { note, ..self.timeout_sample() });
        let attempt = || {
            let context = self.context.restarted_with(|settings| settings.timeout = Some(timeout));
            self.listener.run_started(&timeout_sample);
            let counted = Error::catch_panic(|| count(&context));
            self.listener.run_ended();
            Ok(counted.ok().flatten())
        };
        self.retake_if_paused(attempt, Option::is_some).ok()?
    }

    /// Repeats `attempt` if the process was suspended during it, unless its result `stands` anyway.
    fn retake_if_paused<T>(
        &self,
        attempt: impl Fn() -> Result<T, Error>,
        stands: impl Fn(&T) -> bool,
    ) -> Result<T, Error> {
        let mut retakes = 0;
        loop {
            let pauses = self.clock.pauses();
            let result = attempt()?;
            if self.clock.pauses() == pauses || stands(&result) {
                return Ok(result);
            }
            let cell = format!("{} on {}", self.row.setup.label(false), self.template.key.case);
            if retakes == MOST_RETAKES {
                self.context.warn(&format!(
                    "the benchmark is suspended again and again, so a time of {cell} includes a pause"
                ));
                return Ok(result);
            }
            if retakes == 0 {
                self.context.warn(&format!("the benchmark was suspended, so {cell} runs again"));
            }
            retakes += 1;
        }
    }

    fn run_batch(
        &self,
        runs: u64,
        group_size: u64,
        new_context: impl Fn() -> Context,
    ) -> Result<Batch, Error> {
        let timeout_sample = Arc::new(self.timeout_sample());
        let next_group = |runs_left: u64| {
            self.listener.run_started(&timeout_sample);
            let group = self.run_group(runs_left.min(group_size), &new_context());
            self.listener.run_ended();
            group
        };
        let all_groups = || {
            let mut batch = next_group(runs)?;
            while batch.runs < runs && batch.result.status.is_finished() {
                let group = next_group(runs - batch.runs)?;
                batch = batch.followed_by(group);
            }
            Ok(batch)
        };

        let gauge_before = self.clock.gauge();
        let started = self.clock.now();
        let batch = all_groups();
        let elapsed = self.clock.now() - started;
        let gauge = Some((gauge_before + self.clock.gauge()) / 2);

        let no_answer =
            |status, note, wall| Batch::new(1, wall, RunResult::no_answer(status, note));
        match batch {
            Ok(batch) => Ok(Batch { elapsed, gauge, ..batch }),
            Err(Error::Interrupted) => Err(Error::Interrupted),
            Err(Error::Timeout) => {
                Ok(no_answer(Status::Timeout, timeout_sample.note.clone(), self.timeout))
            }
            Err(error) => Ok(Batch {
                is_refusal: matches!(error, Error::Input(_) | Error::Limit(_)),
                ..no_answer(Status::Failed, error.to_string(), elapsed)
            }),
        }
    }

    fn run_group(&self, runs: u64, context: &Context) -> Result<Batch, Error> {
        // A quick solver may answer without polling, and so never see Ctrl-C.
        if let Err(Error::Interrupted) = context.check() {
            return Err(Error::Interrupted);
        }
        let group = match self.row.runner {
            Runner::Solver { solver, .. } => {
                Error::catch_panic(|| self.run_solver(solver.index, runs, context))?
            }
            Runner::Program(program) => self.run_program(program, context)?,
        };
        // For the same reason it may answer after its time is up.
        if group.per_run(group.wall) > self.timeout { Err(Error::Timeout) } else { Ok(group) }
    }

    /// This is where a solver is timed.
    fn run_solver(&self, solver: usize, runs: u64, context: &Context) -> Result<Batch, Error> {
        let mut prepared = self.input.prepare(solver, runs as usize);
        let cpu_before = self.clock.cpu_time();
        let started = self.clock.now();
        prepared.solve(context)?;
        let wall = self.clock.now() - started;
        let cpu_after = self.clock.cpu_time();

        let cpu = cpu_after.zip(cpu_before).map(|(after, before)| after.saturating_sub(before));
        let result = prepared.check().map(RunResult::from).reduce(RunResult::merge);
        Ok(Batch { cpu, ..Batch::new(runs, wall, result.expect("a group has a run")) })
    }

    /// A program's group is always a single run.
    fn run_program(&self, program: &Program, context: &Context) -> Result<Batch, Error> {
        let ProgramRun { wall, cpu, peak_bytes, result } =
            program.run(&*self.input, self.template.size, self.row.setup.threads, context)?;
        Ok(Batch { cpu, peak_bytes, ..Batch::new(1, wall, result) })
    }

    /// What to record of a run that never returns.
    fn timeout_sample(&self) -> Sample {
        Sample {
            status: Status::Timeout,
            seconds: self.timeout.as_secs_f64(),
            batch: 1,
            note: format!("stopped after {}", humantime::format_duration(self.timeout)),
            ..self.template.clone()
        }
    }
}
