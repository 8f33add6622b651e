//! `host.json`: the machine and the build that took the samples.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::csv_text::one_line;
use crate::sys::replace_file;
use crate::{Error, text};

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
    /// The share of the CPUs' time that went to other work, in the busiest launch.
    pub(crate) other_load: Option<f64>,
    /// What starting a program that does nothing takes, if outside programs were timed.
    pub(crate) process_start_seconds: Option<f64>,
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
    /// Whether the cases are separate instances, and not one problem at growing sizes.
    pub(crate) instances: bool,
}

impl Host {
    /// `None` if the folder has no such file.
    pub(super) fn read(folder: &Path) -> Result<Option<Host>, Error> {
        let path = folder.join(HOST_FILE);
        let json = match File::open(&path).map(text::decode).and_then(io::read_to_string) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            json => json.map_err(Error::io(path.display()))?,
        };
        Host::parse(&json).map(Some).map_err(|cause| Error::malformed(path.display(), cause))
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

    /// Each way in which the machine or the build differs, as `cores: 2 against 8`.
    pub(crate) fn differences(&self, other: &Host) -> Vec<String> {
        let facts = |host: &Host| {
            [
                ("cpu", host.cpu.clone()),
                ("cores", host.cores.to_string()),
                ("simd", host.simd.clone()),
                ("os", host.os.clone()),
                ("arch", host.arch.clone()),
                ("compiler", host.compiler.clone()),
                ("profile", host.profile.clone()),
                ("version", host.version.clone()),
            ]
        };
        std::iter::zip(facts(self), facts(other))
            .filter(|(ours, theirs)| ours != theirs)
            .map(|((name, ours), (_, theirs))| {
                one_line(&format!("{name}: {ours} against {theirs}"))
            })
            .collect()
    }

    /// Keeps what an earlier launch noted in the same folder.
    pub(super) fn inherit(&mut self, earlier: Host) {
        self.other_load = earlier.other_load;
        self.process_start_seconds = self.process_start_seconds.or(earlier.process_start_seconds);
        for (name, mut info) in earlier.workloads {
            if let Some(later) = self.workloads.remove(&name) {
                info.instances |= later.instances;
                let mut added = later.solvers;
                added.retain(|solver| !info.solvers.contains(solver));
                info.solvers.append(&mut added);
            }
            self.workloads.insert(name, info);
        }
    }
}
