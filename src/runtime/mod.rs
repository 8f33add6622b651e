//! What a solver runs on: its context, the schedulers, and the search tree that they share out.

mod context;
mod replay;
mod schedulers;
pub(crate) mod tree;

pub use context::{Context, ContextBuilder};
pub(crate) use schedulers::MAX_THREADS;
pub use schedulers::{Interrupt, Scheduler};
