//! The counting strategies, a file each. Each improves on the one before, so read them in order:
//! `permutations`, `matrix`, `dancing_links`, `array`, `bitboard`, `mirror`, `symmetry`,
//! `frontier`, `color_split`. Only `dancing_links` stands apart: no later one builds on it.
//!
//! All but the last search a tree of partly filled boards. Each such file has three parts: the
//! board and its recursive count; a [`Tree`](crate::Tree), which lets any scheduler split the
//! search into tasks; and a [`Solver`], which enters it in the benchmarks.

mod array;
mod bitboard;
mod classes;
pub(crate) mod color_split;
mod dancing_links;
pub(crate) mod frontier;
mod limits;
mod matrix;
mod mirror;
mod permutations;
mod symmetry;
#[cfg(test)]
mod tests;

pub(crate) use array::Array;
pub(crate) use bitboard::{Bitboard, BitboardTree, Masks};
pub(crate) use classes::Symmetric;
pub(crate) use color_split::ColorSplit;
pub(crate) use dancing_links::DancingLinks;
pub(crate) use frontier::Frontier;
pub use limits::MAX_COUNT_SIZE;
pub(crate) use limits::admit;
pub(crate) use matrix::Matrix;
pub(crate) use mirror::Mirror;
pub(crate) use permutations::Permutations;
pub(crate) use symmetry::Symmetry;

use crate::{Context, Error, Solver};

/// The name of the counter that runs unless the user names another.
pub(crate) const DEFAULT_SOLVER: &str = "color-split";

/// Q(n), the number of solutions on an n by n board, by the fastest strategy.
///
/// # Errors
/// If `n` is beyond [`MAX_COUNT_SIZE`], or `context` stops the work or allows too little memory.
pub fn count(n: u32, context: &Context) -> Result<u128, Error> {
    ColorSplit::default().solve(&n, context)
}
