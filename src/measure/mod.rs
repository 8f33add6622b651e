//! Timing solvers and checking their answers. Samples come out; nothing here makes a table.
//!
//! A *row* is a solver with one choice of settings, and a *cell* is one row on one case. A *run*
//! is one call of the solver. A *sample* is the mean time of a *batch* of runs, which is a single
//! run unless runs are very short. To follow one sample, read in this order:
//!
//! | File | Job |
//! | --- | --- |
//! | `plan.rs`, `rows.rs` | From the user's request to rows and cases |
//! | `benchmark.rs` | Goes through the cases, and has the rows take turns on each |
//! | `sampler.rs` | Takes one cell's samples, as many and as long as `policy.rs` says |
//! | `cell.rs` | Times a batch, calling the solver through `harness/erased.rs`, and checks every answer |
//! | `listener.rs` | Passes the sample on. The listener of `bench` is `cli/bench/monitor.rs` |
//! | `samples/recorder.rs` | Gets the sample from there, and writes it to `samples.csv` |
//!
//! Under `cargo bench`, `criterion/` lets criterion choose the batches instead. A batch is taken
//! again if `pauses.rs` says that the process was suspended during it.

mod agreement;
pub(crate) mod benchmark;
mod cell;
pub(crate) mod checksums;
pub(crate) mod clock;
pub(crate) mod command;
pub(crate) mod criterion;
pub(crate) mod listener;
pub(crate) mod machine;
pub(crate) mod pauses;
pub(crate) mod plan;
pub(crate) mod policy;
pub(crate) mod rows;
mod run_result;
mod sampler;
#[cfg(test)]
mod tests;
