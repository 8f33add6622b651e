//! Measuring under criterion, which chooses the batches. The timing and checking stay ours.
//!
//! Every cell is offered to criterion as a benchmark named `workload/solver/case`. Criterion
//! applies the user's filter, and calls back only for the cells that it wants. So a case is loaded,
//! and a cell gets its first run, inside that callback.

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use criterion::{Bencher, BenchmarkId, Criterion, SamplingMode};

use super::benchmark::{Benchmark, CaseRun};
use super::cell::Batch;
use super::policy::SamplingPolicy;
use crate::Error;
use crate::samples::Setup;

/// Criterion has its own budget. It takes a dozen runs of each case, so cases that take longer
/// than this timeout are left to `queenside bench`.
pub(crate) const POLICY: SamplingPolicy =
    SamplingPolicy::new(Duration::MAX, Duration::from_secs(5));

/// Criterion with this process's arguments, and defaults short enough for over a hundred cells.
pub(crate) fn from_args() -> Criterion {
    Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .sample_size(10) // the least that it allows
        .nresamples(10_000)
        .configure_from_args()
}

/// Whether criterion's arguments ask for measurements. It does not say so itself, and it also runs
/// benchmarks to test them and to profile them.
pub(crate) fn is_measuring() -> bool {
    let has = |flag: &str| {
        std::env::args_os().any(|arg| arg.to_string_lossy().split('=').next() == Some(flag))
    };
    has("--bench") && !has("--test") && !has("--profile-time")
}

/// Offers every cell of the benchmark to criterion, one row after another.
pub(crate) fn run(benchmark: &Benchmark, criterion: &mut Criterion) -> Result<(), Error> {
    let plan = benchmark.plan;
    benchmark.for_each_case(|case, rows| {
        let sampled = rows.iter().try_for_each(|&row| {
            let id = BenchmarkId::new(function_name(&plan.rows[row].setup), case.case.name());
            sample_cell(criterion, plan.entry.name(), id, case, row)
        });
        // Only now is it known which rows passed the filter.
        case.cross_check()?;
        sampled
    })
}

/// `symmetry`, `symmetry@steal` for an all-core row, or `symmetry@steal,cutoff=5`.
fn function_name(setup: &Setup) -> String {
    let mut name = setup.solver.clone();
    if !setup.is_serial() {
        name += &format!("@{}", setup.scheduler);
    }
    if let Some(depth) = setup.cutoff {
        name += &format!(",cutoff={depth}");
    }
    name
}

/// Why we left criterion in the middle of a cell; an error also ends the benchmark.
///
/// Criterion must not report the time of a wrong answer, but has no way to cancel a benchmark.
/// So this is thrown through it like a panic, without the message.
struct Cancelled(Result<(), Error>);

/// Has criterion sample one cell, if it wants to, and records the batches that it measured.
fn sample_cell(
    criterion: &mut Criterion,
    workload: &str,
    id: BenchmarkId,
    case: &mut CaseRun,
    row: usize,
) -> Result<(), Error> {
    let mut batches = Vec::new();
    let routine = |bencher: &mut Bencher| {
        let sampler = match case.start(row) {
            Ok(Some(sampler)) if sampler.status().is_finished() => sampler,
            other => cancel(other.map(|_| ())),
        };
        bencher.iter_custom(|runs| {
            let batch = sampler.run(runs).unwrap_or_else(|error| cancel(Err(error)));
            if !sampler.status().is_finished() {
                cancel(sampler.record(batch));
            }
            let wall = batch.wall;
            batches.push(batch);
            wall
        });
    };
    let mut group = criterion.benchmark_group(workload);
    group.sampling_mode(SamplingMode::Flat);
    if let Err(thrown) = panic::catch_unwind(AssertUnwindSafe(|| {
        group.bench_function(id, routine);
    })) {
        return match thrown.downcast::<Cancelled>() {
            Ok(cancelled) => cancelled.0,
            Err(_) => Err(Error::Failed("criterion stopped, for the reason above".into())),
        };
    }
    for batch in without_warm_up(&batches) {
        case.start(row)?.expect("it has run").record(batch.clone())?;
    }
    Ok(())
}

fn cancel(result: Result<(), Error>) -> ! {
    panic::resume_unwind(Box::new(Cancelled(result)))
}

/// Criterion's warm-up doubles its batches, and its samples then all have one size. With `--quick`
/// it only doubles, and uses the last two.
fn without_warm_up(batches: &[Batch]) -> &[Batch] {
    let same_size = batches.chunk_by(|a, b| a.runs == b.runs).next_back().map_or(0, <[_]>::len);
    &batches[batches.len().saturating_sub(same_size.max(2))..]
}
