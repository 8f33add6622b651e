//! `cargo bench`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::latest;
use super::monitor::Monitor;
use crate::cli::progress::Bar;
use crate::cli::report::ReportFlags;
use crate::cli::{Outcome, catch_signals, exit_code, output};
use crate::measure::benchmark::Benchmark;
use crate::measure::clock::SystemClock;
use crate::measure::criterion::{Driver, POLICY};
use crate::measure::machine;
use crate::measure::plan::Plan;
use crate::measure::rows::Request;
use crate::report::warnings;
use crate::samples::{Host, Recorder, Sample};
use crate::{Context, Error, Registry};

/// Runs [criterion](https://docs.rs/criterion) on every solver of `registry`, with this process's
/// arguments: the `main` of a benchmark with `harness = false`.
///
/// Benchmarks are named `workload/solver/case`. It ends by printing a table for each workload, and
/// saves the samples and their report in `results/latest/`, where a filtered run replaces only the
/// cells that it timed. Criterion writes its own HTML report too. A wrong answer makes it fail.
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
    let mut driver = Driver::from_args()?;
    let is_measuring = driver.flags.is_measuring();
    let request = Request::default();
    let schedulers = registry.schedulers();
    let plans: Vec<_> = registry
        .entries()
        .map(|entry| Plan::new(entry, &schedulers, &request))
        .collect::<Result<_, _>>()?;
    if !plans.iter().any(|plan| driver.selects_any(plan)) {
        if let Some(filter) = driver.flags.filter.as_ref().filter(|_| !driver.flags.ignored) {
            output::warning(&format!(
                "no benchmark matches the filter '{filter}'; `cargo bench -- --list` names them"
            ));
        }
        return Ok(Outcome::Yes);
    }

    let mut host = machine::host();
    host.workloads.extend(plans.iter().map(Plan::info));
    let skipped: Vec<_> = plans.iter().flat_map(|plan| &plan.skipped).collect();
    let open_recorder = || {
        warnings::before_measuring(&host, None).iter().for_each(|text| output::warning(text));
        skipped.iter().for_each(|text| output::warning(text));
        if is_measuring {
            latest::check(&host)?;
        }
        Ok(Recorder::in_memory(host.clone()))
    };
    // The watchdog may save too, on its own thread, while a solver is stuck.
    let is_whole = AtomicBool::new(false);
    let save = |host: &Host, samples: &[Sample]| {
        if is_measuring { latest::save(host, samples, is_whole.load(Relaxed)) } else { Ok(()) }
    };

    let report = ReportFlags { brief: true, ..ReportFlags::default() };
    // Criterion shows its own progress.
    let monitor = Monitor::new(&plans, &open_recorder, &report, Bar::Hidden).saving_at_end(&save);
    let settings = Context::builder().interrupt(catch_signals()).on_warning(output::warning);
    let measured = monitor.watch(|| {
        plans.iter().try_for_each(|plan| {
            let benchmark = Benchmark {
                plan,
                policy: POLICY,
                counts_nodes: is_measuring,
                counters: None,
                settings: settings.clone(),
                clock: &SystemClock,
                listener: &monitor,
            };
            driver.run(&benchmark, output::warning)
        })
    });
    is_whole.store(measured.is_ok() && driver.flags.filter.is_none(), Relaxed);
    // Our results come first, since after Ctrl-C the process has under a second left.
    let outcome = monitor.conclude(measured)?;
    driver.finish();
    if let Some(page) = criterion_page().filter(|_| driver.flags.writes_html()) {
        output::note(format_args!("Criterion's report is {}.", page.display()));
    }
    // With `--list`, say, nothing ran.
    Ok(outcome.unwrap_or(Outcome::Yes))
}

/// The first page of criterion's report. Criterion does not tell where that is, but it is under
/// `CRITERION_HOME` or else in Cargo's target folder, as this program is.
fn criterion_page() -> Option<PathBuf> {
    const PAGE: &str = "report/index.html";
    let home = std::env::var_os("CRITERION_HOME").map(PathBuf::from).or_else(|| {
        let program = std::env::current_exe().ok()?;
        let mut homes = program.ancestors().map(|folder| folder.join("criterion"));
        homes.find(|home| home.join(PAGE).exists())
    })?;
    let page = home.join(PAGE);
    let here = std::env::current_dir().unwrap_or_default();
    page.exists().then(|| page.strip_prefix(here).unwrap_or(&page).into())
}
