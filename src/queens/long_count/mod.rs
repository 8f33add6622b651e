//! Counts that take hours or months. `docs/long-counts.md` is the manual.
//!
//! A [`Plan`] cuts a board into numbered *pieces*, whose subtotals add up to Q(N). A *journal* is
//! a text file with a record of each finished piece. With it a count can be stopped and resumed,
//! shared among machines, and checked afterwards.
//!
//! | File | Job |
//! | --- | --- |
//! | [`format`] | The lines of a journal |
//! | [`journal_set`], [`writer`] | Reading journals, and writing one |
//! | [`shard`] | Dividing the pieces among machines that do not talk to each other |
//! | [`shard_run`] | Counting the pieces that a journal lacks |
//! | `cluster` | The same on several machines, with MPI |
//! | [`gaps`] | What is missing from some journals, and which runs would supply it |
//! | [`check`], [`audit`] | Testing a total, and counting recorded pieces again |
//! | [`estimate`] | Predicting a count's result and its cost from samples |
//!
//! Nothing here knows what is inside a piece. The plan gives each piece's number, expected cost
//! and weight in a shard, and a [`Job`] counts it.
//!
//! [`Plan`]: super::count::color_split::Plan
//! [`Job`]: super::count::color_split::Job

pub(crate) mod audit;
pub(crate) mod check;
#[cfg(feature = "mpi")]
pub(crate) mod cluster;
pub(crate) mod estimate;
mod format;
pub(crate) mod gaps;
pub(crate) mod journal_set;
mod shard;
mod shard_run;
mod writer;

pub(crate) use journal_set::JournalSet;
pub(crate) use shard::Shard;
pub(crate) use shard_run::ShardRun;
pub(crate) use writer::write_merged;
