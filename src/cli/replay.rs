//! `queenside replay`.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::count::count_at_once;
use super::options::RunOptions;
use super::trace_file::TraceFile;
use super::{Globals, Outcome, output, values};
use crate::queens::Queens;
use crate::queens::count::DEFAULT_SOLVER;
use crate::runtime::{Replay, Simulated, TraceRecorder};
use crate::{Error, Simd};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The side of the board, from 0 to 32
    #[arg(value_name = "N", value_parser = values::countable_size, allow_negative_numbers = true)]
    n: u32,
    /// The numbers of workers to simulate
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = values::threads, default_value = "2,8,32,64,128")]
    workers: Vec<usize>,
    /// The schedulers to simulate
    #[arg(id = "simulated", long = "scheduler", value_name = "LIST", value_delimiter = ',')]
    #[arg(default_value = "steal")]
    schedulers: Vec<Simulated>,
    /// Write the timeline of one scheduler on one number of workers: FILE.svg or FILE.json
    #[arg(long, value_name = "FILE")]
    trace: Option<TraceFile>,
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
    timeout: Option<Duration>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let solver = globals.registry.solver::<Queens>(&args.solver)?;
    solver.admit(&args.n)?;
    if solver.has_own_threads() {
        let name = solver.name();
        return Err(Error::Input(format!("{name} has its own threads, and so no tasks to replay")));
    }
    if args.trace.is_some() && (args.schedulers.len() > 1 || args.workers.len() > 1) {
        return Err(Error::Input(
            "--trace takes one scheduler and one number of workers, like --workers 64".into(),
        ));
    }
    let Args { cutoff, simd, timeout, .. } = *args;
    let one_thread = RunOptions { scheduler: None, threads: Some(1), cutoff, simd, timeout };
    let recorder = Arc::new(TraceRecorder::default());
    let context = one_thread.context()?.with_observer(recorder.clone());
    let Some((_, cpu_time)) = count_at_once(solver, args.n, &context, globals)? else {
        return Ok(Outcome::No);
    };
    let mut replay = Replay::new(recorder.take(), cpu_time);
    if solver.name() == DEFAULT_SOLVER {
        replay.unchain();
    }

    if let Some(file) = &args.trace {
        let (scheduler, workers) = (args.schedulers[0], args.workers[0]);
        let title = format!("{} ({scheduler}×{workers}), N={}, simulated", solver.name(), args.n);
        file.write(&title, &replay.simulate(scheduler, workers).1)?;
    }
    if args.json {
        print_json(args, solver.name(), &replay)?;
    } else {
        print_text(args, solver.name(), &replay)?;
    }
    Ok(Outcome::Yes)
}

/// The simulated seconds, and the speed-up over the measured run.
fn time_and_speedup(replay: &Replay, scheduler: Simulated, workers: usize) -> (f64, f64) {
    let seconds = replay.simulate(scheduler, workers).0.as_secs_f64();
    (seconds, replay.total_time.as_secs_f64() / seconds)
}

fn print_json(args: &Args, solver: &str, replay: &Replay) -> Result<(), Error> {
    let mut simulated = Vec::new();
    for &scheduler in &args.schedulers {
        for &workers in &args.workers {
            let (seconds, speedup) = time_and_speedup(replay, scheduler, workers);
            simulated.push(json!({
                "scheduler": scheduler.to_string(),
                "workers": workers,
                "seconds": seconds,
                "speedup": speedup,
            }));
        }
    }
    output::line(json!({
        "n": args.n,
        "solver": solver,
        "seconds": replay.total_time.as_secs_f64(),
        "serial_seconds": replay.serial_time.as_secs_f64(),
        "tasks": replay.tasks(),
        "longest_task_seconds": replay.longest_task().as_secs_f64(),
        "simulated": simulated,
    }))
}

fn print_text(args: &Args, solver: &str, replay: &Replay) -> Result<(), Error> {
    let percent = |part: Duration| 100.0 * part.div_duration_f64(replay.total_time);
    output::line(format_args!(
        "Measured on one thread: {solver} at N = {}, {:.3} s in {} tasks.",
        args.n,
        replay.total_time.as_secs_f64(),
        replay.tasks()
    ))?;
    output::line(format_args!(
        "The longest task is {:.3}% of that; {:.3}% is outside any task.",
        percent(replay.longest_task()),
        percent(replay.serial_time)
    ))?;
    for &scheduler in &args.schedulers {
        output::line(format_args!(
            "\nSimulation of {scheduler}, with no cost for scheduling or shared caches:"
        ))?;
        output::line("workers   seconds  speed-up  efficiency")?;
        for &workers in &args.workers {
            let (seconds, speedup) = time_and_speedup(replay, scheduler, workers);
            let efficiency = 100.0 * speedup / workers as f64;
            output::line(format_args!(
                "{workers:>7}{seconds:>10.4}{speedup:>9.1}x{efficiency:>11.0}%"
            ))?;
        }
    }
    Ok(())
}
