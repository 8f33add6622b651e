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

pub(crate) use shard::Shard;
pub(crate) use shift::Shift;
