//! What `queenside bench` and `cargo bench` share: progress while they run, and a report after.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use crate::Error;
use crate::cli::progress::Bar;
use crate::cli::{Outcome, output, watchdog};
use crate::measure::benchmark::Benchmark;
use crate::report::{self, Report, View, warnings};
use crate::samples::{IfOccupied, Recorder, Sample, Status};
use crate::sync::lock;

/// How long past its timeout a solver may run. It is generous, since the alternative is to end the
/// whole benchmark.
const GRACE: Duration = Duration::from_secs(3);

/// Checks that `folder` can take both the samples and their report. It changes nothing.
pub(super) fn save_to(
    recorder: &mut Recorder,
    folder: &Path,
    if_occupied: IfOccupied,
) -> Result<(), Error> {
    recorder.save_to(folder, if_occupied)?;
    let host = recorder.results()?.host.unwrap_or_default();
    report::refuse_foreign_pages(folder, &Vec::from_iter(host.workloads.keys().map(String::as_str)))
}

/// What to show of the samples when a benchmark is over.
pub(super) struct Ending<'a> {
    pub(super) view: View,
    pub(super) render: &'a (dyn Fn(&Report) -> String + Sync),
}

impl Ending<'_> {
    /// Runs `work` with its progress shown. If a solver ignores its timeout, this reports all that was
    /// measured and ends the process.
    pub(super) fn supervise<T>(
        &self,
        benchmark: &Benchmark,
        bar: &Bar,
        work: impl FnOnce() -> T,
    ) -> T {
        let give_up = |sample: Sample| {
            bar.clear();
            let solver = sample.key.setup.solver.clone();
            let recorded = benchmark.recorder().record(sample);
            if let Err(error) = self.conclude(benchmark, recorded) {
                output::note(format_args!("error: {error}"));
            }
            format!(
                "{solver} ran past its timeout, so the benchmark ends here; a solver must call \
             Context::check many times a second"
            )
        };
        let label = fmt::from_fn(|f| f.write_str(&lock(&benchmark.label)));
        let shown = || bar.show(&label, || benchmark.progress.fraction(), work);
        watchdog::guard(GRACE, || benchmark.watch.overdue(), give_up, shown)
    }

    /// Saves and prints whatever was measured, however the measuring ended.
    pub(super) fn conclude(
        &self,
        benchmark: &Benchmark,
        measured: Result<(), Error>,
    ) -> Result<Outcome, Error> {
        let mut recorder = benchmark.recorder();
        let is_refused = !matches!(measured, Ok(()) | Err(Error::Interrupted));
        if recorder.is_empty() || (is_refused && recorder.has_old_results()) {
            return measured.and(Err(Error::Input("no solver takes any of the cases".into())));
        }
        let finished = recorder.finish(benchmark.other_load());
        let results = [recorder.results()?];
        // If the benchmark ended early, the baseline may have no samples.
        let report = Report::new(&results, &self.view).or_else(|error| {
            output::warning(&format!("using the default baseline: {error}"));
            Report::new(&results, &View { baseline: None, ..self.view.clone() })
        })?;
        let saved =
            finished.and_then(|()| recorder.folder().map_or(Ok(()), |it| report.write_to(it)));
        warnings::after_measuring(&results[0]).iter().for_each(|text| output::warning(text));

        let mut timed = results[0].series().iter().filter(|series| recorder.has_timed(&series.key));
        let is_faulty =
            timed.any(|it| it.status == Status::Failed || results[0].is_disqualified(&it.key));
        for solver in recorder.earlier_wrong_solvers() {
            output::warning(&format!(
                "{solver} stays wrong, since a program with a race could be run until it passes; \
             if it has been corrected, give it another name or use a new folder"
            ));
        }
        let printed = output::line((self.render)(&report).trim_end());
        measured.and(saved)?;
        // A closed pipe must not hide a wrong answer.
        if is_faulty { Ok(Outcome::No) } else { printed.map(|()| Outcome::Yes) }
    }
}
