//! One timing, and what it is a timing of.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use crate::harness::{EXTERNAL, OWN_THREADS};

/// The scheduler that runs every task on the calling thread.
const SERIAL: &str = "serial";

/// A solver and the settings that it ran with: a row of the tables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Setup {
    pub(crate) solver: String,
    pub(crate) scheduler: String,
    pub(crate) threads: usize,
    /// The depth down to which tasks spawn tasks; `None` where the solver chose it.
    pub(crate) cutoff: Option<u32>,
    /// The vector back end; empty for a solver without vector code.
    pub(crate) simd: String,
}

impl Setup {
    /// Whether it ran with no threads but the caller's.
    pub(crate) fn is_serial(&self) -> bool {
        self.threads == 1 && [SERIAL, EXTERNAL, OWN_THREADS, ""].contains(&self.scheduler.as_str())
    }

    /// The name of its row, such as `symmetry (steal×4, cutoff 3)`. A serial run with the
    /// solver's own cutoff is plain `symmetry`. `with_simd` adds the vector back end.
    pub(crate) fn label(&self, with_simd: bool) -> String {
        let mut details = Vec::new();
        if !self.is_serial() {
            details.push(match self.scheduler.as_str() {
                EXTERNAL | OWN_THREADS | "" => format!("{} threads", self.threads),
                scheduler => format!("{scheduler}×{}", self.threads),
            });
        }
        details.extend(self.cutoff.map(|depth| format!("cutoff {depth}")));
        if with_simd && !self.simd.is_empty() {
            details.push(self.simd.clone());
        }
        if details.is_empty() {
            self.solver.clone()
        } else {
            format!("{} ({})", self.solver, details.join(", "))
        }
    }
}

/// What was timed: one setup on one case, which is a cell of the tables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CellKey {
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
    /// The answer matches the reference, or the other solvers.
    Ok,
    /// The solver gave up.
    Unknown,
    /// The run was stopped at the time limit.
    Timeout,
    /// A panic, a crash, or no answer.
    Failed,
    /// The answer differs from the reference, or from the other solvers.
    Wrong,
}

impl Status {
    pub(super) const ALL: [Status; 6] =
        [Self::Ok, Self::Wrong, Self::Timeout, Self::Failed, Self::Unknown, Self::Unchecked];

    /// The word for it in `samples.csv` and in reports.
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

    /// Whether the solver is at fault, however long it is given.
    pub(crate) fn is_faulty(self) -> bool {
        matches!(self, Self::Wrong | Self::Failed)
    }

    /// Whether the time is that of an answer which may be right.
    pub(crate) fn is_finished(self) -> bool {
        matches!(self, Self::Ok | Self::Unchecked)
    }
}

/// The work behind one run, as far as it is known.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Effort {
    /// The search nodes that the solver visited.
    pub(crate) nodes: Option<u64>,
    /// The peak memory of the whole process.
    pub(crate) peak_bytes: Option<u64>,
    pub(crate) tasks: Option<u64>,
    /// The tasks that one worker took from another.
    pub(crate) steals: Option<u64>,
    /// Each worker's time inside tasks.
    pub(crate) busy_seconds: Vec<f64>,
    pub(crate) events: Option<CpuEvents>,
}

/// What the CPU's hardware counters counted in one run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CpuEvents {
    pub(crate) cycles: u64,
    pub(crate) instructions: u64,
    pub(crate) branch_misses: u64,
}

/// One timing: a row of `samples.csv`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sample {
    pub(crate) key: CellKey,
    /// The size of the case (N, or a depth), if it has one.
    pub(crate) size: Option<u32>,
    pub(crate) status: Status,
    /// Wall time per run.
    pub(crate) seconds: f64,
    /// The CPU time of all threads per run.
    pub(crate) cpu_seconds: Option<f64>,
    /// What the gauge, a fixed piece of work, took at the time. It is longer when the machine
    /// itself runs slower.
    pub(crate) gauge_seconds: Option<f64>,
    /// How many runs the times are the mean of.
    pub(crate) batch: u64,
    /// Which start of the program took it, from 1: `--append` adds a launch.
    pub(crate) launch: u32,
    /// The samples of one case, launch and round were taken one right after another.
    pub(crate) round: Option<u32>,
    pub(crate) effort: Effort,
    /// The answer in short.
    pub(crate) answer: String,
    /// Why the status is not `ok`.
    pub(crate) note: String,
}

/// Rounds to six digits: more than any timing has, and few enough for a spreadsheet to keep.
pub(crate) fn rounded(number: f64) -> f64 {
    format!("{number:.5e}").parse().unwrap_or(number)
}

/// `text` with each absolute path cut down to its last name, since results get published.
pub(crate) fn without_folders(text: &str) -> String {
    static FOLDERS: LazyLock<Regex> = LazyLock::new(|| {
        let folders = r#"(^|[^\w.])([A-Za-z]:)?[/\\]+([^\s/\\'":]+[/\\]+)+"#;
        RegexBuilder::new(folders).unicode(false).build().expect("a valid pattern")
    });
    if !text.contains(['/', '\\']) {
        return text.into();
    }
    // The home folder may have spaces in it, and its last name is the user's.
    let home = std::env::home_dir().filter(|home| home.parent().is_some());
    let text = home.map_or(text.into(), |home| text.replace(&*home.to_string_lossy(), "/~"));
    String::from_utf8_lossy(&FOLDERS.replace_all(text.as_bytes(), b"$1")).into()
}

/// Whether `setups` use several vector back ends, so that their labels must name them.
pub(crate) fn needs_simd_in_labels<'a>(setups: impl Iterator<Item = &'a Setup>) -> bool {
    let mut simds = setups.map(|setup| &setup.simd).filter(|simd| !simd.is_empty());
    simds.next().is_some_and(|first| simds.any(|simd| simd != first))
}
