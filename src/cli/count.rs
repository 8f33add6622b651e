//! `queenside count`.

use serde_json::json;

use super::options::RunOptions;
use super::{Outcome, Shell, catch_signals, output, progress, values};
use crate::queens::Queens;
use crate::queens::count::{DEFAULT_SOLVER, Symmetric};
use crate::{Error, Verdict, Workload};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The side of the board, from 0 to 32
    #[arg(value_name = "N", value_parser = values::countable_size, allow_negative_numbers = true)]
    n: u32,
    /// The strategy; `queenside list` names them
    #[arg(long, value_name = "NAME", default_value = DEFAULT_SOLVER)]
    solver: String,
    /// Also count the classes under symmetry, and the solutions that a turn leaves unchanged
    #[arg(long)]
    classes: bool,
    /// Bound on peak memory: 512M, 4G [default: half of the machine's or container's]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    memory: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunOptions,
}

pub(super) fn run(args: &Args, shell: &Shell) -> Result<Outcome, Error> {
    let solver = shell.registry.solver::<Queens>(&args.solver)?;
    solver.admit(&args.n)?;
    let mut builder = args.run.builder().interrupt(catch_signals());
    if let Some(bytes) = args.memory {
        builder = builder.memory(bytes);
    }
    let context = builder.build()?;

    let started = std::time::Instant::now();
    let solve = || Error::catch_panic(|| solver.solve(&args.n, &context));
    let total = progress::watch(shell, &format!("Q({})", args.n), &context, solve)?;
    let seconds = started.elapsed().as_secs_f64();
    let mut json = json!({
        "n": args.n,
        "solver": solver.name(),
        "scheduler": context.scheduler().name(),
        "threads": context.threads_used(),
        "simd": solver.is_vectorized().then(|| context.simd().name()),
        "seconds": seconds,
    });
    if let Verdict::Wrong(reason) = Queens.check(&args.n, &total) {
        output::note(format_args!("error: wrong answer: {} {reason}", solver.name()));
        return Ok(Outcome::No);
    }

    let mut counts = vec![("total", total)];
    if args.classes {
        let symmetric = Symmetric::count(args.n, &context)?;
        let Some(fundamental) = symmetric.fundamental(args.n, total) else {
            output::note(format_args!(
                "error: wrong answer: {total} solutions do not make whole classes"
            ));
            return Ok(Outcome::No);
        };
        counts.push(("fundamental", fundamental));
        counts.push(("half_turn", symmetric.half_turn));
        counts.push(("quarter_turn", symmetric.quarter_turn));
    }

    if args.json {
        counts.iter().for_each(|(name, count)| json[name] = count.to_string().into());
        output::line(json)?;
    } else if args.classes {
        counts
            .iter()
            .try_for_each(|(name, count)| output::line(format_args!("{name:<13}{count}")))?;
    } else {
        output::line(total)?;
    }
    Ok(Outcome::Yes)
}
