//! Entering your own scheduler in the comparison.
//!
//! Implement [`CustomScheduler`], which starts a [`Pool`], and give it to
//! [`Registry::add_scheduler`](crate::Registry::add_scheduler). The pool is handed [`Tasks`], and
//! runs them in whichever of two styles suits it. It need not know which worker a thread is.
//!
//! | Style | For a library that has | Call |
//! | --- | --- | --- |
//! | Fork-join | `join(a, b)`, like chili | [`Tasks::fork_join`], with a [`Join`] |
//! | Spawning | queues, or `spawn(job)` | [`Tasks::into_roots`], then [`Task::run`] |
//!
//! The plainest scheduler keeps a list, and ignores its threads:
//!
//! ```
//! use queenside::scheduling::{CustomScheduler, Pool, Tasks};
//! use queenside::{Context, Error, Registry, queens::Queens};
//!
//! struct List;
//!
//! impl CustomScheduler for List {
//!     fn name(&self) -> &str {
//!         "list"
//!     }
//!
//!     fn start(&self, _threads: usize) -> Result<Box<dyn Pool>, Error> {
//!         Ok(Box::new(List))
//!     }
//! }
//!
//! impl Pool for List {
//!     fn run(&self, tasks: Tasks) {
//!         let mut waiting = tasks.into_roots();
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

mod adapter;
mod traits;

pub(super) use adapter::run;
pub use traits::{Branch, CustomScheduler, Join, Pool, Task, Tasks};
