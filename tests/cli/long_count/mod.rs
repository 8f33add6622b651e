//! `count`, `journal` and `estimate`: counts that outlast one process or one machine.

mod count;
#[cfg(unix)]
mod crashes;
mod estimate;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod file_systems;
mod flags;
mod journal;
#[cfg(target_os = "linux")]
mod memory;
mod merge;
#[cfg(all(feature = "mpi", target_os = "linux"))]
mod mpi;
mod saved_by_editors;
#[cfg(unix)]
mod slurm;
mod stored;
mod support;
mod writing;
