//! Describing the machine that takes the samples.

use std::env::consts;

use crate::samples::{FORMAT_VERSION, Host};
use crate::{Simd, sys};

/// This machine and this build, as `host.json` stores them.
pub(crate) fn host() -> Host {
    let cpu = sys::cpu_name().unwrap_or_else(|| "unknown CPU".into());
    Host {
        format_version: FORMAT_VERSION,
        cpu_code: sys::cpu_code().filter(|code| *code != cpu),
        cpu,
        cores: sys::usable_cpus(),
        simd: Simd::best().name().into(),
        os: consts::OS.into(),
        arch: consts::ARCH.into(),
        compiler: env!("QUEENSIDE_COMPILER").into(),
        profile: env!("QUEENSIDE_PROFILE").into(),
        version: env!("CARGO_PKG_VERSION").into(),
        ..Host::default()
    }
}
