//! `auto`: the cheap methods first, and then a race.
//!
//! No solver is best everywhere. Local search wins on large loose boards, backtracking on tight
//! ones, and clause learning where a small contradiction hides in a large board. So `auto` tries:
//!
//! 1. the formula, if there is no constraint and no seed;
//! 2. a short local search, if many queens are to be placed;
//! 3. the matching bound, and a short backtracking search;
//! 4. all three searches, in rounds of equal effort, side by side if there are threads.
//!
//! Effort is counted and not timed, so the answer is the same on any number of threads.

use super::Answer;
use super::backtrack::{Backtrack, BacktrackSearch, feasible_board};
use super::construct::Construct;
use super::first::First;
use super::min_conflicts::{LocalSearch, MinConflicts};
use super::reduced::{ReducedPuzzle, require_memory_to_verify};
use super::resumable::{Effort, Resumable};
use super::sat::SatSearch;
use crate::queens::verify::{verify, verify_givens};
use crate::queens::{Completion, Puzzle};
use crate::{Context, Error, Registry, Solver};

/// With fewer queens to place, backtracking is as quick as local search on a loose board.
const LOCAL_SEARCH_ROWS: usize = 64;
/// The effort for each open row that local search gets before a board is built for backtracking.
const LOCAL_SEARCH_EFFORT: Effort = 20_000;
/// A board with more free squares is so loose, or so large, that clause learning will not win.
const SAT_SQUARES: usize = 50_000;

/// The effort of the first round, which is short so that easy boards end early.
const FIRST_ROUND: Effort = 4_000_000;
/// Rounds grow by a quarter, up to this. The losers run the last round to its end, all in vain.
const LONGEST_ROUND: Effort = 400_000_000;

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

/// The solver `auto`.
pub(crate) struct Auto;

impl Solver<Completion> for Auto {
    fn name(&self) -> &str {
        "auto"
    }

    fn description(&self) -> &str {
        "A formula if there is no constraint; otherwise the other three, in a race"
    }

    fn solve(&self, puzzle: &Puzzle, context: &Context) -> Result<Answer, Error> {
        if puzzle.is_unconstrained() && puzzle.seed().is_none() {
            return Construct.solve(puzzle, context);
        }
        require_memory_to_verify(puzzle, context)?;
        if verify_givens(puzzle).is_err() {
            return Ok(Answer::Unsatisfiable);
        }
        if Backtrack.admit(puzzle).is_err() {
            return MinConflicts.solve(puzzle, context);
        }
        let rows = puzzle.open_rows();
        let mut local =
            if rows < LOCAL_SEARCH_ROWS { None } else { LocalSearch::new(puzzle, context)? };
        if let Some(local) = &mut local {
            let answer = local.run(rows as Effort * LOCAL_SEARCH_EFFORT, context)?;
            if answer != Answer::Unknown {
                return Ok(answer);
            }
        }

        let Some(board) = feasible_board(puzzle, context)? else {
            return Ok(Answer::Unsatisfiable);
        };
        let mut backtrack = BacktrackSearch::new(board);
        let answer = backtrack.run(FIRST_ROUND, context)?;
        if answer != Answer::Unknown {
            return Ok(answer);
        }

        let mut racers: Vec<Racer> = vec![Box::new(|effort| backtrack.run(effort, context))];
        if let Some(reduced) =
            ReducedPuzzle::new(puzzle).filter(|r| !r.has_more_free_than(SAT_SQUARES))
        {
            let mut sat = SatSearch::new(reduced, context)?;
            racers.push(Box::new(move |effort| sat.run(effort)));
        }
        if let Some(mut local) = local {
            racers.push(Box::new(move |effort| local.run(effort, context)));
        }
        race(&mut racers, context)
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

/// A search in the race. Each call resumes it for one round of this effort.
type Racer<'a> = Box<dyn FnMut(Effort) -> Result<Answer, Error> + Send + 'a>;

/// Runs rounds until a search has an answer. A tie goes to the first in `racers`.
fn race(racers: &mut [Racer], context: &Context) -> Result<Answer, Error> {
    let mut effort = FIRST_ROUND;
    loop {
        let mut answers = vec![Answer::Unknown; racers.len()];
        let tasks = racers.iter_mut().zip(&mut answers).collect();
        context.run_tasks(tasks, &mut vec![(); context.threads()], |(), (run, answer), _| {
            run(effort).map(|found| *answer = found)
        })?;
        if let Some(answer) = answers.into_iter().find(|answer| *answer != Answer::Unknown) {
            return Ok(answer);
        }
        effort = LONGEST_ROUND.min(effort + effort / 4);
    }
}

/// The solver of this name: one in `registry`, or `construct` or `first`. Those two are not
/// registered, as they could not compete on the workload's boards.
pub(crate) fn find_solver<'a>(
    registry: &'a Registry,
    name: &str,
) -> Result<&'a dyn Solver<Completion>, Error> {
    let unregistered: [&dyn Solver<Completion>; 2] = [&Construct, &First];
    let all: Vec<_> = registry.solvers::<Completion>().chain(unregistered).collect();
    all.iter().copied().find(|solver| solver.name() == name).ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|solver| solver.name()).collect();
        Error::unknown_name("solver", name, &names)
    })
}

/// Whether `solver` names the search that lists and counts. The others find only one solution.
pub(crate) fn can_list(solver: &dyn Solver<Completion>) -> bool {
    [Auto.name(), Backtrack.name()].contains(&solver.name())
}
