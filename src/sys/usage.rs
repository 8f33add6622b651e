//! What this process has used: CPU time and memory.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// The CPU time of all threads so far.
#[cfg(unix)]
pub(crate) fn cpu_time() -> Option<Duration> {
    read_clock(libc::CLOCK_PROCESS_CPUTIME_ID)
}

/// This thread's CPU time so far; where the system does not tell, the time on the wall.
pub(crate) fn thread_time() -> Duration {
    #[cfg(unix)]
    if let Some(time) = read_clock(libc::CLOCK_THREAD_CPUTIME_ID) {
        return time;
    }
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

#[cfg(unix)]
fn read_clock(clock: libc::clockid_t) -> Option<Duration> {
    // SAFETY: all zeros is a valid `timespec`, which `clock_gettime` only writes.
    let (failed, time) = unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        (libc::clock_gettime(clock, &mut time) != 0, time)
    };
    (!failed).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(not(unix))]
pub(crate) fn cpu_time() -> Option<Duration> {
    None
}

/// Runs `work`, and gives the process's peak resident memory meanwhile. Only Linux can tell.
pub(crate) fn peak_memory<T>(work: impl FnOnce() -> T) -> (T, Option<u64>) {
    // Otherwise what an earlier solver freed would count against this one.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` only returns free memory to the system.
    unsafe {
        libc::malloc_trim(0);
    }
    let is_reset =
        cfg!(target_os = "linux") && std::fs::write("/proc/self/clear_refs", "5").is_ok();
    let result = work();
    let kibibytes = || own_status("VmHWM")?.strip_suffix(" kB")?.parse::<u64>().ok();
    (result, is_reset.then(kibibytes).flatten().map(|peak| peak << 10))
}

/// A field of `/proc/self/status`.
pub(crate) fn own_status(name: &str) -> Option<String> {
    field_of("/proc/self/status", name)
}

/// The first value of this name in a file of `name: value` lines.
pub(crate) fn field_of(path: &str, name: &str) -> Option<String> {
    let text = std::fs::read_to_string(path).ok()?;
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim().to_owned())
}
