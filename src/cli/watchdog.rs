//! Ending the process when work does not stop as it should.
//!
//! Work stops by polling `Context::check`. But a user's solver may never poll, a read may never
//! return, and a thread cannot be killed. So after Ctrl-C or a timeout the work gets a short grace,
//! and then the process ends without it. Nothing else in the crate ends the process.

use std::fmt::Display;
use std::sync::LazyLock;
use std::time::Duration;

use super::output::{self, INTERRUPTED, OUT_OF_TIME};
use crate::sync::with_ticker;
use crate::{Error, Interrupt, sys};

/// Short enough that the process always ends within a second.
pub(super) const GRACE: Duration = Duration::from_millis(800);
const TICK: Duration = Duration::from_millis(100);

/// From now on Ctrl-C and SIGTERM raise the returned flag, for a command that has work to save.
/// Until then they end the process at once, which suits a command that waits for input.
pub(super) fn catch_signals() -> Interrupt {
    static INTERRUPT: LazyLock<Interrupt> = LazyLock::new(|| {
        let interrupt = Interrupt::new();
        let flag = interrupt.clone();
        sys::on_interrupt(move || {
            flag.raise();
            std::thread::sleep(GRACE + TICK);
            end_process(Error::Interrupted, INTERRUPTED);
        });
        interrupt
    });
    INTERRUPT.clone()
}

/// Runs `work`. If something is `overdue` for all of `grace`, passes it to `give_up`, which saves
/// what it can and returns the error message, and ends the process.
pub(super) fn guard<T, Late>(
    grace: Duration,
    overdue: impl Fn() -> Option<Late> + Sync,
    give_up: impl Fn(Late) -> String + Sync,
    work: impl FnOnce() -> T,
) -> T {
    // Counted in ticks and not by the clock, which also runs while the process is suspended.
    let mut overdue_for = Duration::ZERO;
    let tick = || match overdue() {
        Some(late) if overdue_for >= grace => end_process(give_up(late), OUT_OF_TIME),
        Some(_) => overdue_for += TICK,
        None => overdue_for = Duration::ZERO,
    };
    with_ticker(TICK, tick, work)
}

fn end_process(error: impl Display, code: u8) -> ! {
    output::note(format_args!("error: {error}"));
    std::process::exit(code.into())
}
