//! `count`, its journals and `estimate`, tested on real processes.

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
