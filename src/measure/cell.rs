//! One row on one case: its first run, and then its samples.

use std::time::Duration;

use super::policy::{SamplingPolicy, runs_in};
use super::run::Subject;
use super::run_result::{RunResult, Timed};
use crate::Error;
use crate::runtime::Load;
use crate::samples::{Effort, Sample, Status, one_line, rounded, without_folders};

/// The most characters that a sample keeps of an answer, and of a note.
const LONGEST_ANSWER: usize = 60;
const LONGEST_NOTE: usize = 1500;

pub(super) struct Cell<'a> {
    pub(super) subject: Subject<'a>,
    /// The latest run, but with the result of all runs so far.
    pub(super) latest: Timed,
    /// The time of each sample so far.
    pub(super) seconds: Vec<f64>,
    /// How much of the budget they took.
    spent: Duration,
}

impl<'a> Cell<'a> {
    /// Makes the first run, which warms up, and measures peak memory and the workers' loads.
    pub(super) fn start(mut subject: Subject<'a>) -> Result<Self, Error> {
        let (first, loads) = subject.observe()?;
        subject.template.effort = Effort { peak_bytes: first.peak_bytes, ..effort_of(&loads) };
        Ok(Cell { subject, latest: first, seconds: Vec::new(), spent: Duration::ZERO })
    }

    /// The status of all its runs so far.
    pub(super) fn status(&self) -> Status {
        self.latest.result.status
    }

    /// Whether its answers are sound, and `policy` allows another sample.
    pub(super) fn wants_sample(&self, policy: &SamplingPolicy) -> bool {
        self.status().is_finished() && policy.allows_more(self.seconds.len(), self.spent)
    }

    /// The share of its samples that it has taken.
    pub(super) fn share_done(&self, policy: &SamplingPolicy) -> f64 {
        if self.wants_sample(policy) {
            policy.share_done(self.seconds.len(), self.spent)
        } else {
            1.0
        }
    }

    /// Whether the first run must be a sample: it was long, or it is all that the cell will get.
    pub(super) fn keeps_first_run(&self, policy: &SamplingPolicy) -> bool {
        let tasks = self.subject.template.effort.tasks.unwrap_or(0);
        let is_long = policy.keeps_first_run(self.latest.elapsed, tasks);
        self.seconds.is_empty() && (is_long || !self.status().is_finished())
    }

    /// Times the next run.
    pub(super) fn run(&mut self, policy: &SamplingPolicy) -> Result<(), Error> {
        let run_time = self.latest.wall / self.latest.runs;
        let timed = self.subject.time(runs_in(policy.batch_time, run_time), run_time)?;
        self.latest = Timed { result: self.latest.result.clone().merge(timed.result), ..timed };
        Ok(())
    }

    /// Makes a sample of the latest run.
    pub(super) fn sample(&mut self, round: u32) -> Sample {
        let Timed { runs, wall, elapsed, cpu, gauge, .. } = self.latest;
        let RunResult { status, answer, note } = &self.latest.result;
        let per_run = |total: Duration| rounded(total.as_secs_f64() / f64::from(runs));
        let clipped = |text: &str, most| {
            one_line(&String::from_iter(without_folders(text).chars().take(most)))
        };
        // A coarse clock may not have moved at all.
        let seconds = per_run(wall.max(Duration::from_nanos(1)));
        self.seconds.push(seconds);
        self.spent += elapsed;
        Sample {
            status: *status,
            seconds,
            cpu_seconds: cpu.map(per_run),
            gauge_seconds: gauge.map(|gauge| rounded(gauge.as_secs_f64())),
            batch: runs.into(),
            round: Some(round),
            answer: clipped(answer, LONGEST_ANSWER),
            note: clipped(note, LONGEST_NOTE),
            ..self.subject.template.clone()
        }
    }
}

/// Tasks, steals and busy times; none of them for a solver that makes no tasks.
fn effort_of(loads: &[Load]) -> Effort {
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
