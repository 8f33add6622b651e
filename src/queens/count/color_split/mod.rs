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
//! | [`view`], [`necklace`] | How enumeration and necklaces look at a part |
//! | [`method`], [`cost`] | Choose how each part is counted, and predict how long that takes |
//! | [`budget`] | Chooses for each part a [`shape`] of blocks that fits the memory bound |
//! | [`run`] | Counts [`work_item`]s on a scheduler, and keeps their [`subtotals`] |
//! | [`task`] | The tree of tasks that counts one work item |
//! | [`worker`] | Builds a tile, or joins it, with the [`kernels`] |
//! | [`probe`], [`block_grid`] | Sample the time and the result of a count, for estimates |

mod block_grid;
mod board;
mod budget;
mod cost;
mod decomposition;
mod kernels;
mod lists;
mod method;
mod necklace;
mod part;
mod plan;
mod probe;
mod run;
mod shape;
mod solver;
mod subtotals;
mod task;
#[cfg(test)]
mod tests;
mod view;
mod work_item;
mod worker;

pub(crate) use block_grid::BlockGrid;
pub(crate) use budget::Fit;
pub(crate) use decomposition::Decomposition;
pub(crate) use method::{JoinChoice, OtherJoin};
pub(crate) use part::TWELFTHS;
pub(crate) use plan::Plan;
pub(crate) use probe::Probe;
pub(crate) use run::Job;
pub(crate) use solver::ColorSplit;
pub(crate) use subtotals::BlockResult;

/// The greatest common divisor.
fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
