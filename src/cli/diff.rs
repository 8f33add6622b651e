//! `queenside diff`.

use std::path::PathBuf;

use super::{Outcome, output};
use crate::Error;
use crate::report::{Diff, DiffFormat, Gate};
use crate::samples::Results;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The results from before the change
    #[arg(value_name = "OLD_DIR")]
    old: PathBuf,
    /// The results from after it
    #[arg(value_name = "NEW_DIR")]
    new: PathBuf,
    /// The least slowdown that counts as a regression
    #[arg(long, value_name = "PERCENT", default_value = "5", value_parser = percent)]
    #[arg(allow_negative_numbers = true)]
    threshold: f64,
    /// Also fail for a cell that is missing, visits more nodes, or is new and wrong
    #[arg(long)]
    strict: bool,
    /// Show only the cells that changed
    #[arg(long)]
    changed: bool,
    /// How to print the comparison
    #[arg(long, value_enum, default_value_t)]
    format: DiffFormat,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

/// Parses `5`, `2.5` or `5%`.
fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    let number = number.filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or("write a percentage of zero or more, like 5 or 2.5")
}

pub(super) fn run(args: &Args) -> Result<Outcome, Error> {
    let runs = Results::open_all(&[args.old.clone(), args.new.clone()], &output::warning)?;
    let gate = Gate { threshold: args.threshold / 100.0, is_strict: args.strict };
    let diff = Diff::new(&runs[0], &runs[1], gate)?;
    diff.warnings().iter().for_each(|warning| output::warning(warning));
    let format = if args.json { DiffFormat::Json } else { args.format };
    let text = diff.render(format, args.changed, output::text_width());
    let printed = output::line(text.trim_end());
    // A reader that stops early, such as `head`, must not turn a regression into a success.
    if diff.has_regression() { Ok(Outcome::No) } else { printed.map(|()| Outcome::Yes) }
}
