//! The command line. A file per command: arguments in, library call, text out.

mod bench;
mod completions;
mod count;
mod diff;
mod estimate;
mod globals;
mod journal;
mod list;
mod network;
mod options;
mod output;
mod progress;
mod puzzle;
mod replay;
mod report;
mod solve;
mod trace_file;
mod tree;
mod values;
mod verify;
mod watchdog;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::runtime::AnyScheduler;
use crate::{Registry, sys};
pub use bench::run_criterion;
use globals::Globals;
use output::{Outcome, exit_code};
use watchdog::catch_signals;

/// Compare parallel solvers on N-Queens and the board game Network.
#[derive(Parser)]
#[command(name = "queenside", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Show no progress
    #[arg(long, short, global = true)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// List the workloads and their solvers, or the schedulers
    List(list::Args),
    /// Time solvers against each other, checking every answer
    Bench(Box<bench::Args>),
    /// Print the tables of stored results
    Report(report::Args),
    /// Compare two stored runs; exit 1 if the new one is slower
    Diff(diff::Args),
    /// Count the solutions of N-Queens
    Count(count::Args),
    /// Show the search trees of the counting strategies, depth by depth
    Tree(tree::Args),
    /// Inspect, add up and audit the journals of a long count
    Journal(journal::Args),
    /// Estimate a count, and the time and memory that it would take
    Estimate(estimate::Args),
    /// Simulate a count on more workers than this machine has, from its measured tasks
    Replay(replay::Args),
    /// Place queens on a board, or complete one; list or count the solutions
    Solve(solve::Args),
    /// Check a placement of queens, or a stream of them
    Verify(verify::Args),
    /// The board game Network: check moves, count them, and play
    Network(network::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

/// Runs the `queenside` command line, from this process's arguments, on the solvers of `registry`.
pub fn run_cli(registry: &Registry) -> ExitCode {
    sys::address_space::limit_arenas();
    // On Windows it is for the program, and not the shell, to expand `*.journal`.
    let words = wild::args_os();
    let arguments =
        accept_schedulers(Cli::command(), &registry.schedulers()).get_matches_from(words);
    let cli = Cli::from_arg_matches(&arguments).unwrap_or_else(|error| error.exit());
    let globals = Globals::new(registry, cli.quiet, &arguments);
    let outcome = match cli.command {
        Command::List(args) => list::run(&args, &globals),
        Command::Bench(args) => bench::run(&args, &globals),
        Command::Report(args) => report::run(&args, &globals),
        Command::Diff(args) => diff::run(&args),
        Command::Completions(args) => completions::run(&args, Cli::command(), &globals),
        Command::Count(args) => count::run(&args, &globals),
        Command::Tree(args) => tree::run(&args, &globals),
        Command::Journal(args) => journal::run(&args, &globals),
        Command::Estimate(args) => estimate::run(&args, &globals),
        Command::Replay(args) => replay::run(&args, &globals),
        Command::Solve(args) => solve::run(&args, &globals),
        Command::Verify(args) => verify::run(&args, &globals),
        Command::Network(args) => network::run(&args, &globals),
    };
    exit_code(outcome)
}

/// Makes every `--scheduler` of `command` and its subcommands accept the names in `known`.
fn accept_schedulers(command: clap::Command, known: &[AnyScheduler]) -> clap::Command {
    let with_parser = |arg: clap::Arg| {
        if arg.get_id() != "scheduler" {
            return arg;
        }
        let known = known.to_vec();
        arg.value_parser(move |name: &str| AnyScheduler::find(name, &known))
    };
    command.mut_args(with_parser).mut_subcommands(|subcommand| accept_schedulers(subcommand, known))
}
