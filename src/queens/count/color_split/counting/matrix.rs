//! One color's counts for all row sets of a unit `(v, u)`, and the weighted sums over them.
//!
//! A counting join gives a matrix with a row for each row set of the stream, and a column for each
//! of the tile. The dense tile has the row sets `s`, and the sparse tile those of `r`. So the two
//! colors' matrices are each other's transposes in shape, and the unit's subtotal is the sum of
//! `weight[s][r] * sparse[s][r] * dense[r][s]`. For example, if every weight is 96:
//!
//! ```text
//! sparse[s][r]    dense[r][s]
//!    1  2            5  6          96 * (1*5 + 2*7 + 3*6 + 4*8) = 96 * 69
//!    3  4            7  8
//! ```
//!
//! [`Matrix::dot`] sums in 32-bit lanes, and finds out afterwards whether that was enough:
//!
//! ```text
//! for each band of as many sparse rows as a vector has lanes:
//!     transpose the band's dense columns into rows, a square at a time
//!     sums = the lane-wise sum of weight * sparse * dense over the band
//!     bound the terms by the OR of the sparse cells and the OR of the dense cells
//!     if no lane can have overflowed: total += the lanes of sums
//!     else: total += the band again, in 128-bit arithmetic
//! ```
//!
//! The sifting join has no dense matrix. [`Matrix::write_weighted`] gives it the products
//! `weight[s][r] * sparse[s][r]`, cut to 16 bits, to look up for each dense pair that it finds.

use super::super::aligned::AlignedWords;
use super::super::part::{FULL_WEIGHT, KINDS, KindWeights};
use crate::Simd;
use crate::simd::{self, Kernel, MAX_LANES, Vector};

/// The result of a counting join.
///
/// A cell counts pairs from two lists of at most 8! placements. 8! * 8! < 2^31, so 32 bits suffice.
#[derive(Default)]
pub(crate) struct Matrix {
    /// Row after row, [`stride`](Self::stride) words apart.
    cells: AlignedWords,
    rows: usize,
    columns: usize,
}

/// The weight of each cell of a sparse matrix.
///
/// A weight depends only on the kinds of the cell's two row sets (see `Axis::kind`), so all rows of
/// one kind share their weights.
#[derive(Default)]
pub(crate) struct Weights {
    row_kinds: Vec<u8>,
    /// A row of weights for each kind of row, padded with zeros to whole vectors.
    rows: [Vec<u32>; KINDS],
}

impl Weights {
    /// Gives cell `[s][r]` the weight `by_kinds[row_kinds[s]][column_kinds[r]]`.
    pub(crate) fn set(&mut self, by_kinds: KindWeights, row_kinds: &[u8], column_kinds: &[u8]) {
        row_kinds.clone_into(&mut self.row_kinds);
        for (row, by_kind) in self.rows.iter_mut().zip(by_kinds) {
            row.clear();
            // `kind < KINDS` always; `% KINDS` lets the compiler drop the bounds check.
            row.extend(column_kinds.iter().map(|&kind| by_kind[usize::from(kind) % KINDS]));
            row.resize(column_kinds.len().next_multiple_of(MAX_LANES), 0);
        }
    }

    #[inline(always)]
    fn of_row(&self, row: usize) -> &[u32] {
        &self.rows[usize::from(self.row_kinds[row])]
    }
}

impl Matrix {
    /// A bound on the memory of a matrix, with its padding.
    pub(crate) fn bytes(rows: usize, columns: usize) -> usize {
        (rows + MAX_LANES) * (columns + 3 * MAX_LANES) * size_of::<u32>()
    }

    /// Sets the size. The cells' values are then unspecified.
    pub(super) fn reshape(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns) = (rows, columns);
        self.cells.reserve(rows.next_multiple_of(MAX_LANES) * self.stride());
    }

    /// The words from one row to the next. It is an odd number of cache lines, so that the cells
    /// of a column fall into different sets of the cache.
    pub(super) fn stride(&self) -> usize {
        (self.columns.div_ceil(MAX_LANES) | 1) * MAX_LANES
    }

    pub(super) fn cells_mut(&mut self) -> &mut [u32] {
        self.cells.words_mut()
    }

    /// A row, padded to whole vectors. The padding may hold anything, since its weight is zero.
    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &[u32] {
        &self.cells.words()[row * self.stride()..][..self.columns.next_multiple_of(MAX_LANES)]
    }

    /// The sum of `weight * self[s][r] * dense[r][s]`. `transposed` is scratch space.
    ///
    /// A lane's sum must fit `lane_bits` bits. That is 32, unless a test forces the slow path.
    pub(crate) fn dot(
        &self,
        dense: &Matrix,
        weights: &Weights,
        lane_bits: u32,
        transposed: &mut Matrix,
        simd: Simd,
    ) -> u128 {
        transposed.reshape(MAX_LANES, self.columns);
        simd::dispatch(simd, DotProduct { sparse: self, dense, weights, transposed, lane_bits })
    }

    /// Writes bits `shift..shift + 16` of each `weight * cell` to `out`; the products must fit 32
    /// bits. Rows start `stride` apart, and are padded with zeros to `width`.
    ///
    /// Returns the OR of the whole products, which tells whether any has higher bits.
    pub(crate) fn write_weighted(
        &self,
        weights: &Weights,
        shift: u32,
        out: &mut [u16],
        width: usize,
        stride: usize,
        simd: Simd,
    ) -> u32 {
        simd::dispatch(simd, WriteWeighted { sparse: self, weights, shift, out, width, stride })
    }
}

