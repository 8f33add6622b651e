//! Solutions in lexicographic order.
//!
//! The order obliges the search to choose row by row, which is a poor way to learn that a branch
//! is barren. So before it enters a large branch, a tightest-first search scouts it for any
//! solution at all. Forced moves are made at once, in any line: they change no order.

use super::board::Board;
use super::path::Path;
use super::search::Search;
use crate::Context;
use crate::queens::solve::{Effort, Resumable, Step};

/// A branch with fewer rows to fill is too small to be worth scouting.
const SCOUTED_ROWS: usize = 10;

/// With more rows than this to fill freely, even the first solution can take hours.
const QUICK_ROWS: usize = 36;

pub(in crate::queens::solve) struct Ordered<'a> {
    board: Board<'a>,
    path: Path,
    scout: Option<Search>,
    /// Whether the node has been dealt with, so that its sibling is next.
    is_leaving: bool,
}

impl<'a> Ordered<'a> {
    pub(in crate::queens::solve) fn new(board: Board<'a>, context: &Context) -> Self {
        if board.side() > QUICK_ROWS {
            context.warn(&format!(
                "lexicographic order can take very long with more than {QUICK_ROWS} queens to place"
            ));
        }
        Ordered { board, path: Path::default(), scout: None, is_leaving: false }
    }

    fn branch_on_first_row(&mut self) {
        self.path.branch(self.board.first_row().expect("the board is not full"), 0);
    }
}

impl Resumable for Ordered<'_> {
    fn step(&mut self, effort: &mut Effort) -> Step {
        while *effort > 0 {
            if let Some(mut scout) = self.scout.take() {
                match scout.step(&mut self.board, effort) {
                    Step::Found(()) => {
                        scout.abandon(&mut self.board, effort);
                        self.branch_on_first_row();
                    }
                    Step::Paused => {
                        self.scout = Some(scout);
                        break;
                    }
                    Step::Exhausted => {}
                }
            } else if !self.is_leaving {
                match self.board.tightest() {
                    None => {
                        self.is_leaving = true;
                        return Step::Found(self.board.placement());
                    }
                    Some(line) if line.width <= 1 => self.path.branch(line, 0),
                    Some(_) if self.board.rows_left() < SCOUTED_ROWS => self.branch_on_first_row(),
                    Some(_) => {
                        self.scout = Some(Search::restarting(&self.board));
                        continue;
                    }
                }
            }
            self.is_leaving = !self.path.advance(&mut self.board, effort);
            if self.is_leaving {
                return Step::Exhausted;
            }
        }
        Step::Paused
    }

    fn done(&self) -> f64 {
        self.path.done()
    }
}
