//! The statistics of timings. This module knows nothing of files, solvers or tables.
//!
//! `summary` has medians and means of plain numbers, `estimate` a median time with its interval,
//! `speedup` the comparison of two rows, and `change` that of two stored runs.

mod change;
mod estimate;
mod speedup;
mod summary;

pub(crate) use change::{Change, Conditions, Timings};
pub(crate) use estimate::Estimate;
pub(crate) use speedup::Speedup;
pub(crate) use summary::{geometric_mean, median, quantile, sorted};
