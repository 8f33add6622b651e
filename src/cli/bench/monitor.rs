//! Following a benchmark: storing its samples, showing its progress, and ending with its report.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::Error;
use crate::cli::progress::Bar;
use crate::cli::report::ReportFlags;
use crate::cli::{Outcome, output, watchdog};
use crate::measure::listener::Listener;
use crate::measure::pauses;
use crate::measure::plan::Plan;
use crate::report::{Report, View, warnings};
use crate::runtime::Progress;
use crate::samples::{Host, Recorder, Sample, Status};
use crate::sync::lock;
use crate::sys::Ticks;

/// How long past its timeout a solver may run. It is generous, since the alternative is to end the
/// whole benchmark.
const GRACE: Duration = Duration::from_secs(3);

type OpenRecorder<'a> = dyn Fn() -> Result<Recorder, Error> + Sync + 'a;
/// Takes all the samples, and the host with how busy it was.
type SaveAtEnd<'a> = dyn Fn(&Host, &[Sample]) -> Result<(), Error> + Sync + 'a;

pub(super) struct Monitor<'a> {
    /// Called just before the first run, so a benchmark that runs nothing touches no folder.
    open_recorder: &'a OpenRecorder<'a>,
    /// If its folder holds results, it is committed only when every row has shown that it can run.
    recorder: Mutex<Option<Recorder>>,
    /// For a recorder without a folder: what saves its samples, and the samples so far.
    save_at_end: Option<(&'a SaveAtEnd<'a>, Mutex<Vec<Sample>>)>,
    report: &'a ReportFlags,
    bar: Bar,
    progress: Progress,
    /// Each plan is an equal part of the progress.
    plans: usize,
    latest_run: Mutex<Option<LatestRun>>,
    /// [`pauses::count`], as of the watchdog's last look.
    pauses: AtomicU64,
    ticks_at_start: Option<Ticks>,
    /// Whether any run was wrong or failed.
    saw_fault: AtomicBool,
}

struct LatestRun {
    timeout_sample: Arc<Sample>,
    /// `None` once it has returned.
    running_since: Option<Instant>,
}

impl<'a> Monitor<'a> {
    pub(super) fn new(
        plans: &[Plan],
        open_recorder: &'a OpenRecorder,
        report: &'a ReportFlags,
        bar: Bar,
    ) -> Self {
        Monitor {
            open_recorder,
            recorder: Mutex::default(),
            save_at_end: None,
            report,
            bar,
            progress: Progress::default(),
            plans: plans.len(),
            latest_run: Mutex::default(),
            pauses: AtomicU64::new(pauses::count()),
            ticks_at_start: Ticks::now(),
            saw_fault: AtomicBool::new(false),
        }
    }

    /// Has the samples saved after the tables are printed, unless the benchmark ends in a refusal.
    pub(super) fn saving_at_end(self, save: &'a SaveAtEnd) -> Self {
        Monitor { save_at_end: Some((save, Mutex::default())), ..self }
    }

    /// Runs `work` with its progress shown, and ends the process if a solver ignores its timeout.
    pub(super) fn watch<T>(&self, work: impl FnOnce() -> T) -> T {
        let shown = || self.bar.show(self, || self.progress.fraction(), work);
        watchdog::guard(GRACE, || self.is_overdue(), || self.give_up(), shown)
    }

    /// The watchdog calls this several times a second, which also makes it the heartbeat.
    fn is_overdue(&self) -> bool {
        let pauses = pauses::heartbeat();
        let was_paused = self.pauses.swap(pauses, Relaxed) != pauses;
        let mut latest_run = lock(&self.latest_run);
        let Some(LatestRun { timeout_sample, running_since: Some(since) }) = latest_run.as_mut()
        else {
            return false;
        };
        // The pause is not the solver's fault, so it gets its whole time again.
        if was_paused {
            *since = Instant::now();
        }
        since.elapsed().as_secs_f64() > timeout_sample.seconds
    }

    /// Records the overdue run as a timeout, and reports all that was measured.
    fn give_up(&self) -> String {
        self.bar.clear();
        let latest_run = lock(&self.latest_run);
        let sample = &latest_run.as_ref().expect("a run is overdue").timeout_sample;
        if let Err(error) = self.conclude(self.record(Sample::clone(sample))) {
            output::note(format_args!("error: {error}"));
        }
        format!(
            "{} ran past its timeout, so the benchmark ends here; a solver must call \
             Context::check many times a second",
            sample.key.setup.solver
        )
    }

