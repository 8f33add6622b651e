//! `queenside bench`, and the same under `cargo bench`.

mod args;
mod cargo;
mod monitor;

pub(super) use args::Args;
pub use cargo::run_criterion;

use super::progress::Bar;
use super::report::with_hint;
use super::{Globals, Outcome, catch_signals, output};
use crate::measure::benchmark::Benchmark;
use crate::measure::clock::SystemClock;
use crate::measure::plan::Plan;
use crate::measure::{command, machine};
use crate::report::{self, warnings};
use crate::samples::{IfOccupied, Recorder};
use crate::{Context, Error};
use monitor::Monitor;

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let first = globals.registry.entries().next().map_or("queens", |entry| entry.name());
    let entry = globals.registry.entry_named(args.workload.as_deref().unwrap_or(first))?;
    let request = args.request();
    let plan = Plan::new(entry, &request)?;
    // When appending, the baseline may be among the earlier results.
    if let Some(baseline) = args.report.baseline.as_deref().filter(|_| !args.append) {
        plan.check_baseline(baseline)?;
    }
    let mut settings = Context::builder().interrupt(catch_signals()).on_warning(output::warning);
    if let Some(bytes) = args.memory {
        settings = settings.memory(bytes);
    }
    let policy = args.policy(&plan);

    let mut host = machine::host();
    host.workloads.extend([plan.info()]);
    if !request.programs.is_empty() {
        let context = settings.clone().threads(1).timeout(policy.timeout).build()?;
        host.process_start_seconds = command::start_up_seconds(&context);
    }
    let most_threads = plan.rows.iter().map(|row| row.setup.threads).max();
    let open_recorder = || {
        warnings::before_measuring(&host, most_threads)
            .iter()
            .for_each(|text| output::warning(text));
        let Some(folder) = &args.out else { return Ok(Recorder::in_memory(host.clone())) };
        if args.if_occupied() != IfOccupied::Overwrite {
            report::refuse_foreign_pages(folder).map_err(with_hint)?;
        }
        Recorder::open(host.clone(), folder, args.if_occupied(), &output::warning)
            .map_err(with_hint)
    };

    let monitor = Monitor::new(&open_recorder, &args.report, Bar::new(globals));
    let benchmark = Benchmark {
        plan: &plan,
        policy,
        counts_nodes: !args.no_nodes,
        settings,
        clock: &SystemClock,
        listener: &monitor,
    };
    let measured = monitor.watch(|| benchmark.run());
    monitor.conclude(measured)?.ok_or(Error::Input("no solver takes any of the cases".into()))
}
