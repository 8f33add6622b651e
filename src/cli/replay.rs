//! `queenside replay`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::json;

use super::count::count_at_once;
use super::options::RunOptions;
use super::trace_file::TraceFile;
use super::{Globals, Outcome, output, values};
use crate::measure::decoy;
use crate::queens::Queens;
use crate::queens::count::DEFAULT_SOLVER;
use crate::runtime::{Replay, Simulated, TraceRecorder};
use crate::stats::median;
use crate::{Context, Error, Scheduler, Simd, Solver};

/// In tasks this long, neither the clock nor a scheduler shows.
const LONG_TASK: Duration = Duration::from_micros(100);
/// The runs that measure what a task costs are repeated for about this long.
const CALIBRATION_TIME: Duration = Duration::from_millis(500);
const CONTENDED: &str = "tasks this small would wait for the queue's lock, which is not simulated";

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
    globals.unused_if(!solver.is_parallel(), "--cutoff", "this solver makes no tasks");
    globals.unused_if(!solver.is_vectorized(), "--simd", "this solver has no vector code");
    let Args { cutoff, simd, timeout, .. } = *args;
    let one_thread = RunOptions { scheduler: None, threads: Some(1), cutoff, simd, timeout };
    let recorder = Arc::new(TraceRecorder::default());
    let context = one_thread.context()?.with_observer(recorder.clone());
    let Some((_, cpu_time)) = count_at_once(solver, args.n, &context, globals)? else {
        return Ok(Outcome::No);
    };
    let mut replay = Replay::new(recorder.take(), cpu_time);
    let mut task_costs = vec![0.0; args.schedulers.len()];
    if replay.total_time < LONG_TASK.mul_f64(replay.tasks() as f64) {
        let (plain, on_each) = calibrate(args, solver, &one_thread)?;
        replay.correct_to(Duration::from_secs_f64(plain));
        let cost = |seconds: &f64| (seconds - plain).max(0.0) / replay.tasks() as f64;
        task_costs = on_each.iter().map(cost).collect();
    }
    if solver.name() == DEFAULT_SOLVER {
        replay.unchain();
    }

    let schedulers = Vec::from_iter(args.schedulers.iter().copied().zip(task_costs));
    if let Some(file) = &args.trace {
        let ((scheduler, cost), workers) = (schedulers[0], args.workers[0]);
        if replay.is_contended(scheduler, workers) {
            return Err(Error::Input(format!("there is no timeline: {CONTENDED}")));
        }
        let (solver, name) = (solver.name(), scheduler.real());
        let title = format!("{solver} ({name}×{workers}), N={}, simulated", args.n);
        file.write(&title, &replay.simulate(scheduler, cost, workers).1)?;
    }
    let print = if args.json { print_json } else { print_text };
    print(args, &replay, &schedulers).map(|()| Outcome::Yes)
}

/// The seconds of the count with no tasks at all, and on one thread of each scheduler. The runs take
/// turns, so that their differences hold on a noisy machine.
fn calibrate(
    args: &Args,
    solver: &dyn Solver<Queens>,
    options: &RunOptions,
) -> Result<(f64, Vec<f64>), Error> {
    let mut contexts = vec![options.context()?.restarted_with(|settings| settings.cutoff = None)];
    for scheduler in args.schedulers.iter().map(|scheduler| scheduler.real()) {
        let runnable = solver.admit_scheduler(scheduler).map_or(Scheduler::Steal, |()| scheduler);
        contexts.push(options.builder().scheduler(runnable).build()?);
    }
    let time = |context: &Context| {
        decoy::run(context);
        let started = Instant::now();
        solver.solve(&args.n, context).map(|_| started.elapsed().as_secs_f64())
    };
    let (started, mut rounds) = (Instant::now(), Vec::new());
    while started.elapsed() < CALIBRATION_TIME {
        rounds.push(contexts.iter().map(time).collect::<Result<Vec<_>, _>>()?);
    }
    let median_of = |it: usize| median(&Vec::from_iter(rounds.iter().map(|round| round[it])));
    let mut medians = (0..contexts.len()).filter_map(median_of);
    Ok((medians.next().expect("there is a round"), medians.collect()))
}

/// The simulated seconds, and the speed-up over the measured run.
fn predict(
    replay: &Replay,
    (scheduler, cost): (Simulated, f64),
    workers: usize,
) -> Option<(f64, f64)> {
    let simulate = || replay.simulate(scheduler, cost, workers).0.as_secs_f64();
    let seconds = (!replay.is_contended(scheduler, workers)).then(simulate)?;
    Some((seconds, replay.total_time.as_secs_f64() / seconds))
}

fn print_json(args: &Args, replay: &Replay, schedulers: &[(Simulated, f64)]) -> Result<(), Error> {
    let mut simulated = Vec::new();
    for &(scheduler, cost) in schedulers {
        for &workers in &args.workers {
            let (seconds, speedup) = predict(replay, (scheduler, cost), workers).unzip();
            simulated.push(json!({
                "scheduler": scheduler.real().name(),
                "workers": workers,
                "seconds": seconds,
                "speedup": speedup,
                "ns_per_task": cost * 1e9,
                "note": seconds.is_none().then_some(CONTENDED),
            }));
        }
    }
    output::line(json!({
        "n": args.n,
        "solver": args.solver,
        "seconds": replay.total_time.as_secs_f64(),
        "serial_seconds": replay.serial_time.as_secs_f64(),
        "tasks": replay.tasks(),
        "longest_task_seconds": replay.longest_task().as_secs_f64(),
        "simulated": simulated,
    }))
}

fn print_text(args: &Args, replay: &Replay, schedulers: &[(Simulated, f64)]) -> Result<(), Error> {
    let solver = &args.solver;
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
    for &(scheduler, cost) in schedulers {
        let charge = if cost > 0.0 { format!("{:.1} ns", cost * 1e9) } else { "nothing".into() };
        let name = scheduler.real();
        output::line(format_args!("\nSimulation of {name}, charging {charge} for a task:"))?;
        output::line("workers   seconds  speed-up  efficiency")?;
        for &workers in &args.workers {
            output::line(match predict(replay, (scheduler, cost), workers) {
                Some((seconds, speedup)) => {
                    let efficiency = 100.0 * speedup / workers as f64;
                    format!("{workers:>7}{seconds:>10.4}{speedup:>9.1}x{efficiency:>11.0}%")
                }
                None => format!("{workers:>7}  no figure: {CONTENDED}"),
            })?;
        }
    }
    Ok(())
}
