//! Network's benchmarks. Every checker is a solver of each.

mod check;
mod common;
mod perft;
mod search;
mod win;

use std::marker::PhantomData;

pub(crate) use check::CheckWorkload;
pub(crate) use perft::PerftWorkload;
pub(crate) use search::SearchWorkload;
pub(crate) use win::WinWorkload;

use super::any_checker::{AnyChecker, WithLinks};
use super::{Checker, EngineChecker};
use crate::{Error, Registry};
use common::CheckerSolver;

/// Enters a checker in the workloads `network-check`, `network-perft` and `network-win`. Every
/// `queenside network` command then takes its name as `--solver`.
///
/// # Errors
/// If the registry lacks these workloads, as one that is not [standard](Registry::standard) does,
/// or has a checker of this name.
pub fn add_checker<C: Checker>(registry: &mut Registry) -> Result<(), Error> {
    add_solvers::<C>(registry)?;
    registry.extras.push(Box::new(AnyChecker::of::<WithLinks<C>>()));
    Ok(())
}

fn add_solvers<C: Checker>(registry: &mut Registry) -> Result<(), Error> {
    registry.add_solver::<CheckWorkload>(CheckerSolver::<C>(PhantomData))?;
    registry.add_solver::<PerftWorkload>(CheckerSolver::<C>(PhantomData))?;
    registry.add_solver::<WinWorkload>(CheckerSolver::<C>(PhantomData))?;
    Ok(())
}

/// Enters a checker in all four workloads: those of [`add_checker`], and `network-search`.
pub(crate) fn add_engine_checker<C: EngineChecker>(registry: &mut Registry) -> Result<(), Error> {
    registry.add_solver::<SearchWorkload>(CheckerSolver::<C>(PhantomData))?;
    registry.extras.push(Box::new(AnyChecker::of::<C>()));
    add_solvers::<C>(registry)
}

#[cfg(test)]
mod tests;
