//! `count`, `journal` and `estimate`: counts that outlast one process or one machine.

mod count;
#[cfg(unix)]
mod crashes;
mod estimate;
mod journal;
mod merge;
#[cfg(all(feature = "mpi", target_os = "linux"))]
mod mpi;
#[cfg(unix)]
mod slurm;
mod stored;
mod support;
