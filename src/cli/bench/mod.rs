//! `queenside bench`, and the same under `cargo bench`.

mod args;
mod cargo;
mod programs;
mod shared;

pub(super) use args::Args;
pub use cargo::run_criterion;
use shared::Ending;

use super::progress::Bar;
use super::{Globals, Outcome, catch_signals, output};
use crate::measure::benchmark::Benchmark;
use crate::measure::clock::SystemClock;
use crate::measure::plan::Plan;
use crate::measure::rows::{PlanRow, Request};
use crate::measure::{checksums, command, machine};
use crate::report::{Report, warnings};
use crate::samples::{Host, IfOccupied, Recorder};
use crate::sys::Counters;
use crate::{Context, Error, Registry};

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let request = args.request();
    let plans = plans(args, globals.registry, &request)?;
    args.warn_if_unused(&plans, globals);
    args.warn_of_programs(&plans[0]);
    for note in plans[0].cases.iter().flat_map(|case| case.notes()) {
        output::warning(note);
    }
    let mut settings = Context::builder().interrupt(catch_signals()).on_warning(output::warning);
    if let Some(bytes) = args.memory {
        settings = settings.memory(bytes);
    }
    let policy = args.policy(&plans[0]);

    let warn = |cause| output::warning(&format!("going on without hardware counters: {cause}"));
    let can_count = plans.iter().flat_map(|plan| &plan.rows).any(PlanRow::runs_on_caller);
    let counters =
        (args.counters && can_count).then(Counters::hardware).and_then(|it| it.map_err(warn).ok());
    let mut host =
        Host { has_counters: counters.is_some(), ..machine::host(&plans, &args.public_command()) };
    // Only the first plan can have programs or puzzles.
    if let Some(info) = host.workloads.get_mut(&plans[0].info().0).filter(|_| args.out.is_some()) {
        info.checksums = checksums::of_plan(&plans[0])?;
    }
    if request.programs.iter().any(|program| program.own_time.is_none()) {
        let context = settings.clone().threads(1).timeout(policy.timeout).build()?;
        host.process_start_seconds = command::start_up_seconds(&context);
    }
    let most_threads = plans.iter().flat_map(|plan| &plan.rows).map(|row| row.setup.threads).max();
    warnings::before_measuring(&host, most_threads).iter().for_each(|text| output::warning(text));

    let mut recorder = Recorder::new(host, output::warning);
    if let Some(folder) = &args.out {
        let if_occupied = if args.append { IfOccupied::Append } else { IfOccupied::Overwrite };
        shared::save_to(&mut recorder, folder, if_occupied)?;
        if recorder.has_old_results() && !args.append && !args.overwrite {
            let cause = "already holds results; add --append or --overwrite";
            return Err(Error::Conflict(format!("{} {cause}", folder.display())));
        }
    }
    let mut benchmark = Benchmark::new(policy, settings, &SystemClock, recorder);
    (benchmark.counts_nodes, benchmark.counters) = (!args.no_nodes, counters);
    let cells = plans.iter().flat_map(Plan::cells).count();
    let render = |report: &Report| report.render(args.report.format(), output::text_width());
    let ending = Ending { view: args.report.view(), render: &render };
    let measured = ending.supervise(&benchmark, &Bar::new(globals.quiet), || {
        plans.iter().try_for_each(|plan| benchmark.run(plan, cells, |_| Ok(())))
    });
    ending.conclude(&benchmark, measured)
}

/// The plan for the chosen workload, or else the first. A benchmark with no choices at all also
/// gets the workloads that compare schedulers.
fn plans<'a>(
    args: &Args,
    registry: &'a Registry,
    request: &'a Request,
) -> Result<Vec<Plan<'a>>, Error> {
    let first = registry.entries().next().map_or("queens", |entry| entry.name());
    let entry = registry.entry_named(args.workload.as_deref().unwrap_or(first))?;
    let schedulers = registry.schedulers();
    let plan = Plan::new(entry, &schedulers, request)?;
    if plan.rows.is_empty() && !plan.skipped.is_empty() {
        return Err(Error::Input(Vec::from_iter(plan.skipped).join("; ")));
    }
    plan.skipped.iter().for_each(|text| output::warning(text));
    // When appending, the baseline may be among the earlier results.
    if let Some(baseline) = args.report.baseline.as_deref().filter(|_| !args.append) {
        plan.check_baseline(baseline)?;
    }
    let mut plans = vec![plan];
    if args.chooses_nothing() {
        for entry in registry.entries().skip(1).filter(|it| !it.default_cutoffs().is_empty()) {
            plans.push(Plan::new(entry, &schedulers, request)?);
        }
    }
    Ok(plans)
}
