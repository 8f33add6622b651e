//! `queenside count`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::journal::count::{self as journaled, Ending, JournaledCount};
use super::options::RunOptions;
use super::trace_file::TraceFile;
use super::{Globals, Outcome, catch_signals, output, progress, values};
use crate::queens::Queens;
use crate::queens::count::color_split::ColorSplit;
use crate::queens::count::{DEFAULT_SOLVER, Symmetric};
use crate::runtime::TimelineRecorder;
use crate::samples::OWN_THREADS;
use crate::{Context, ContextBuilder, Error, Registry, Scheduler, Solver, Verdict, Workload, sys};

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
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write which worker ran each task, and when: FILE.svg, or FILE.json for Perfetto
    #[arg(long, value_name = "FILE")]
    trace: Option<TraceFile>,
    #[command(flatten)]
    long: journaled::Args,
    #[command(flatten)]
    resources: Resources,
}

/// The flags of every command that counts.
#[derive(clap::Args)]
pub(super) struct Resources {
    #[command(flatten)]
    pub(super) run: RunOptions,
    /// Bound on peak memory: 512M, 4G [default: half of the machine's or container's]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes, help_heading = "Running")]
    memory: Option<u64>,
}

impl Resources {
    /// The settings that these flags ask for; Ctrl-C and SIGTERM stop the work.
    pub(super) fn builder(&self) -> ContextBuilder {
        let builder = self.run.builder().interrupt(catch_signals());
        match self.memory {
            Some(bytes) => builder.memory(bytes),
            None => builder,
        }
    }

    pub(super) fn context(&self) -> Result<Context, Error> {
        self.builder().build()
    }
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let solver = globals.registry.solver::<Queens>(&args.solver)?;
    solver.admit(&args.n)?;
    if args.long.journal.is_some() && solver.name() != DEFAULT_SOLVER {
        let name = solver.name();
        return Err(Error::Conflict(format!("only {DEFAULT_SOLVER} keeps a journal, not {name}")));
    }
    let chosen = args
        .long
        .decomposition
        .filter(|_| solver.name() == DEFAULT_SOLVER)
        .map(|it| ColorSplit(Some(it)));
    let solver = chosen.as_ref().map_or(solver, |chosen| chosen);
    check_trace_is_not_journal(args)?;
    let context = args.resources.context()?;
    args.resources.run.admit(solver, &context)?;
    if let (Some(_), Some(scheduler)) = (&args.trace, &args.resources.run.scheduler) {
        scheduler
            .admit_any_task()
            .map_err(|cause| Error::Input(format!("--trace cannot watch it: {cause}")))?;
    }
    let scheduler = match (solver.has_own_threads(), solver.is_parallel()) {
        (true, _) => OWN_THREADS,
        (_, true) => context.scheduler_name(),
        _ => Scheduler::Serial.name(),
    };
    globals.unused_by(solver);
    let is_other = solver.name() != DEFAULT_SOLVER;
    globals.unused_if(is_other, "--decomposition", &format!("only {DEFAULT_SOLVER} has one"));
    // A user's own solver may well heed the bound.
    let is_unbound = is_other && Registry::standard().solver::<Queens>(solver.name()).is_ok();
    globals.unused_if(is_unbound, "--memory", &format!("{} needs next to none", solver.name()));

    let started = Instant::now();
    let mut json = json!({
        "n": args.n,
        "solver": solver.name(),
        "scheduler": scheduler,
        "simd": solver.is_vectorized().then(|| context.simd().name()),
    });
    let mut count = |context: &Context| match &args.long.journal {
        Some(path) => {
            JournaledCount { args: &args.long, path, context, globals }.run(args.n, &mut json)
        }
        None => {
            let total = count_at_once(solver, args.n, context, globals)?;
            Ok(total.map_or(Ending::Wrong, |(total, _)| Ending::Total(total)))
        }
    };
    let recorder = Arc::new(TimelineRecorder::new(context.threads()));
    let ending = match args.trace {
        Some(_) => count(&context.with_observer(recorder.clone())),
        None => count(&context),
    };
    let threads = if scheduler == Scheduler::Serial.name() { 1 } else { context.threads_used() };
    json["threads"] = threads.into();
    json["seconds"] = started.elapsed().as_secs_f64().into();

