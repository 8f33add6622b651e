//! `cargo bench`: criterion chooses the samples, and the harness times and checks them.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use criterion::{Bencher, BenchmarkId, Criterion, SamplingMode};
use regex::bytes::Regex;

use super::monitor::Monitor;
use crate::cli::report::Layout;
use crate::cli::{Outcome, exit_code, output};
use crate::harness::erased::AnyCase;
use crate::measure::benchmark::Benchmark;
use crate::measure::contender::{Batch, Contender};
use crate::measure::pace::Pace;
use crate::measure::plan::{Plan, Request, Row};
use crate::measure::{command, machine};
use crate::report::warnings;
use crate::samples::{Existing, Recorder};
use crate::{Context, Error, Registry};

const FOLDER: &str = "results/latest";
const WARM_UP: Duration = Duration::from_millis(100);
const MEASUREMENT: Duration = Duration::from_millis(500);
/// Criterion's least.
const SAMPLES: usize = 10;
const RESAMPLES: usize = 10_000;
/// Criterion takes a dozen runs of each case, so slower ones are left to `queenside bench`.
const TIMEOUT: Duration = Duration::from_secs(5);

/// Those of criterion's flags that take a value, which is then not the filter.
const VALUE_FLAGS: &str = "-c --color --colour -s --save-baseline -b --baseline --baseline-lenient \
    --load-baseline --format --profile-time --sample-size --warm-up-time --measurement-time \
    --nresamples --noise-threshold --confidence-level --significance-level --plotting-backend \
    --output-format";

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
    let flags = Flags::read(std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into()))?;
    let mut criterion = Criterion::default()
        .warm_up_time(WARM_UP)
        .measurement_time(MEASUREMENT)
        .sample_size(SAMPLES)
        .nresamples(RESAMPLES)
        .configure_from_args();
    let request = Request::default();
    let plans: Vec<_> =
        registry.entries().map(|entry| Plan::new(entry, &request)).collect::<Result<_, _>>()?;
    let is_wanted = |plan: &Plan, row: &Row, case: &dyn AnyCase| {
        let id = format!("{}/{}/{}", plan.entry.name(), function_name(row), case.name());
        plan.includes(row, case) && flags.selects(&id)
    };

    let mut wanted = Vec::new();
    for plan in &plans {
        for case in plan.cases.iter().map(Box::as_ref) {
            let rows = plan.rows.iter().filter(|row| is_wanted(plan, row, case));
            wanted.extend(rows.map(|row| (plan, row, case)));
        }
    }
    if flags.has("--list") || flags.has("--load-baseline") || wanted.is_empty() {
        // Criterion runs nothing for these.
        for (plan, row, case) in wanted {
            let id = BenchmarkId::new(function_name(row), case.name());
            criterion.benchmark_group(plan.entry.name()).bench_function(id, |_| ());
        }
        return Ok(Outcome::Yes);
    }

    let mut host = machine::host();
    host.workloads.extend(plans.iter().map(Plan::info));
    warnings::of_set_up(&host, None).iter().for_each(|warning| output::warning(warning));
    let is_measuring = flags.has("--bench") && !flags.has("--test") && !flags.has("--profile-time");
    let recorder = if is_measuring {
        Recorder::in_folder(host, Path::new(FOLDER), Existing::Overwrite, &output::warning)?
    } else {
        Recorder::in_memory(host)
    };
    let layout = Layout { brief: true, ..Layout::default() };
    let monitor = Monitor::new(recorder, &layout)?;
    let measured = plans.iter().try_for_each(|plan| {
        let benchmark = Benchmark {
            plan,
            pace: Pace::new(Duration::MAX, TIMEOUT),
            counts_nodes: is_measuring,
            settings: Context::builder().on_warning(output::warning),
            observer: &monitor,
        };
        benchmark.run(&|row, case| is_wanted(plan, row, case), &mut |case, contenders| {
            let mut sound = contenders.iter_mut().filter(|it| it.status().is_finished());
            sound.try_for_each(|contender| sample(&mut criterion, plan, case, contender))
        })
    });
    criterion.final_summary();
    let outcome = monitor.conclude(measured)?;
    if is_measuring {
        output::note(format_args!("\nThe samples, plots and full report are in {FOLDER}/."));
    }
    Ok(outcome)
}

