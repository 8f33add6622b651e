//! `queenside estimate`.

use std::time::Duration;

use serde_json::json;

use super::count::Resources;
use super::progress::{rough_time, watch};
use super::{Globals, Outcome, output, values};
use crate::Error;
use crate::queens::count::color_split::{Decomposition, Plan};
use crate::queens::known::{self, Report};
use crate::queens::long_count::estimate::{
    Cost, ENOUGH_SAMPLES, ENOUGH_TIMINGS, Effort, Estimator, FEWEST_SAMPLES, Total,
};
use crate::sys::memory::format_bytes;

const DEFAULT_TIME: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
#[command(mut_arg("timeout", |arg| arg.help("How long to sample [default: 30s]; with --samples, a limit")))]
pub(super) struct Args {
    /// The side of the board, from 0 to 32
    #[arg(value_name = "N", value_parser = values::countable_size, allow_negative_numbers = true)]
    n: u32,
    /// Count this many blocks, however long it takes; a seed then always gives the same interval
    #[arg(long, value_name = "K", value_parser = samples, allow_negative_numbers = true)]
    samples: Option<usize>,
    /// Chooses the sample
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Time a count by color-split-1, -2 or -3 [default: the fastest for N]
    #[arg(long, value_name = "NAME")]
    decomposition: Option<Decomposition>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: Resources,
}

fn samples(text: &str) -> Result<usize, String> {
    let range = FEWEST_SAMPLES as u64..=u32::MAX.into();
    values::number_in(text, "the number of samples", range).map(|samples| samples as usize)
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let effort = match args.samples {
        Some(samples) => Effort::Samples(samples),
        None => Effort::within(args.resources.run.timeout.unwrap_or(DEFAULT_TIME)),
    };
    // With `--samples` the steps share one deadline; otherwise each has its own.
    let builder = args.resources.builder();
    let context = match effort {
        Effort::Samples(_) => builder.clone().build()?,
        Effort::Time { timing, .. } => builder.clone().timeout(timing).build()?,
    };
    let plan = Plan::new(args.n, args.decomposition)?;
    let decomposition = plan.decomposition();
    let estimator = Estimator::new(plan, effort, args.seed, &context)?;
    let cost = watch(globals.quiet, "step 1 of 2, timing", &context, || estimator.cost(&context))?;
    let context = match effort {
        Effort::Samples(_) => context.with_fresh_progress(),
        Effort::Time { sampling, .. } => builder.timeout(sampling).build()?,
    };
    let total = watch(globals.quiet, "step 2 of 2, sampling", &context, || {
        estimator.total(&cost, &context)
    })?;

    if let Some(samples) = total.samples {
        if samples < ENOUGH_SAMPLES {
            output::warning(&format!("with only {samples} samples the interval may be too narrow"));
        }
        if cost.timed_blocks < ENOUGH_TIMINGS {
            output::warning("too few blocks were timed to trust the CPU time; sample for longer");
        }
    }
    let simd = context.simd().name();
    if args.json {
        output::line(json!({
            "n": args.n,
            "total": total.total.to_string(),
            "low": total.low.to_string(),
            "high": total.high.to_string(),
            "published": known::total(args.n).map(|total| total.to_string()),
            "reported": known::reported_total(args.n).map(|report| report.total.to_string()),
            "exact": total.samples.is_none(),
            "samples": total.samples,
            "seed": args.seed.to_string(),
            "work_sampled": total.work_sampled,
            "cpu_seconds": cost.cpu_seconds,
            "cpu_seconds_margin": cost.margin,
            "timed_blocks": cost.timed_blocks,
            "simd": simd,
            "memory_bytes": cost.bytes,
            "threads": cost.threads,
            "pieces": cost.pieces,
            "decomposition": decomposition.name(),
        }))?;
    } else {
        print_total(args.n, &total)?;
        print_cost(&cost, simd)?;
    }
    Ok(Outcome::Yes)
}

fn print_total(n: u32, total: &Total) -> Result<(), Error> {
    let name = format!("Q({n})");
    let Some(samples) = total.samples else {
        return print_row(&name, format!("{}, counted in full", total.total));
    };
    let rounded = |count: u128| format!("{:.4e}", count as f64);
    let percent = 100.0 * (total.high - total.total) as f64 / total.total.max(1) as f64;
    print_row(&name, format!("about {}, from {samples} blocks", rounded(total.total)))?;
    let (low, high) = (rounded(total.low), rounded(total.high));
    print_row("95% interval", format!("{low} to {high} (±{percent:.2}%)"))?;
    if let Some(Report { total, source }) = known::reported_total(n) {
        print_row("reported", format!("{}, unconfirmed, by {source}", rounded(total)))?;
    }
    known::total(n).map_or(Ok(()), |known| print_row("published", rounded(known)))
}

fn print_cost(cost: &Cost, simd: &str) -> Result<(), Error> {
    let Cost { cpu_seconds, margin, timed_blocks: blocks, threads, bytes, pieces } = *cost;
    let time = rough_time(cpu_seconds);
    let margin = margin.map(|margin| format!(" (±{:.0}%)", 100.0 * margin / cpu_seconds));
    let margin = margin.unwrap_or_default();
    print_row("CPU time", format!("about {time}{margin} with {simd}, from {blocks} timed blocks"))?;
    let noun = if threads == 1 { "thread" } else { "threads" };
    print_row("memory", format!("at most {} on {threads} {noun}", format_bytes(bytes)))?;
    let each = rough_time(cpu_seconds / pieces.max(1) as f64);
    print_row("pieces", format!("{pieces}, of about {each} each"))
}

fn print_row(name: &str, text: String) -> Result<(), Error> {
    output::line(format_args!("{name:<14}{text}"))
}
