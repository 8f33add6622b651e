//! Finding, listing and counting the solutions of a puzzle.
//!
//! Each solver has a file that opens with its idea: `construct`, `min_conflicts`, `backtrack`,
//! `first` and `sat`. `auto` combines them. They share these words:
//!
//! - A *line* is a row, a column or a diagonal.
//! - A row or column is *open* if the puzzle gives no queen in it.
//! - A square is *free* if the puzzle allows it and no queen attacks it.
//! - A board is *loose* if many squares are free, so that solutions abound, and *tight* otherwise.

mod auto;
mod backtrack;
mod bitboard;
mod construct;
mod count;
mod first;
mod listing;
mod min_conflicts;
mod reduced;
mod resumable;
mod sat;
#[cfg(test)]
mod tests;

pub(crate) use auto::Auto;
pub use auto::solve;
pub(crate) use auto::{can_list, find_solver};
pub(crate) use backtrack::Backtrack;
pub(crate) use count::count_solutions;
pub(crate) use listing::{Listing, Wanted, lists_in_order};
pub(crate) use min_conflicts::MinConflicts;
pub(crate) use reduced::require_memory_to_verify;
pub use resumable::Answer;
pub(crate) use resumable::Step;
pub(crate) use sat::Sat;
