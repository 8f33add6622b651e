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

mod campaign;
mod cli;
mod error;
mod harness;
pub mod network;
pub mod queens;
mod report;
mod samples;
mod schedule;
mod simd;
mod suite;
mod sync;

pub use cli::{run_cli, run_criterion};
pub use error::Error;
pub use harness::{Case, Context, ContextBuilder, Registry, Selection, Solver, Verdict, Workload};
pub use schedule::{Interrupt, Scheduler};
pub use simd::Simd;