    // A count that was stopped still has a timeline, but one that was refused has none.
    let writes_trace = match ending {
        Ok(Ending::OtherRank(_)) => false,
        Ok(_) | Err(Error::Timeout | Error::Interrupted) => true,
        Err(_) => false,
    };
    let title = format!("{} ({scheduler}×{threads}), N={}", solver.name(), args.n);
    let traced = match &args.trace {
        // Checked again: a link, or a name in capitals, resolves only once the journal exists.
        Some(file) if writes_trace => check_trace_is_not_journal(args)
            .and_then(|()| file.write(&title, &recorder.take(threads))),
        _ => Ok(()),
    };

    // A trace that cannot be written must not cost the user the total.
    let outcome = print_ending(ending?, json, args, &context, globals)?;
    traced.map(|()| outcome)
}

/// Fails if the trace would replace the journal.
fn check_trace_is_not_journal(args: &Args) -> Result<(), Error> {
    match (&args.trace, &args.long.journal) {
        (Some(trace), Some(journal)) if sys::is_same_file(&trace.path, journal) => {
            let name = journal.display();
            Err(Error::Conflict(format!("{name} is the journal; give --trace another file")))
        }
        _ => Ok(()),
    }
}

fn print_ending(
    ending: Ending,
    json: Value,
    args: &Args,
    context: &Context,
    globals: &Globals,
) -> Result<Outcome, Error> {
    match ending {
        Ending::Total(total) => {
            let symmetric =
                args.classes.then(|| symmetric(args.n, context, globals)).transpose()?;
            print(args.n, total, symmetric, args.json.then_some(json))
        }
        Ending::Shard if args.json => output::line(json).map(|()| Outcome::Yes),
        Ending::Shard => Ok(Outcome::Yes),
        Ending::Wrong => Ok(Outcome::No),
        Ending::OtherRank(result) => result.map(|()| Outcome::Yes),
    }
}

/// Counts without a journal, showing progress. Returns the total and the CPU time that this thread
/// spent in the solver; or `None`, after telling the user, if the total is wrong.
pub(super) fn count_at_once(
    solver: &dyn Solver<Queens>,
    n: u32,
    context: &Context,
    globals: &Globals,
) -> Result<Option<(u128, Duration)>, Error> {
    let solve = || {
        let started = sys::thread_time();
        Ok((solver.solve(&n, context)?, sys::thread_time().saturating_sub(started)))
    };
    let label = format!("Q({n})");
    let (total, cpu_time) =
        progress::watch(globals.quiet, &label, context, || Error::catch_panic(solve))?;
    if let Verdict::Wrong(reason) = Queens.check(&n, &total) {
        output::note(format_args!("error: wrong answer: {} {reason}", solver.name()));
        return Ok(None);
    }
    Ok(Some((total, cpu_time)))
}

/// Counts the symmetric solutions, with progress of its own but the same deadline.
pub(super) fn symmetric(n: u32, context: &Context, globals: &Globals) -> Result<Symmetric, Error> {
    let context = context.with_fresh_progress();
    progress::watch(globals.quiet, "symmetric solutions", &context, || {
        Symmetric::count(n, &context)
    })
}

/// Prints a total, and with `symmetric` also its classes under symmetry. With `json`, they are
/// added to that object, which is printed instead.
pub(super) fn print(
    n: u32,
    total: u128,
    symmetric: Option<Symmetric>,
    json: Option<Value>,
) -> Result<Outcome, Error> {
    let mut counts = vec![("total", total)];
    if let Some(symmetric) = symmetric {
        let Some(fundamental) = symmetric.fundamental(n, total) else {
            output::note(format_args!(
                "error: wrong answer: {total} solutions do not make whole classes"
            ));
            return Ok(Outcome::No);
        };
        counts.push(("fundamental", fundamental));
        counts.push(("half_turn", symmetric.half_turn));
        counts.push(("quarter_turn", symmetric.quarter_turn));
    }

    if let Some(mut json) = json {
        // As strings, since many readers of JSON would round such large numbers.
        counts.iter().for_each(|(name, count)| json[name] = count.to_string().into());
        output::line(json)?;
    } else if symmetric.is_some() {
        for (name, count) in counts {
            output::line(format_args!("{name:<13}{count}"))?;
        }
    } else {
        output::line(total)?;
    }
    Ok(Outcome::Yes)
}
