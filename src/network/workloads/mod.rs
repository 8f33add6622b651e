//! Network's benchmarks. Every checker is a solver of each.

mod check;
mod perft;
mod search;
mod win;

use std::marker::PhantomData;

pub(crate) use check::Check;
pub(crate) use perft::Perft;
pub(crate) use search::Search;
pub(crate) use win::Win;

use super::{Checker, Playable};
use crate::{Error, Registry, Selection};

const DEFAULT_SEED: u64 = 1;

/// Checker `C` as a solver.
struct Using<C>(PhantomData<C>);

/// Enters a checker in the workloads `network-check`, `network-perft` and `network-win`.
///
/// # Errors
/// If the registry lacks these workloads, as one that is not [standard](Registry::standard) does,
/// or has a checker of this name.
pub fn add_checker<C: Checker>(registry: &mut Registry) -> Result<(), Error> {
    registry.add_solver::<Check>(Using::<C>(PhantomData))?;
    registry.add_solver::<Perft>(Using::<C>(PhantomData))?;
    registry.add_solver::<Win>(Using::<C>(PhantomData))?;
    Ok(())
}

/// Enters a checker in those workloads, and in `network-search`.
pub(crate) fn add_playable<C: Playable>(registry: &mut Registry) -> Result<(), Error> {
    registry.add_solver::<Search>(Using::<C>(PhantomData))?;
    add_checker::<C>(registry)
}

/// The seed of a workload that has a single case, and so no sizes to choose from.
fn only_seed(workload: &str, selection: &Selection) -> Result<u64, Error> {
    selection.refuse_puzzles(workload)?;
    if selection.sizes.is_some() {
        return Err(Error::Input(format!("{workload} has no sizes: its one case is seeded")));
    }
    Ok(selection.seed.unwrap_or(DEFAULT_SEED))
}

#[cfg(test)]
mod tests;
