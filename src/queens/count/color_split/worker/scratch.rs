//! The buffers that one thread reuses from block to block.

use super::super::kernels::{
    Counter, Enumerator, Generator, Matrix, PlacementBuffer, Sifter, Stream, Weights,
};

/// One thread's scratch space. No result depends on what an earlier call left in it.
#[derive(Default)]
pub(crate) struct Worker {
    pub(super) generator: Generator,
    pub(super) counter: Counter,

    /// The sparse stream of each `u` of a join.
    pub(super) sparse_streams: Vec<Stream>,
    /// One unit's sparse counts, with a row for each `s` and a column for each `r`.
    pub(super) sparse_counts: Matrix,
    /// The weights of those cells.
    pub(super) weights: Weights,

    /// For counting: the dense stream of each `u` of a join.
    pub(super) dense_streams: Vec<Stream>,
    /// For counting: one unit's dense counts, with a row for each `r` and a column for each `s`.
    /// Necklaces use it for the result of every join.
    pub(super) dense_counts: Matrix,
    /// For counting: where the dot product transposes those.
    pub(super) transposed: Matrix,

    pub(super) sifter: Box<Sifter>,
    /// For sifting: the dense tile while its tree is built, and the dense streams during a join.
    pub(super) placements: PlacementBuffer,
    /// For sifting: one 16-bit digit of each cell's `weight * sparse count`, by `v`, `s`, `u`, `r`.
    pub(super) multipliers: Vec<u16>,

    pub(super) enumerator: Enumerator,
    /// For enumerating, where the sparse color is counted: its counts for one `v` and each `u`.
    pub(super) sparse_matrices: Vec<Matrix>,
    /// Where it is enumerated too: its counts for one `s`, by `v`, `u` and `r`.
    pub(super) sparse_table: Vec<u32>,
}
