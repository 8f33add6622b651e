//! `first`: the solution that comes first in lexicographic order.

use super::backtrack::{Backtrack, Board, Ordered};
use super::{Answer, Effort, Resumable};
use crate::queens::{Completion, Puzzle};
use crate::{Context, Error, Solver};

pub(crate) struct First;

impl Solver<Completion> for First {
    fn name(&self) -> &str {
        "first"
    }

    fn admit(&self, puzzle: &Puzzle) -> Result<(), Error> {
        Backtrack.admit(puzzle)
    }

    fn solve(&self, puzzle: &Puzzle, context: &Context) -> Result<Answer, Error> {
        let Some(board) = Board::new(puzzle, context)? else { return Ok(Answer::Unsatisfiable) };
        Ordered::new(board, context).run(Effort::MAX, context)
    }
}
