//! The command line. A file per command: arguments in, library call, text out.

mod bench;
mod completions;
mod count;
mod diff;
mod estimate;
mod journal;
mod list;
mod lists;
mod network;
mod options;
mod output;
mod progress;
mod replay;
mod report;
mod solve;
mod values;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::{Error, Interrupt, Registry};
pub use bench::run_criterion;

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
    /// List the workloads and their solvers
    List(list::Args),
    /// Time solvers against each other, checking every answer
    Bench(Box<bench::Args>),
    /// Print the tables of stored results
    Report(report::Args),
    /// Compare two stored runs; exit 1 if the new one is slower
    Diff(diff::Args),
    /// Count the solutions of N-Queens
    Count(count::Args),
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

/// What every command is given.
struct Shell<'a> {
    registry: &'a Registry,
    quiet: bool,
}

/// How a command ended, if not with an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    /// Done, or yes: exit code 0.
    Yes,
    /// Illegal, invalid, unsatisfiable, incomplete, wrong or slower: exit code 1.
    No,
    /// The solver gave up with no answer: exit code 3, as for a timeout.
    Unknown,
}

/// Runs the `queenside` command line, from this process's arguments, on the solvers of `registry`.
pub fn run_cli(registry: &Registry) -> ExitCode {
    let cli = Cli::parse();
    let shell = Shell { registry, quiet: cli.quiet };
    let outcome = match cli.command {
        Command::List(args) => list::run(&args, &shell),
        Command::Bench(args) => bench::run(&args, &shell),
        Command::Report(args) => report::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Completions(args) => completions::run(&args, &shell),
        Command::Count(args) => count::run(&args, &shell),
        Command::Journal(args) => journal::run(&args, &shell),
        Command::Estimate(args) => estimate::run(&args, &shell),
        Command::Replay(args) => replay::run(&args, &shell),
        Command::Solve(args) => solve::run(&args, &shell),
        Command::Verify(args) => verify::run(&args),
        Command::Network(args) => network::run(&args, &shell),
    };
    exit_code(outcome)
}

/// Also prints the error, if there is one.
fn exit_code(outcome: Result<Outcome, Error>) -> ExitCode {
    ExitCode::from(match outcome {
        Ok(Outcome::Yes) => 0,
        Ok(Outcome::No) => 1,
        Ok(Outcome::Unknown) => 3,
        Err(Error::Io { source, .. }) if source.kind() == std::io::ErrorKind::BrokenPipe => 0,
        Err(error) => {
            output::note(format_args!("error: {error}"));
            match error {
                Error::Timeout => 3,
                Error::Interrupted => 130,
                _ => 2,
            }
        }
    })
}

/// From now on Ctrl-C and SIGTERM raise the returned flag, for a command that has work to save.
/// Until then they end the process at once, which suits a command that waits for input.
fn catch_signals() -> Interrupt {
    static INTERRUPT: std::sync::LazyLock<Interrupt> = std::sync::LazyLock::new(|| {
        let interrupt = Interrupt::new();
        let flag = interrupt.clone();
        // Fails only if the program that embeds us has a handler of its own, which then stays.
        let _ = ctrlc::set_handler(move || {
            flag.raise();
            // An outside solver may never poll, and a read may never return.
            std::thread::sleep(options::GRACE);
            output::note("error: interrupted");
            std::process::exit(130);
        });
        interrupt
    });
    INTERRUPT.clone()
}
