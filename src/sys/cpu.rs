//! The machine and its CPUs.

/// The CPUs that this process may use, within its affinity mask and its container's quota.
pub(crate) fn usable_cpus() -> usize {
    // num_cpus lets a quota override a narrower affinity mask; the standard library does not.
    let standard = std::thread::available_parallelism().map_or(usize::MAX, usize::from);
    num_cpus::get().min(standard)
}

/// All the CPUs of the machine, whether or not this process may use them.
#[cfg(feature = "mpi")]
pub(crate) fn installed_cpus() -> usize {
    // SAFETY: `sysconf` only reads a setting.
    usize::try_from(unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) }).unwrap_or(1)
}

/// The machine's name on the network; empty if it has none.
pub(crate) fn host_name() -> String {
    gethostname::gethostname().to_string_lossy().into_owned()
}
