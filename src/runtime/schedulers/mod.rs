//! The schedulers: four ways to run a tree of tasks, a file each.
//!
//! They differ only in which worker gets which task. Each has one function, `run`, which returns
//! once every task has run. Read them in the order `serial`, `static_shares`, `rayon_scope`, `steal`.

pub(super) mod rayon_scope;
pub(super) mod serial;
pub(super) mod static_shares;
pub(super) mod steal;

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// How tasks are handed to threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scheduler {
    /// One task after another, on the calling thread.
    Serial,
    /// Equal shares, handed out once. It shows what imbalance costs.
    Static,
    /// Rayon's work stealing.
    Rayon,
    /// Our own work stealing, on crossbeam's deques.
    Steal,
}

impl Scheduler {
    pub(crate) const ALL: [Scheduler; 4] = [Self::Serial, Self::Static, Self::Rayon, Self::Steal];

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
        let found = Self::ALL.into_iter().find(|scheduler| scheduler.name() == name);
        found.ok_or_else(|| Error::unknown_name("scheduler", name, &Self::ALL.map(Self::name)))
    }
}
