//! Searches that run for a while and can then go on from where they paused.
//!
//! Pausing lets a caller check the time limit, print what was found, or give another search a turn.

use crate::queens::Placement;
use crate::{Context, Error};

/// Work, very roughly in nanoseconds. It is counted and not timed, so that runs repeat.
pub(super) type Effort = u64;

/// The effort between two polls for cancellation: a few milliseconds.
pub(super) const POLL_EFFORT: Effort = 1 << 22;

/// Why one step of a search ended.
pub(crate) enum Step<T = Placement> {
    Found(T),
    /// The effort is spent, and the search can go on from here.
    Paused,
    /// There are no more solutions.
    Exhausted,
}

/// A search that can be paused and resumed.
pub(super) trait Resumable: Send {
    /// Searches on to the next solution, subtracting its work from `effort`.
    fn step(&mut self, effort: &mut Effort) -> Step;

    /// The fraction of the search that is done, as far as it can tell.
    fn progress(&self) -> f64 {
        0.0
    }

    /// Searches until there is an answer. It is [`Answer::Unknown`] if `effort` runs out first.
    fn run(&mut self, mut effort: Effort, context: &Context) -> Result<Answer, Error> {
        while effort > 0 {
            let mut slice = effort.min(POLL_EFFORT);
            effort -= slice;
            match self.step(&mut slice) {
                Step::Found(placement) => return Ok(Answer::Found(placement)),
                Step::Exhausted => return Ok(Answer::Unsatisfiable),
                Step::Paused => self.poll(context)?,
            }
        }
        Ok(Answer::Unknown)
    }

    /// Reports progress, and passes on a reason to stop.
    fn poll(&self, context: &Context) -> Result<(), Error> {
        context.advance((self.progress() - context.progress()).max(0.0));
        context.check()
    }
}

/// What a solver says of a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// A solution.
    Found(Placement),
    /// It is proved that there is none.
    Unsatisfiable,
    /// The solver gave up.
    Unknown,
}
