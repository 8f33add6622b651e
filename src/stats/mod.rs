//! The statistics of timings. This module knows nothing of files, solvers or tables.
//!
//! `summary` has medians and means of plain numbers, `estimate` a median time with its interval,
//! and `change` the comparison of two runs.

mod change;
mod estimate;
mod summary;

pub(crate) use change::{Change, Conditions, Timings};
pub(crate) use estimate::Estimate;
pub(crate) use summary::{geometric_mean, median, quantile, sorted};
