//! Long counts: journals, shards, audits, MPI and estimates. `docs/long-counts.md` is the manual.
//!
//! ```text
//! plan ── shard ── queue ── threads or ranks ── journal ── tally ─┬─ check
//!                                                                 ├─ gaps
//!                                                                 └─ audit
//! ```

pub(crate) mod audit;
pub(crate) mod check;
#[cfg(feature = "mpi")]
pub(crate) mod cluster;
pub(crate) mod estimate;
mod format;
pub(crate) mod gaps;
mod journal;
mod queue;
mod shard;
mod shift;
pub(crate) mod tally;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use shard::Shard;
pub(crate) use shift::Shift;

/// A panic fails the whole run anyway, so a poisoned lock needs no handling of its own.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
