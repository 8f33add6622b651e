//! Handing samples to criterion, for its statistics, baselines and pages. No solver runs in it.
//!
//! Each workload is one of criterion's groups, and each cell a benchmark in it. Where criterion
//! would time a sample, it is told the next one that our loop took.

mod flags;

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use criterion::{AxisScale, BenchmarkId, Criterion};
use criterion::{PlotConfiguration, PlottingBackend, SamplingMode};

use super::benchmark::Measured;
use crate::samples::{CellKey, Setup};
use crate::{Error, sys};
pub(crate) use flags::{FEWEST_SAMPLES, Flags, Mode};

/// Drawing a cell's plots takes time in proportion to this.
const RESAMPLES: usize = 2000;
/// Criterion then asks for one iteration to warm up, and one for each sample.
const NO_TIME: Duration = Duration::from_nanos(1);

/// Criterion, and what it has printed so far.
pub(crate) struct Analysis {
    criterion: Criterion,
    pub(crate) printed: String,
}

/// Reads this process's arguments. Criterion exits for `--help`, or a flag that it lacks.
pub(crate) fn configure() -> Criterion {
    let criterion = Criterion::default().plotting_backend(PlottingBackend::Plotters);
    criterion.nresamples(RESAMPLES).configure_from_args()
}

impl Analysis {
    pub(crate) fn new() -> Result<Analysis, Error> {
        // Only its remarks are hidden: it looks at standard output to decide on colors.
        let criterion = catch(|| sys::without_stderr(configure))??;
        Ok(Analysis { criterion, printed: String::new() })
    }

    /// Analyzes the cells of `workload` that `measure` passes to its argument. A cell without times
    /// is one whose samples criterion loads from a baseline.
    pub(crate) fn group(
        &mut self,
        workload: &str,
        flags: &Flags,
        measure: impl FnOnce(&mut dyn FnMut(Measured) -> Result<(), Error>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut group = self.criterion.benchmark_group(workload);
        group.sampling_mode(SamplingMode::Flat).warm_up_time(NO_TIME).measurement_time(NO_TIME);
        group.plot_config(PlotConfiguration::default().summary_scale(AxisScale::Logarithmic));
        let printed = &mut self.printed;
        let measured = measure(&mut |Measured { key, status, seconds }| {
            if !status.is_finished() {
                return Ok(());
            }
            // Whatever the warm-up takes, the samples that follow are all of them, once each.
            let mut times =
                seconds.iter().cycle().map(|&it| Duration::from_secs_f64(it).max(NO_TIME));
            let id = BenchmarkId::new(function_name(&key.setup), &key.case);
            group.sample_size(seconds.len().max(FEWEST_SAMPLES));
            let analyze = || {
                group.bench_function(id, |bencher| {
                    bencher.iter_custom(|runs| times.next().unwrap_or_default() * runs as u32);
                });
            };
            quietly(printed, analyze).map_err(|it| Error::Input(format!("{}: {it}", name(&key))))
        });
        // Dropping a group draws its summary, for which criterion reads the saved samples.
        if measured.is_err() || flags.discard_baseline {
            std::mem::forget(group);
        } else if let Err(cause) = quietly(printed, || group.finish()) {
            *printed += &format!("{workload} has no summary page: {cause}\n");
        }
        measured
    }

    /// Writes the first page of criterion's report.
    pub(crate) fn finish(&mut self) -> Result<(), Error> {
        quietly(&mut self.printed, || self.criterion.final_summary())
    }
}

/// The name of a cell's benchmark: `queens/symmetry/8`.
pub(crate) fn name(key: &CellKey) -> String {
    format!("{}/{}/{}", key.workload, function_name(&key.setup), key.case)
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

/// Calls criterion, and adds its results to `printed`. Its remarks on warming up and collecting
/// are dropped, since they tell of runs that do not happen.
fn quietly(printed: &mut String, call: impl FnOnce()) -> Result<(), Error> {
    let (result, text) = sys::without_stderr(|| sys::capture_stdout(|| catch(call)))??;
    *printed += &text;
    result
}

/// Criterion panics where a command line would print an error, as for a baseline that is missing.
fn catch<T>(call: impl FnOnce() -> T) -> Result<T, Error> {
    panic::catch_unwind(AssertUnwindSafe(call)).map_err(|payload| {
        Error::Input(format!("criterion stopped: {}", crate::error::panic_message(&*payload)))
    })
}
