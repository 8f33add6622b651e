//! `queenside solve`.

use std::io::{self, BufWriter, IsTerminal, Write};

use super::options::RunOptions;
use super::{Outcome, Shell, output, progress, values};
use crate::Error;
use crate::queens::notation::{Format, Writer};
use crate::queens::solve::{Listing, Step};
use crate::queens::{Puzzle, verify};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The side of the board
    #[arg(value_name = "N", value_parser = values::countable_size, allow_negative_numbers = true)]
    n: u32,
    /// List every solution, in lexicographic order
    #[arg(long, required = true)]
    all: bool,
    /// List one solution of each class under turning and mirroring
    #[arg(long)]
    fundamental: bool,
    /// List at most this many solutions
    #[arg(long, value_name = "K")]
    max: Option<u64>,
    /// How to print solutions [default: grid]
    #[arg(long)]
    format: Option<Format>,
    /// The number of the first column [default: 1]
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u32).range(0..=1))]
    base: Option<u32>,
    #[command(flatten)]
    run: RunOptions,
}

pub(super) fn run(args: &Args, shell: &Shell) -> Result<Outcome, Error> {
    let (puzzle, context) = (Puzzle::new(args.n)?, args.run.context()?);
    let mut writer = Writer {
        out: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
        format: args.format.unwrap_or(Format::default_for(args.n)),
        base: args.base.unwrap_or(1),
    };
    let shell = Shell { quiet: shell.quiet || io::stdout().is_terminal(), ..*shell };
    progress::watch(&shell, "listing", &context, || {
        let mut listing = Listing::new(&puzzle, args.fundamental, &context)?;
        let mut listed = 0;
        while args.max != Some(listed) {
            match listing.step()? {
                Step::Found(solution) => {
                    verify(&puzzle, &solution).map_err(|fault| Error::Failed(fault.to_string()))?;
                    listed += 1;
                    writer.case(listed, &solution)
                }
                Step::Paused => writer.out.flush(),
                Step::Exhausted if listed > 0 => break,
                Step::Exhausted => {
                    output::note("unsatisfiable: there is no solution");
                    return Ok(Outcome::No);
                }
            }
            .map_err(Error::io("standard output"))?;
        }
        writer.out.flush().map_err(Error::io("standard output"))?;
        Ok(Outcome::Yes)
    })
}
