//! Guessing the best move first, which is what makes alpha-beta cut.

use super::MAX_DEPTH;
use crate::network::{Checker, Color, Move};

/// Moves to try before any are generated.
pub(super) type Hints = [Option<Move>; 3];

/// What one thread remembers of the moves that were too good for the opponent to allow.
pub(super) struct Refutations {
    /// The last two at each ply.
    killers: [[Option<Move>; 2]; MAX_DEPTH as usize],
    /// For each side, how often one left each square, and how often one landed on each.
    history: [[[i32; 64]; 2]; 2],
}

const HISTORY_LIMIT: i32 = 1 << 20;

impl Refutations {
    pub(super) fn new() -> Refutations {
        Refutations { killers: [[None; 2]; MAX_DEPTH as usize], history: [[[0; 64]; 2]; 2] }
    }

    pub(super) fn record(&mut self, mover: Color, mv: Move, ply: usize, depth: u8) {
        let killers = &mut self.killers[ply];
        if killers[0] != Some(mv) {
            *killers = [Some(mv), killers[0]];
        }
        let history = &mut self.history[mover as usize];
        let weight = i32::from(depth).pow(2);
        if let Some(from) = mv.from() {
            history[0][from.index()] += weight;
        }
        history[1][mv.to().index()] += weight;
        // Halving favors what is recent, and keeps the counts in range.
        if history[1][mv.to().index()] > HISTORY_LIMIT {
            history.as_flattened_mut().iter_mut().for_each(|count| *count /= 2);
        }
    }

    /// The table's move and the killers, less those that are illegal or repeated.
    #[inline(always)]
    pub(super) fn hints(&self, board: &impl Checker, stored: Option<Move>, ply: usize) -> Hints {
        let [first, second] = self.killers[ply];
        let mut hints = [stored, first, second];
        for (index, hint) in hints.iter_mut().enumerate() {
            if let Some(mv) = *hint
                && (index > 0 && *hint == stored || !board.is_legal(mv))
            {
                *hint = None;
            }
        }
        hints
    }

    /// Higher for a move whose squares have often served.
    #[inline(always)]
    pub(super) fn merit(&self, mover: Color, mv: Move) -> i32 {
        let [left, landed] = &self.history[mover as usize];
        mv.from().map_or(0, |from| left[from.index()]) + landed[mv.to().index()]
    }
}
