//! `queenside network perft`.

use std::time::Instant;

use serde_json::{Map, json};

use crate::cli::options::RunOptions;
use crate::cli::{Globals, Outcome, catch_signals, output, progress, values};
use crate::network::perft::{MAX_DEPTH, PerftInput};
use crate::network::workloads::PerftWorkload;
use crate::network::{BitboardChecker, Checker, Position};
use crate::{Error, Verdict, Workload};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The length of the sequences, from 0 to 20; wins and draws do not end them
    #[arg(value_parser = depth, allow_negative_numbers = true)]
    depth: u32,
    /// 'start', or 8 rows joined by '/', a space, and w or b
    #[arg(default_value = "start")]
    position: Position,
    /// Print a line for each first move: the move, and the sequences that begin with it
    #[arg(long)]
    divide: bool,
    /// The checker: array or bitboard
    #[arg(long, value_name = "NAME", default_value = BitboardChecker::NAME)]
    solver: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunOptions,
}

fn depth(text: &str) -> Result<u32, String> {
    values::number_in(text, "the depth", 0..=MAX_DEPTH.into()).map(|depth| depth as u32)
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let &Args { depth, position, .. } = args;
    let solver = globals.registry.solver::<PerftWorkload>(&args.solver)?;
    globals.unused_by(solver);
    let builder = args.run.builder().interrupt(catch_signals());
    let started = Instant::now();
    // Each count has a context, and so a progress bar, of its own; they share the time limit.
    let count = |label: &str, input: PerftInput| {
        let mut builder = builder.clone();
        if let Some(timeout) = args.run.timeout {
            builder = builder.timeout(timeout.saturating_sub(started.elapsed()));
        }
        let context = builder.build()?;
        let solve = || Error::catch_panic(|| solver.solve(&input, &context));
        progress::watch(globals.quiet, label, &context, solve)
    };

    let whole = PerftInput { position, depth };
    let mut total = 0;
    let mut parts = Map::new();
    if args.divide {
        let too_shallow = || Error::Input("--divide needs a depth of at least 1".into());
        let moves = whole.divide().ok_or_else(too_shallow)?;
        for (number, &(mv, rest)) in (1..).zip(&moves) {
            let part = count(&format!("perft {depth}, move {number} of {}", moves.len()), rest)?;
            total += part;
            if args.json {
                parts.insert(mv.to_string(), part.to_string().into());
            } else {
                output::line(format_args!("{mv} {part}"))?;
            }
        }
    } else {
        total = count(&format!("perft {depth}"), whole)?;
    }
    if let Verdict::Wrong(reason) = PerftWorkload.check(&whole, &total) {
        output::note(format_args!("error: wrong answer: {} {reason}", solver.name()));
        return Ok(Outcome::No);
    }

    if args.json {
        output::line(json!({
            "position": position.to_string(),
            "depth": depth,
            "total": total.to_string(),
            "moves": args.divide.then_some(parts),
            "solver": solver.name(),
            "seconds": started.elapsed().as_secs_f64(),
        }))?;
    } else if !args.divide {
        output::line(total)?;
    } else if !globals.quiet {
        output::note(format_args!("total: {total}"));
    }
    Ok(Outcome::Yes)
}
