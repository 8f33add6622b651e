//! Noticing that the process was suspended, which spoils the time of a run.
//!
//! A long run looks the same to the clock as a suspended one, so there are two other signs:
//!
//! - After Ctrl-Z or `kill -STOP`, Unix tells the process that it has been continued.
//! - A closed lid or a frozen container gives no such word. But a thread that should wake several
//!   times a second, the *heartbeat*, then misses its turns. A slow solver does not hold it up.

use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use crate::sync::lock;
use crate::sys;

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
pub(crate) fn count() -> u64 {
    let mut pauses = lock(&PAUSES);
    // After a pause, the caller may wake before the heartbeat does, and so looks for itself.
    pauses.update(SystemTime::now());
    pauses.count += u64::from(sys::was_continued());
    pauses.count
}

/// Returns [`count`]. Once a thread has called this, it must do so several times a second for as
/// long as anything is measured.
pub(crate) fn heartbeat() -> u64 {
    lock(&PAUSES).last_seen.get_or_insert_with(SystemTime::now);
    count()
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
