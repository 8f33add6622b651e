//! Measuring under criterion, which chooses the batches. The timing and checking stay ours.
//!
//! Each workload is one of criterion's groups, and each cell a benchmark in it, named
//! `workload/solver/case`. Criterion calls back for the cells that pass the user's filter.

mod flags;
mod unwind;

use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{AxisScale, Bencher, BenchmarkGroup, BenchmarkId, Criterion};
use criterion::{PlotConfiguration, PlottingBackend, SamplingMode};

use super::benchmark::{Benchmark, CaseRun};
use super::cell::Batch;
use super::plan::Plan;
use super::policy::SamplingPolicy;
use crate::Error;
use crate::samples::Setup;
pub(crate) use flags::Flags;
use unwind::cancel;

/// Criterion has its own budget. It takes over twenty runs of each case, so cases that take longer
/// than this timeout are left to `queenside bench`.
pub(crate) const POLICY: SamplingPolicy =
    SamplingPolicy::new(Duration::MAX, Duration::from_secs(5));

// With these a quick cell takes about a third of a second, and a slow one some 22 runs. The default
// sizes are chosen so that the whole suite then stays under three minutes.

/// The fewest that criterion allows.
const SAMPLES: u32 = 10;
const SHORTEST_SAMPLE: Duration = Duration::from_millis(20);
const WARM_UP: Duration = Duration::from_millis(50);
/// Drawing a cell's plots takes time in proportion to this.
const RESAMPLES: usize = 2000;

/// Criterion, and what we must know of its flags.
pub(crate) struct Driver {
    pub(super) criterion: Criterion,
    pub(crate) flags: Flags,
}

impl Driver {
    /// Reads this process's arguments. Criterion exits for `--help`, or a flag that it lacks.
    pub(crate) fn from_args() -> Result<Driver, Error> {
        let configure = || {
            Criterion::default()
                .plotting_backend(PlottingBackend::Plotters)
                .warm_up_time(WARM_UP)
                .measurement_time(SHORTEST_SAMPLE * SAMPLES)
                .sample_size(SAMPLES as usize)
                .nresamples(RESAMPLES)
                .configure_from_args()
        };
        let flags = Flags::read(std::env::args_os(), || drop(unwind::catch(configure)))?;
        Ok(Driver { criterion: unwind::catch(configure).map_err(unwind::Stop::error)?, flags })
    }

    /// Whether any cell of `plan` passes the filter.
    pub(crate) fn selects_any(&self, plan: &Plan) -> bool {
        plan.cases.iter().any(|case| {
            let mut rows = plan.rows.iter().filter(|row| plan.includes(row, case.as_ref()));
            rows.any(|row| self.flags.selects(&full_name(plan, &row.setup, case.name())))
        })
    }

    /// Offers every cell of the benchmark to criterion, one row after another.
    pub(crate) fn run(&mut self, benchmark: &Benchmark, warn: fn(&str)) -> Result<(), Error> {
        let (plan, flags) = (benchmark.plan, &self.flags);
        let mut group = self.criterion.benchmark_group(plan.entry.name());
        group.sampling_mode(SamplingMode::Flat);
        group.plot_config(PlotConfiguration::default().summary_scale(AxisScale::Logarithmic));
        let measured = benchmark.for_each_case(|case, rows| {
            let sampled =
                rows.iter().try_for_each(|&row| sample_cell(&mut group, flags, plan, case, row));
            // Only now have all rows answered.
            case.cross_check()?;
            sampled
        });
        // Dropping a group draws its summary, for which criterion reads the saved samples.
        if measured.is_err() || flags.discard_baseline {
            std::mem::forget(group);
        } else if let Err(stop) = unwind::catch(|| group.finish()) {
            warn(&format!("{} has no summary page: {}", plan.entry.name(), stop.error()));
        }
        measured
    }

    /// Writes the first page of criterion's report.
    pub(crate) fn finish(&self) {
        self.criterion.final_summary();
    }
}

/// The name that criterion matches the filter with.
fn full_name(plan: &Plan, setup: &Setup, case: &str) -> String {
    format!("{}/{}/{case}", plan.entry.name(), function_name(setup))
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

/// How long criterion should plan a sample to be, if the first run took `run_time`.
///
/// Criterion complains that it is "unable to complete" its samples unless each has room for more
/// than one run. The half run more allows for the machine slowing down.
fn sample_time(run_time: Duration) -> Duration {
    SHORTEST_SAMPLE + run_time.mul_f64(1.5)
}

/// Has criterion sample one cell, if it wants to, and records the batches that it measured.
fn sample_cell(
    group: &mut BenchmarkGroup<WallTime>,
    flags: &Flags,
    plan: &Plan,
    case: &mut CaseRun,
    row: usize,
) -> Result<(), Error> {
    let setup = &plan.rows[row].setup;
    let name = full_name(plan, setup, case.case.name());
    if flags.is_measuring() && flags.selects(&name) {
        let sampler = case.start(row)?.filter(|sampler| sampler.status().is_finished());
        let Some(sampler) = sampler else { return Ok(()) };
        if flags.measurement_time.is_none() {
            let samples = flags.sample_size.unwrap_or(SAMPLES);
            group.measurement_time(sample_time(sampler.run_time()) * samples);
        }
    }

    let id = BenchmarkId::new(function_name(setup), case.case.name());
    let mut batches = Vec::new();
    let routine = |bencher: &mut Bencher| {
        let sampler = match unwind::aloud(|| case.start(row)) {
            Ok(Some(sampler)) if sampler.status().is_finished() => sampler,
            other => cancel(other.map(|_| ())),
        };
        bencher.iter_custom(|runs| {
            let batch = unwind::aloud(|| sampler.run(runs));
            let batch = batch.unwrap_or_else(|error| cancel(Err(error)));
            if !sampler.status().is_finished() {
                cancel(sampler.record(batch));
            }
            let wall = batch.wall;
            batches.push(batch);
            wall
        });
    };
    match unwind::catch(|| _ = group.bench_function(id, routine)) {
        Ok(()) => {}
        Err(unwind::Stop::Cancelled(result)) => return result,
        Err(stop) => return Err(Error::Input(format!("{name}: {}", stop.error()))),
    }
    for batch in without_warm_up(&batches) {
        case.start(row)?.expect("it has run").record(batch.clone())?;
    }
    Ok(())
}

/// Criterion's warm-up doubles its batches, and its samples then all have one size. With `--quick`
/// it only doubles, and uses the last two.
fn without_warm_up(batches: &[Batch]) -> &[Batch] {
    let same_size = batches.chunk_by(|a, b| a.runs == b.runs).next_back().map_or(0, <[_]>::len);
    &batches[batches.len().saturating_sub(same_size.max(2))..]
}
