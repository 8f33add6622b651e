//! The choices that lead to a node of the search: the stack that recursion would keep.

use super::board::{Board, Line};
use crate::queens::solve::Effort;

struct Choice {
    line: Line,
    /// How many of the line's squares have had the queen. The last of them has her now.
    tried: u16,
    /// Where in the line to look for the next square.
    cursor: usize,
}

#[derive(Default)]
pub(super) struct Path(Vec<Choice>);

impl Path {
    /// Goes down: the next queens go on the squares of `line`, from `cursor` round.
    pub(super) fn branch(&mut self, line: Line, cursor: usize) {
        self.0.push(Choice { line, tried: 0, cursor });
    }

    /// Places the next queen in depth-first order, lifting others as needed, if there is one.
    pub(super) fn advance(&mut self, board: &mut Board, effort: &mut Effort) -> bool {
        while let Some(choice) = self.0.last_mut() {
            if choice.tried > 0 {
                board.lift();
            }
            if choice.tried < choice.line.width {
                choice.tried += 1;
                let queen = board.next_cell(choice.line, &mut choice.cursor);
                *effort = effort.saturating_sub(board.place(queen));
                return true;
            }
            self.0.pop();
        }
        false
    }

    /// Lifts the last queen of this path, if it has one.
    pub(super) fn retreat(&mut self, board: &mut Board, effort: &mut Effort) -> bool {
        let Some(_) = self.0.pop() else { return false };
        board.lift();
        *effort = effort.saturating_sub(32 * board.side() as Effort);
        true
    }

    /// The fraction of the tree that lies before this node, supposing that siblings are alike.
    pub(super) fn done(&self) -> f64 {
        self.0.iter().rev().fold(0.0, |below, choice| {
            (f64::from(choice.tried) - 1.0 + below) / f64::from(choice.line.width)
        })
    }
}
