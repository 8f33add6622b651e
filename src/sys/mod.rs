//! All that differs by operating system: memory, clocks, signals, processes and files.
//!
//! The rest of the crate is the same everywhere. A figure that a system cannot give is `None`.

pub(crate) mod address_space;
pub(crate) mod memory;
#[cfg(feature = "cli")]
mod program;
mod threads;

#[cfg(feature = "cli")]
pub(crate) use program::*;
pub(crate) use threads::{thread_time, usable_cpus, with_enough_stack};