    /// Saves and prints whatever was measured, however the measuring ended. `None` if it ended well
    /// but measured nothing.
    pub(super) fn conclude(&self, measured: Result<(), Error>) -> Result<Option<Outcome>, Error> {
        let mut recorder = lock(&self.recorder);
        let Some(recorder) = recorder.as_mut() else { return measured.map(|()| None) };
        // A benchmark that was refused, or ended before its first sample, changes no results.
        let has_news =
            recorder.has_new_samples() && matches!(measured, Ok(()) | Err(Error::Interrupted));
        if recorder.would_change_results() && !has_news {
            return measured.map(|()| None);
        }
        let finished = recorder.finish(self.other_load(), &output::warning);
        if recorder.results().series().is_empty() {
            return measured.map(|()| None);
        }

        let results = std::slice::from_ref(recorder.results());
        // If the benchmark ended early, the baseline may have no samples.
        let report = Report::new(results, &self.report.view()).or_else(|error| {
            output::warning(&format!("using the default baseline: {error}"));
            Report::new(results, &View { baseline: None, ..self.report.view() })
        })?;
        let saved = recorder.folder().map_or(Ok(()), |folder| report.write_to(folder));
        warnings::after_measuring(recorder.results()).iter().for_each(|text| output::warning(text));
        let printed = self.report.print(&report);
        let saved = match (&self.save_at_end, &recorder.results().host) {
            (Some((save, samples)), Some(host)) if has_news => save(host, &lock(samples)),
            _ => saved,
        };

        measured.and(finished).and(saved)?;
        // A closed pipe must not hide a wrong answer.
        if self.saw_fault.load(Relaxed) {
            return Ok(Some(Outcome::No));
        }
        printed.map(|()| Some(Outcome::Yes))
    }

    /// The share of the CPUs that other work took. It is unknown after a pause, during which other
    /// work did no harm.
    fn other_load(&self) -> Option<f64> {
        Ticks::now()?.other_load_since(self.ticks_at_start?).filter(|_| pauses::count() == 0)
    }
}

impl Listener for Monitor<'_> {
    fn cell_started(&self) -> Result<(), Error> {
        let mut recorder = lock(&self.recorder);
        if recorder.is_none() {
            let mut opened = (self.open_recorder)()?;
            if !opened.would_change_results() {
                opened.commit()?;
            }
            *recorder = Some(opened);
        }
        Ok(())
    }

    fn cell_refused(&self, cause: &str) -> Result<(), Error> {
        let recorder = lock(&self.recorder);
        match recorder.as_ref().filter(|it| it.would_change_results()).and_then(Recorder::folder) {
            Some(folder) => Err(Error::Input(format!(
                "{cause}; the results in {} are left as they were",
                folder.display()
            ))),
            None => Ok(()),
        }
    }

    fn first_runs_ended(&self) -> Result<(), Error> {
        lock(&self.recorder).as_mut().map_or(Ok(()), Recorder::commit)
    }

    fn record(&self, sample: Sample) -> Result<(), Error> {
        self.saw_fault.fetch_or(matches!(sample.status, Status::Wrong | Status::Failed), Relaxed);
        if let Some((_, samples)) = &self.save_at_end {
            lock(samples).push(sample.clone());
        }
        lock(&self.recorder).as_mut().expect("a cell has started").record(sample)
    }

    fn run_started(&self, timeout_sample: &Arc<Sample>) {
        let timeout_sample = timeout_sample.clone();
        *lock(&self.latest_run) =
            Some(LatestRun { timeout_sample, running_since: Some(Instant::now()) });
    }

    fn run_ended(&self) {
        if let Some(run) = lock(&self.latest_run).as_mut() {
            run.running_since = None;
        }
    }

    fn advance(&self, fraction: f64) {
        self.progress.advance(fraction / self.plans as f64);
    }
}

/// The label of the progress bar: the case in hand.
impl fmt::Display for Monitor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match lock(&self.latest_run).as_ref().map(|run| &run.timeout_sample.key) {
            Some(key) => write!(f, "{} {}", key.workload, key.case),
            None => f.write_str("bench"),
        }
    }
}
