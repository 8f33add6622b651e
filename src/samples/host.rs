//! `host.json`: the machine and the build that took the samples.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::checksums::Checksums;
use super::csv_text::one_line;
use super::read;
use crate::Error;
use crate::harness::NODES;
use crate::sys::{read_file, replace_file};

pub(super) const HOST_FILE: &str = "host.json";
/// The version of a result folder. Adding a column or a field does not change it.
pub(crate) const FORMAT_VERSION: u64 = 1;
/// The machine and the build that took the samples of a folder.
///
/// People publish their results, so nothing here may identify a person: no host name, user name
/// or path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Host {
    pub(crate) format_version: u64,
    pub(crate) cpu: String,
    /// The CPUs that the process could use.
    pub(crate) cores: usize,
    /// The fastest vector back end.
    pub(crate) simd: String,
    pub(crate) os: String,
    pub(crate) arch: String,
    pub(crate) compiler: String,
    /// `release` or `debug`.
    pub(crate) profile: String,
    /// Queenside's version.
    pub(crate) version: String,
    /// A fingerprint of the program, which changes with any edit. Older folders have none.
    pub(crate) build: Option<String>,
    /// The version of each scheduling library, if schedulers were compared.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) libraries: BTreeMap<String, String>,
    /// The share of the CPUs' time that went to other work, in the busiest launch.
    pub(crate) other_load: Option<f64>,
    /// What starting a program that does nothing takes, if outside programs were timed.
    pub(crate) process_start_seconds: Option<f64>,
    /// Whether `samples.csv` has the columns for hardware counters.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_counters: bool,
    /// By the name of the workload.
    pub(crate) workloads: BTreeMap<String, WorkloadInfo>,
}

/// What a report needs to know of a workload, having no registry to ask.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct WorkloadInfo {
    /// The solver that speed-ups are over, unless the reader chooses another.
    pub(crate) baseline: Option<String>,
    /// In the order of the tables.
    pub(crate) solvers: Vec<String>,
    /// By the name of the solver. Older folders and outside programs have no entry.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) about: BTreeMap<String, AboutSolver>,
    /// Whether the cases are separate instances, and not one problem at growing sizes.
    pub(crate) instances: bool,
    /// Whether its rows all run one kernel, on different schedulers.
    pub(crate) compares_schedulers: bool,
    /// For such a workload, the command of each launch.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) commands: Vec<String>,
    /// What the names of its outside programs and puzzle files stand for.
    #[serde(skip_serializing_if = "Checksums::is_empty")]
    pub(crate) checksums: Checksums,
}

/// What a solver says of itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct AboutSolver {
    pub(crate) description: String,
    /// What its samples' column `nodes` counts, as a plural noun.
    pub(crate) work_unit: String,
    /// The solver that it improves on.
    pub(crate) builds_on: Option<String>,
}

impl WorkloadInfo {
    /// The idea of `solver` in a few words, if it gave one.
    pub(crate) fn description_of(&self, solver: &str) -> Option<String> {
        Some(one_line(&self.about.get(solver)?.description)).filter(|text| !text.is_empty())
    }

    /// What the column `nodes` counts for `solver`: [`NODES`], unless it named another unit.
    pub(crate) fn work_unit_of(&self, solver: &str) -> String {
        let unit = self.about.get(solver).map(|about| one_line(&about.work_unit));
        unit.filter(|unit| !unit.is_empty()).unwrap_or_else(|| NODES.into())
    }
}

impl Host {
    /// `None` if the folder has no such file.
    pub(super) fn read(folder: &Path) -> Result<Option<Host>, Error> {
        let path = folder.join(HOST_FILE);
        let json = match File::open(&path).and_then(|file| read_file(&file)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            bytes => read::to_text(&bytes.map_err(Error::io(path.display()))?),
        };
        Host::parse(&json).map(Some).map_err(|cause| Error::malformed(path.display(), cause))
    }

