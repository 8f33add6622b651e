//! The engine with its settings, ready to choose one move after another.

use super::analysis::{Analysis, OnDepth};
use super::deepening::search_with_progress;
use crate::network::game::Game;
use crate::network::{EngineChecker, Move};
use crate::{Context, Error};

/// A computer player. Its context gives the threads, the memory and the time for each move.
pub(crate) struct Player {
    context: Context,
    max_depth: u32,
    /// The search, compiled for the checker that was chosen.
    search: fn(&Game, u32, &Context, OnDepth) -> Result<Analysis, Error>,
}

impl Player {
    /// A player that searches with checker `C`.
    pub(crate) fn new<C: EngineChecker>(context: Context, max_depth: u32) -> Player {
        Player { context, max_depth, search: search_with_progress::<C> }
    }

    /// Searches with the whole time limit, starting now. An interrupt only cuts the search short.
    pub(crate) fn analyze(&self, game: &Game, on_depth: OnDepth) -> Result<Analysis, Error> {
        (self.search)(game, self.max_depth, &self.context.restarted(), on_depth)
    }

    /// The move that [`analyze`](Self::analyze) finds best.
    pub(crate) fn choose_move(&self, game: &Game) -> Result<Move, Error> {
        Ok(self.analyze(game, &|_| ())?.best_move())
    }
}
