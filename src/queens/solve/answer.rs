//! The result of solving a puzzle.

use crate::queens::Placement;

/// What a solver says of a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// A solution.
    Found(Placement),
    /// It is proved that there is none.
    Unsatisfiable,
    /// The solver gave up.
    Unknown,
}
