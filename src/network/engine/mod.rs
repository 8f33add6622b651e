//! The computer player: iterative-deepening alpha-beta on all threads, over any checker.
//!
//! A *ply* is one move by one side, and a depth counts plies. From the outside in:
//!
//! | File | Job |
//! | --- | --- |
//! | `player` | the engine with its settings, as the commands use it |
//! | `deepening` | starts the threads, which search to depth 1, 2, 3... |
//! | `alpha_beta` | one thread's search to one depth |
//! | `shared`, `table` | what the threads share, and how they divide the work |
//! | `ordering` | which move to try first |
//! | `evaluate` | what a position is worth where the search stops |
//! | `score`, `analysis` | a value, a window of values, and the result of a search |
//! | `zobrist`, `repetition` | the hash of a position, and draws by repetition |
//!
//! Nothing is pruned on a guess, and a stored value is reused only at the depth that it was found
//! for. So the value of a search is that of plain minimax, on any number of threads, as long as
//! no position can occur a third time within it.

mod alpha_beta;
mod deepening;
mod evaluate;
mod ordering;
mod repetition;
mod score;
mod shared;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use deepening::Player;
pub(crate) use deepening::{admit_scheduler, check_depth, search};
pub(crate) use score::Analysis;
pub(crate) use score::Score;

/// The deepest search that can be asked for. It sizes the arrays that have an entry for each ply.
pub(crate) const MAX_DEPTH: u32 = 40;
