//! Warning of flags that have no effect, as `--simd` has none in `count --solver bitboard`.
//!
//! Many commands share the flags of `RunOptions`. Which of them matter depends on the command and
//! its solver. Such a flag is never an error, since a script may pass the same ones to each solver.

use clap::ArgMatches;
use clap::parser::ValueSource;

use super::output;
use crate::network::workloads::PerftWorkload;
use crate::queens::Queens;
use crate::queens::solve::find_solver;
use crate::runtime::AnyScheduler;
use crate::{Registry, Scheduler, Solver, Workload};

/// What does a command's work, and which settings it heeds.
struct Uses<'a> {
    /// Its name in a warning.
    subject: &'a str,
    threads: bool,
    scheduler: bool,
    cutoff: bool,
    simd: bool,
    timeout: bool,
}

impl<'a> Uses<'a> {
    /// Plain code on one thread, which only the time limit affects.
    fn serial(subject: &'a str) -> Self {
        Uses {
            subject,
            threads: false,
            scheduler: false,
            cutoff: false,
            simd: false,
            timeout: true,
        }
    }

    fn of_solver<W: Workload>(solver: &'a dyn Solver<W>) -> Self {
        let runs_tasks = solver.is_parallel() && !solver.has_own_threads();
        Uses {
            threads: runs_tasks || solver.has_own_threads(),
            scheduler: runs_tasks,
            cutoff: runs_tasks,
            simd: solver.is_vectorized(),
            ..Uses::serial(solver.name())
        }
    }

    /// `None` if `command` heeds all its flags, or will refuse its solver's name.
    fn of_command(command: &str, args: &ArgMatches, registry: &'a Registry) -> Option<Self> {
        let solver = || args.get_one::<String>("solver");
        Some(match command {
            "count" | "replay" => Uses::of_solver(registry.solver::<Queens>(solver()?).ok()?),
            "perft" => Uses::of_solver(registry.solver::<PerftWorkload>(solver()?).ok()?),
            // Counting chooses its own method, unless it must stop at `--max`.
            "solve" if is_given(args, "count") && !is_given(args, "max") => return None,
            "solve" if ["all", "fundamental", "max"].iter().any(|id| is_given(args, id)) => {
                Uses::serial("listing")
            }
            "solve" => {
                let uses = Uses::of_solver(find_solver(registry, solver()?).ok()?);
                // Its tasks are whole searches that race each other.
                Uses { cutoff: uses.cutoff && uses.subject != "auto", ..uses }
            }
            "best" | "play" | "match" => {
                Uses { threads: true, scheduler: true, simd: true, ..Uses::serial("the search") }
            }
            "merge" if !is_given(args, "classes") => {
                Uses { timeout: false, ..Uses::serial("a merge without --classes") }
            }
            _ => return None,
        })
    }
}

/// Warns of each flag in `arguments` that will have no effect.
pub(super) fn warn(arguments: &ArgMatches, registry: &Registry) {
    let Some((command, args)) = arguments.subcommand() else { return };
    if args.subcommand().is_some() {
        return warn(args, registry);
    }
    let Some(uses) = Uses::of_command(command, args, registry) else { return };

    // `--scheduler serial` and `--threads 1` only ask for what a serial solver does anyway.
    let scheduler = args.try_get_one::<AnyScheduler>("scheduler").ok().flatten();
    let asks_for_serial = scheduler.is_some_and(|named| named.kind() == Scheduler::Serial);
    let asks_for_one_thread = matches!(args.try_get_one::<usize>("threads"), Ok(Some(1)));
    for (flag, is_heeded, fact) in [
        ("scheduler", uses.scheduler || asks_for_serial, "uses no scheduler"),
        // `RunOptions::builder` warns of threads that the serial scheduler will not use.
        ("threads", uses.threads || asks_for_one_thread || asks_for_serial, "uses one thread"),
        ("cutoff", uses.cutoff, "splits no tasks"),
        ("simd", uses.simd, "uses no vector back end"),
        ("timeout", uses.timeout, "has no time limit"),
    ] {
        if !is_heeded && is_given(args, flag) {
            output::warning(&format!("{} {fact}, whatever --{flag} says", uses.subject));
        }
    }
}

/// Whether the command has a flag with this `id`, and the user gave it.
fn is_given(args: &ArgMatches, id: &str) -> bool {
    args.ids().any(|known| known == id) && args.value_source(id) == Some(ValueSource::CommandLine)
}
