//! Timing solvers and checking their answers.

mod agreement;
pub(crate) mod benchmark;
pub(crate) mod command;
pub(crate) mod contender;
mod gauge;
pub(crate) mod machine;
pub(crate) mod pace;
pub(crate) mod plan;
