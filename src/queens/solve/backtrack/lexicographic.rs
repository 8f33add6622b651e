//! Solutions in lexicographic order.
//!
//! The order obliges the search to choose row by row, which is a slow way to learn that a branch
//! has no solution. So before it enters a large branch, it looks ahead: the far quicker
//! [`DepthFirstSearch`] finds out whether the branch has any solution at all. Forced moves are made
//! at once, in any row or column, since they change no order.

use super::board::Board;
use super::depth_first::DepthFirstSearch;
use super::path::Path;
use crate::Context;
use crate::queens::solve::resumable::{Effort, Resumable, Step};

/// A branch with fewer rows to fill is too small to be worth a lookahead.
const LOOKAHEAD_ROWS: usize = 10;
/// With more open rows than this, even the first solution can take hours.
const QUICK_ROWS: usize = 36;

/// A search that gives the solutions in lexicographic order.
pub(crate) struct LexicographicSearch<'a> {
    board: Board<'a>,
    path: Path,
    /// The lookahead from the current node, while one is running. It shares `board`.
    lookahead: Option<DepthFirstSearch>,
    /// Whether the current node has been dealt with, so that its sibling is next.
    is_node_done: bool,
}

impl<'a> LexicographicSearch<'a> {
    pub(crate) fn new(board: Board<'a>, context: &Context) -> Self {
        if board.open_rows() > QUICK_ROWS {
            context.warn(&format!(
                "lexicographic order can take very long with more than {QUICK_ROWS} queens to place"
            ));
        }
        LexicographicSearch { board, path: Path::default(), lookahead: None, is_node_done: false }
    }

    fn branch_on_first_row(&mut self) {
        self.path.branch(self.board.first_row().expect("the board is not full"), 0);
    }
}

impl Resumable for LexicographicSearch<'_> {
    fn step(&mut self, effort: &mut Effort) -> Step {
        while *effort > 0 {
            if let Some(mut lookahead) = self.lookahead.take() {
                match lookahead.step(&mut self.board, effort) {
                    Step::Found(()) => {
                        lookahead.abandon(&mut self.board, effort);
                        self.branch_on_first_row();
                    }
                    Step::Paused => {
                        self.lookahead = Some(lookahead);
                        break;
                    }
                    Step::Exhausted => {}
                }
            } else if !self.is_node_done {
                match self.board.most_constrained() {
                    None => {
                        self.is_node_done = true;
                        return Step::Found(self.board.placement());
                    }
                    Some(line) if line.free <= 1 => self.path.branch(line, 0),
                    Some(_) if self.board.rows_left() < LOOKAHEAD_ROWS => {
                        self.branch_on_first_row()
                    }
                    Some(_) => {
                        self.lookahead = Some(DepthFirstSearch::with_restarts(&self.board));
                        continue;
                    }
                }
            }
            // On to the first child if the path has just branched, and otherwise to a sibling.
            self.is_node_done = !self.path.advance(&mut self.board, effort);
            if self.is_node_done {
                return Step::Exhausted;
            }
        }
        Step::Paused
    }

    fn progress(&self) -> f64 {
        self.path.progress()
    }
}
