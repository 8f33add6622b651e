//! The schedulers: ways to run a tree of tasks, a file each.
//!
//! A *task* is a piece of work, which may spawn more tasks: its children. The first tasks are the
//! *roots*. A thread becomes a *worker* by calling `executor.worker(index)`. Then
//! `worker.execute(task, origin)` runs a task and returns its children; the `origin` only says, for
//! the statistics, whether the task was stolen. `W: Work` stands for the solver's code.
//!
//! So the schedulers differ only in which worker gets which task. Read them in this order:
//!
//! | File | Idea |
//! | --- | --- |
//! | `serial.rs` | One thread, depth first |
//! | `static_shares.rs` | Equal shares, handed out once |
//! | `queue.rs` | One queue for all |
//! | `steal.rs`, `termination.rs` | A queue for each, and stealing |
//! | `rayon_scope.rs`, `rayon_join.rs` | Stealing by a library, in its two styles |
//! | `chili.rs` | Sharing only now and then |

pub(super) mod chili;
pub(super) mod queue;
pub(super) mod rayon_join;
pub(super) mod rayon_scope;
pub(super) mod serial;
pub(super) mod static_shares;
pub(super) mod steal;
mod termination;

// `termination.rs` takes its locks from here, so that a test can give it others.
use std::sync;
