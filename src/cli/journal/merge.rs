//! `queenside journal merge`.

use std::path::PathBuf;

use super::describe;
use super::files::Files;
use crate::Error;
use crate::cli::options::RunOptions;
use crate::cli::{Globals, Outcome, count, output};
use crate::queens::long_count::check::check;
use crate::queens::long_count::gaps::Gaps;
use crate::queens::long_count::write_merged;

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
    // First, so that a flag that is refused leaves no file behind.
    let context = args.classes.then(|| args.run.context()).transpose()?;
    let flags = "--scheduler --threads --cutoff --timeout";
    globals.unused_if(!args.classes, flags, "a merge without --classes counts nothing");
    globals.unused_if(true, "--simd", "a merge uses no vector back end");
    let journals = args.files.read()?;
    let n = journals.header.n;
    let gaps = Gaps::of(&journals);
    let mut json = describe::summary_json(&journals, &gaps);
    let end_without_total = |json| {
        if args.files.json {
            output::verdict(json)?;
        }
        Ok(Outcome::No)
    };
    if !journals.conflicts.is_empty() {
        describe::note_conflicts(&journals);
        return end_without_total(json);
    }
    if let Some(path) = &args.out {
        write_merged(&journals, path, &output::warning)?;
    }
    if !journals.is_complete() {
        output::note(format_args!("incomplete: {}", describe::gaps(&journals, &gaps)));
        return end_without_total(json);
    }

    let symmetric = context.map(|context| count::symmetric(n, &context, globals)).transpose()?;
    let checked = match check(n, journals.twelfths(), symmetric) {
        Ok(checked) => checked,
        Err(fault) => {
            describe::note_wrong_total(&fault);
            return end_without_total(json);
        }
    };
    let hint = if checked.is_congruence_checked { "" } else { ": --classes counts those" };
    let checks = [checked.comparison, checked.congruence + hint];
    if !globals.quiet {
        checks.iter().for_each(|text| output::note(format_args!("the total {text}")));
    }
    json["checks"] = checks.into();
    count::print(n, checked.total, symmetric, args.files.json.then_some(json))
}
