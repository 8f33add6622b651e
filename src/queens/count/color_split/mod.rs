//! `color-split`: count the two colors apart, and multiply.
//!
//! A diagonal stays on one color, so queens on light squares and queens on dark ones meet only
//! through rows and columns. Once it is fixed which lines hold the light queens, the colors are
//! independent, and a product of two counts replaces the enumeration of their combinations. Each
//! color is in turn two classes of squares that share only diagonals, so its count is a join of
//! two lists. `docs/color-split.md` has the whole method.
//!
//! From the top down:
//!
//! | File | Job |
//! | --- | --- |
//! | [`solver`] | The strategy: counts a whole board |
//! | [`plan`] | Cuts the board's [`part`]s into numbered pieces |
//! | [`decomposition`] | The rules of that cutting, which journals rely on |
//! | [`choice`] | Chooses a [`method`] for each color of each part |
//! | [`budget`] | Shrinks the methods' blocks until they fit the memory bound |
//! | [`run`] | Runs each work item's tree of [`task`]s on a scheduler, and keeps [`subtotals`] |
//! | [`probe`], [`block_grid`] | Sample the time and the result of a count, for estimates |
//!
//! Each method is a folder, with its kernels, the size of its blocks, its memory and its cost:
//! [`counting`], [`sifting`], [`necklaces`], [`enumeration`] and [`uneven`]. [`by_color`] pairs those
//! that can count one color alone. All get their placements from [`listing`].

mod aligned;
mod block_grid;
mod board;
mod budget;
mod by_color;
mod choice;
mod counting;
mod decomposition;
mod enumeration;
mod listing;
mod method;
mod necklaces;
mod part;
mod plan;
mod probe;
mod ranges;
mod run;
mod sifting;
mod solver;
mod subtotals;
mod task;
#[cfg(test)]
mod tests;
mod uneven;
mod view;

pub(crate) use block_grid::BlockGrid;
pub(crate) use budget::Fit;
pub(crate) use choice::{JoinChoice, OtherJoin};
pub(crate) use decomposition::Decomposition;
pub(crate) use part::TWELFTHS;
pub(crate) use plan::Plan;
pub(crate) use probe::Probe;
pub(crate) use run::Job;
pub(crate) use solver::ColorSplit;
pub(crate) use subtotals::BlockResult;
