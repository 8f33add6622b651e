//! Calling a solver or an outside program: timing it, checking its answers, and guarding the call.

use std::sync::Arc;
use std::time::Duration;

use super::clock::Clock;
use super::policy::{is_cheap_to_record, runs_in};
use super::rows::{PlanRow, Runner};
use super::run_result::{RunResult, Timed};
use super::watch::Watch;
use crate::harness::erased::AnyInput;
use crate::runtime::{Load, LoadRecorder};
use crate::samples::{CpuEvents, Sample, Status};
use crate::sys::Counters;
use crate::{Context, Error, sys};

/// In a run shorter than this, cold caches show.
const CACHE_BOUND_RUN: Duration = Duration::from_micros(500);
/// Short runs are repeated for this long under the hardware counters.
const EVENT_COUNT_TIME: Duration = Duration::from_millis(20);
/// How often a run is repeated because the process was suspended. There must be a limit, since a
/// tool that throttles a process suspends it all the time.
const MOST_RETAKES: u32 = 10;

/// A solver or an outside program, with its settings and its input.
pub(super) struct Subject<'a> {
    pub(super) row: &'a PlanRow<'a>,
    pub(super) input: &'a dyn AnyInput,
    /// The row's threads and settings. Each call restarts it.
    pub(super) context: &'a Context,
    /// The fields that are copied into every sample.
    pub(super) template: Sample,
    /// The limit on one run.
    pub(super) timeout: Duration,
    pub(super) clock: &'a dyn Clock,
    pub(super) watch: &'a Watch,
}

