//! `backtrack`: complete search that always fills the row or column with the fewest free squares.
//!
//! A line with no free square ends a branch at once, and a line with one is filled without a
//! choice, so the tree is far smaller than that of going row by row.

mod board;
mod count;
mod matching;
mod ordered;
mod path;
mod search;

pub(super) use board::Board;
pub(super) use count::{count, estimate_nodes};
pub(super) use matching::has_room;
pub(super) use ordered::Ordered;

use search::Search;

use super::open::open_rows;
use super::{Answer, Effort, Resumable, Step};
use crate::queens::{Completion, Puzzle};
use crate::{Context, Error, Solver};

/// The board takes memory that grows with the square of this: 300 MB.
pub(super) const MAX_OPEN_ROWS: usize = 20_000;

pub(crate) struct Backtrack;

/// A search with a board of its own.
pub(super) struct Backtracker<'a> {
    board: Board<'a>,
    search: Search,
}

impl<'a> Backtracker<'a> {
    pub(super) fn new(board: Board<'a>) -> Self {
        Backtracker { search: Search::restarting(&board), board }
    }
}

impl Resumable for Backtracker<'_> {
    fn step(&mut self, effort: &mut Effort) -> Step {
        match self.search.step(&mut self.board, effort) {
            Step::Found(()) => Step::Found(self.board.placement()),
            Step::Paused => Step::Paused,
            Step::Exhausted => Step::Exhausted,
        }
    }

    fn done(&self) -> f64 {
        self.search.done()
    }
}

impl Solver<Completion> for Backtrack {
    fn name(&self) -> &str {
        "backtrack"
    }

    fn description(&self) -> &str {
        "Complete search on bit sets, most constrained row or column first"
    }

    fn admit(&self, puzzle: &Puzzle) -> Result<(), Error> {
        match open_rows(puzzle) {
            ..=MAX_OPEN_ROWS => Ok(()),
            rows => Err(Error::Input(format!(
                "{rows} queens are left to place, and the limit of backtracking is {MAX_OPEN_ROWS}"
            ))),
        }
    }

    fn solve(&self, puzzle: &Puzzle, context: &Context) -> Result<Answer, Error> {
        let Some(board) = Board::new(puzzle, context)? else { return Ok(Answer::Unsatisfiable) };
        Backtracker::new(board).run(Effort::MAX, context)
    }
}
