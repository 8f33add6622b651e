//! The traits, the registry, timing and checking. Nothing here knows a puzzle.

mod agreement;
pub(crate) mod command;
pub(crate) mod contender;
mod context;
pub(crate) mod erased;
mod gauge;
pub(crate) mod machine;
pub(crate) mod measure;
mod memory;
pub(crate) mod pace;
pub(crate) mod plan;
mod registry;
mod replay;
mod traits;
pub(crate) mod tree;
mod usage;

pub use context::{Context, ContextBuilder};
pub(crate) use memory::format_bytes;
pub use registry::Registry;
pub use traits::{Case, Selection, Solver, Verdict, Workload};
pub(crate) use usage::thread_time;
