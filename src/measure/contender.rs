//! One row on one case: its runs, each checked, made into samples.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::gauge;
use super::pace::Pace;
use super::plan::{Row, Runner};
use crate::harness::erased::{AnyInput, Judgement, Timing};
use crate::samples::{Effort, Sample, Status, one_line, rounded};
use crate::sys::usage;
use crate::{Context, Error, Verdict};

/// Short runs go back to back for this long between readings of the clock. Their answers wait to
/// be checked, and more of them would take fresh memory, whose page faults would be timed.
const STRETCH: Duration = Duration::from_micros(100);
const LONGEST_STRETCH_RUNS: u128 = 4096;
/// Recording the workers' loads adds about this to each task.
const LOAD_COST: Duration = Duration::from_nanos(100);
const LONGEST_ANSWER: usize = 60;
const LONGEST_NOTE: usize = 300;

/// Who is told of a benchmark's course.
pub(crate) trait Observer {
    /// A run starts, and `overdue` is its sample should it never return; or, `None`, it returned.
    fn running(&self, overdue: Option<&Arc<Sample>>);
    /// Another `fraction` of the plan is done.
    fn advance(&self, fraction: f64);
    fn record(&self, sample: Sample) -> Result<(), Error>;
}

pub(crate) struct Contender<'a> {
    pub(crate) row: &'a Row<'a>,
    pub(super) input: &'a dyn AnyInput,
    pub(super) context: &'a Context,
    observer: &'a dyn Observer,
    pace: Pace,
    overdue: Arc<Sample>,
    pub(super) effort: Effort,
    /// The verdict on all its answers so far.
    pub(super) judgement: Option<Judgement>,
    /// Why it gave no answer.
    failure: Option<(Status, String)>,
    /// What a run took last time.
    run_time: Duration,
    /// The same with its check.
    cost: Duration,
    seconds: Vec<f64>,
    pub(super) spent: Duration,
}

/// The totals of a batch of runs.
#[derive(Clone, Copy)]
pub(crate) struct Batch {
    pub(crate) runs: u64,
    pub(crate) wall: Duration,
    cpu: Option<Duration>,
    /// The mean of the readings before and after.
    gauge: Option<Duration>,
}

impl<'a> Contender<'a> {
    /// `blank` names the cell.
    pub(super) fn new(
        row: &'a Row<'a>,
        input: &'a dyn AnyInput,
        context: &'a Context,
        observer: &'a dyn Observer,
        pace: Pace,
        blank: Sample,
    ) -> Self {
        let overdue = Sample {
            status: Status::Timeout,
            seconds: pace.timeout.as_secs_f64(),
            batch: 1,
            note: format!("stopped after {}", humantime::format_duration(pace.timeout)),
            ..blank
        };
        Contender {
            row,
            input,
            context,
            observer,
            pace,
            overdue: Arc::new(overdue),
            effort: Effort::default(),
            judgement: None,
            failure: None,
            run_time: STRETCH,
            cost: Duration::ZERO,
            seconds: Vec::new(),
            spent: Duration::ZERO,
        }
    }

    pub(crate) fn status(&self) -> Status {
        match (&self.failure, self.judgement.as_ref().map(|judgement| &judgement.verdict)) {
            (_, Some(Verdict::Wrong(_))) => Status::Wrong,
            (Some((status, _)), _) => *status,
            (_, Some(Verdict::Right)) => Status::Ok,
            (_, Some(Verdict::GaveUp)) => Status::Unknown,
            (_, Some(Verdict::Unchecked) | None) => Status::Unchecked,
        }
    }

    /// The mean of the latest batch.
    pub(crate) fn last_run(&self) -> Batch {
        Batch { runs: 1, wall: self.run_time, cpu: None, gauge: None }
    }

    pub(super) fn may_go_on(&self) -> bool {
        self.status().is_finished() && self.pace.allows_more(self.seconds.len(), self.spent)
    }

    /// Whether it needs no more samples.
    pub(super) fn is_done(&self) -> bool {
        !self.status().is_finished() || self.pace.is_done(&self.seconds, self.spent)
    }

    /// The first run, which warms up and measures memory and the workers' loads. Returns it if it
    /// should also be a sample: it went wrong, or it was long and the measuring cost it nothing.
    pub(super) fn first_run(&mut self) -> Result<Option<Batch>, Error> {
        let context = self.context.restarted().recording_load();
        let (batch, peak_bytes) = usage::peak_memory(|| self.run_with(1, Some(&context)));
        let (batch, loads) = (batch?, context.loads());
        let tasks: u64 = loads.iter().map(|load| load.tasks).sum();
        if matches!(self.row.runner, Runner::Solver { .. }) {
            self.effort.peak_bytes = peak_bytes;
        }
        if tasks > 0 {
            self.effort.tasks = Some(tasks);
            self.effort.steals = Some(loads.iter().map(|load| load.steals).sum());
            self.effort.busy_seconds =
                loads.iter().map(|load| rounded(load.busy.as_secs_f64())).collect();
        }
        let is_undisturbed = LOAD_COST.mul_f64(tasks as f64) < batch.wall / 1000;
        let is_sample = self.pace.keeps_first(batch.wall) && is_undisturbed;
        Ok((is_sample || !self.status().is_finished()).then_some(batch))
    }