impl Subject<'_> {
    /// Times and checks a batch of `runs` runs that take about `run_time` each. The only error is
    /// [`Error::Interrupted`].
    pub(super) fn time(&self, runs: u32, run_time: Duration) -> Result<Timed, Error> {
        let of_solver = |solver| {
            // Otherwise a short run would pay for what the row before it did to the caches.
            let warm_up = (run_time < CACHE_BOUND_RUN).then(|| self.time_solver(solver, 1, None));
            let warm_up = warm_up.transpose()?.map(|it| it.result);
            self.clock.run_decoy(self.context);
            let timed = self.time_solver(solver, runs, None)?;
            let result = warm_up.into_iter().fold(timed.result, |later, it| it.merge(later));
            Ok(Timed { result, ..timed })
        };
        self.retake_if_paused(|| self.try_timing(of_solver), |it| it.result.status.is_faulty())
    }

    /// The same for one run, with its peak memory. The loads of its workers are recorded too, unless
    /// it has so many tasks that recording them would take it past a limit.
    pub(super) fn observe(&self) -> Result<(Timed, Vec<Load>), Error> {
        let run_with = |loads: Option<&Arc<LoadRecorder>>| {
            let of_solver = |solver| {
                self.clock.run_decoy(self.context);
                self.time_solver(solver, 1, loads)
            };
            let (timed, our_peak) = sys::usage::peak_memory(|| self.try_timing(of_solver));
            timed.map(|timed| Timed { peak_bytes: self.peak_bytes(&timed, our_peak), ..timed })
        };
        let attempt = || {
            let recorder = Arc::new(LoadRecorder::new(self.context.threads()));
            let (timed, loads) = (run_with(Some(&recorder))?, recorder.loads());
            let tasks = loads.iter().map(|load| load.tasks).sum();
            let is_our_fault =
                timed.result.status == Status::Timeout && !is_cheap_to_record(tasks, timed.elapsed);
            Ok(if is_our_fault { (run_with(None)?, Vec::new()) } else { (timed, loads) })
        };
        self.retake_if_paused(attempt, |(timed, _)| timed.result.status.is_faulty())
    }

    /// If a program's peak is no more than `our_peak`, it may be only what the program inherited
    /// from us, so a further run must tell.
    fn peak_bytes(&self, run: &Timed, our_peak: Option<u64>) -> Option<u64> {
        let Runner::Program(program) = self.row.runner else { return our_peak };
        let peak = run.peak_bytes?;
        if !sys::CHILD_INHERITS_PEAK || our_peak.is_some_and(|ours| peak > ours) {
            Some(peak)
        } else if run.result.status.is_finished() {
            program.own_peak_bytes(&self.template, &self.context.restarted())
        } else {
            None
        }
    }

    /// `None` if the solver does not count nodes, or takes too long. That is no fault of its runs.
    pub(super) fn count_nodes(&self, timeout: Duration) -> Option<u64> {
        let solver = self.row.solver()?;
        self.untimed("nodes", timeout, |context| self.input.nodes(solver.index, context))
    }

    /// The events of one run that takes about `run_time`. `None` for a row that they do not apply
    /// to. They are counted apart from the timed runs, which counting may slow in a virtual machine.
    pub(super) fn count_events(&self, counters: Counters, run_time: Duration) -> Option<CpuEvents> {
        let solver = self.row.solver().filter(|_| self.row.runs_on_caller())?;
        let count_once = |_| {
            self.clock.run_decoy(self.context);
            self.untimed("events", self.timeout, |context| {
                let mut prepared = self.input.prepare(solver.index, 1);
                let (solved, totals) = counters.count(|| prepared.solve(context));
                solved.map(|()| totals)
            })
        };
        let runs = runs_in(EVENT_COUNT_TIME, run_time.max(Duration::from_millis(1)));
        let Some(counts): Option<Vec<_>> = (0..runs).map(count_once).collect() else {
            let (solver, case) = (solver.name, &self.template.key.case);
            self.context
                .warn(&format!("the hardware counters gave nothing for {solver} on {case}"));
            return None;
        };
        let mean = |event: usize| counts.iter().map(|it| it[event]).sum::<u64>() / u64::from(runs);
        Some(CpuEvents { cycles: mean(0), instructions: mean(1), branch_misses: mean(2) })
    }

    /// Calls the solver to `count` something, under the same watch as a timed run.
    fn untimed<T>(
        &self,
        what: &str,
        timeout: Duration,
        count: impl Fn(&Context) -> Result<Option<T>, Error>,
    ) -> Option<T> {
        let attempt = || {
            let note = format!("counting its {what} did not stop");
            let context = self.context.restarted_with(|settings| settings.timeout = Some(timeout));
            let caught = || Error::catch_panic(|| count(&context));
            Ok(self.watch.over(Sample { note, ..self.timeout_sample() }, caught).ok().flatten())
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

    /// Runs the row's program, or passes the index of its solver to `of_solver`. Whatever goes
    /// wrong, Ctrl-C aside, becomes a result.
    fn try_timing(
        &self,
        of_solver: impl Fn(usize) -> Result<Timed, Error>,
    ) -> Result<Timed, Error> {
        // A quick solver may answer without polling, and so never see Ctrl-C.
        if let Err(Error::Interrupted) = self.context.check() {
            return Err(Error::Interrupted);
        }
        let call = || match self.row.runner {
            Runner::Solver { solver, .. } => Error::catch_panic(|| of_solver(solver.index)),
            Runner::Program(it) => it.run(self.input, &self.template, &self.context.restarted()),
        };
        let started = self.clock.now();
        let gauge_before = self.clock.gauge();
        let outcome = self.watch.over(self.timeout_sample(), call);
        let gauge = Some((gauge_before + self.clock.gauge()) / 2);
        let elapsed = self.clock.now() - started;
        let timed = match outcome {
            Ok(timed) => Timed { gauge, ..timed },
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(Error::Timeout) => {
                let result = RunResult::no_answer(Status::Timeout, self.timeout_sample().note);
                Timed::new(self.timeout, result)
            }
            Err(error) => Timed {
                is_refusal: matches!(error, Error::Input(_) | Error::Limit(_)),
                ..Timed::new(elapsed, RunResult::no_answer(Status::Failed, error.to_string()))
            },
        };
        Ok(Timed { elapsed, ..timed })
    }

    /// This is where a solver is timed.
    fn time_solver(
        &self,
        solver: usize,
        runs: u32,
        loads: Option<&Arc<LoadRecorder>>,
    ) -> Result<Timed, Error> {
        let mut context = self.context.restarted();
        if let Some(loads) = loads {
            context = context.with_observer(loads.clone());
        }
        let mut prepared = self.input.prepare(solver, runs as usize);
        let cpu_before = self.clock.cpu_time();
        let started = self.clock.now();
        prepared.solve(&context)?;
        let wall = self.clock.now() - started;
        let cpu_after = self.clock.cpu_time();

        // A solver that does not poll may answer after its time is up.
        if wall / runs > self.timeout {
            return Err(Error::Timeout);
        }
        let wall = wall.saturating_sub(self.clock.reading_cost());
        let cpu = cpu_after.zip(cpu_before).map(|(after, before)| after.saturating_sub(before));
        let result = prepared.check().map(RunResult::from).reduce(RunResult::merge);
        Ok(Timed { runs, cpu, ..Timed::new(wall, result.expect("a batch has a run")) })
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
