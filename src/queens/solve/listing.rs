//! Every solution, one after another.

use super::backtrack::{self, Backtracker, Board, Ordered};
use super::open::open_rows;
use super::plain::Plain;
use super::{Effort, POLL_EFFORT, Resumable, Step, classes};
use crate::queens::Puzzle;
use crate::{Context, Error};

/// On a larger board the first solutions lie so deep that [`Ordered`] gets there before [`Plain`].
const PLAIN_SIZE: u32 = 24;
/// With more queens to place, a constrained board is listed in the order of the search:
/// lexicographic order might not reach its first solution.
const ORDERED_ROWS: usize = 32;

pub(crate) struct Listing<'a> {
    puzzle: &'a Puzzle,
    context: &'a Context,
    /// `None` if there is plainly no solution.
    search: Option<Box<dyn Resumable + 'a>>,
    fundamental: bool,
    effort: Effort,
}

impl<'a> Listing<'a> {
    /// With `fundamental`, only the lexicographically first solution of each class is listed.
    pub(crate) fn new(
        puzzle: &'a Puzzle,
        fundamental: bool,
        context: &'a Context,
    ) -> Result<Self, Error> {
        let search = search(puzzle, context)?;
        Ok(Listing { puzzle, context, search, fundamental, effort: POLL_EFFORT })
    }

    /// The next solution. It pauses many times a second, so that the caller can flush its output.
    pub(crate) fn step(&mut self) -> Result<Step, Error> {
        let Some(search) = &mut self.search else { return Ok(Step::Exhausted) };
        loop {
            match search.step(&mut self.effort) {
                Step::Found(solution) => {
                    // Checking and printing it is work too.
                    self.effort = self.effort.saturating_sub(16 * Effort::from(solution.size()));
                    if !self.fundamental || classes::is_first_of_class(self.puzzle, &solution) {
                        return Ok(Step::Found(solution));
                    }
                }
                Step::Paused => {
                    self.effort = POLL_EFFORT;
                    return search.poll(self.context).map(|()| Step::Paused);
                }
                Step::Exhausted => return Ok(Step::Exhausted),
            }
        }
    }
}

fn search<'a>(
    puzzle: &'a Puzzle,
    context: &Context,
) -> Result<Option<Box<dyn Resumable + 'a>>, Error> {
    if puzzle.is_plain() && puzzle.size() <= PLAIN_SIZE {
        return Ok(Some(Box::new(Plain::new(puzzle.size()))));
    }
    let is_ordered = puzzle.is_plain() || open_rows(puzzle) <= ORDERED_ROWS;
    Ok(match Board::new(puzzle, context)? {
        Some(board) if !backtrack::has_room(&board, context)? => None,
        Some(board) if is_ordered => Some(Box::new(Ordered::new(board, context))),
        Some(board) => Some(Box::new(Backtracker::new(board))),
        None => None,
    })
}
