//! Raising a flag when a deadline passes.
//!
//! Reading the clock costs more than a small task does, so the check before each task reads a flag
//! instead. One thread serves the whole process, and sleeps until the next deadline.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

use crate::Error;
use crate::sync::lock;

struct Timer {
    is_running: bool,
    /// Each deadline with its flag, which is gone once its run is over.
    pending: Vec<(Instant, Weak<AtomicBool>)>,
    /// When the thread will next wake by itself.
    next_wake_up: Option<Instant>,
}

static TIMER: Mutex<Timer> =
    Mutex::new(Timer { is_running: false, pending: Vec::new(), next_wake_up: None });
static EARLIER_DEADLINE: Condvar = Condvar::new();

/// Starts the thread, unless it is running.
pub(super) fn start() -> Result<(), Error> {
    let mut timer = lock(&TIMER);
    if !timer.is_running {
        let thread = std::thread::Builder::new().name("timer".into()).spawn(serve);
        thread.map_err(Error::io("starting the timer thread"))?;
        timer.is_running = true;
    }
    Ok(())
}

/// Has the thread, which must have been [started](start), raise `flag` at `deadline`.
pub(super) fn raise_at(deadline: Instant, flag: &Arc<AtomicBool>) {
    let mut timer = lock(&TIMER);
    timer.pending.retain(|(_, flag)| flag.strong_count() > 0);
    timer.pending.push((deadline, Arc::downgrade(flag)));
    // A benchmark sets a later deadline for each run. Those must not wake the thread, which would
    // disturb the timing.
    if timer.next_wake_up.is_none_or(|next| deadline < next) {
        timer.next_wake_up = Some(deadline);
        EARLIER_DEADLINE.notify_one();
    }
}

fn serve() {
    let mut timer = lock(&TIMER);
    loop {
        let now = Instant::now();
        for (_, flag) in timer.pending.extract_if(.., |(deadline, _)| *deadline <= now) {
            if let Some(flag) = flag.upgrade() {
                flag.store(true, Relaxed);
            }
        }
        timer.next_wake_up = timer.pending.iter().map(|&(deadline, _)| deadline).min();
        let pause = timer.next_wake_up.map_or(Duration::MAX, |next| next - now);
        let woken = EARLIER_DEADLINE.wait_timeout(timer, pause);
        (timer, _) = woken.unwrap_or_else(PoisonError::into_inner);
    }
}
