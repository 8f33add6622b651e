//! Describing the machine and the build that take the samples.

use std::env::{self, consts};
use std::fs::File;
use std::io::{self, BufRead, BufReader};

use crate::samples::{FORMAT_VERSION, Host};
use crate::{Simd, sys};

/// This machine and this build, as `host.json` stores them.
pub(crate) fn host() -> Host {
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
        ..Host::default()
    }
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
