//! The stored form of results, which measuring writes and reporting reads.

mod dialect;
mod host;
mod read;
mod results;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use dialect::{csv_line, guard_formula, one_line};
pub(crate) use host::{FORMAT_VERSION, Host, WorkloadInfo};
pub(crate) use results::{Conditions, Results, Series};
pub(crate) use write::{Existing, Recorder};

pub(crate) const SAMPLES_FILE: &str = "samples.csv";
const HOST_FILE: &str = "host.json";

/// The `scheduler` of an outside program, which schedules itself.
pub(crate) const EXTERNAL: &str = "external";
const SERIAL: &str = "serial";

/// A solver and the settings that it ran with: a row of the tables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Setup {
    pub(crate) solver: String,
    pub(crate) scheduler: String,
    pub(crate) threads: usize,
    /// `None` where the strategy chose.
    pub(crate) cutoff: Option<u32>,
    /// Empty for a solver without vector code.
    pub(crate) simd: String,
}

impl Setup {
    /// Whether it ran with no threads but the caller's.
    pub(crate) fn is_serial(&self) -> bool {
        self.threads == 1 && [SERIAL, EXTERNAL, ""].contains(&self.scheduler.as_str())
    }

    /// `symmetry (steal×4, cutoff 3)`, leaving out what goes without saying.
    pub(crate) fn label(&self, with_simd: bool) -> String {
        let mut details = Vec::new();
        if !self.is_serial() {
            details.push(match self.scheduler.as_str() {
                EXTERNAL | "" => format!("{} threads", self.threads),
                scheduler => format!("{scheduler}×{}", self.threads),
            });
        }
        details.extend(self.cutoff.map(|depth| format!("cutoff {depth}")));
        details.extend((with_simd && !self.simd.is_empty()).then(|| self.simd.clone()));
        if details.is_empty() {
            self.solver.clone()
        } else {
            format!("{} ({})", self.solver, details.join(", "))
        }
    }
}

/// What was timed: a cell of the tables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub(crate) workload: String,
    pub(crate) case: String,
    pub(crate) setup: Setup,
}

/// How a run ended. Among the samples of a cell, a later variant outweighs an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    /// There was nothing to compare the answer with.
    #[default]
    Unchecked,
    Ok,
    /// The solver gave up.
    Unknown,
    Timeout,
    Failed,
    Wrong,
}

impl Status {
    const ALL: [Status; 6] =
        [Self::Ok, Self::Wrong, Self::Timeout, Self::Failed, Self::Unknown, Self::Unchecked];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Unchecked => "unchecked",
            Self::Ok => "ok",
            Self::Unknown => "unknown",
            Self::Timeout => "timeout",
            Self::Failed => "failed",
            Self::Wrong => "wrong",
        }
    }

    /// Whether the time is that of an answer which may be right.
    pub(crate) fn is_finished(self) -> bool {
        matches!(self, Self::Ok | Self::Unchecked)
    }
}

/// The work behind one run, as far as it is known.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Effort {
    pub(crate) nodes: Option<u64>,
    pub(crate) peak_bytes: Option<u64>,
    pub(crate) tasks: Option<u64>,
    pub(crate) steals: Option<u64>,
    /// Each worker's time inside tasks.
    pub(crate) busy_seconds: Vec<f64>,
}

/// One timing: a row of `samples.csv`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sample {
    pub(crate) key: Key,
    pub(crate) size: Option<u32>,
    pub(crate) status: Status,
    /// Wall time per run.
    pub(crate) seconds: f64,
    /// The CPU time of all threads per run.
    pub(crate) cpu_seconds: Option<f64>,
    /// What a fixed piece of work took at the time: the machine's own slowness.
    pub(crate) gauge_seconds: Option<f64>,
    /// How many runs the times are the mean of.
    pub(crate) batch: u64,
    /// Which start of the program took it, from 1: `--append` adds a launch.
    pub(crate) launch: u32,
    pub(crate) effort: Effort,
    pub(crate) answer: String,
    /// Why the status is not `ok`.
    pub(crate) note: String,
}

/// Six significant digits: more than any timing has, and few enough for a spreadsheet to keep.
pub(crate) fn rounded(number: f64) -> f64 {
    format!("{number:.5e}").parse().unwrap_or(number)
}
