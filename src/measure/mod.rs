//! Timing solvers and checking their answers. Samples come out; nothing here makes a table.
//!
//! A *row* is a solver with one choice of settings, and a *cell* is one row on one case. In a
//! *round*, each row of a case takes one *sample*. To follow a sample, read in this order:
//!
//! | File | Job |
//! | --- | --- |
//! | `plan.rs`, `rows.rs` | From the user's request to rows and cases |
//! | `benchmark.rs` | The loop: case by case, and round by round |
//! | `cell.rs` | One cell's samples, as many as `policy.rs` says |
//! | `run.rs` | Times a run and checks its answer, under the eye of `watch.rs` |
//! | `samples/recorder.rs` | Writes the sample to `samples.csv` |
//!
//! `cargo bench` takes the same path, and `criterion/` then hands the samples to criterion.

mod agreement;
pub(crate) mod benchmark;
mod cell;
pub(crate) mod checksums;
pub(crate) mod clock;
pub(crate) mod command;
pub(crate) mod criterion;
pub(crate) mod decoy;
pub(crate) mod machine;
pub(crate) mod plan;
pub(crate) mod policy;
pub(crate) mod rows;
mod run;
mod run_result;
#[cfg(test)]
mod tests;
mod watch;
