//! The depth-first search as a solver.

use super::board::Board;
use super::depth_first::DepthFirstSearch;
use crate::queens::solve::resumable::{Effort, Resumable, Step};
use crate::queens::{Answer, Completion, Puzzle};
use crate::{Context, Error, Solver};

/// The solver `backtrack`.
pub(crate) struct Backtrack;

impl Solver<Completion> for Backtrack {
    fn name(&self) -> &str {
        "backtrack"
    }

    fn description(&self) -> &str {
        "Complete search on bit sets, most constrained row or column first"
    }

    fn admit(&self, puzzle: &Puzzle) -> Result<(), Error> {
        Board::admit(puzzle)
    }

    fn solve(&self, puzzle: &Puzzle, context: &Context) -> Result<Answer, Error> {
        let Some(board) = Board::new(puzzle, context)? else { return Ok(Answer::Unsatisfiable) };
        BacktrackSearch::new(board).run(Effort::MAX, context)
    }
}

/// A depth-first search with a board of its own.
pub(crate) struct BacktrackSearch<'a> {
    board: Board<'a>,
    search: DepthFirstSearch,
}

impl<'a> BacktrackSearch<'a> {
    pub(crate) fn new(board: Board<'a>) -> Self {
        BacktrackSearch { search: DepthFirstSearch::with_restarts(&board), board }
    }
}

impl Resumable for BacktrackSearch<'_> {
    fn step(&mut self, effort: &mut Effort) -> Step {
        match self.search.step(&mut self.board, effort) {
            Step::Found(()) => Step::Found(self.board.placement()),
            Step::Paused => Step::Paused,
            Step::Exhausted => Step::Exhausted,
        }
    }

    fn progress(&self) -> f64 {
        self.search.progress()
    }
}
