//! Ending the process when work does not stop.

use std::time::Duration;

use super::output;
use crate::Interrupt;

/// How long a solver may take to notice that it must stop, before the process ends without it.
pub(super) const GRACE: Duration = Duration::from_millis(900);

/// From now on Ctrl-C and SIGTERM raise the returned flag, for a command that has work to save.
/// Until then they end the process at once, which suits a command that waits for input.
pub(super) fn catch_signals() -> Interrupt {
    static INTERRUPT: std::sync::LazyLock<Interrupt> = std::sync::LazyLock::new(|| {
        let interrupt = Interrupt::new();
        let flag = interrupt.clone();
        // Fails only if the program that embeds us has a handler of its own, which then stays.
        let _ = ctrlc::set_handler(move || {
            flag.raise();
            // An outside solver may never poll, and a read may never return.
            std::thread::sleep(GRACE);
            output::note("error: interrupted");
            std::process::exit(130);
        });
        interrupt
    });
    INTERRUPT.clone()
}
