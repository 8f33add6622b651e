//! N-Queens: place N queens on an N by N board so that none attacks another.

pub(crate) mod count;
pub(crate) mod known;
mod workload;

pub use count::{MAX_COUNT_SIZE, count};
pub use workload::Queens;
