//! The traits, the registry, timing and checking. Nothing here knows a puzzle.

mod context;
mod memory;
mod registry;
mod traits;
pub(crate) mod tree;

pub use context::{Context, ContextBuilder};
pub(crate) use memory::format_bytes;
pub use registry::Registry;
pub use traits::{Case, Selection, Solver, Verdict, Workload};
