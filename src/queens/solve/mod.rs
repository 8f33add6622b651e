//! Finding, listing and counting the solutions of a puzzle.

mod classes;
mod listing;
mod plain;

pub(crate) use listing::Listing;

use super::Placement;

/// How a bounded stretch of a search ended.
pub(crate) enum Step {
    Found(Placement),
    /// The effort is spent, and the search can go on from here.
    Paused,
    /// There are no more solutions.
    Exhausted,
}