/// The kernel of [`Matrix::dot`].
struct DotProduct<'a> {
    sparse: &'a Matrix,
    dense: &'a Matrix,
    weights: &'a Weights,
    /// The dense columns of the current band, as rows.
    transposed: &'a mut Matrix,
    lane_bits: u32,
}

impl Kernel for DotProduct<'_> {
    type Output = u128;

    #[inline(always)]
    fn run<V: Vector>(self) -> u128 {
        let DotProduct { sparse, dense, weights, transposed, lane_bits } = self;
        let mut total = 0;
        for first in (0..sparse.rows).step_by(V::LANES) {
            let (from_stride, to_stride) = (dense.stride(), transposed.stride());
            for row in (0..dense.rows).step_by(V::LANES) {
                let from = &dense.cells.words()[row * from_stride + first..];
                transpose::<V>(from, from_stride, &mut transposed.cells_mut()[row..], to_stride);
            }
            let band = first..sparse.rows.min(first + V::LANES);
            let mut sums = V::splat(0);
            let (mut sparse_bits, mut dense_bits) = (V::splat(0), V::splat(0));
            for row in band.clone() {
                let sparse = sparse.row(row).chunks_exact(V::LANES);
                let dense = transposed.row(row - first).chunks_exact(V::LANES);
                let weights = weights.of_row(row).chunks_exact(V::LANES);
                for ((sparse, dense), weights) in sparse.zip(dense).zip(weights) {
                    let (sparse, dense) = (V::load(sparse), V::load(dense));
                    sums = sums.add(sparse.mul(V::load(weights)).mul(dense));
                    (sparse_bits, dense_bits) = (sparse_bits.or(sparse), dense_bits.or(dense));
                }
            }
            // An OR is at least as great as each of its operands. A band has as many rows as there
            // are lanes, so each lane has summed at most as many terms as a row has cells.
            let greatest_term = u128::from(FULL_WEIGHT)
                * u128::from(or_lanes(sparse_bits))
                * u128::from(or_lanes(dense_bits));
            if (greatest_term * sparse.row(first).len() as u128) >> lane_bits == 0 {
                total += sums.to_array().into_iter().map(u128::from).sum::<u128>();
            } else {
                let row_total = |row| {
                    wide_dot(sparse.row(row), transposed.row(row - first), weights.of_row(row))
                };
                total += band.map(row_total).sum::<u128>();
            }
        }
        total
    }
}

/// The slow path: one row's weighted sum, in arithmetic that cannot overflow.
#[inline(never)]
fn wide_dot(sparse: &[u32], dense: &[u32], weights: &[u32]) -> u128 {
    let mut total = 0;
    for ((&sparse, &dense), &weight) in sparse.iter().zip(dense).zip(weights) {
        total += u128::from(u64::from(sparse) * u64::from(weight)) * u128::from(dense);
    }
    total
}

/// The OR of all lanes.
#[inline(always)]
fn or_lanes<V: Vector>(vector: V) -> u32 {
    vector.to_array().into_iter().fold(0, |bits, lane| bits | lane)
}

/// Transposes a square of `LANES` vectors.
#[inline(always)]
fn transpose<V: Vector>(from: &[u32], from_stride: usize, to: &mut [u32], to_stride: usize) {
    let mut rows = [V::splat(0); MAX_LANES];
    for (index, row) in rows[..V::LANES].iter_mut().enumerate() {
        *row = V::load(&from[index * from_stride..]);
    }
    V::transpose(&mut rows);
    for (index, row) in rows[..V::LANES].iter().enumerate() {
        row.store(&mut to[index * to_stride..]);
    }
}

/// The kernel of [`Matrix::write_weighted`].
struct WriteWeighted<'a> {
    sparse: &'a Matrix,
    weights: &'a Weights,
    shift: u32,
    out: &'a mut [u16],
    width: usize,
    stride: usize,
}

impl Kernel for WriteWeighted<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<V: Vector>(self) -> u32 {
        let WriteWeighted { sparse, weights, shift, out, width, stride } = self;
        let mut bits = V::splat(0);
        for (row, out) in out.chunks_mut(stride).take(sparse.rows).enumerate() {
            let (counts, weights) = (sparse.row(row), weights.of_row(row));
            let (out, padding) = out[..width].split_at_mut(counts.len());
            let cells = counts.chunks_exact(V::LANES).zip(weights.chunks_exact(V::LANES));
            for ((counts, weights), out) in cells.zip(out.chunks_exact_mut(V::LANES)) {
                let weighted = V::load(counts).mul(V::load(weights));
                weighted.shr(shift).store_narrow(out);
                bits = bits.or(weighted);
            }
            // Most rows have no padding, and the test saves them a call to `memset`.
            if !padding.is_empty() {
                padding.fill(0);
            }
        }
        or_lanes(bits)
    }
}
