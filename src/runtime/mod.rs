//! What a solver runs on. Nothing here knows a puzzle, or how any one scheduler works.
//!
//! A solver describes its work as tasks that may spawn more tasks, and a scheduler decides which
//! thread runs which task. Read in this order:
//!
//! | File | Job |
//! | --- | --- |
//! | `context.rs`, `builder.rs` | What a solver is given: a pool, settings, and the state of its run |
//! | `tree.rs`, `walk.rs` | Turns a backtracking search into tasks; and visits all its nodes |
//! | `styles.rs` | What a scheduler implements. The built-in ones are in `crate::scheduling` |
//! | `scheduler.rs`, `pool.rs` | A scheduler's name; and its threads, which serve many runs |
//! | `executor.rs` | Runs the tasks of any solver, each in a box |
//! | `kernel.rs` | Runs the few searches that are compiled into each scheduler |
//! | `run_state.rs` | When to stop, with `timer.rs` for deadlines |
//! | `observer.rs` | Who is told of each task: the loads, `timeline.rs` or `trace.rs` |
//! | `replay.rs` | Simulates more workers from a trace |

mod builder;
mod context;
pub(crate) mod executor;
pub(crate) mod kernel;
mod observer;
pub(crate) mod pool;
#[cfg(feature = "cli")]
mod replay;
mod run_state;
pub(crate) mod scheduler;
pub(crate) mod styles;
mod timeline;
mod timer;
mod trace;
mod tree;
mod walk;

pub use builder::ContextBuilder;
pub use context::Context;
pub(crate) use observer::{Load, LoadRecorder, WalkedNode, WalkedTree};
pub(crate) use pool::{MAX_THREADS, share_size};
#[cfg(feature = "cli")]
pub(crate) use replay::{Replay, Simulated};
pub use run_state::Interrupt;
pub(crate) use run_state::Progress;
pub(crate) use scheduler::AnyScheduler;
pub use scheduler::Scheduler;
pub(crate) use timeline::{Span, Timeline, TimelineRecorder};
pub(crate) use trace::TraceRecorder;
pub use tree::Tree;
