//! `queenside journal`, and `queenside count --journal`.

mod audit;
pub(super) mod count;
mod describe;
mod files;
mod merge;
mod status;

use super::{Globals, Outcome};
use crate::Error;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show what is done, by whom, and what is left
    Status(files::Files),
    /// Add up journals; print the total only if every piece is there
    Merge(merge::Args),
    /// Count a random sample of the pieces again, by a different route
    Audit(audit::Args),
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    match &args.command {
        Command::Status(files) => status::run(files),
        Command::Merge(args) => merge::run(args, globals),
        Command::Audit(args) => audit::run(args, globals),
    }
}
