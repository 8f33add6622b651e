//! Following a benchmark: keeping its samples, showing its progress, and ending with its report.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::cli::report::Layout;
use crate::cli::{Globals, Outcome, output, progress};
use crate::measure::contender::Observer;
use crate::measure::machine::Ticks;
use crate::report::{Report, View, warnings};
use crate::samples::{Recorder, Sample, Status};
use crate::sync::lock;
use crate::{Context, Error};

const TICK: Duration = Duration::from_millis(100);
/// How long past its timeout a solver may run. A thread cannot be killed, so then we must end.
const OVERDUE_TICKS: u32 = 30;

pub(super) struct Monitor<'a> {
    recorder: Mutex<Recorder>,
    layout: &'a Layout,
    /// Only carries the progress.
    progress: Context,
    latest: Mutex<Option<Run>>,
    started: Option<Ticks>,
    saw_fault: AtomicBool,
}

struct Run {
    /// Its sample, should it never return.
    overdue: Arc<Sample>,
    /// `None` once it has returned.
    since: Option<Instant>,
}

impl<'a> Monitor<'a> {
    pub(super) fn new(recorder: Recorder, layout: &'a Layout) -> Result<Self, Error> {
        Ok(Monitor {
            recorder: Mutex::new(recorder),
            layout,
            progress: Context::builder().threads(1).build()?,
            latest: Mutex::new(None),
            started: Ticks::now(),
            saw_fault: AtomicBool::new(false),
        })
    }

    /// Runs `work` with progress shown, and ends the process if a solver ignores its timeout.
    pub(super) fn watch<T>(&self, globals: &Globals, work: impl FnOnce() -> T) -> T {
        let (finished, wait) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                // Ticks and not the clock, which also runs while the process is suspended.
                let mut late_ticks = 0;
                while wait.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    let late = self.late_run();
                    late_ticks = if late.is_some() { late_ticks + 1 } else { 0 };
                    if let Some(sample) = late.filter(|_| late_ticks > OVERDUE_TICKS) {
                        self.abandon(&sample);
                    }
                }
            });
            let _finished = finished;
            progress::watch(globals, self, &self.progress, work)
        })
    }

    fn late_run(&self) -> Option<Arc<Sample>> {
        let latest = lock(&self.latest);
        let Run { overdue, since } = latest.as_ref()?;
        (since.as_ref()?.elapsed().as_secs_f64() > overdue.seconds).then(|| overdue.clone())
    }

    fn abandon(&self, sample: &Sample) -> ! {
        if let Err(error) = self.conclude(self.record(sample.clone())) {
            output::note(format_args!("error: {error}"));
        }
        output::note(format_args!(
            "error: {} ran past its timeout, so the benchmark ends here; a solver must call \
             Context::check many times a second",
            sample.key.setup.solver
        ));
        std::process::exit(3)
    }

    /// Saves and prints whatever was measured, however the measuring ended.
    pub(super) fn conclude(&self, measured: Result<(), Error>) -> Result<Outcome, Error> {
        let mut recorder = lock(&self.recorder);
        let load =
            Ticks::now().zip(self.started).and_then(|(now, start)| now.other_load_since(start));
        let finished = recorder.finish(load);
        let folders = std::slice::from_ref(recorder.results());
        if folders[0].series().is_empty() {
            measured?;
            return Err(Error::Input("no solver takes any of the cases".into()));
        }
        // The baseline may have no samples, if the benchmark ended early.
        let (view, mut baseline) = (self.layout.view(), self.layout.view().baseline);
        let printable = Report::new(folders, &view).or_else(|error| {
            baseline = None;
            output::warning(&format!("using the default baseline: {error}"));
            Report::new(folders, &View { baseline: None, ..self.layout.view() })
        });
        let saved = recorder.folder().map_or(Ok(()), |folder| {
            Report::new(folders, &View { brief: false, baseline, ..self.layout.view() })?
                .write_to(folder)
        });
        warnings::of_noise(&folders[0]).iter().for_each(|warning| output::warning(warning));
        let printed = self.layout.print(&printable?);
        measured.and(finished).and(saved)?;
        if self.saw_fault.load(Relaxed) { Ok(Outcome::No) } else { printed.map(|()| Outcome::Yes) }
    }
}

impl Observer for Monitor<'_> {
    fn running(&self, overdue: Option<&Arc<Sample>>) {
        let mut latest = lock(&self.latest);
        match (overdue, latest.as_mut()) {
            (Some(overdue), _) => {
                *latest = Some(Run { overdue: overdue.clone(), since: Some(Instant::now()) });
            }
            (None, Some(run)) => run.since = None,
            (None, None) => {}
        }
    }

    fn advance(&self, fraction: f64) {
        self.progress.advance(fraction);
    }

    fn record(&self, sample: Sample) -> Result<(), Error> {
        self.saw_fault.fetch_or(matches!(sample.status, Status::Wrong | Status::Failed), Relaxed);
        lock(&self.recorder).record(sample)
    }
}

/// The label of the progress bar: the case in hand.
impl fmt::Display for Monitor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match lock(&self.latest).as_ref().map(|run| &run.overdue.key) {
            Some(key) => write!(f, "{} {}", key.workload, key.case),
            None => f.write_str("bench"),
        }
    }
}
