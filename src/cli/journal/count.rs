//! `queenside count --journal`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::words::shell_line;
use crate::campaign::check::{check, known_symmetric};
use crate::campaign::{Shard, Shift};
use crate::cli::{Outcome, Shell, output, progress};
use crate::queens::count::color_split::Plan;
use crate::{Context, Error};

#[derive(clap::Args)]
#[command(next_help_heading = "Long counts")]
#[group(id = "long")]
pub(in crate::cli) struct Args {
    /// Record each finished piece in FILE; the same command resumes
    #[arg(long, value_name = "FILE")]
    pub(in crate::cli) journal: Option<PathBuf>,
    /// Count only share I of K, from 1/K to K/K; `journal merge` adds them up
    #[arg(long, value_name = "I/K", requires = "journal", conflicts_with = "classes")]
    shard: Option<Shard>,
}

/// How a journaled count ended, if not with an error.
pub(in crate::cli) enum Ending {
    Total(u128),
    /// This process has finished its share, and there is no total to print.
    Shard,
    Silent(Outcome),
}

/// Counts what the journal at `path` lacks, and adds what there is to say of it to `json`.
pub(in crate::cli) fn run(
    args: &Args,
    n: u32,
    path: &Path,
    context: &Context,
    shell: &Shell,
    json: &mut Value,
) -> Result<Ending, Error> {
    let plan = Plan::new(n)?;
    let shift = Shift::open(n, &plan, path, args.shard.unwrap_or(Shard::WHOLE), context)?;
    let label = args.shard.map_or(format!("Q({n})"), |shard| format!("Q({n}), shard {shard}"));
    let saved = || {
        let (standing, name) = (shift.standing(), path.display());
        format!("{name} has {} of {} pieces", standing.pieces_done, standing.pieces)
    };
    let resumed = shift.standing().pieces_done;
    if resumed > 0 && !shell.quiet {
        output::note(format_args!("{label}: resuming; {}", saved()));
    }
    if let Err(error) = progress::watch(shell, &label, context, || shift.run(context)) {
        let command = shell_line(std::env::args_os().map(|word| word.to_string_lossy().into()));
        output::note(format_args!("{label}: {}; to resume, run\n  {command}", saved()));
        return Err(error);
    }

    let standing = shift.standing();
    json["pieces"] = standing.pieces.into();
    json["pieces_resumed"] = resumed.into();
    json["cpu_seconds"] = standing.cpu_seconds.into();
    if let Some(shard) = args.shard {
        json["shard"] = shard.to_string().into();
        if !shell.quiet {
            output::note(format_args!("{label}: finished; {}", saved()));
        }
        return Ok(Ending::Shard);
    }
    Ok(match check(n, standing.twelfths, known_symmetric(n)) {
        Ok(checked) => Ending::Total(checked.total),
        Err(fault) => {
            super::report_wrong_total(&fault);
            Ending::Silent(Outcome::No)
        }
    })
}