    /// Runs ever larger batches until one is nearly as long as a sample.
    pub(super) fn warm_up(&mut self) -> Result<(), Error> {
        let mut runs = 1;
        while !self.is_done() && runs < self.pace.batch(self.cost) {
            let batch = self.run(runs)?;
            if !self.status().is_finished() {
                return self.record(batch);
            }
            runs *= 4;
        }
        Ok(())
    }

    pub(super) fn take_sample(&mut self) -> Result<(), Error> {
        let batch = self.run(self.pace.batch(self.cost))?;
        self.record(batch)
    }

    /// Times and checks `runs` runs, or fewer if one goes wrong, which [`Self::status`] then says.
    ///
    /// # Errors
    /// Only [`Error::Interrupted`].
    pub(crate) fn run(&mut self, runs: u64) -> Result<Batch, Error> {
        self.run_with(runs, None)
    }

    fn run_with(&mut self, runs: u64, context: Option<&Context>) -> Result<Batch, Error> {
        let gauge_before = gauge::read();
        let started = Instant::now();
        let mut batch =
            Batch { runs: 0, wall: Duration::ZERO, cpu: Some(Duration::ZERO), gauge: None };
        let stretch = match self.row.runner {
            Runner::Solver { .. } => STRETCH.as_nanos() / self.run_time.as_nanos().max(1),
            Runner::Program(_) => 1,
        };
        while batch.runs < runs && self.status().is_finished() {
            let count = (stretch.clamp(1, LONGEST_STRETCH_RUNS) as u64).min(runs - batch.runs);
            match self.time(count, context.unwrap_or(&self.context.restarted())) {
                Ok(timing) => {
                    batch.runs += count;
                    batch.wall += timing.wall;
                    batch.cpu = batch.cpu.zip(timing.cpu).map(|(sum, more)| sum + more);
                    self.effort.peak_bytes = self.effort.peak_bytes.or(timing.peak_bytes);
                    match &mut self.judgement {
                        Some(judgement) => judgement.merge(timing.judgement),
                        none => *none = Some(timing.judgement),
                    }
                }
                Err(error) => return self.fail(error, started.elapsed()),
            }
        }
        let runs = batch.runs.max(1) as f64;
        (self.run_time, self.cost) = (batch.wall.div_f64(runs), started.elapsed().div_f64(runs));
        Ok(Batch { gauge: Some((gauge_before + gauge::read()) / 2), ..batch })
    }

    fn time(&self, runs: u64, context: &Context) -> Result<Timing, Error> {
        // Not every solver polls before it answers.
        if let Err(Error::Interrupted) = context.check() {
            return Err(Error::Interrupted);
        }
        self.observer.running(Some(&self.overdue));
        let timing = match self.row.runner {
            Runner::Solver { solver, .. } => self.input.run(solver.index, context, runs as usize),
            Runner::Program(program) => {
                program.run(self.overdue.size, self.row.setup.threads, self.input, context)
            }
        };
        self.observer.running(None);
        match timing {
            Ok(timing) if timing.wall / runs as u32 > self.pace.timeout => Err(Error::Timeout),
            timing => timing,
        }
    }

    fn fail(&mut self, error: Error, elapsed: Duration) -> Result<Batch, Error> {
        let (status, note, wall) = match error {
            Error::Interrupted => return Err(error),
            Error::Timeout => (Status::Timeout, self.overdue.note.clone(), self.pace.timeout),
            _ => (Status::Failed, error.to_string(), elapsed),
        };
        self.failure = Some((status, note));
        Ok(Batch { runs: 1, wall, cpu: None, gauge: None })
    }

    /// Makes a sample of `batch`, with the status as it stands.
    pub(crate) fn record(&mut self, batch: Batch) -> Result<(), Error> {
        let runs = batch.runs.max(1);
        let per_run = |total: Duration| rounded(total.as_secs_f64() / runs as f64);
        let clipped = |text: &str, most| one_line(&text.chars().take(most).collect::<String>());
        let note = match (&self.judgement, &self.failure) {
            (Some(Judgement { verdict: Verdict::Wrong(reason), .. }), _) => reason,
            (_, Some((_, reason))) => reason,
            _ => "",
        };
        let answer = self.judgement.as_ref().map_or("", |judgement| &judgement.summary);
        let sample = Sample {
            status: self.status(),
            // A coarse clock may not have moved at all.
            seconds: per_run(batch.wall.max(Duration::from_nanos(1))),
            cpu_seconds: batch.cpu.map(per_run),
            gauge_seconds: batch.gauge.map(|gauge| rounded(gauge.as_secs_f64())),
            batch: runs,
            effort: self.effort.clone(),
            answer: clipped(answer, LONGEST_ANSWER),
            note: clipped(note, LONGEST_NOTE),
            ..Sample::clone(&self.overdue)
        };
        self.seconds.push(sample.seconds);
        self.spent += batch.wall.max(self.cost.mul_f64(runs as f64));
        self.observer.record(sample)
    }
}
