//! Describing the machine and the build that take the samples.

use std::collections::BTreeMap;
use std::env::{self, consts};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};

use regex::bytes::Regex;

use super::plan::Plan;
use crate::samples::{FORMAT_VERSION, Host, without_folders};
use crate::{Simd, sys};

/// This machine, this build and the workloads of `plans`, as `host.json` stores them.
pub(crate) fn host(plans: &[Plan], command: &str) -> Host {
    let mut workloads: BTreeMap<_, _> = plans.iter().map(Plan::info).collect();
    for info in workloads.values_mut().filter(|info| info.compares_schedulers) {
        info.commands.push(without_folders(command));
    }
    let compares_schedulers = workloads.values().any(|info| info.compares_schedulers);
    Host {
        format_version: FORMAT_VERSION,
        cpu: sys::cpu_name().unwrap_or_else(|| "unknown CPU".into()),
        cores: sys::usable_cpus(),
        simd: Simd::best().name().into(),
        os: consts::OS.into(),
        arch: consts::ARCH.into(),
        compiler: env!("QUEENSIDE_COMPILER").into(),
        profile: env!("QUEENSIDE_PROFILE").into(),
        version: env!("CARGO_PKG_VERSION").into(),
        build: fingerprint().ok(),
        libraries: if compares_schedulers { libraries() } else { BTreeMap::new() },
        workloads,
        ..Host::default()
    }
}

/// The version of each scheduling library in this program.
///
/// Cargo does not tell a crate which versions its user's build chose. But each library's panic
/// messages name its source files, in a folder such as `chili-0.2.1`.
fn libraries() -> BTreeMap<String, String> {
    let folder = r"(?-u)(chili|crossbeam-deque|forte|rayon-core|tokio)-(\d+\.[-.\w]+)[/\\]src";
    let program = env::current_exe().and_then(fs::read).unwrap_or_default();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let folders = Regex::new(folder).expect("a valid pattern");
    folders.captures_iter(&program).map(|it| it.extract().1.map(text).into()).collect()
}

/// A checksum of the running program's file. That covers the source, the compiler, its flags and
/// the features, in a user's crate as much as in ours.
fn fingerprint() -> io::Result<String> {
    let mut program = BufReader::new(File::open(env::current_exe()?)?);
    let mut checksum = crc32fast::Hasher::new();
    while let bytes @ [_, ..] = program.fill_buf()? {
        checksum.update(bytes);
        let length = bytes.len();
        program.consume(length);
    }
    Ok(format!("{:08x}", checksum.finalize()))
}
