//! What every command is given besides its own arguments, and the warning of flags without effect.
//!
//! Such a flag is never an error, since a script may pass the same ones to each solver.

use std::cell::RefCell;
use std::collections::HashSet;

use clap::ArgMatches;
use clap::parser::ValueSource;

use super::output;
use crate::{Registry, Solver, Workload};

pub(super) struct Globals<'a> {
    pub(super) registry: &'a Registry,
    /// Whether to hide progress.
    pub(super) quiet: bool,
    /// The flags that the user gave, and that have had no warning yet.
    given: RefCell<HashSet<String>>,
}

impl<'a> Globals<'a> {
    pub(super) fn new(registry: &'a Registry, quiet: bool, mut arguments: &ArgMatches) -> Self {
        while let Some((_, inner)) = arguments.subcommand() {
            arguments = inner;
        }
        let is_given = |id: &&str| {
            let mut values = arguments.get_raw(id).into_iter().flatten();
            // These only ask for what a serial solver does anyway.
            let is_serial = values.all(|it| {
                [("threads", "1"), ("scheduler", "serial")].contains(&(id, &it.to_string_lossy()))
            });
            arguments.value_source(id) == Some(ValueSource::CommandLine) && !is_serial
        };
        let given = arguments.ids().map(|id| id.as_str()).filter(is_given);
        let given = RefCell::new(given.map(|id| format!("--{}", id.replace('_', "-"))).collect());
        Globals { registry, quiet, given }
    }

    /// If `is_so`, warns of each of `flags` that was given. They are parted by spaces.
    pub(super) fn unused_if(&self, is_so: bool, flags: &str, reason: &str) {
        for flag in flags.split(' ').filter(|&it| is_so && self.given.borrow_mut().remove(it)) {
            output::warning(&format!("{flag} has no effect: {reason}"));
        }
    }

    /// Warns of the flags of `RunOptions` that `solver` does not heed.
    pub(super) fn unused_by<W: Workload>(&self, solver: &dyn Solver<W>) {
        let unused =
            |is_so, flags, fact| self.unused_if(is_so, flags, &format!("{} {fact}", solver.name()));
        let has_tasks = solver.is_parallel() && !solver.has_own_threads();
        unused(!has_tasks, "--scheduler --cutoff --trace", "runs no tasks on a scheduler");
        unused(!has_tasks && !solver.has_own_threads(), "--threads", "uses one thread");
        unused(!solver.is_vectorized(), "--simd", "uses no vector back end");
    }
}
