//! Naming a scheduler: one of ours, or a user's.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::pool::{Pool, only_kernels};
use crate::Error;

/// A scheduler from outside the crate. See [the module](crate::scheduling).
pub trait CustomScheduler: Send + Sync + 'static {
    /// The name for `--scheduler`, and in results.
    fn name(&self) -> &str;

    /// One line for `queenside list --schedulers`.
    fn description(&self) -> &str {
        ""
    }

    /// Starts a pool on which at most `threads` threads run tasks. If the calling thread takes part
    /// in a run, it is one of them. This is called outside any timing.
    ///
    /// # Errors
    /// If the threads cannot start.
    fn start(&self, threads: usize) -> Result<Pool, Error>;

    /// Whether its pool is made by [`Pool::spawning_static`]. A benchmark then skips its rows for
    /// the solvers that it cannot run.
    fn needs_static_jobs(&self) -> bool {
        false
    }
}

/// How tasks are handed to threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scheduler {
    /// One task after another, on the calling thread.
    Serial,
    /// Equal shares, handed out once. It shows what imbalance costs.
    Static,
    /// Rayon's work stealing, with a job for each task.
    Rayon,
    /// Our own work stealing, on crossbeam's deques.
    Steal,
    /// One queue that all workers share.
    Queue,
    /// Rayon's work stealing, by recursive fork-join.
    RayonJoin,
    /// Chili's heartbeat scheduling.
    Chili,
    /// What [`Context::scheduler`](crate::Context::scheduler) says of any [`CustomScheduler`]. To
    /// choose one, call [`custom_scheduler`](crate::ContextBuilder::custom_scheduler).
    Custom,
}

impl Scheduler {
    /// The built-in ones, from the plainest.
    pub(crate) const ALL: [Scheduler; 7] = [
        Self::Serial,
        Self::Static,
        Self::Queue,
        Self::Steal,
        Self::Rayon,
        Self::RayonJoin,
        Self::Chili,
    ];

    /// The scheduler to use when the user names none.
    pub(crate) fn default_for(threads: usize) -> Scheduler {
        if threads == 1 { Self::Serial } else { Self::Rayon }
    }

    /// The name on the command line and in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Serial => "serial",
            Self::Static => "static",
            Self::Rayon => "rayon",
            Self::Steal => "steal",
            Self::Queue => "queue",
            Self::RayonJoin => "rayon-join",
            Self::Chili => "chili",
            Self::Custom => "custom",
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Serial => "One task after another, on the calling thread",
            Self::Static => "Equal shares of the tasks, handed out once",
            Self::Rayon => "Rayon's work stealing, with a job in one scope for each task",
            Self::Steal => "Work stealing, written out on crossbeam's deques",
            Self::Queue => "One queue that all workers share, behind a lock",
            Self::RayonJoin => "Rayon's work stealing, by recursive fork-join",
            Self::Chili => "Heartbeat scheduling: work is offered to others every 100 µs",
            Self::Custom => "",
        }
    }
}

impl fmt::Display for Scheduler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Scheduler {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        name.parse().map(|scheduler: AnyScheduler| scheduler.kind())
    }
}

/// A scheduler that a pool can be started for. Two are equal if their names are.
#[derive(Clone)]
pub(crate) enum AnyScheduler {
    BuiltIn(Scheduler),
    Custom(Arc<dyn CustomScheduler>),
}

impl AnyScheduler {
    pub(crate) fn built_in() -> impl Iterator<Item = AnyScheduler> {
        Scheduler::ALL.into_iter().map(AnyScheduler::BuiltIn)
    }

    /// The one among `known` that has this name; the error suggests the nearest.
    pub(crate) fn find(name: &str, known: &[AnyScheduler]) -> Result<AnyScheduler, Error> {
        known.iter().find(|scheduler| scheduler.name() == name).cloned().ok_or_else(|| {
            let names: Vec<_> = known.iter().map(AnyScheduler::name).collect();
            Error::unknown_name("scheduler", name, &names)
        })
    }

    pub(crate) fn kind(&self) -> Scheduler {
        match self {
            Self::BuiltIn(scheduler) => *scheduler,
            Self::Custom(_) => Scheduler::Custom,
        }
    }

    /// Fails if it can run only kernels.
    pub(crate) fn admit_any_task(&self) -> Result<(), Error> {
        match self {
            Self::Custom(scheduler) if scheduler.needs_static_jobs() => Err(only_kernels()),
            _ => Ok(()),
        }
    }

    /// Starts its threads, which number `threads` unless it is `serial`.
    pub(super) fn start(&self, threads: usize) -> Result<Pool, Error> {
        Pool::start(threads, self.kind() == Scheduler::Serial, || match self {
            Self::BuiltIn(scheduler) => scheduler.start(threads),
            Self::Custom(scheduler) => scheduler.start(threads),
        })
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::BuiltIn(scheduler) => scheduler.name(),
            Self::Custom(scheduler) => scheduler.name(),
        }
    }

    pub(crate) fn description(&self) -> &str {
        match self {
            Self::BuiltIn(scheduler) => scheduler.description(),
            Self::Custom(scheduler) => scheduler.description(),
        }
    }
}

impl From<Scheduler> for AnyScheduler {
    fn from(scheduler: Scheduler) -> Self {
        AnyScheduler::BuiltIn(scheduler)
    }
}

impl PartialEq for AnyScheduler {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

/// Knows only the built-in names.
impl FromStr for AnyScheduler {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        AnyScheduler::find(name, &AnyScheduler::built_in().collect::<Vec<_>>())
    }
}
