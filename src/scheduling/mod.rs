//! The schedulers, and entering your own in the comparison.
//!
//! Implement [`CustomScheduler`], and give it to
//! [`Registry::add_scheduler`](crate::Registry::add_scheduler). It starts a [`Pool`] in whichever
//! style suits your library. The built-in schedulers use the same three traits.
//!
//! | If your library has | Implement | Start it with |
//! | --- | --- | --- |
//! | `join(a, b)`, like chili | [`Join`] | [`Pool::joining`] |
//! | Queues, or a `spawn` whose jobs may borrow | [`Spawn`] | [`Pool::spawning`] |
//! | A `spawn` of `'static` jobs, like tokio | [`SpawnStatic`] | [`Pool::spawning_static`] |
//!
//! The kernels that compare schedulers are compiled into your `join` or `spawn`, so the harness adds
//! only a few instructions to a task. The plainest scheduler keeps a list, and ignores its threads:
//!
//! ```
//! use queenside::scheduling::{CustomScheduler, Pool, Spawn, Task};
//! use queenside::{Context, Error, Registry, queens::Queens};
//!
//! struct List;
//!
//! impl CustomScheduler for List {
//!     fn name(&self) -> &str {
//!         "list"
//!     }
//!
//!     fn start(&self, _threads: usize) -> Result<Pool, Error> {
//!         Ok(Pool::spawning(List))
//!     }
//! }
//!
//! impl Spawn for List {
//!     fn run<T: Task>(&self, mut waiting: Vec<T>) {
//!         while let Some(task) = waiting.pop() {
//!             task.run(|child| waiting.push(child));
//!         }
//!     }
//! }
//!
//! let context = Context::builder().custom_scheduler(List).build()?;
//! let registry = Registry::standard();
//! assert_eq!(registry.solver::<Queens>("bitboard")?.solve(&10, &context)?, 724);
//! # Ok::<(), Error>(())
//! ```

// Read the schedulers in this order: static_shares, queue, steal with termination, rayon, chili.
mod chili;
#[cfg(feature = "peers")]
pub(crate) mod peers;
mod pools;
mod queue;
mod rayon;
mod static_shares;
mod steal;
mod termination;
#[cfg(test)]
mod tests;

// `termination.rs` takes its locks from here, so that a test can give it others.
use std::sync;

pub use crate::runtime::pool::Pool;
pub use crate::runtime::scheduler::CustomScheduler;
pub use crate::runtime::styles::{Join, Spawn, SpawnStatic, Task};
