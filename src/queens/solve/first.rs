//! `first`: the solution that comes first in lexicographic order, which compares the columns of
//! the top row, then those of the next, and so on. For N = 8 it is `1 5 8 6 3 7 2 4`.

use super::Answer;
use super::backtrack::{Board, LexicographicSearch};
use super::resumable::{Effort, Resumable};
use crate::queens::{Completion, Puzzle};
use crate::{Context, Error, Solver};

/// The solver `first`.
pub(super) struct First;

impl Solver<Completion> for First {
    fn name(&self) -> &str {
        "first"
    }

    fn admit(&self, puzzle: &Puzzle) -> Result<(), Error> {
        Board::admit(puzzle)
    }

    fn solve(&self, puzzle: &Puzzle, context: &Context) -> Result<Answer, Error> {
        let Some(board) = Board::new(puzzle, context)? else { return Ok(Answer::Unsatisfiable) };
        LexicographicSearch::new(board, context).run(Effort::MAX, context)
    }
}
