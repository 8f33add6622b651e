//! `queenside bench`, and the same under criterion.

mod args;
mod cargo;
mod monitor;
#[cfg(test)]
mod tests;

pub(super) use args::Args;
pub use cargo::run_criterion;

use super::{Globals, Outcome, catch_signals, output};
use crate::measure::benchmark::{self, Benchmark};
use crate::measure::plan::Plan;
use crate::measure::{command, machine};
use crate::report::{self, warnings};
use crate::samples::{Existing, Recorder};
use crate::{Context, Error};
use monitor::Monitor;

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let first = globals.registry.entries().next().map_or("queens", |entry| entry.name());
    let entry = globals.registry.entry_named(args.workload.as_deref().unwrap_or(first))?;
    let request = args.request();
    let plan = Plan::new(entry, &request)?;
    if let Some(baseline) = args.layout.baseline.as_deref().filter(|_| !args.append) {
        plan.require_row(baseline)?;
    }
    let mut settings = Context::builder().interrupt(catch_signals()).on_warning(output::warning);
    if let Some(bytes) = args.memory {
        settings = settings.memory(bytes);
    }
    let pace = args.pace(&plan);

    let mut host = machine::host();
    host.workloads.extend([plan.info()]);
    if !request.programs.is_empty() {
        let context = settings.clone().threads(1).timeout(pace.timeout).build()?;
        host.process_start_seconds = command::start_up_seconds(&context);
    }
    let most_threads = plan.rows.iter().map(|row| row.setup.threads).max();
    warnings::of_set_up(&host, most_threads).iter().for_each(|warning| output::warning(warning));
    let recorder = match &args.out {
        Some(folder) => {
            if args.existing() != Existing::Overwrite {
                report::refuse_foreign_pages(folder)?;
            }
            Recorder::in_folder(host, folder, args.existing(), &output::warning)?
        }
        None => Recorder::in_memory(host),
    };

    let monitor = Monitor::new(recorder, &args.layout)?;
    let counts_nodes = !args.no_nodes;
    let benchmark = Benchmark { plan: &plan, pace, counts_nodes, settings, observer: &monitor };
    let measured = monitor.watch(globals, || benchmark.run(&|_, _| true, &mut benchmark::in_turns));
    monitor.conclude(measured)
}
