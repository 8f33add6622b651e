//! N-Queens: place N queens on an N by N board so that none attacks another.
//!
//! [`count()`] counts the solutions of an empty board. A [`Puzzle`] is a board with constraints:
//! [`solve()`] completes it, and [`verify()`] checks a [`Placement`] against it. [`Queens`] and
//! [`Completion`] are the workloads that compare solvers at counting and at completing.

#[cfg(feature = "solve")]
mod completion;
pub(crate) mod count;
#[cfg(feature = "solve")]
mod generate;
pub(crate) mod kernels;
pub(crate) mod known;
#[cfg(feature = "cli")]
pub(crate) mod long_count;
#[cfg(feature = "solve")]
pub(crate) mod notation;
#[cfg(feature = "solve")]
mod placement;
#[cfg(feature = "solve")]
mod puzzle;
pub(crate) mod scheduler_workload;
#[cfg(feature = "solve")]
pub(crate) mod solve;
#[cfg(feature = "solve")]
mod square;
#[cfg(feature = "solve")]
pub(crate) mod verify;
mod workload;

pub use count::{MAX_COUNT_SIZE, count};
pub use workload::Queens;
#[cfg(feature = "solve")]
pub use {
    completion::Completion,
    placement::Placement,
    puzzle::{MAX_BOARD_SIZE, Puzzle},
    solve::{Answer, solve},
    square::{Diagonal, Square},
    verify::{Fault, verify},
};
