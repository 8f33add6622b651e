//! The counting strategies, a file each, from the plainest to the fastest.

mod array;
mod bitboard;
mod classes;
pub(crate) mod color_split;
pub(crate) mod frontier;
mod matrix;
mod symmetry;
#[cfg(test)]
mod tests;

pub(crate) use array::Array;
pub(crate) use bitboard::Bitboard;
pub(crate) use classes::Symmetric;
pub(crate) use color_split::ColorSplit;
pub(crate) use frontier::Frontier;
pub(crate) use matrix::Matrix;
pub(crate) use symmetry::Symmetry;

use crate::{Context, Error, Solver};

/// The largest board that can be counted: a set of columns is a 32-bit word.
pub const MAX_COUNT_SIZE: u32 = 32;

/// The name of the counter that runs unless the user names another.
pub(crate) const DEFAULT_SOLVER: &str = "color-split";

/// Backtrackers poll for cancellation where at least this many rows are left to fill. Smaller
/// subtrees take a fraction of a second at worst, and their counts fit 64 bits.
const POLL_ROWS: u32 = 11;

/// Q(n), the number of solutions on an n by n board, by the fastest strategy.
///
/// # Errors
/// If `n` is beyond [`MAX_COUNT_SIZE`], or `context` stops the work or allows too little memory.
pub fn count(n: u32, context: &Context) -> Result<u128, Error> {
    ColorSplit.solve(&n, context)
}

/// Refuses a board that is too large to count.
pub(crate) fn admit(n: u32) -> Result<(), Error> {
    if n > MAX_COUNT_SIZE {
        return Err(Error::Input(format!(
            "N = {n} is too large to count: the limit is {MAX_COUNT_SIZE}"
        )));
    }
    Ok(())
}

/// A cutoff for row-by-row search: a few thousand tasks, none so small that spawning it shows.
fn row_cutoff(n: u32) -> u32 {
    n.saturating_sub(9).min(4)
}
