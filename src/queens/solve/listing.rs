//! Every solution, in lexicographic order.

use super::plain::{self, Plain};
use super::{Step, classes};
use crate::queens::Puzzle;
use crate::{Context, Error};

/// The queens placed between two pauses: some milliseconds' worth.
const EFFORT: u64 = 1 << 20;

pub(crate) struct Listing<'a> {
    puzzle: &'a Puzzle,
    context: &'a Context,
    search: Plain,
    fundamental: bool,
    effort: u64,
}

impl<'a> Listing<'a> {
    /// With `fundamental`, only the first solution of each class is listed.
    pub(crate) fn new(
        puzzle: &'a Puzzle,
        fundamental: bool,
        context: &'a Context,
    ) -> Result<Self, Error> {
        if puzzle.size() > plain::MAX_SIZE {
            return Err(Error::Input(format!("the limit of a listing is {}", plain::MAX_SIZE)));
        }
        let search = Plain::new(puzzle.size());
        Ok(Listing { puzzle, context, search, fundamental, effort: EFFORT })
    }

    /// The next solution. It pauses many times a second, so that the caller can flush its output.
    pub(crate) fn step(&mut self) -> Result<Step, Error> {
        loop {
            match self.search.step(&mut self.effort) {
                Step::Found(solution)
                    if self.fundamental && !classes::is_first_of_class(self.puzzle, &solution) => {}
                Step::Paused => {
                    self.context.check()?;
                    self.context.advance((self.search.done() - self.context.progress()).max(0.0));
                    self.effort = EFFORT;
                    return Ok(Step::Paused);
                }
                step => return Ok(step),
            }
        }
    }
}
