//! Medians, their intervals, and changes between two sets of times.

mod estimate;

pub(crate) use estimate::{Estimate, median, quantile, sorted};
