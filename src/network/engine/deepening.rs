//! Iterative deepening: searching to depth 1, then 2, then 3, until a limit is reached.
//!
//! That way there is a move to play whenever time runs out. It costs little, because each depth
//! takes several times as long as the one before, and leaves it the best moves to try first.

use super::MAX_DEPTH;
use super::alpha_beta::Searcher;
use super::score::{Analysis, OnDepth};
use super::shared::SharedState;
use crate::network::game::Game;
use crate::network::{EngineChecker, Move};
use crate::{Context, Error, Scheduler};

/// Refuses a depth that the engine cannot search to.
pub(crate) fn check_depth(depth: u32) -> Result<(), Error> {
    if !(1..=MAX_DEPTH).contains(&depth) {
        return Err(Error::Input(format!(
            "the search depth must be from 1 to {MAX_DEPTH}, not {depth}"
        )));
    }
    Ok(())
}

/// Searches ever deeper, until `max_depth`, a forced win or loss, or the context's deadline or
/// interrupt. Returns the result of the deepest search that was finished.
pub(crate) fn search<C: EngineChecker>(
    game: &Game,
    max_depth: u32,
    context: &Context,
) -> Result<Analysis, Error> {
    search_with_progress::<C>(game, max_depth, context, &|_| ())
}

/// A [`search`] that also passes the result of each depth to `on_depth`.
pub(super) fn search_with_progress<C: EngineChecker>(
    game: &Game,
    max_depth: u32,
    context: &Context,
    on_depth: OnDepth,
) -> Result<Analysis, Error> {
    check_depth(max_depth)?;
    admit_scheduler(context.scheduler())?;
    if let Some(ending) = game.ending() {
        return Err(Error::Input(format!("the game is over. {ending}")));
    }
    let shared = SharedState::new(max_depth, context, on_depth);
    // Depth 1 comes before the tasks, which may never start, so that there is always a move.
    let mut first = Searcher::<C>::new(game, &shared);
    first.search_root(1);
    let mut nodes = vec![0; context.threads()];
    let ran = context.run_tasks(vec![(); context.threads()], &mut nodes, |nodes, (), _| {
        let mut searcher = Searcher::<C>::new(game, &shared);
        while let Some(depth) = shared.next_depth() {
            searcher.search_root(depth);
            if context.check().is_err() {
                break;
            }
        }
        *nodes += searcher.nodes;
        Ok(())
    });
    match ran {
        Ok(()) | Err(Error::Timeout | Error::Interrupted) => {
            let nodes = first.nodes + nodes.iter().sum::<u64>();
            Ok(Analysis { nodes, ..shared.into_analysis() })
        }
        Err(error) => Err(error),
    }
}

/// The search is one long task for each thread, and a scheduler that shares work only between
/// tasks, as chili does, would run them one after another.
pub(crate) fn admit_scheduler(scheduler: Scheduler) -> Result<(), Error> {
    match scheduler {
        Scheduler::Chili | Scheduler::Custom => Err(Error::Input(
            "the search needs all its threads to start at once, which this scheduler does not promise"
                .into(),
        )),
        _ => Ok(()),
    }
}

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
