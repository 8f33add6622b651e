//! `backtrack`: complete search that always fills the row or column with the fewest free squares.
//!
//! A row or column with no free square ends a branch at once, and one with a single free square is
//! filled without a choice. So the tree is far smaller than that of going row by row. This puzzle,
//! with one given queen and its free squares shown as `o`, needs no choice at all:
//!
//! ```text
//! . Q . .      . Q . .      . Q . .      . Q . .
//! . . . o      . . . Q      . . . Q      . . . Q
//! o . o .  ->  o . . .  ->  Q . . .  ->  Q . . .
//! o . o o      o . o .      . . o .      . . Q .
//! ```
//!
//! `board` keeps the free squares as queens come and go, and `path` is the stack of choices.
//! `depth_first` searches with the two, and `lexicographic` and `count` use that search.
//! `matching` refutes, with no search, some boards on which any search would be hopeless.

mod board;
mod count;
mod depth_first;
mod lexicographic;
mod matching;
mod path;

pub(super) use board::Board;
pub(super) use count::{count, estimate_nodes};
pub(crate) use depth_first::{Backtrack, BacktrackSearch};
pub(super) use lexicographic::LexicographicSearch;
pub(super) use matching::feasible_board;
