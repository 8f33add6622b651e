//! The schedulers: ways to run a tree of tasks, a file each.
//!
//! They differ only in which worker gets which task. Read them in this order:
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

use std::sync;
