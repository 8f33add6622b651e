//! The computer player: iterative-deepening alpha-beta on all threads, over any checker.
//!
//! Every thread searches the whole tree to the same depth. They share a transposition table, and
//! each puts off the moves that another is in the middle of, so that they divide the work without
//! ever waiting (Weill's ABDADA). The first to finish a depth finishes it for all.
//!
//! Nothing is pruned on a guess, and a stored value is reused only at the depth that it was found
//! for. So the value of a search is that of plain minimax, on any number of threads, as long as
//! no position can stand a third time within it.

mod alpha_beta;
mod evaluate;
mod leaves;
mod ordering;
mod score;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod trail;

pub(crate) use score::Score;

use super::game::Game;
use super::{Move, Playable};
use crate::{Context, Error};
use alpha_beta::Searcher;
use team::Team;

pub(crate) const MAX_DEPTH: u32 = 40;

/// The result of the deepest search that was finished.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Analysis {
    pub(crate) depth: u32,
    /// For the side to move.
    pub(crate) score: Score,
    /// The best play for both sides; never empty.
    pub(crate) line: Vec<Move>,
    /// The positions visited, at all depths and by all threads.
    pub(crate) nodes: u64,
}

impl Analysis {
    pub(crate) fn best(&self) -> Move {
        self.line[0]
    }
}

pub(crate) fn admit(depth: u32) -> Result<(), Error> {
    if !(1..=MAX_DEPTH).contains(&depth) {
        return Err(Error::Input(format!(
            "the search depth must be from 1 to {MAX_DEPTH}, not {depth}"
        )));
    }
    Ok(())
}

/// Searches ever deeper, until `max_depth`, a forced result, or the context's deadline or
/// interrupt. Depth 1 is always finished, so that there is a move to play.
pub(crate) fn search<C: Playable>(
    game: &Game,
    max_depth: u32,
    context: &Context,
) -> Result<Analysis, Error> {
    search_watching::<C>(game, max_depth, context, &|_| ())
}

/// Is shown each depth as it is finished, with no nodes counted yet.
pub(crate) type Watch<'a> = &'a (dyn Fn(&Analysis) + Sync);

/// A [`search`] that shows its progress.
pub(crate) fn search_watching<C: Playable>(
    game: &Game,
    max_depth: u32,
    context: &Context,
    watch: Watch,
) -> Result<Analysis, Error> {
    admit(max_depth)?;
    if let Some(ending) = game.ending() {
        return Err(Error::Input(format!("the game is over. {ending}")));
    }
    let team = Team::new(max_depth, context, watch);
    let mut first = Searcher::<C>::new(game, &team);
    first.deepen(1);
    let mut nodes = vec![0; context.threads()];
    let ran = context.run_tasks(vec![(); context.threads()], &mut nodes, |nodes, (), _| {
        let mut searcher = Searcher::<C>::new(game, &team);
        while team.next_depth().is_some_and(|depth| searcher.deepen(depth)) {}
        *nodes += searcher.nodes();
        Ok(())
    });
    match ran {
        Ok(()) | Err(Error::Timeout | Error::Interrupted) => {
            let nodes = first.nodes() + nodes.iter().sum::<u64>();
            Ok(Analysis { nodes, ..team.into_analysis() })
        }
        Err(error) => Err(error),
    }
}
