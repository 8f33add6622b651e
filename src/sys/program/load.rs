//! How much of the CPUs' time goes to other work, which would disturb a benchmark.

#[cfg(target_os = "linux")]
use procfs::{CpuInfo, CpuTime, Current, CurrentSI, KernelStats, process::Process};

/// A tick is a hundredth of a second, so a span of fewer than this gives too rough a share.
const FEWEST_TICKS: u64 = 20;

/// A reading of the kernel's counts of clock ticks, over the CPUs that this process may run on.
/// Two readings give the load between them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Ticks {
    /// Busy and idle.
    all: u64,
    /// Spent on any work, including that of a hypervisor's other guests.
    busy: u64,
    /// Spent by this process and the children that it has waited for.
    own: u64,
}

impl Ticks {
    /// Takes a reading.
    #[cfg(target_os = "linux")]
    pub(crate) fn now() -> Option<Ticks> {
        let process = Process::myself().ok()?;
        let allowed = process.status().ok()?.cpus_allowed_list?;
        let cpus = CpuInfo::current().ok()?;
        let times = KernelStats::current().ok()?.cpu_time;
        let stat = process.stat().ok()?;
        let own = stat.utime + stat.stime + (stat.cutime + stat.cstime) as u64;
        Some(Ticks { own, ..Ticks::of_cpus(&times, &cpus, &allowed)? })
    }

    /// Only Linux gives a reading.
    #[cfg(not(target_os = "linux"))]
    pub(crate) fn now() -> Option<Ticks> {
        None
    }

    /// Sums the `times` of the CPUs whose numbers lie in one of the `allowed` ranges.
    #[cfg(target_os = "linux")]
    fn of_cpus(times: &[CpuTime], cpus: &CpuInfo, allowed: &[(u32, u32)]) -> Option<Ticks> {
        let mut ticks = Ticks::default();
        for (index, time) in times.iter().enumerate() {
            // Both lists skip the CPUs that are offline, so an index is not a CPU's number.
            let number = cpus.get_field(index, "processor")?.parse().ok()?;
            if allowed.iter().any(|&(first, last)| (first..=last).contains(&number)) {
                let interrupts = time.irq? + time.softirq?;
                let busy = time.user + time.nice + time.system + interrupts + time.steal?;
                ticks.busy += busy;
                ticks.all += busy + time.idle + time.iowait?;
            }
        }
        Some(ticks)
    }

    /// The share of the CPUs' time since `start` that went to other work, to two decimals.
    /// `None` if too little time has passed to tell.
    pub(crate) fn other_load_since(self, start: Ticks) -> Option<f64> {
        let all = self.all.checked_sub(start.all).filter(|&all| all >= FEWEST_TICKS)?;
        let own = self.own.saturating_sub(start.own);
        let others = self.busy.saturating_sub(start.busy).saturating_sub(own);
        Some((100.0 * others as f64 / all as f64).round() / 100.0)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use procfs::{FromRead, FromReadSI};

    use super::*;

    #[test]
    fn other_load_leaves_out_our_own_work_and_foreign_cpus() {
        // CPU 0 is not ours, and CPUs 2 to 4 are offline.
        let stat = "cpu  9 9 9 9 9 9 9 9\ncpu0 500 0 0 0 0 0 0 0\ncpu1 90 0 10 0 0 0 0 0\n\
                    cpu5 30 0 0 50 0 0 0 20\nctxt 1\nbtime 1\nprocesses 1";
        let stat = KernelStats::from_read(stat.as_bytes(), procfs::current_system_info()).unwrap();
        let cpus = "processor : 0\n\nprocessor : 1\n\nprocessor : 5\n";
        let cpus = CpuInfo::from_read(cpus.as_bytes()).unwrap();
        let ticks = Ticks::of_cpus(&stat.cpu_time, &cpus, &[(1, 1), (4, 5)]).unwrap();
        assert_eq!(ticks, Ticks { all: 200, busy: 150, own: 0 });

        let ticks = Ticks { own: 100, ..ticks };
        assert_eq!(ticks.other_load_since(Ticks::default()), Some(0.25));
        assert_eq!(ticks.other_load_since(ticks), None);
    }

    #[test]
    fn linux_gives_a_reading() {
        assert!(Ticks::now().is_some());
    }
}
