//! The choices that lead to a node of the search: the stack that recursion would keep.

use super::board::{Board, OpenLine};
use crate::queens::solve::resumable::Effort;

/// The effort of taking a queen back, for each open row. It makes a long retreat pause at times.
const RETREAT_EFFORT: Effort = 32;

/// One level of the search: a row or column whose free squares get the queen in turn.
struct Choice {
    line: OpenLine,
    /// How many of the line's squares have had the queen. The last of them has her now.
    tried: u16,
    /// Where in the line to look for the next square.
    cursor: usize,
}

/// The choices from the root down to the current node.
#[derive(Default)]
pub(super) struct Path(Vec<Choice>);

impl Path {
    /// Adds a level that will try the squares of `line`, from bit `cursor` on and wrapping round.
    pub(super) fn branch(&mut self, line: OpenLine, cursor: usize) {
        self.0.push(Choice { line, tried: 0, cursor });
    }

    /// Moves to the next node in depth-first order, taking queens back as needed. Returns `false`
    /// if there is none.
    pub(super) fn advance(&mut self, board: &mut Board, effort: &mut Effort) -> bool {
        while let Some(choice) = self.0.last_mut() {
            if choice.tried > 0 {
                board.undo();
            }
            if choice.tried < choice.line.free {
                choice.tried += 1;
                let queen = board.next_cell(choice.line, &mut choice.cursor);
                *effort = effort.saturating_sub(board.place(queen));
                return true;
            }
            self.0.pop();
        }
        false
    }

    /// Drops the last level and its queen. Returns `false` if the path was empty.
    pub(super) fn retreat(&mut self, board: &mut Board, effort: &mut Effort) -> bool {
        let Some(_) = self.0.pop() else { return false };
        board.undo();
        *effort = effort.saturating_sub(RETREAT_EFFORT * board.open_rows() as Effort);
        true
    }

    /// The fraction of the tree that lies before this node, supposing that siblings are alike.
    pub(super) fn progress(&self) -> f64 {
        self.0.iter().rev().fold(0.0, |below, choice| {
            (f64::from(choice.tried) - 1.0 + below) / f64::from(choice.line.free)
        })
    }
}
