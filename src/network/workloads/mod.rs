//! Network's benchmarks. Every checker is a solver of each.

mod check;
mod perft;

use std::marker::PhantomData;

pub(crate) use check::Check;
pub(crate) use perft::Perft;

use super::Checker;
use crate::{Error, Registry, Selection};

const DEFAULT_SEED: u64 = 1;

/// Checker `C` as a solver.
struct Using<C>(PhantomData<C>);

/// Enters a checker in the workloads `network-check` and `network-perft`.
///
/// # Errors
/// If the registry lacks these workloads, as one that is not [standard](Registry::standard) does,
/// or has a checker of this name.
pub fn add_checker<C: Checker>(registry: &mut Registry) -> Result<(), Error> {
    registry.add_solver::<Check>(Using::<C>(PhantomData))?;
    registry.add_solver::<Perft>(Using::<C>(PhantomData))?;
    Ok(())
}

/// The seed of a workload that has a single case, and so no sizes to choose from.
fn only_seed(workload: &str, selection: &Selection) -> Result<u64, Error> {
    if selection.sizes.is_some() {
        return Err(Error::Input(format!("{workload} has no sizes: its one case is seeded")));
    }
    Ok(selection.seed.unwrap_or(DEFAULT_SEED))
}

#[cfg(test)]
mod tests;
