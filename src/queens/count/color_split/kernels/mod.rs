//! The vector kernels of `color-split`: listing placements, and three ways to count a color.
//!
//! A *placement* puts one queen on each of some rows and columns of a class of squares, with no two
//! on a diagonal. A color has two classes, the *tile* and the *stream*. A tile placement and a
//! stream placement are *compatible* if they share no diagonal, and a *join* counts such pairs. The
//! tile is put into a form that is quick to test, and the stream is run past it.
//!
//! ```text
//!                    the tile     the stream    the join
//! counting join      slabs.rs     stream.rs     count.rs tests every pair; matrix.rs sums up
//! sifting join       tree.rs      buffer.rs     sift.rs skips most pairs
//! ```
//!
//! Enumeration (`enumerate.rs` and `extend.rs`) lists only one class, and builds the compatible
//! pairs by backtracking. `generate.rs` lists the placements for all three.
//!
//! # The example in these files
//!
//! The light squares of the 8 by 8 board. The tile has rows 0 and 4 and columns 0 and 2; the stream
//! has rows 3 and 7 and columns 3 and 5. Each has two placements. Diagonals are numbered within
//! their color, as in `board.rs`.
//!
//! ```text
//!        queens (row, column)    rising diagonals    falling diagonals
//! T0     (0, 0)  (4, 2)          0 3                 3 4
//! T1     (4, 0)  (0, 2)          1 2                 2 5
//! S0     (3, 3)  (7, 5)          3 6                 3 4
//! S1     (7, 3)  (3, 5)          4 5                 2 5
//! ```
//!
//! The compatible pairs are T0 with S1, and T1 with S0, so the join gives 2.

mod aligned;
mod buffer;
mod count;
mod enumerate;
mod extend;
mod generate;
mod matrix;
mod sift;
mod slabs;
mod stream;
mod tree;

pub(super) use buffer::{MAX_TAGS, PlacementBuffer, WordLayout};
pub(super) use count::Counter;
pub(super) use enumerate::{
    Enumeration, Enumerator, LEAST_ADDED_QUEENS, MAX_ADDED_QUEENS, Path, RowCounts,
};
pub(super) use generate::{Generator, Listing};
pub(super) use matrix::{Matrix, Weights};
pub(super) use sift::Sifter;
pub(super) use slabs::{LaneOrder, Slabs};
pub(super) use stream::{MAX_COUNTED_QUEENS, Stream};
pub(super) use tree::DiagonalTree;
