//! All that differs by operating system.

mod cpu;
mod files;
pub(crate) mod memory;
pub(crate) mod usage;

#[cfg(feature = "mpi")]
pub(crate) use cpu::installed_cpus;
pub(crate) use cpu::{host_name, usable_cpus};
pub(crate) use files::{make_folder, replace_file};
pub(crate) use usage::thread_time;
