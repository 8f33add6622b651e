//! One color's counts for every two row sets of a unit, and the weighted sums over them.

use super::super::part::FULL_WEIGHT;
use super::Aligned;
use crate::Simd;
use crate::simd::{self, Kernel, MAX_LANES, Vector};

/// A cell counts pairs from two lists of at most 8! placements each, and 8! * 8! < 2^31.
#[derive(Default)]
pub(crate) struct Matrix {
    cells: Aligned,
    rows: usize,
    columns: usize,
}

/// The weight of each cell of a sparse matrix: `by_kind[row_kinds[row]][column]`.
pub(crate) struct Weights<'a> {
    pub(crate) row_kinds: &'a [u8],
    pub(crate) by_kind: &'a [Vec<u32>; 4],
}

impl Matrix {
    pub(crate) fn bytes(rows: usize, columns: usize) -> usize {
        (rows + MAX_LANES) * (columns + 3 * MAX_LANES) * size_of::<u32>()
    }

    /// The cells then hold anything.
    pub(super) fn reshape(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns) = (rows, columns);
        self.cells.reserve(rows.next_multiple_of(MAX_LANES) * self.stride());
    }

    /// Whole shelves, and an odd number of cache lines, so that a column spreads over the cache.
    pub(super) fn stride(&self) -> usize {
        self.columns.next_multiple_of(2 * MAX_LANES) + MAX_LANES
    }

    pub(super) fn cells_mut(&mut self) -> &mut [u32] {
        self.cells.words_mut()
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[u32] {
        &self.cells.words()[row * self.stride()..][..self.columns]
    }

    /// The sum of `weight * self[s][r] * dense[r][s]`. No cell of either exceeds `greatest`.
    pub(crate) fn dot(
        &self,
        dense: &Matrix,
        weights: Weights<'_>,
        greatest: u64,
        turned: &mut Matrix,
        simd: Simd,
    ) -> u128 {
        let weighted = u128::from(greatest) * u128::from(FULL_WEIGHT);
        let row_sum = weighted * u128::from(greatest) * self.columns as u128;
        let is_narrow = weighted <= u32::MAX.into() && row_sum <= u64::MAX.into();
        turned.reshape(MAX_LANES, self.columns);
        simd::dispatch(simd, Dot { sparse: self, dense, weights, turned, is_narrow })
    }

    /// Writes bits `shift..shift + 16` of each weighted cell, a row to each chunk of `out`, and
    /// returns the union of all weighted cells' bits. They must fit 32 bits.
    pub(crate) fn weigh_into(
        &self,
        weights: Weights<'_>,
        shift: u32,
        out: &mut [u16],
        stride: usize,
        simd: Simd,
    ) -> u32 {
        simd::dispatch(simd, Weigh { sparse: self, weights, shift, out, stride })
    }
}

struct Dot<'a> {
    sparse: &'a Matrix,
    dense: &'a Matrix,
    weights: Weights<'a>,
    /// A vector's width of dense columns, turned into rows.
    turned: &'a mut Matrix,
    /// Whether weighted cells fit 32 bits, and a row's sum 64.
    is_narrow: bool,
}

impl Kernel for Dot<'_> {
    type Output = u128;

    #[inline(always)]
    fn run<V: Vector>(self) -> u128 {
        let Dot { sparse, dense, weights, turned, is_narrow } = self;
        let mut total = 0;
        for first in (0..sparse.rows).step_by(V::LANES) {
            let (from_stride, to_stride) = (dense.stride(), turned.stride());
            for row in (0..dense.rows).step_by(V::LANES) {
                let from = &dense.cells.words()[row * from_stride + first..];
                transpose::<V>(from, from_stride, &mut turned.cells_mut()[row..], to_stride);
            }
            for row in first..sparse.rows.min(first + V::LANES) {
                let weights = &weights.by_kind[usize::from(weights.row_kinds[row])];
                let cells = sparse.row(row).iter().zip(turned.row(row - first)).zip(weights);
                if is_narrow {
                    let mut sum = 0;
                    for ((&sparse, &dense), &weight) in cells {
                        sum += u64::from(sparse * weight) * u64::from(dense);
                    }
                    total += u128::from(sum);
                } else {
                    for ((&sparse, &dense), &weight) in cells {
                        total += u128::from(sparse) * u128::from(weight) * u128::from(dense);
                    }
                }
            }
        }
        total
    }
}

/// Transposes a square of `LANES` vectors, by as many perfect shuffles as a lane's index has bits.
#[inline(always)]
fn transpose<V: Vector>(from: &[u32], from_stride: usize, to: &mut [u32], to_stride: usize) {
    let mut rows = [V::splat(0); MAX_LANES];
    for (index, row) in rows[..V::LANES].iter_mut().enumerate() {
        *row = V::load(&from[index * from_stride..]);
    }
    for _ in 0..V::LANES.ilog2() {
        let before = rows;
        for index in 0..V::LANES / 2 {
            [rows[2 * index], rows[2 * index + 1]] =
                before[index].interleave(before[index + V::LANES / 2]);
        }
    }
    for (index, row) in rows[..V::LANES].iter().enumerate() {
        row.store(&mut to[index * to_stride..]);
    }
}

struct Weigh<'a> {
    sparse: &'a Matrix,
    weights: Weights<'a>,
    shift: u32,
    out: &'a mut [u16],
    stride: usize,
}

impl Kernel for Weigh<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<V: Vector>(self) -> u32 {
        let Weigh { sparse, weights, shift, out, stride } = self;
        let mut union = 0;
        for (row, out) in out.chunks_mut(stride).take(sparse.rows).enumerate() {
            let weights = &weights.by_kind[usize::from(weights.row_kinds[row])];
            for ((&count, &weight), out) in sparse.row(row).iter().zip(weights).zip(out) {
                union |= count * weight;
                *out = ((count * weight) >> shift) as u16;
            }
        }
        union
    }
}
