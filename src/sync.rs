//! Small helpers for code that has several threads.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, thread};

/// A panic fails its whole run anyway, so a poisoned lock needs no handling of its own.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on this thread, while another thread calls `tick` after every `interval`.
/// The last tick is over by the time this returns.
///
/// If no thread can be started, as under `ulimit -u`, the work goes on without ticks.
pub(crate) fn with_ticker<T>(
    interval: Duration,
    tick: impl FnMut() + Send,
    work: impl FnOnce() -> T,
) -> T {
    try_with_ticker(interval, tick, |_| work())
}

/// As [`with_ticker`], for work that cannot do without ticks: it is told whether the thread started.
pub(crate) fn try_with_ticker<T>(
    interval: Duration,
    mut tick: impl FnMut() + Send,
    work: impl FnOnce(io::Result<()>) -> T,
) -> T {
    let (mut work, mut result) = (Some(work), None);
    run_with_ticker(interval, &mut tick, &mut |started| result = work.take().map(|it| it(started)));
    result.expect("the work was run")
}

/// It is not generic, since compiling the start of a thread for each caller takes long.
fn run_with_ticker(
    interval: Duration,
    tick: &mut (dyn FnMut() + Send),
    work: &mut dyn FnMut(io::Result<()>),
) {
    // Nothing is ever sent. Dropping the sender wakes the ticker at once, also after a panic.
    let (sender, receiver) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let ticker = thread::Builder::new().spawn_scoped(scope, move || {
            while receiver.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                tick();
            }
        });
        let _sender = sender;
        work(ticker.map(drop));
    });
}
