//! Move ordering. Alpha-beta skips the most when the best move comes first, so the engine tries:
//!
//! 1. The move that the transposition table holds for this position.
//! 2. Two *killer moves*: the last two that caused a cutoff at this ply. If 73 wins after one of
//!    Black's moves, it probably wins after most of the others too.
//! 3. The rest. Near the leaves they go by the *history heuristic*: how often moves from and to the
//!    same squares have caused cutoffs anywhere. Higher up, the search evaluates each instead.

use super::MAX_DEPTH;
use crate::network::{Checker, Color, Move};

/// The table's move and the two killers. They are tried before the other moves are even generated.
pub(super) type FirstMoves = [Option<Move>; 3];

/// What one thread remembers of the moves that caused cutoffs.
pub(super) struct MoveOrdering {
    /// The last two such moves at each ply, newest first.
    killers: [[Option<Move>; 2]; MAX_DEPTH as usize],
    /// For each side, a weight for each square that such moves left, and each that they reached.
    history: [[[i32; 64]; 2]; 2],
}

/// All of a side's weights are halved when one passes this, far below `i32::MAX`.
const HISTORY_LIMIT: i32 = 1 << 20;

impl MoveOrdering {
    pub(super) fn new() -> MoveOrdering {
        MoveOrdering { killers: [[None; 2]; MAX_DEPTH as usize], history: [[[0; 64]; 2]; 2] }
    }

    /// Notes that `mv` caused a cutoff `ply` moves from the root, with `depth` plies left.
    pub(super) fn record_cutoff(&mut self, mover: Color, mv: Move, ply: usize, depth: u8) {
        let killers = &mut self.killers[ply];
        if killers[0] != Some(mv) {
            *killers = [Some(mv), killers[0]];
        }
        let history = &mut self.history[mover as usize];
        // A cutoff far from the leaves saves more work, so it counts for more.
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

    /// The table's move, `stored`, and the killers, less those that are illegal here or repeated.
    #[inline(always)]
    pub(super) fn first_moves(
        &self,
        board: &impl Checker,
        stored: Option<Move>,
        ply: usize,
    ) -> FirstMoves {
        let [first, second] = self.killers[ply];
        let mut first_moves = [stored, first, second];
        for (index, candidate) in first_moves.iter_mut().enumerate() {
            if let Some(mv) = *candidate
                && (index > 0 && *candidate == stored || !board.is_legal(mv))
            {
                *candidate = None;
            }
        }
        first_moves
    }

    /// Higher for a move whose squares have often been part of a cutoff.
    #[inline(always)]
    pub(super) fn history_score(&self, mover: Color, mv: Move) -> i32 {
        let [left, landed] = &self.history[mover as usize];
        mv.from().map_or(0, |from| left[from.index()]) + landed[mv.to().index()]
    }
}
