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
//! `docs/architecture.md` in the repository is the map of the source.

mod cli;
mod error;
mod harness;
mod measure;
pub mod network;
pub mod queens;
mod report;
mod runtime;
mod samples;
pub mod scheduling;
mod simd;
mod stats;
mod suite;
mod sync;
mod sys;
mod text;

pub use cli::{run_cli, run_criterion};
pub use error::Error;
pub use harness::{Case, Registry, Selection, Solver, Verdict, Workload};
pub use runtime::{Context, ContextBuilder, Interrupt, Scheduler, Tree};
pub use simd::Simd;

/// Has `cargo test` compile and run the README's example.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
