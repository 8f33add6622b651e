//! `queenside verify`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::{Globals, Outcome, output, puzzle};
use crate::Error;
use crate::queens::notation::{Hints, Notation, Problem, Totals, verify_stream};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A placement or a stream of them, in any format; - for standard input
    #[arg(value_name = "FILE|-")]
    file: PathBuf,
    /// The puzzle that they must solve, or just the size that they must have
    #[arg(long, value_name = "FILE|N")]
    puzzle: Option<PathBuf>,
    /// Exclude only the first K diagonals that the puzzle lists
    #[arg(long, value_name = "K", requires = "puzzle", allow_negative_numbers = true)]
    first_diagonals: Option<usize>,
    /// The notation of the placements [default: as evident from each]
    #[arg(long, value_name = "NOTATION")]
    from: Option<Notation>,
    /// The first column's number in lists [default: as evident from each list]
    #[arg(long, value_name = "0|1", value_parser = puzzle::base, allow_negative_numbers = true)]
    base: Option<u32>,
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    if args.file.as_os_str() == "-" && args.puzzle.as_ref() == Some(&args.file) {
        let cause = "the placements and the puzzle cannot both be standard input";
        return Err(Error::Conflict(cause.into()));
    }
    let hints = Hints { notation: None, base: args.base };
    let file = args.puzzle.as_ref().map(|path| puzzle::load(path, hints)).transpose()?;
    let puzzle = file.as_ref().map(|file| file.puzzle(args.first_diagonals)).transpose()?;

    let mut printed = Ok(true);
    let report = |problem| {
        printed = print_problem(problem);
        if let Ok(true) = printed { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let hints = Hints { notation: args.from, ..hints };
    let totals = verify_stream(&args.file, puzzle.as_ref(), hints, report);
    printed?;
    let totals = totals.map_err(|error| puzzle::with_hint(error, &args.file))?;
    let has_base = totals.has_base || file.is_some_and(|file| file.has_base);
    globals.unused_if(!has_base, "--base", "no list of numbers is read");
    print_totals(totals)
}

/// Prints a problem, and returns whether anybody still reads the output.
fn print_problem(problem: Problem) -> Result<bool, Error> {
    output::verdict(match problem {
        Problem::Invalid { line, reason } => format!("invalid: line {line}: {reason}"),
        Problem::Duplicate { line, first_line, is_other_notation } => {
            let hint = if is_other_notation {
                "; if it is only shown twice, choose a notation with --from"
            } else {
                ""
            };
            format!("duplicate: line {line} repeats the placement of line {first_line}{hint}")
        }
    })
}

fn print_totals(totals: Totals) -> Result<Outcome, Error> {
    let Totals { right, invalid, duplicates, smallest, largest, note, .. } = totals;
    note.iter().for_each(output::note);
    let total = right + invalid + duplicates;
    if right < total {
        if total > 1 {
            output::verdict(format_args!(
                "{total} placements: {right} right, {invalid} invalid, {duplicates} duplicate"
            ))?;
        }
        return Ok(Outcome::No);
    }
    if smallest < largest {
        output::warning("the boards differ in size; --puzzle N holds them to one");
    }
    output::line(match total {
        1 => format!("valid: N = {largest}"),
        _ if smallest == largest => format!("valid: {total} distinct placements, N = {largest}"),
        _ => format!("valid: {total} distinct placements, N = {smallest} to {largest}"),
    })?;
    Ok(Outcome::Yes)
}
