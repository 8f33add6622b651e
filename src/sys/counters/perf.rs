//! The counters on Linux, through `perf_event_open`.

use std::io::{self, ErrorKind};

use perf_event::events::{Event, Hardware};
use perf_event::{Builder, Counter, Group};

/// Three kinds of event that this system has shown it can count.
#[derive(Clone, Copy)]
pub(crate) struct Counters {
    events: fn() -> [Event; 3],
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
        let counters = Counters { events };
        counters.start().map(|_| counters).map_err(|error| explain(&error))
    }

    /// Runs `work`, and counts the events of this thread outside the kernel. There are no counts if
    /// other programs held the counters all the time.
    pub(crate) fn count<T>(self, work: impl FnOnce() -> T) -> (T, Option<[u64; 3]>) {
        let started = self.start();
        let result = work();
        let read = |(mut group, members): (Group, Vec<Counter>)| {
            let counts = group.read().ok()?;
            // The kernel shares scarce counters out in turns. Scale ours up to the whole time.
            let (whole, counted) = (counts.time_enabled() as f64, counts.time_running() as f64);
            let scaled = |index| (counts[&members[index]] as f64 * whole / counted).round() as u64;
            (counted > 0.0).then(|| std::array::from_fn(scaled))
        };
        (result, started.ok().and_then(read))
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
