//! N-Queens: place N queens on an N by N board so that none attacks another.
//!
//! [`count()`] counts the solutions of an empty board. A [`Puzzle`] is a board with constraints:
//! [`solve()`] completes it, and [`verify()`] checks a [`Placement`] against it. [`Queens`] and
//! [`Completion`] are the workloads that compare solvers at counting and at completing.

mod completion;
pub(crate) mod count;
mod generate;
pub(crate) mod kernels;
pub(crate) mod known;
pub(crate) mod long_count;
pub(crate) mod notation;
mod placement;
mod puzzle;
pub(crate) mod scheduler_workload;
pub(crate) mod solve;
mod square;
pub(crate) mod verify;
mod workload;

pub use completion::Completion;
pub use count::{MAX_COUNT_SIZE, count};
pub use placement::Placement;
pub use puzzle::{MAX_BOARD_SIZE, Puzzle};
pub use solve::{Answer, solve};
pub use square::{Diagonal, Square};
pub use verify::{Fault, verify};
pub use workload::Queens;
