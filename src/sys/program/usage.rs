//! What this process has used: CPU time and memory.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

#[cfg(unix)]
use rustix::time::{ClockId, clock_gettime};

/// The CPU time of all threads so far. `None` on Windows.
pub(crate) fn cpu_time() -> Option<Duration> {
    #[cfg(unix)]
    return clock_gettime(ClockId::ProcessCPUTime).try_into().ok();
    #[cfg(not(unix))]
    None
}

/// The time between two readings of the wall clock that have nothing between them.
pub(crate) fn clock_cost() -> Duration {
    static COST: LazyLock<Duration> = LazyLock::new(|| {
        // A clock may tick more slowly than it can be read, so a try is many readings.
        const READINGS: u32 = 100;
        let try_once = |_| {
            let started = Instant::now();
            (0..READINGS).fold(Duration::ZERO, |_, _| started.elapsed()) / READINGS
        };
        (0..10).map(try_once).min().unwrap_or_default()
    });
    *COST
}

/// Runs `work`, and also returns the process's peak resident memory during it, in bytes.
#[cfg(target_os = "linux")]
pub(crate) fn peak_memory<T>(work: impl FnOnce() -> T) -> (T, Option<u64>) {
    use procfs::process::{ClearRefs, Process};

    // Otherwise what an earlier solver freed would count against this one.
    #[cfg(target_env = "gnu")]
    // SAFETY: `malloc_trim` only returns free memory to the system.
    unsafe {
        libc::malloc_trim(0);
    }
    let reset = Process::myself().and_then(|process| process.clear_refs(ClearRefs::PeakRSS));
    let result = work();
    let status = reset.and_then(|()| Process::myself()?.status());
    let peak_kib = status.ok().and_then(|status| status.vmhwm);
    (result, peak_kib.map(|kib| kib * 1024))
}

/// Runs `work`. Only Linux can reset the peak, so here there is none to tell.
#[cfg(not(target_os = "linux"))]
pub(crate) fn peak_memory<T>(work: impl FnOnce() -> T) -> (T, Option<u64>) {
    (work(), None)
}
