//! `cargo bench`.

use std::path::Path;
use std::process::ExitCode;

use super::folder;
use super::monitor::Monitor;
use crate::cli::progress::Bar;
use crate::cli::report::ReportFlags;
use crate::cli::{Outcome, exit_code, output};
use crate::measure::benchmark::Benchmark;
use crate::measure::clock::SystemClock;
use crate::measure::plan::Plan;
use crate::measure::rows::Request;
use crate::measure::{criterion, machine};
use crate::report::warnings;
use crate::samples::{IfOccupied, Recorder};
use crate::{Context, Error, Registry};

const FOLDER: &str = "results/latest";

/// Runs [criterion](https://docs.rs/criterion) on every solver of `registry`, with this process's
/// arguments: the `main` of a benchmark with `harness = false`.
///
/// Benchmarks are named `workload/solver/case`. It ends by printing a table for each workload, and
/// rewrites `results/latest/` with the samples and their report. A wrong answer makes it fail.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     queenside::run_criterion(&queenside::Registry::standard())
/// }
/// ```
pub fn run_criterion(registry: &Registry) -> ExitCode {
    exit_code(run(registry))
}

fn run(registry: &Registry) -> Result<Outcome, Error> {
    let mut driver = criterion::from_args();
    let is_measuring = criterion::is_measuring();
    let request = Request::default();
    let schedulers = registry.schedulers();
    let plans: Vec<_> = registry
        .entries()
        .map(|entry| Plan::new(entry, &schedulers, &request))
        .collect::<Result<_, _>>()?;

    let mut host = machine::host();
    host.workloads.extend(plans.iter().map(Plan::info));
    let skipped: Vec<_> = plans.iter().flat_map(|plan| &plan.skipped).collect();
    let open_recorder = || {
        warnings::before_measuring(&host, None).iter().for_each(|text| output::warning(text));
        skipped.iter().for_each(|text| output::warning(text));
        if !is_measuring {
            return Ok(Recorder::in_memory(host.clone()));
        }
        let mut recorder = folder::open(&host, Path::new(FOLDER), IfOccupied::Overwrite)?;
        // There are no flags here that a row could refuse, so there is nothing to wait for.
        recorder.commit()?;
        Ok(recorder)
    };

    let report = ReportFlags { brief: true, ..ReportFlags::default() };
    // Criterion shows its own progress.
    let monitor = Monitor::new(&plans, &open_recorder, &report, Bar::Hidden);
    let measured = monitor.watch(|| {
        plans.iter().try_for_each(|plan| {
            let benchmark = Benchmark {
                plan,
                policy: criterion::POLICY,
                counts_nodes: is_measuring,
                settings: Context::builder().on_warning(output::warning),
                clock: &SystemClock,
                listener: &monitor,
            };
            criterion::run(&benchmark, &mut driver)
        })
    });
    driver.final_summary();
    // With `--list`, say, nothing ran.
    let Some(outcome) = monitor.conclude(measured)? else { return Ok(Outcome::Yes) };
    if is_measuring {
        output::note(format_args!("\nThe samples, plots and full report are in {FOLDER}/."));
    }
    Ok(outcome)
}