/// `symmetry`, or `symmetry@steal` for an all-core row.
fn function_name(row: &Row) -> String {
    let setup = &row.setup;
    if setup.is_serial() {
        setup.solver.clone()
    } else {
        format!("{}@{}", setup.solver, setup.scheduler)
    }
}

/// Has criterion sample one cell, and records the batches that it measured.
fn sample(
    criterion: &mut Criterion,
    plan: &Plan,
    case: &dyn AnyCase,
    contender: &mut Contender,
) -> Result<(), Error> {
    let id = BenchmarkId::new(function_name(contender.row), case.name());
    let mut batches = Vec::new();
    let mut group = criterion.benchmark_group(plan.entry.name());
    group.sampling_mode(SamplingMode::Flat);
    let routine = |bencher: &mut Bencher| {
        bencher.iter_custom(|runs| {
            batches.extend(contender.run(runs));
            match batches.last() {
                Some(batch) if contender.status().is_finished() => batch.wall,
                // Criterion has no other way out, and must not report the time of a wrong answer.
                _ => panic::resume_unwind(Box::new(())),
            }
        });
    };
    let ended = panic::catch_unwind(AssertUnwindSafe(|| {
        group.bench_function(id, routine);
    }));
    match (ended, batches.last()) {
        (Ok(()), _) => measured(&batches).iter().try_for_each(|&batch| contender.record(batch)),
        (Err(_), Some(&batch)) if !contender.status().is_finished() => contender.record(batch),
        (Err(_), _) => Err(Error::Failed("criterion stopped, for the reason above".into())),
    }
}

/// Leaves out the warm-up, whose batches double; flat samples are all of one size.
fn measured(batches: &[Batch]) -> &[Batch] {
    let flat = batches.chunk_by(|a, b| a.runs == b.runs).next_back().map_or(0, <[_]>::len);
    // `--quick` only doubles, and uses its last two.
    &batches[batches.len().saturating_sub(flat.max(2))..]
}

/// Criterion keeps its arguments to itself, but cases that its filter skips must not be set up.
struct Flags {
    names: Vec<String>,
    filter: Option<Regex>,
}

impl Flags {
    fn read(mut args: impl Iterator<Item = String>) -> Result<Flags, Error> {
        let (mut names, mut filter) = (Vec::new(), None);
        while let Some(arg) = args.next() {
            if VALUE_FLAGS.split(' ').any(|flag| flag == arg) {
                args.next();
            }
            match arg.split('=').next().filter(|name| name.starts_with('-')) {
                Some(name) => names.push(name.to_owned()),
                None => filter = Some(arg),
            }
        }
        if names.iter().any(|name| name == "--exact") {
            filter = filter.map(|text| format!("^{}$", regex::escape(&text)));
        }
        let filter = filter.as_deref().map(command::pattern).transpose().map_err(Error::Input)?;
        Ok(Flags { names, filter })
    }

    fn has(&self, flag: &str) -> bool {
        self.names.iter().any(|name| name == flag)
    }

    fn selects(&self, id: &str) -> bool {
        !self.has("--ignored") && self.filter.as_ref().is_none_or(|it| it.is_match(id.as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flags(line: &str) -> Flags {
        Flags::read(line.split(' ').map(String::from)).unwrap()
    }

    #[test]
    fn the_filter_is_told_from_the_values_of_flags() {
        assert!(flags("--save-baseline old --bench").selects("queens/array/8"));
        let filtered = flags("-b old --profile-time=2 array/1 --bench");
        assert!(filtered.selects("queens/array/10") && !filtered.selects("queens/array/8"));
        assert!(filtered.has("--profile-time"));
        assert!(!flags("--exact queens/array/1").selects("queens/array/10"));
    }
}
