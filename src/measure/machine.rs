//! The machine that takes the samples: what it is, and what else it is doing.

use std::env::consts;
use std::fs;
use std::process::Command;

use crate::Simd;
use crate::samples::{FORMAT_VERSION, Host};
use crate::sys::usable_cpus;
use crate::sys::usage;

/// The kernel counts in hundredths of a second, so a shorter run says too little.
const FEWEST_TICKS: u64 = 20;

/// This machine and this build.
pub(crate) fn host() -> Host {
    Host {
        format_version: FORMAT_VERSION,
        cpu: cpu_name().unwrap_or_else(|| "unknown CPU".into()),
        cores: usable_cpus(),
        simd: Simd::best().name().into(),
        os: consts::OS.into(),
        arch: consts::ARCH.into(),
        compiler: env!("QUEENSIDE_COMPILER").into(),
        profile: env!("QUEENSIDE_PROFILE").into(),
        version: env!("CARGO_PKG_VERSION").into(),
        ..Host::default()
    }
}

fn cpu_name() -> Option<String> {
    let field = |name| usage::field_of("/proc/cpuinfo", name);
    match consts::OS {
        "macos" => {
            let sysctl = Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"]).output();
            Some(String::from_utf8(sysctl.ok()?.stdout).ok()?.trim().to_owned())
        }
        "windows" => std::env::var("PROCESSOR_IDENTIFIER").ok(),
        // Arm processors give only their maker's and their design's numbers.
        _ => field("model name").or_else(|| {
            Some(format!("Arm {} part {}", field("CPU implementer")?, field("CPU part")?))
        }),
    }
}

/// Clock ticks of the CPUs that this process may run on. Only Linux tells them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Ticks {
    all: u64,
    /// With those that a hypervisor gave to other guests.
    busy: u64,
    /// This process's and its children's.
    own: u64,
}

impl Ticks {
    pub(crate) fn now() -> Option<Ticks> {
        let read = |path| fs::read_to_string(path).ok();
        let allowed = usage::own_status("Cpus_allowed_list")?;
        Ticks::parse(&read("/proc/stat")?, &read("/proc/self/stat")?, &allowed)
    }

    fn parse(system: &str, process: &str, allowed: &str) -> Option<Ticks> {
        let is_allowed = |cpu: u64| {
            allowed.split(',').any(|range| {
                let (first, last) = range.split_once('-').unwrap_or((range, range));
                (first.parse().ok()..=last.parse().ok()).contains(&Some(cpu))
            })
        };
        let numbers = |text: &str| -> Vec<u64> {
            text.split_whitespace().map(|field| field.parse().unwrap_or(0)).collect()
        };
        // From the 14th field: user and system time, then the same of the children.
        let own = numbers(process.rsplit_once(')')?.1).get(11..15)?.iter().sum();
        let mut ticks = Ticks { own, ..Ticks::default() };
        for line in system.lines().filter_map(|line| line.strip_prefix("cpu")) {
            if let [cpu, user, nice, system, idle, waiting, irq, soft_irq, stolen, ..] =
                numbers(line)[..]
                && !line.starts_with(' ')
                && is_allowed(cpu)
            {
                let busy = user + nice + system + irq + soft_irq + stolen;
                ticks.busy += busy;
                ticks.all += busy + idle + waiting;
            }
        }
        Some(ticks)
    }

    /// The share of the CPUs' time since `start` that went to other work.
    pub(crate) fn other_load_since(self, start: Ticks) -> Option<f64> {
        let all = self.all.checked_sub(start.all).filter(|&all| all >= FEWEST_TICKS)?;
        let own = self.own.saturating_sub(start.own);
        let others = self.busy.saturating_sub(start.busy).saturating_sub(own);
        Some((100.0 * others as f64 / all as f64).round() / 100.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_load_leaves_out_our_own_work_and_foreign_cpus() {
        let system = "cpu  9 9 9 9 9 9 9 9\ncpu0 500 0 0 0 0 0 0 0\n\
                      cpu1 90 0 10 0 0 0 0 0\ncpu2 30 0 0 50 0 0 0 20\nintr 1";
        let process = "7 (a) b) R 1 1 1 0 -1 0 0 0 0 0 80 10 10 0 20 0";
        let ticks = Ticks::parse(system, process, "1-2,5").unwrap();
        assert_eq!(ticks, Ticks { all: 200, busy: 150, own: 100 });
        assert_eq!(ticks.other_load_since(Ticks::default()), Some(0.25));
        assert_eq!(ticks.other_load_since(ticks), None);
    }
}
