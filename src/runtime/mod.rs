//! What a solver runs on. Nothing here knows a puzzle.
//!
//! A solver describes its work as tasks that may spawn more tasks, and a scheduler decides which
//! thread runs which task. Read in this order:
//!
//! | File | Job |
//! | --- | --- |
//! | `tree.rs` | Turns a backtracking search into tasks |
//! | `context.rs`, `builder.rs` | What a solver is given: a pool, settings, and the state of its run |
//! | `scheduler.rs`, `pool.rs` | The schedulers' names; and their threads, which start once and serve many runs |
//! | `schedulers/` | Which worker gets which task, a file for each way |
//! | `executor.rs` | Runs one task, for any scheduler |
//! | `dispatcher.rs` | The same for a library that does not say which worker a thread is |
//! | `custom/` | The traits for a user's scheduler, public as `crate::scheduling` |
//! | `run_state.rs` | When to stop, with `call.rs` for failures, `interrupt.rs` for Ctrl-C and `timer.rs` for deadlines |
//! | `observer.rs` | Who is told of each task: `loads.rs`, `timeline.rs` or `trace.rs` |
//! | `replay.rs` | Simulates more workers from a trace |

mod builder;
mod call;
mod context;
pub mod custom;
mod dispatcher;
mod executor;
mod interrupt;
mod loads;
mod observer;
mod pool;
mod replay;
mod run_state;
mod scheduler;
mod schedulers;
#[cfg(test)]
mod tests;
mod timeline;
mod timer;
mod trace;
mod tree;

pub use builder::ContextBuilder;
pub use context::Context;
pub use interrupt::Interrupt;
pub(crate) use loads::LoadRecorder;
pub(crate) use pool::MAX_THREADS;
pub(crate) use replay::{Replay, Simulated};
pub(crate) use run_state::Progress;
pub(crate) use scheduler::AnyScheduler;
pub use scheduler::Scheduler;
pub(crate) use timeline::{Span, Timeline, TimelineRecorder};
pub(crate) use trace::TraceRecorder;
pub use tree::Tree;
