//! `queenside replay`.

use std::sync::Arc;

use serde_json::json;

use super::count::count_at_once;
use super::options::RunOptions;
use super::{Globals, Outcome, output, values};
use crate::queens::Queens;
use crate::queens::count::DEFAULT_SOLVER;
use crate::runtime::{Replay, TraceRecorder};
use crate::{Error, Simd};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The side of the board, from 0 to 32
    #[arg(value_name = "N", value_parser = values::countable_size, allow_negative_numbers = true)]
    n: u32,
    /// The numbers of workers to simulate
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = values::threads, default_value = "2,8,32,64,128")]
    workers: Vec<usize>,
    /// The strategy; `queenside list` names them
    #[arg(long, value_name = "NAME", default_value = DEFAULT_SOLVER)]
    solver: String,
    /// How deep tasks spawn tasks [default: chosen by the strategy]
    #[arg(long, value_name = "DEPTH", value_parser = values::cutoff, allow_negative_numbers = true)]
    cutoff: Option<u32>,
    /// Vector back end: auto, avx512, avx512bw, avx2, neon or portable
    #[arg(long, value_name = "NAME", default_value = "auto")]
    simd: Simd,
    /// Stop after this long: 500ms, 10s, 2h
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    timeout: Option<std::time::Duration>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let solver = globals.registry.solver::<Queens>(&args.solver)?;
    solver.admit(&args.n)?;
    let Args { cutoff, simd, timeout, .. } = *args;
    let one_thread = RunOptions { scheduler: None, threads: Some(1), cutoff, simd, timeout };
    let recorder = Arc::new(TraceRecorder::default());
    let context = one_thread.context()?.with_observer(recorder.clone());
    let Some((_, elapsed)) = count_at_once(solver, args.n, &context, globals)? else {
        return Ok(Outcome::No);
    };

    let replay = Replay::new(recorder.take(), elapsed);
    let seconds = elapsed.as_secs_f64();
    let longest = replay.longest_task().as_secs_f64();
    let serial = replay.serial_time.as_secs_f64();
    let rows = args.workers.iter().map(|&workers| (workers, replay.time_on(workers).as_secs_f64()));
    if args.json {
        let row = |(workers, time): (usize, f64)| json!({"workers": workers, "seconds": time, "speedup": seconds / time});
        output::line(json!({
            "n": args.n,
            "solver": solver.name(),
            "seconds": seconds,
            "serial_seconds": serial,
            "tasks": replay.tasks(),
            "longest_task_seconds": longest,
            "simulated": rows.map(row).collect::<Vec<_>>(),
        }))?;
        return Ok(Outcome::Yes);
    }
    let tasks = replay.tasks();
    let percent = |part: f64| 100.0 * part / seconds;
    output::line(format_args!(
        "Measured on one thread: {} at N = {}, {seconds:.3} s in {tasks} tasks.",
        solver.name(),
        args.n
    ))?;
    output::line(format_args!(
        "The longest task is {:.3}% of that; {:.3}% is outside any task.",
        percent(longest),
        percent(serial)
    ))?;
    output::line("\nSimulation of work stealing, with no cost for steals or shared caches:")?;
    output::line("workers   seconds  speed-up  efficiency")?;
    for (workers, time) in rows {
        let speedup = seconds / time;
        output::line(format_args!(
            "{workers:>7}{time:>10.4}{speedup:>9.1}x{:>11.0}%",
            100.0 * speedup / workers as f64
        ))?;
    }
    Ok(Outcome::Yes)
}
