//! What a search finds.

use super::Score;
use crate::network::Move;

/// The result of a search to one depth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Analysis {
    pub(crate) depth: u32,
    /// The position's value to the side to move.
    pub(crate) score: Score,
    /// The best move, the best reply to it, and so on. It is never empty.
    pub(crate) principal_variation: Vec<Move>,
    /// The positions visited, at all depths and by all threads; 0 until the whole search has ended.
    pub(crate) nodes: u64,
}

impl Analysis {
    pub(crate) fn best_move(&self) -> Move {
        self.principal_variation[0]
    }
}

/// A callback that is given the result of each depth as soon as some thread has finished it.
pub(crate) type OnDepth<'a> = &'a (dyn Fn(&Analysis) + Sync);
