//! `queenside verify`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::{Outcome, output, puzzle};
use crate::Error;
use crate::queens::notation::{Problem, Totals, verify_stream};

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
    /// The first column's number in lists [default: as evident from each list]
    #[arg(long, value_name = "0|1", value_parser = puzzle::base, allow_negative_numbers = true)]
    base: Option<u32>,
}

pub(super) fn run(args: &Args) -> Result<Outcome, Error> {
    if args.file.as_os_str() == "-" && args.puzzle.as_ref() == Some(&args.file) {
        let cause = "the placements and the puzzle cannot both be standard input";
        return Err(Error::Conflict(cause.into()));
    }
    let load = |path: &PathBuf| puzzle::load(path, args.base)?.puzzle(args.first_diagonals);
    let puzzle = args.puzzle.as_ref().map(load).transpose()?;
    print_totals(verify_stream(&args.file, puzzle.as_ref(), args.base, print_problem)?)
}

/// Prints a problem, and ends the check if nobody reads the output any more.
fn print_problem(problem: Problem) -> Result<ControlFlow<()>, Error> {
    let is_pipe_open = output::verdict(match problem {
        Problem::Invalid { line, reason } => format!("invalid: line {line}: {reason}"),
        Problem::Duplicate { line, first_line } => {
            format!("duplicate: line {line} repeats the placement of line {first_line}")
        }
    })?;
    Ok(if is_pipe_open { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
}

fn print_totals(totals: Totals) -> Result<Outcome, Error> {
    let Totals { right, invalid, duplicates, smallest, largest } = totals;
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
