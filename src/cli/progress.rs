//! Progress on standard error: a bar on a terminal, an occasional plain line otherwise.

use std::fmt;
use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::{Globals, output, watchdog};
use crate::Context;

const TICK: Duration = Duration::from_millis(100);
/// Shorter work shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(500);
const FIRST_LINE: Duration = Duration::from_secs(10);
const LONGEST_SILENCE: Duration = Duration::from_secs(600);
const BAR_STEPS: u64 = 1000;

/// Runs `work`, showing the progress that it reports to `context`. Progress from before, as of a
/// resumed count, has no part in the pace.
pub(super) fn watch<T>(
    globals: &Globals,
    label: &(impl fmt::Display + Sync + ?Sized),
    context: &Context,
    work: impl FnOnce() -> T,
) -> T {
    let (finished, wait) = mpsc::channel::<()>();
    let mut display = (!globals.quiet).then(|| Display::new(&label, context.progress()));
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while wait.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                if let Some(display) = &mut display {
                    display.show(context.progress());
                }
                // An outside solver may never poll.
                if context
                    .deadline()
                    .is_some_and(|deadline| deadline.elapsed() > watchdog::GRACE - TICK)
                {
                    drop(display);
                    output::note("error: out of time");
                    std::process::exit(3);
                }
            }
        });
        let _finished = finished;
        work()
    })
}

struct Display<'a> {
    label: &'a (dyn fmt::Display + Sync),
    started: Instant,
    head_start: f64,
    bar: Option<ProgressBar>,
    next_line: Duration,
}

impl<'a> Display<'a> {
    fn new(label: &'a (dyn fmt::Display + Sync), head_start: f64) -> Self {
        let style =
            ProgressStyle::with_template("{prefix} {wide_bar} {msg}").expect("a valid template");
        let bar = || ProgressBar::new(BAR_STEPS).with_style(style);
        let bar = std::io::stderr().is_terminal().then(bar);
        Display { label, started: Instant::now(), head_start, bar, next_line: FIRST_LINE }
    }

    fn show(&mut self, done: f64) {
        let elapsed = self.started.elapsed();
        match &self.bar {
            Some(bar) if elapsed >= BAR_DELAY => {
                bar.set_prefix(self.label.to_string());
                bar.set_message(describe(done, self.head_start, elapsed));
                bar.set_position((done * BAR_STEPS as f64) as u64);
            }
            None if elapsed >= self.next_line => {
                output::note(format_args!(
                    "{}: {}",
                    self.label,
                    describe(done, self.head_start, elapsed)
                ));
                self.next_line = elapsed + (elapsed / 2).clamp(FIRST_LINE, LONGEST_SILENCE);
            }
            _ => {}
        }
    }
}

impl Drop for Display<'_> {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

fn describe(done: f64, head_start: f64, elapsed: Duration) -> String {
    let seconds = elapsed.as_secs_f64();
    let so_far = format!("{:.1}% in {}", 100.0 * done, rough_time(seconds));
    if done > head_start {
        format!("{so_far}, ETA {}", rough_time(seconds * (1.0 - done) / (done - head_start)))
    } else {
        so_far
    }
}

/// A span of time in the one unit that suits it.
pub(super) fn rough_time(seconds: f64) -> String {
    const DAY: f64 = 86_400.0;
    match seconds {
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{:.1} min", seconds / 60.0),
        _ if seconds < 2.0 * DAY => format!("{:.1} h", seconds / 3600.0),
        _ if seconds < 730.0 * DAY => format!("{:.1} days", seconds / DAY),
        _ => format!("{:.1} years", seconds / (365.25 * DAY)),
    }
}
