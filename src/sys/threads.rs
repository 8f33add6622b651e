//! Threads: how many may run, their clocks and their stacks.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// The CPUs that this process may use, within its affinity mask and its container's quota.
pub(crate) fn usable_cpus() -> usize {
    // num_cpus lets a quota override a narrower affinity mask; the standard library does not.
    let standard = std::thread::available_parallelism().map_or(usize::MAX, usize::from);
    num_cpus::get().min(standard)
}

/// This thread's CPU time so far, or on Windows the wall time. Use the difference of two readings.
pub(crate) fn thread_time() -> Duration {
    #[cfg(unix)]
    if let Ok(time) = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into() {
        return time;
    }
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// Runs `work`, and tells it whether the stack has room for it to call this again. It always has,
/// since a new piece of stack is added once under 256 KiB are left.
#[cfg(feature = "deep-trees")]
#[inline(always)]
pub(crate) fn with_enough_stack(work: impl FnOnce(bool)) {
    stacker::maybe_grow(256 << 10, 4 << 20, || work(true));
}

/// The same on a fixed stack, which is taken to have room for 200 such calls inside each other.
#[cfg(not(feature = "deep-trees"))]
pub(crate) fn with_enough_stack(work: impl FnOnce(bool)) {
    thread_local!(static DEPTH: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
    let depth = DEPTH.replace(DEPTH.get() + 1);
    work(depth < 200);
    DEPTH.set(depth);
}
