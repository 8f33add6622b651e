//! `auto`: the cheap ways first, and then a race.
//!
//! No solver is best everywhere: local search wins on large loose boards, backtracking on tight
//! ones, and clause learning where a small contradiction hides in a large board. They race in rounds
//! of equal effort, side by side if there are threads. Effort is counted and not timed, so the answer
//! is the same on any number of threads.

use super::backtrack::{self, Backtrack, Backtracker, Board};
use super::min_conflicts::{MinConflicts, Repair};
use super::open::{Open, open_rows};
use super::sat::Formula;
use super::{Answer, Construct, Effort, Resumable};
use crate::queens::verify::verify_givens;
use crate::queens::{Completion, Puzzle};
use crate::{Context, Error, Solver};

/// With fewer queens to place, backtracking is as quick as local search on a loose board.
const LOCAL_SEARCH_ROWS: usize = 64;
/// The effort for each open row that local search gets before a board is built for backtracking.
const LOCAL_SEARCH_EFFORT: Effort = 20_000;
/// A board with more free squares is so loose, or so large, that clause learning will not win.
const SAT_SQUARES: usize = 50_000;

const FIRST_ROUND: Effort = 4_000_000;
/// The loser of a round runs it to its end, so rounds stay short.
const LONGEST_ROUND: Effort = 400_000_000;

pub(crate) struct Auto;

type Runner<'a> = Box<dyn FnMut(Effort) -> Result<Answer, Error> + Send + 'a>;

/// The answer of the first runner to have one, by rounds and then by their order.
fn race(runners: &mut [Runner], context: &Context) -> Result<Answer, Error> {
    let mut effort = FIRST_ROUND;
    loop {
        let mut answers = vec![Answer::Unknown; runners.len()];
        let tasks = runners.iter_mut().zip(&mut answers).collect();
        context.run_tasks(tasks, &mut vec![(); context.threads()], |(), (run, answer), _| {
            run(effort).map(|found| *answer = found)
        })?;
        if let Some(answer) = answers.into_iter().find(|answer| *answer != Answer::Unknown) {
            return Ok(answer);
        }
        effort = LONGEST_ROUND.min(effort + effort / 4);
    }
}

impl Solver<Completion> for Auto {
    fn name(&self) -> &str {
        "auto"
    }

    fn description(&self) -> &str {
        "A formula if there is no constraint; otherwise the other three, in a race"
    }

    fn solve(&self, puzzle: &Puzzle, context: &Context) -> Result<Answer, Error> {
        if puzzle.is_plain() && puzzle.seed().is_none() {
            return Construct.solve(puzzle, context);
        }
        if verify_givens(puzzle).is_err() {
            return Ok(Answer::Unsatisfiable);
        }
        if Backtrack.admit(puzzle).is_err() {
            return MinConflicts.solve(puzzle, context);
        }
        let rows = open_rows(puzzle);
        let mut repair =
            if rows < LOCAL_SEARCH_ROWS { None } else { Repair::new(puzzle, context)? };
        if let Some(repair) = &mut repair
            && let found @ Answer::Found(_) =
                repair.run(rows as Effort * LOCAL_SEARCH_EFFORT, context)?
        {
            return Ok(found);
        }

        let mut backtracker = match Board::new(puzzle, context)? {
            Some(board) if backtrack::has_room(&board, context)? => Backtracker::new(board),
            _ => return Ok(Answer::Unsatisfiable),
        };
        let answer = backtracker.run(FIRST_ROUND, context)?;
        if answer != Answer::Unknown {
            return Ok(answer);
        }

        let mut runners: Vec<Runner> = vec![Box::new(|effort| backtracker.run(effort, context))];
        if let Some(open) = Open::new(puzzle).filter(|open| !open.has_more_free_than(SAT_SQUARES)) {
            let mut formula = Formula::new(open, context)?;
            runners.push(Box::new(move |effort| formula.run(effort)));
        }
        if let Some(mut repair) = repair {
            runners.push(Box::new(move |effort| repair.run(effort, context)));
        }
        race(&mut runners, context)
    }

    fn is_parallel(&self) -> bool {
        true
    }
}
