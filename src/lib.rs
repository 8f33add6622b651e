//! A benchmark suite for parallel solvers.
//!
//! A [`Workload`] has cases and checks answers; a [`Solver`] turns a case into an answer, given a
//! [`Context`]; a [`Registry`] lists both. [`run_cli`] runs the command line on any registry, so
//! your own solvers can join the comparison.
//!
//! ```
//! use queenside::{Context, queens};
//!
//! let context = Context::builder().threads(2).build()?;
//! assert_eq!(queens::count(8, &context)?, 92);
//! # Ok::<(), queenside::Error>(())
//! ```
//!
//! With `default-features = false` the crate has only the counters, the Network checkers and the
//! traits, and needs no C compiler. The features add:
//!
//! | Feature | What it adds |
//! | --- | --- |
//! | `solve` | Puzzles: `queens::solve`, `queens::verify` and the workload `Completion` |
//! | `cli` (default) | That, and the command line and the benchmarks: `run_cli` and `run_criterion` |
//! | `deep-trees` (default) | Stacks that grow. Without it, a fork-join scheduler runs each subtree below 200 nested forks on one thread |
//! | `peers`, `mpi` | The schedulers forte and tokio; and `count --mpi` |
//!
//! `docs/architecture.md` in the repository is the map of the source.

// Much of the core has helpers that only the command line calls.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod cli;
mod error;
mod harness;
#[cfg(feature = "cli")]
mod measure;
pub mod network;
pub mod queens;
#[cfg(feature = "cli")]
mod report;
mod runtime;
#[cfg(feature = "cli")]
mod samples;
pub mod scheduling;
mod simd;
#[cfg(feature = "cli")]
mod stats;
mod suite;
mod sync;
mod sys;
#[cfg(feature = "solve")]
mod text;

#[cfg(feature = "cli")]
pub use cli::{run_cli, run_criterion};
pub use error::Error;
pub use harness::{Case, Registry, Selection, Solver, Verdict, Workload};
pub use runtime::{Context, ContextBuilder, Interrupt, Scheduler, Tree};
pub use simd::Simd;

/// Has `cargo test` compile and run the manual's examples.
#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/adding-a-solver.md")]
struct Manual;
