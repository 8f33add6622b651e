//! Noticing a run that never returns, and a process that was suspended during a run.
//!
//! A long run looks the same to the clock as a suspended one, so there are two other signs:
//!
//! - After Ctrl-Z or `kill -STOP`, Unix tells the process that it has been continued.
//! - A closed lid or a frozen container gives no such word. But a thread that should wake several
//!   times a second, the *heartbeat*, then misses its turns. A slow solver does not hold it up.

use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use crate::samples::Sample;
use crate::sync::lock;
use crate::sys;

/// The run in hand, for another thread to look at.
#[derive(Default)]
pub(crate) struct Watch(Mutex<Option<Watched>>);

struct Watched {
    /// What to record if it never returns. Its time is the limit.
    timeout_sample: Sample,
    since: Instant,
    /// [`pauses`] at that moment.
    pauses: u64,
}

impl Watch {
    pub(super) fn over<T>(&self, timeout_sample: Sample, run: impl FnOnce() -> T) -> T {
        *lock(&self.0) = Some(Watched { timeout_sample, since: Instant::now(), pauses: pauses() });
        let result = run();
        *lock(&self.0) = None;
        result
    }

    /// What to record of the run in hand, if it is past its limit. Once a thread has called this it
    /// is the heartbeat, and must do so several times a second.
    pub(crate) fn overdue(&self) -> Option<Sample> {
        lock(&PAUSES).last_seen.get_or_insert_with(SystemTime::now);
        let pauses = pauses();
        let mut watched = lock(&self.0);
        let run = watched.as_mut()?;
        // A pause is not the solver's fault, so it gets its whole time again.
        if run.pauses < pauses {
            (run.since, run.pauses) = (Instant::now(), pauses);
        }
        let is_overdue = run.since.elapsed().as_secs_f64() > run.timeout_sample.seconds;
        is_overdue.then(|| run.timeout_sample.clone())
    }
}

/// Even a machine with far more threads than CPUs wakes the heartbeat sooner than this.
const LONGEST_SILENCE: Duration = Duration::from_secs(1);

static PAUSES: Mutex<Pauses> = Mutex::new(Pauses { count: 0, last_seen: None });

struct Pauses {
    count: u64,
    /// When the process was last known to be running; `None` if there is no heartbeat. This is the
    /// time of day, because `Instant` may stand still while the machine sleeps.
    last_seen: Option<SystemTime>,
}

impl Pauses {
    fn update(&mut self, now: SystemTime) {
        let silence = self.last_seen.and_then(|seen| now.duration_since(seen).ok());
        self.count += u64::from(silence.is_some_and(|silence| silence > LONGEST_SILENCE));
        self.last_seen = self.last_seen.map(|_| now);
    }
}

/// A number that grows whenever the process has been suspended.
pub(super) fn pauses() -> u64 {
    let mut pauses = lock(&PAUSES);
    // After a pause, the caller may wake before the heartbeat does, and so looks for itself.
    pauses.update(SystemTime::now());
    pauses.count += u64::from(sys::was_continued());
    pauses.count
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The count after updates at these milliseconds.
    fn count_after(last_seen: Option<SystemTime>, milliseconds: &[u64]) -> u64 {
        let mut pauses = Pauses { count: 0, last_seen };
        for &time in milliseconds {
            pauses.update(SystemTime::UNIX_EPOCH + Duration::from_millis(time));
        }
        pauses.count
    }

    #[test]
    fn only_a_silent_heartbeat_is_a_pause() {
        let beating = Some(SystemTime::UNIX_EPOCH);
        assert_eq!(count_after(beating, &[100, 900, 1700, 2500]), 0);
        assert_eq!(count_after(beating, &[100, 60_000, 60_001, 60_100]), 1);
        assert_eq!(count_after(beating, &[900, 100]), 0, "the clock was set back");
        assert_eq!(count_after(None, &[100, 60_000]), 0);
    }
}
