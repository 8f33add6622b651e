//! The limits that `ulimit -v` and `ulimit -d` put on a process, as many clusters do.
//!
//! They count memory that is only reserved, too. A thread reserves 2 MiB for its stack, and glibc's
//! `malloc` reserves an *arena* of 64 MiB for each thread that allocates. So under a limit of
//! 300 MiB, four idle threads would leave almost nothing. Only Linux enforces these limits.

#[cfg(target_os = "linux")]
use rustix::process::{Resource, getrlimit};

/// How much more memory this process may reserve, or `None` if it has no limit.
#[cfg(target_os = "linux")]
pub(crate) fn bytes_left() -> Option<u64> {
    use procfs::process::{Process, Status};

    let left = |resource, used_kib: fn(Status) -> Option<u64>| {
        let limit = getrlimit(resource).current?;
        let status = Process::myself().and_then(|process| process.status());
        Some(limit.saturating_sub(1024 * status.ok().and_then(used_kib).unwrap_or(0)))
    };
    let address_space = left(Resource::As, |status| status.vmsize);
    let data = left(Resource::Data, |status| status.vmdata);
    address_space.into_iter().chain(data).min()
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn bytes_left() -> Option<u64> {
    None
}

/// Keeps the arenas to an eighth of the limit, if there is one; threads then share them. Call this
/// before starting threads. It changes the whole process, so it is for a `main` and no library call.
pub(crate) fn limit_arenas() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(limit) = getrlimit(Resource::As).current {
        const ARENA_BYTES: u64 = 64 << 20;
        // The main thread's arena reserves nothing.
        let arenas = 1 + limit / 8 / ARENA_BYTES;
        // SAFETY: `mallopt` only changes a setting, under the allocator's lock.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas.try_into().unwrap_or(i32::MAX)) };
    }
}
