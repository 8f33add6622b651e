//! The counters on Linux, through `perf_event_open`.

use std::io::{self, ErrorKind};

use perf_event::events::{Event, Hardware};
use perf_event::{Builder, Counter, Group};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// Only a hybrid CPU has this list of its fast cores.
const FAST_CORES: &str = "/sys/bus/event_source/devices/cpu_core/cpus";

/// Three kinds of event that this system has shown it can count.
#[derive(Clone, Copy)]
pub(crate) struct Counters {
    events: fn() -> [Event; 3],
    /// On a hybrid Intel CPU the events count only on the fast cores, so work is kept to those.
    cpus: Option<CpuSet>,
}

impl Counters {
    /// Cycles, instructions and branch misses. The error says why the system gives none.
    pub(crate) fn hardware() -> Result<Counters, String> {
        use Hardware::{BRANCH_MISSES, CPU_CYCLES, INSTRUCTIONS};
        Counters::of(|| [CPU_CYCLES, INSTRUCTIONS, BRANCH_MISSES].map(Event::from))
    }

    /// Two clocks in nanoseconds and the page faults, which the kernel counts on any machine.
    #[cfg(test)]
    pub(crate) fn software() -> Result<Counters, String> {
        use perf_event::events::Software::{CPU_CLOCK, PAGE_FAULTS, TASK_CLOCK};
        Counters::of(|| [TASK_CLOCK, CPU_CLOCK, PAGE_FAULTS].map(Event::from))
    }

    fn of(events: fn() -> [Event; 3]) -> Result<Counters, String> {
        let list = std::fs::read_to_string(FAST_CORES).ok().zip(sched_getaffinity(None).ok());
        let cpus = list.map(|(list, allowed)| listed_cpus(&list, &allowed));
        if cpus.is_some_and(|cpus| cpus.count() == 0) {
            return Err("this hybrid CPU counts only on its P-cores, and none may be used".into());
        }
        let counters = Counters { events, cpus };
        counters.start().map(|_| counters).map_err(|error| explain(&error))
    }

    /// Runs `work`, and counts the events of this thread outside the kernel. There are no counts if
    /// other programs held the counters all the time.
    pub(crate) fn count<T>(self, work: impl FnOnce() -> T) -> (T, Option<[u64; 3]>) {
        let allowed = sched_getaffinity(None);
        let bound = self.cpus.map(|cpus| sched_setaffinity(None, &cpus));
        let started = self.start();
        let result = work();
        let read = |(mut group, members): (Group, Vec<Counter>)| {
            let counts = group.read().ok()?;
            // The kernel shares scarce counters out in turns. Scale ours up to the whole time.
            let (whole, counted) = (counts.time_enabled() as f64, counts.time_running() as f64);
            let scaled = |index| (counts[&members[index]] as f64 * whole / counted).round() as u64;
            (counted > 0.0).then(|| std::array::from_fn(scaled))
        };
        let counts = started.ok().and_then(read).filter(|_| bound.is_none_or(|it| it.is_ok()));
        let _ = bound.map(|_| allowed.and_then(|cpus| sched_setaffinity(None, &cpus)));
        (result, counts)
    }

    /// The members of a group count at the same times, so their ratios hold even if they take turns
    /// with others.
    fn start(self) -> io::Result<(Group, Vec<Counter>)> {
        let mut group = Group::new()?;
        let join = |event| Builder::new().group(&mut group).kind(event).build();
        let members = (self.events)().into_iter().map(join).collect::<Result<_, _>>()?;
        group.enable()?;
        Ok((group, members))
    }
}

/// Those of the `allowed` CPUs that a `list` like `0-7,16` names.
fn listed_cpus(list: &str, allowed: &CpuSet) -> CpuSet {
    let ranges = list.trim().split(',').filter_map(|range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some(first.parse().ok()?..=last.parse().ok()?)
    });
    let mut cpus = CpuSet::new();
    ranges
        .flatten()
        .filter(|&it| it < CpuSet::MAX_CPU && allowed.is_set(it))
        .for_each(|it| cpus.set(it));
    cpus
}

fn explain(error: &io::Error) -> String {
    let cause = match (error.kind(), error.raw_os_error()) {
        (ErrorKind::PermissionDenied, _) => {
            "they are forbidden, by a container or by the setting kernel.perf_event_paranoid, \
             which must be 2 or less"
        }
        (_, Some(libc::ENOSYS)) => "this kernel or sandbox does not support them",
        (_, Some(libc::ENOENT | libc::ENODEV | libc::EOPNOTSUPP)) => {
            "the CPU offers none, as in many virtual machines"
        }
        _ => "they cannot be opened",
    };
    format!("{cause} (perf_event_open: {error})")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_counted_on_the_listed_cores_and_then_set_free() {
        let allowed = sched_getaffinity(None).unwrap();
        let first = (0..CpuSet::MAX_CPU).find(|&cpu| allowed.is_set(cpu)).unwrap();
        let cpus = Some(listed_cpus(&format!("0-{first},9999\n"), &allowed));
        let counters = Counters { events: || [Hardware::CPU_CYCLES; 3].map(Event::from), cpus };
        assert_eq!(counters.count(|| sched_getaffinity(None).unwrap().count()).0, 1);
        assert_eq!(sched_getaffinity(None).unwrap(), allowed);
    }
}
