//! What the four workloads share.

use std::marker::PhantomData;

use crate::network::{ArrayChecker, BitboardChecker, Checker};
use crate::{Error, Selection};

/// The seed of the cases when the user names none.
pub(super) const DEFAULT_SEED: u64 = 1;

/// Checker `C` as a solver. Each workload's file implements `Solver` for it.
pub(super) struct CheckerSolver<C>(pub(super) PhantomData<C>);

/// What the solvers of checker `C` improve on.
pub(super) fn builds_on<C: Checker>() -> Option<&'static str> {
    (C::NAME == BitboardChecker::NAME).then_some(ArrayChecker::NAME)
}

/// The seed of a workload that has a single case, and so no sizes to choose from.
pub(super) fn seed_of_only_case(workload: &str, selection: &Selection) -> Result<u64, Error> {
    selection.refuse_puzzles(workload)?;
    if selection.sizes.is_some() {
        return Err(Error::Input(format!("{workload} has no sizes: its one case is seeded")));
    }
    Ok(selection.seed.unwrap_or(DEFAULT_SEED))
}