    /// Whether the file at `path` is a `host.json` of ours, in any version.
    pub(super) fn is_ours(path: &Path) -> bool {
        let bytes = File::open(path).and_then(|file| read_file(&file));
        let text = read::to_text(&bytes.unwrap_or_default());
        let json: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
        json["format_version"].is_u64() && json["workloads"].is_object()
    }

    /// Looks at the version first, since a newer format may not fit our fields at all.
    fn parse(json: &str) -> Result<Host, Box<dyn std::error::Error>> {
        let json: serde_json::Value = serde_json::from_str(json)?;
        let version = json["format_version"].as_u64();
        let version = version.ok_or("format_version is missing or not a whole number")?;
        if version > FORMAT_VERSION {
            let cause = format!(
                "format version {version} is newer than this program's {FORMAT_VERSION}; \
                 upgrade queenside"
            );
            return Err(cause.into());
        }
        Ok(serde_json::from_value(json)?)
    }

    pub(super) fn write(&self, folder: &Path) -> Result<(), Error> {
        let json = serde_json::to_string_pretty(self).expect("all keys are strings");
        replace_file(&folder.join(HOST_FILE), &(json + "\n"))
    }

    /// One line for the head of a report.
    pub(crate) fn describe(&self) -> String {
        let Host { cpu, cores, simd, os, arch, compiler, profile, version, .. } = self;
        // Without the commit and the date that follow the version.
        let compiler = compiler.split(" (").next().unwrap_or_default();
        let plural = if *cores == 1 { "" } else { "s" };
        one_line(&format!(
            "{cpu}, {cores} core{plural}, {simd}; {os} {arch}; {compiler}, {profile} build; \
             queenside {version}"
        ))
    }

    /// Whether its samples may be pooled with `other`'s: both are surely of one build on one machine.
    pub(crate) fn is_same_as(&self, other: &Host) -> bool {
        self.build.is_some() && self.build == other.build && self.differences(other).is_empty()
    }

    /// Each way in which the machine or the tools differ, as `cores: 2 against 8`.
    pub(crate) fn differences(&self, other: &Host) -> Vec<String> {
        let facts = [
            ("cpu", &self.cpu, &other.cpu),
            ("cores", &self.cores.to_string(), &other.cores.to_string()),
            ("simd", &self.simd, &other.simd),
            ("os", &self.os, &other.os),
            ("arch", &self.arch, &other.arch),
            ("compiler", &self.compiler, &other.compiler),
            ("profile", &self.profile, &other.profile),
            ("version", &self.version, &other.version),
        ];
        facts
            .iter()
            .filter(|(_, ours, theirs)| ours != theirs)
            .map(|(name, ours, theirs)| one_line(&format!("{name}: {ours} against {theirs}")))
            .collect()
    }

    /// Keeps what an earlier launch noted in the same folder.
    pub(super) fn inherit(&mut self, earlier: Host) {
        self.other_load = self.other_load.into_iter().chain(earlier.other_load).reduce(f64::max);
        self.libraries.extend(earlier.libraries);
        self.process_start_seconds = self.process_start_seconds.or(earlier.process_start_seconds);
        for (name, mut info) in earlier.workloads {
            if let Some(later) = self.workloads.remove(&name) {
                info.instances |= later.instances;
                info.checksums.update(later.checksums);
                info.commands.extend(later.commands);
                info.about.extend(later.about);
                info.solvers = merged_order(info.solvers, later.solvers);
            }
            self.workloads.insert(name, info);
        }
    }
}

/// The `earlier` solvers, with each new one of `later` put before the next that both lists have.
/// So `[a, c, mine]` and `[a, b, c, d]` give `[a, b, c, mine, d]`.
fn merged_order(mut earlier: Vec<String>, later: Vec<String>) -> Vec<String> {
    let mut place = earlier.len();
    for solver in later.into_iter().rev() {
        match earlier.iter().position(|known| *known == solver) {
            Some(known) => place = known,
            None => earlier.insert(place, solver),
        }
    }
    earlier
}
