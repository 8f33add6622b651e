//! `queenside verify`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;

use super::{Outcome, output, solve};
use crate::Error;
use crate::queens::notation::Reader;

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
    #[arg(long, value_name = "0|1", value_parser = solve::base, allow_negative_numbers = true)]
    base: Option<u32>,
}

pub(super) fn run(args: &Args) -> Result<Outcome, Error> {
    if args.file.as_os_str() == "-" && args.puzzle.as_ref() == Some(&args.file) {
        return Err(Error::Input(
            "the placements and the puzzle cannot both be standard input".into(),
        ));
    }
    let load = |path: &PathBuf| solve::load(path, args.base)?.puzzle(args.first_diagonals);
    let puzzle = args.puzzle.as_ref().map(load).transpose()?;

    let mut reader = Reader::open(&args.file)?;
    let mut first_lines = HashMap::new();
    let [mut total, mut invalid, mut duplicates] = [0u64; 3];
    let (mut smallest, mut largest) = (u32::MAX, 0);
    while let Some(board) = reader.next()? {
        total += 1;
        let line = board.line();
        let complaint = match board.check(puzzle.as_ref(), args.base) {
            Err(fault) => {
                invalid += 1;
                format!("invalid: line {line}: {fault}")
            }
            Ok(checked) => match first_lines.entry(checked.fingerprint) {
                Entry::Occupied(first) => {
                    duplicates += 1;
                    format!("duplicate: line {line} repeats the placement of line {}", first.get())
                }
                Entry::Vacant(entry) => {
                    entry.insert(line);
                    (smallest, largest) = (smallest.min(checked.size), largest.max(checked.size));
                    continue;
                }
            },
        };
        if !output::verdict(&complaint)? {
            return Ok(Outcome::No);
        }
    }

    let right = total - invalid - duplicates;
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
