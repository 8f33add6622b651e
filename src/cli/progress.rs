//! Progress on standard error: a bar on a terminal, an occasional plain line otherwise.

use std::fmt::Display;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::{output, watchdog};
use crate::sync::with_ticker;
use crate::{Context, Error};

const TICK: Duration = Duration::from_millis(100);
/// Shorter work shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(500);
const BAR_STEPS: u64 = 1000;
/// Plain lines come ever less often, between these two pauses, so that a long count's log is short.
const SHORTEST_PAUSE: Duration = Duration::from_secs(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(600);

/// Runs `work`, showing the progress that it reports to `context`, and ends the process if it
/// ignores the context's deadline.
pub(super) fn watch<T>(
    is_quiet: bool,
    label: &(impl Display + Sync + ?Sized),
    context: &Context,
    work: impl FnOnce() -> T,
) -> T {
    let bar = Bar::new(is_quiet);
    let overdue = || context.deadline().filter(|&deadline| Instant::now() >= deadline);
    let give_up = |_| {
        bar.clear();
        Error::Timeout.to_string()
    };
    watchdog::guard(watchdog::GRACE, overdue, give_up, || {
        bar.show(&label, || context.progress(), work)
    })
}

/// Where progress is shown.
pub(super) enum Bar {
    Hidden,
    Terminal(ProgressBar),
    Lines,
}

impl Bar {
    pub(super) fn new(is_quiet: bool) -> Bar {
        if is_quiet {
            Bar::Hidden
        } else if std::io::stderr().is_terminal() {
            let style = ProgressStyle::with_template("{spinner} {prefix} {wide_bar} {msg}");
            Bar::Terminal(ProgressBar::new(BAR_STEPS).with_style(style.expect("a valid template")))
        } else {
            Bar::Lines
        }
    }

    /// Runs `work`, and shows the `fraction` of it that is done.
    pub(super) fn show<T>(
        &self,
        label: &(dyn Display + Sync),
        fraction: impl Fn() -> f64 + Sync,
        work: impl FnOnce() -> T,
    ) -> T {
        let started = Instant::now();
        let done_before = fraction();
        let mut next_line = SHORTEST_PAUSE;
        let tick = || {
            let elapsed = started.elapsed();
            let done = fraction();
            match self {
                Bar::Terminal(bar) if elapsed >= BAR_DELAY => {
                    bar.set_prefix(label.to_string());
                    bar.set_message(describe(done, done_before, elapsed));
                    bar.set_position((done * BAR_STEPS as f64) as u64);
                }
                Bar::Lines if elapsed >= next_line => {
                    output::note(format_args!("{label}: {}", describe(done, done_before, elapsed)));
                    next_line = elapsed + (elapsed / 2).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
                }
                _ => {}
            }
        };
        let result = with_ticker(TICK, tick, work);
        self.clear();
        result
    }

    pub(super) fn clear(&self) {
        if let Bar::Terminal(bar) = self {
            bar.finish_and_clear();
        }
    }
}

/// What was `done_before` this process started, as in a resumed count, has no part in the ETA.
fn describe(done: f64, done_before: f64, elapsed: Duration) -> String {
    let seconds = elapsed.as_secs_f64();
    // A count of days shows three digits too, so that it can be seen to move.
    let decimals = if done > 0.0 { (-done.log10()).ceil().clamp(1.0, 18.0) as usize } else { 1 };
    let so_far = format!("{:.decimals$}% in {}", 100.0 * done, rough_time(seconds));
    if done > done_before {
        format!("{so_far}, ETA {}", rough_time(seconds * (1.0 - done) / (done - done_before)))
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
