//! The machine's name and its CPUs.

use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// The CPUs that this process could use if nobody had bound it to some. A batch job's or a
/// container's limit still holds.
#[cfg(feature = "mpi")]
pub(crate) fn cpus_if_unbound() -> usize {
    let unbound = || {
        #[cfg(target_os = "linux")]
        {
            use rustix::thread::{CpuSet, sched_setaffinity};
            let mut all = CpuSet::new();
            (0..CpuSet::MAX_CPU).for_each(|cpu| all.set(cpu));
            let _ = sched_setaffinity(None, &all);
        }
        crate::sys::usable_cpus()
    };
    // On a thread of its own, whose binding then ends with it.
    let thread = std::thread::Builder::new().spawn(unbound);
    thread.ok().and_then(|thread| thread.join().ok()).unwrap_or_else(crate::sys::usable_cpus)
}

/// The processor's model, such as `AMD EPYC` or `Apple M2`.
pub(crate) fn cpu_name() -> Option<String> {
    let name = list_cpus().cpus().first()?.brand().trim().to_owned();
    (!name.is_empty()).then_some(name)
}

/// The machine's name on the network; empty if it has none.
pub(crate) fn host_name() -> String {
    System::host_name().unwrap_or_default()
}

/// Reads only the names of the CPUs, and not their clock rates or their load.
fn list_cpus() -> System {
    System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()))
}
