//! `queenside journal merge`.

use std::path::PathBuf;

use super::{Files, words};
use crate::Error;
use crate::cli::options::RunOptions;
use crate::cli::{Globals, Outcome, count, output};
use crate::queens::long_count::check::{check, known_symmetric};
use crate::queens::long_count::gaps::Gaps;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    files: Files,
    /// Also write all the records to a new journal, which `count` can resume
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also count the solutions that a turn leaves unchanged, and check the total against them
    #[arg(long)]
    classes: bool,
    #[command(flatten)]
    run: RunOptions,
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let tally = args.files.read()?;
    let (n, gaps) = (tally.header.n, Gaps::of(&tally));
    let mut json = words::summary(&tally, &gaps);
    let without_total =
        |json| args.files.json.then(|| output::verdict(json)).transpose().map(|_| Outcome::No);
    if words::report_disputes(&tally) {
        return without_total(json);
    }
    if let Some(path) = &args.out {
        tally.write(path)?;
    }
    if !tally.is_complete() {
        output::note(format_args!("incomplete: {}", words::gap_lines(&tally, &gaps).join("\n")));
        return without_total(json);
    }

    let count_symmetric = || count::symmetric(n, &args.run.context()?, globals);
    let symmetric = args.classes.then(count_symmetric).transpose()?;
    match check(n, tally.twelfths(), symmetric.or(known_symmetric(n))) {
        Ok(checked) => {
            for text in checked.checks.iter().filter(|_| !globals.quiet) {
                output::note(format_args!("the total {text}"));
            }
            json["checks"] = checked.checks.into();
            count::print(n, checked.total, symmetric, args.files.json.then_some(json))
        }
        Err(fault) => {
            super::report_wrong_total(&fault);
            without_total(json)
        }
    }
}
