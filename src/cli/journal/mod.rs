//! `queenside journal`, and `queenside count --journal`.

mod audit;
pub(super) mod count;
mod merge;
mod status;
mod words;

use std::path::PathBuf;

use super::{Globals, Outcome, output};
use crate::Error;
use crate::queens::long_count::tally::Tally;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show what is done, by whom, and what is left
    Status(Files),
    /// Add up journals; print the total only if every piece is there
    Merge(merge::Args),
    /// Count a random sample of the pieces again, by a different route
    Audit(audit::Args),
}

#[derive(clap::Args)]
struct Files {
    /// Journals of one count, in any order; they may overlap, and be in use
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Files {
    fn read(&self) -> Result<Tally, Error> {
        Tally::read(&self.paths, &output::warning)
    }
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    match &args.command {
        Command::Status(files) => status::run(files),
        Command::Merge(args) => merge::run(args, globals),
        Command::Audit(args) => audit::run(args, globals),
    }
}

fn report_wrong_total(fault: &str) {
    output::note(format_args!(
        "error: wrong answer: {fault}; `queenside journal audit` looks for the wrong piece"
    ));
}
