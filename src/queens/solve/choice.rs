//! Choosing a solver by its name.

use super::construct::Construct;
use super::first::First;
use super::{Auto, Backtrack};
use crate::queens::Completion;
use crate::{Error, Registry, Solver};

/// The solver of this name: one in `registry`, or `construct` or `first`. Those two are not
/// registered, as they could not compete on the workload's boards.
pub(crate) fn find_solver<'a>(
    registry: &'a Registry,
    name: &str,
) -> Result<&'a dyn Solver<Completion>, Error> {
    let unregistered: [&dyn Solver<Completion>; 2] = [&Construct, &First];
    let all: Vec<_> = registry.solvers::<Completion>().chain(unregistered).collect();
    all.iter().copied().find(|solver| solver.name() == name).ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|solver| solver.name()).collect();
        Error::unknown_name("solver", name, &names)
    })
}

/// Whether `solver` names the search that lists and counts. The others find only one solution.
pub(crate) fn can_list(solver: &dyn Solver<Completion>) -> bool {
    [Auto.name(), Backtrack.name()].contains(&solver.name())
}
