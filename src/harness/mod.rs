//! What a user implements: a [`Workload`], its [`Solver`]s, and the [`Registry`] that lists them.
//! Nothing here knows a puzzle.

pub(crate) mod erased;
mod registry;
mod traits;

pub use registry::Registry;
pub use traits::{Case, Selection, Solver, Verdict, Workload};
pub(crate) use {registry::EXTERNAL, registry::OWN_THREADS, traits::NODES};
