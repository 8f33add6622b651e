//! The samples of one cell: when to take one, of how many runs, and what it holds.
//!
//! A sampler's life is [`start`](CellSampler::start), which makes the first run; then
//! [`cross_check`](CellSampler::cross_check), once the other rows have answered too; then
//! [`warm_up`](CellSampler::warm_up), and [`take_sample`](CellSampler::take_sample) until it
//! [`is_done`](CellSampler::is_done).

use std::time::Duration;

use super::agreement::Votes;
use super::cell::{Batch, Cell, FirstRun};
use super::policy::{self, SamplingPolicy};
use crate::Error;
use crate::runtime::LoadRecorder;
use crate::samples::{CpuEvents, Effort, Sample, Status, one_line, rounded};

/// The most characters that a sample keeps of an answer, and of a note.
const LONGEST_ANSWER: usize = 60;
const LONGEST_NOTE: usize = 500;

/// Each batch of the warm-up has this many times the runs of the one before.
const WARM_UP_GROWTH: u64 = 4;

pub(super) struct CellSampler<'a> {
    cell: Cell<'a>,
    policy: SamplingPolicy,
    /// Measured once, on the first run, and copied into every sample.
    effort: Effort,
    /// The latest batch, but with the result of all runs so far.
    latest: Batch,
    /// The time of each sample so far.
    seconds: Vec<f64>,
    /// How much of the budget they took.
    spent: Duration,
    /// Samples that wait for the cross-check to give them their status; `None` once it is over.
    held: Option<Vec<Batch>>,
}

impl<'a> CellSampler<'a> {
    /// Makes the first run, which warms up and measures peak memory and the workers' loads. If it
    /// gives an answer, `count_work` is called with the cell and the time of that run.
    pub(super) fn start(
        cell: Cell<'a>,
        policy: SamplingPolicy,
        count_work: impl FnOnce(&Cell, Duration) -> (Option<u64>, Option<CpuEvents>),
    ) -> Result<Self, Error> {
        let FirstRun { batch: first, loads } = cell.run_first()?;
        let has_answer = first.result.status.is_finished();
        let (nodes, events) = if has_answer { count_work(&cell, first.wall) } else { (None, None) };
        let effort =
            Effort { nodes, events, peak_bytes: first.peak_bytes, ..effort_of_workers(&loads) };
        let is_sample =
            !has_answer || policy.keeps_first_run(first.wall, effort.tasks.unwrap_or(0));

        let mut sampler = CellSampler {
            cell,
            policy,
            effort,
            latest: first.clone(),
            seconds: Vec::new(),
            spent: Duration::ZERO,
            held: Some(Vec::new()),
        };
        if first.is_refusal {
            let row = sampler.cell.row.setup.label(false);
            sampler.cell.listener.cell_refused(&format!("{row}: {}", first.result.note))?;
        }
        if is_sample {
            sampler.record(first)?;
        }
        Ok(sampler)
    }

    /// The status of all its runs so far.
    pub(super) fn status(&self) -> Status {
        self.latest.result.status
    }

    pub(super) fn spent(&self) -> Duration {
        self.spent
    }

    /// Whether its answers are sound and its budget allows another sample.
    pub(super) fn may_go_on(&self) -> bool {
        self.status().is_finished() && self.policy.allows_more(self.seconds.len(), self.spent)
    }

    /// Whether it may not go on, or need not.
    pub(super) fn is_done(&self) -> bool {
        !self.may_go_on() || policy::is_precise(&self.seconds)
    }

    /// Adds its answer to those of the other rows on this case.
    pub(super) fn vote(&self, votes: &mut Votes) {
        votes.add(&self.cell.row.setup.solver, &self.latest.result);
    }

    /// Lets the votes decide an answer that has no reference, and passes on the samples it held.
    pub(super) fn cross_check(&mut self, votes: &Votes) -> Result<(), Error> {
        let mut held = self.held.take().unwrap_or_default();
        let was_unchecked = self.status() == Status::Unchecked;
        self.latest.result = votes.decide(self.latest.result.clone());
        // A wrong answer ends the sampling, but must leave a sample that says so.
        if was_unchecked && self.status() == Status::Wrong && held.is_empty() {
            held.push(self.latest.clone());
        }
        held.iter().try_for_each(|batch| self.cell.listener.record(self.sample_of(batch)))
    }

    /// Runs ever larger batches until one is nearly as long as a sample. That also refines the
    /// cost of a run, which the cold first run overstates.
    pub(super) fn warm_up(&mut self) -> Result<(), Error> {
        let mut runs = 1;
        while !self.is_done() && runs < self.batch_size() {
            let batch = self.run(runs)?;
            if !self.status().is_finished() {
                return self.record(batch);
            }
            runs *= WARM_UP_GROWTH;
        }
        Ok(())
    }

    pub(super) fn take_sample(&mut self) -> Result<(), Error> {
        let batch = self.run(self.batch_size())?;
        self.record(batch)
    }

    /// What one run and its check took in the latest batch.
    pub(super) fn run_time(&self) -> Duration {
        self.latest.per_run(self.latest.elapsed)
    }

    fn batch_size(&self) -> u64 {
        self.policy.batch_size(self.run_time())
    }

    /// Runs a batch without making a sample of it.
    pub(super) fn run(&mut self, runs: u64) -> Result<Batch, Error> {
        let batch = self.cell.run(runs, self.latest.per_run(self.latest.wall))?;
        let result = self.latest.result.clone().merge(batch.result.clone());
        self.latest = Batch { result, ..batch };
        Ok(self.latest.clone())
    }

    /// Makes a sample of `batch`, and passes it on unless it must wait for the cross-check.
    pub(super) fn record(&mut self, batch: Batch) -> Result<(), Error> {
        let sample = self.sample_of(&batch);
        self.seconds.push(sample.seconds);
        self.spent += batch.elapsed;
        match &mut self.held {
            Some(held) if sample.status == Status::Unchecked => {
                held.push(batch);
                Ok(())
            }
            _ => self.cell.listener.record(sample),
        }
    }

    /// The times of `batch`, with the result as it now stands.
    fn sample_of(&self, batch: &Batch) -> Sample {
        let per_run = |total: Duration| rounded(total.as_secs_f64() / batch.runs as f64);
        let clipped = |text: &str, most| one_line(&text.chars().take(most).collect::<String>());
        Sample {
            status: self.status(),
            // A coarse clock may not have moved at all.
            seconds: per_run(batch.wall.max(Duration::from_nanos(1))),
            cpu_seconds: batch.cpu.map(per_run),
            gauge_seconds: batch.gauge.map(|gauge| rounded(gauge.as_secs_f64())),
            batch: batch.runs,
            effort: self.effort.clone(),
            answer: clipped(&self.latest.result.answer, LONGEST_ANSWER),
            note: clipped(&self.latest.result.note, LONGEST_NOTE),
            ..self.cell.template.clone()
        }
    }
}

/// Tasks, steals and busy times; none of them for a solver that makes no tasks.
fn effort_of_workers(recorder: &LoadRecorder) -> Effort {
    let loads = recorder.loads();
    let tasks = loads.iter().map(|load| load.tasks).sum();
    if tasks == 0 {
        return Effort::default();
    }
    Effort {
        tasks: Some(tasks),
        steals: Some(loads.iter().map(|load| load.steals).sum()),
        busy_seconds: loads.iter().map(|load| rounded(load.busy.as_secs_f64())).collect(),
        ..Effort::default()
    }
}
