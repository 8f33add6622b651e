//! Finding, listing and counting the solutions of a puzzle. Each solver has a file.

mod auto;
mod backtrack;
mod classes;
mod construct;
mod count;
mod first;
mod listing;
mod min_conflicts;
mod open;
mod plain;
mod sat;
#[cfg(test)]
mod tests;

pub(crate) use auto::Auto;
pub(crate) use backtrack::Backtrack;
pub(crate) use construct::Construct;
pub(crate) use count::count_completions;
pub(crate) use first::First;
pub(crate) use listing::Listing;
pub(crate) use min_conflicts::MinConflicts;
pub(crate) use sat::Sat;

use super::{Placement, Puzzle, verify};
use crate::text::format_bytes;
use crate::{Context, Error, Solver};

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

/// One verified solution of `puzzle`, or the proof that there is none, by the `auto` solver.
///
/// The answer is [`Answer::Unknown`] only for a constrained board that is too large for complete
/// search: more than 20,000 rows without a given queen.
///
/// # Errors
/// If `context` stops the work or allows too little memory.
pub fn solve(puzzle: &Puzzle, context: &Context) -> Result<Answer, Error> {
    let answer = Auto.solve(puzzle, context)?;
    if let Answer::Found(placement) = &answer {
        verify(puzzle, placement)
            .map_err(|fault| Error::Failed(format!("wrong answer: {fault}")))?;
    }
    Ok(answer)
}

/// Work, very roughly in nanoseconds. It is counted and not timed, so that runs repeat.
type Effort = u64;

/// The effort between two polls for cancellation.
const POLL_EFFORT: Effort = 1 << 22;

/// How a bounded stretch of a search ended.
pub(crate) enum Step<T = Placement> {
    Found(T),
    /// The effort is spent, and the search can go on from here.
    Paused,
    /// There are no more solutions.
    Exhausted,
}

/// A search that can be left and resumed.
trait Resumable: Send {
    /// Searches on, taking what it spends from `effort`.
    fn step(&mut self, effort: &mut Effort) -> Step;

    /// The fraction of the search that is done, as far as it can tell.
    fn done(&self) -> f64 {
        0.0
    }

    /// Searches until there is an answer, or `effort` is spent and it is [`Answer::Unknown`].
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
        context.advance((self.done() - context.progress()).max(0.0));
        context.check()
    }
}

/// Refuses work that would take more memory than `context` allows.
fn require_memory(solver: &str, bytes: u64, context: &Context) -> Result<(), Error> {
    if bytes > context.memory() {
        let (needed, limit) = (format_bytes(bytes), format_bytes(context.memory()));
        return Err(Error::Input(format!(
            "{solver} needs {needed} of memory for this board, and the limit is {limit}"
        )));
    }
    Ok(())
}
