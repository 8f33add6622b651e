//! How a run ended and what it took, in the terms in which it is stored.

use std::time::Duration;

use crate::Verdict;
use crate::harness::erased::CheckedAnswer;
use crate::samples::Status;

/// A run, or a batch of very short ones.
#[derive(Clone)]
pub(super) struct Timed {
    pub(super) runs: u32,
    /// The time inside the solver, or the one that a program reported.
    pub(super) wall: Duration,
    /// All the time that it took to measure, which is what uses up a budget.
    pub(super) elapsed: Duration,
    pub(super) cpu: Option<Duration>,
    pub(super) peak_bytes: Option<u64>,
    /// The mean of the gauge's readings before and after.
    pub(super) gauge: Option<Duration>,
    pub(super) result: RunResult,
    /// Whether it failed before it could begin: the solver refused its settings, such as too little
    /// memory, or the program could not be started.
    pub(super) is_refusal: bool,
}

impl Timed {
    /// One run, of which no more is known.
    pub(super) fn new(wall: Duration, result: RunResult) -> Timed {
        let (cpu, peak_bytes, gauge) = (None, None, None);
        Timed { runs: 1, wall, elapsed: wall, cpu, peak_bytes, gauge, result, is_refusal: false }
    }
}

/// The result of one run or, once merged, of all the runs of a cell so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct RunResult {
    pub(super) status: Status,
    /// The answer's summary; empty if there was no answer.
    pub(super) answer: String,
    /// Why the run is wrong, or gave no answer.
    pub(super) note: String,
}

/// A workload's [`Verdict`] becomes a [`Status`] here, and goes no further.
impl From<CheckedAnswer> for RunResult {
    fn from((answer, verdict): CheckedAnswer) -> RunResult {
        let (status, note) = match verdict {
            Verdict::Right => (Status::Ok, String::new()),
            Verdict::Unchecked => (Status::Unchecked, String::new()),
            Verdict::GaveUp => (Status::Unknown, String::new()),
            Verdict::Wrong(reason) => (Status::Wrong, reason),
        };
        RunResult { status, answer, note }
    }
}

impl RunResult {
    pub(super) fn wrong(answer: String, reason: String) -> RunResult {
        RunResult { status: Status::Wrong, answer, note: reason }
    }

    /// A run that timed out or failed.
    pub(super) fn no_answer(status: Status, reason: String) -> RunResult {
        RunResult { status, answer: String::new(), note: reason }
    }

    /// The result of this run and a later one of the same cell, taken together.
    pub(super) fn merge(self, later: RunResult) -> RunResult {
        if !self.status.is_finished() || !later.status.is_finished() {
            return if later.status > self.status { later } else { self };
        }
        // Two answers may differ only if the workload has found both to be right.
        let are_both_right = self.status == Status::Ok && later.status == Status::Ok;
        if are_both_right || self.answer == later.answer {
            return self;
        }
        let reason = format!("answered {}, and then {}", self.answer, later.answer);
        RunResult::wrong(later.answer, reason)
    }
}
