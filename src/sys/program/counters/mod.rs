//! The CPU's counters of cycles, instructions and branch misses.

// The condition is that of the dependency on `perf-event`.
#[cfg_attr(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    path = "perf.rs"
)]
#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "none.rs"
)]
mod native;

pub(crate) use native::Counters;
