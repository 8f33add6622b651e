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

/// The weight of each cell of a sparse matrix, which follows from the kinds of its row sets.
#[derive(Default)]
pub(crate) struct Weights {
    row_kinds: Vec<u8>,
    /// A row of weights for each kind of row, filled up with zeros.
    rows: [Vec<u32>; 4],
}

impl Weights {
    /// Cell `[s][r]` weighs `by_kinds[row_kinds[s]][column_kinds[r]]`.
    pub(crate) fn set(&mut self, by_kinds: [[u32; 4]; 4], row_kinds: &[u8], column_kinds: &[u8]) {
        row_kinds.clone_into(&mut self.row_kinds);
        for (row, by_kind) in self.rows.iter_mut().zip(by_kinds) {
            row.clear();
            row.extend(column_kinds.iter().map(|&kind| by_kind[usize::from(kind % 4)]));
            row.resize(column_kinds.len().next_multiple_of(MAX_LANES), 0);
        }
    }

    #[inline(always)]
    fn of_row(&self, row: usize) -> &[u32] {
        &self.rows[usize::from(self.row_kinds[row])]
    }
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

    /// An odd number of cache lines, so that a column spreads over the cache.
    pub(super) fn stride(&self) -> usize {
        (self.columns.div_ceil(MAX_LANES) | 1) * MAX_LANES
    }

    pub(super) fn cells_mut(&mut self) -> &mut [u32] {
        self.cells.words_mut()
    }

    /// Whole vectors; the cells beyond the last column hold anything, and weigh nothing.
    #[inline(always)]
    fn row(&self, row: usize) -> &[u32] {
        &self.cells.words()[row * self.stride()..][..self.columns.next_multiple_of(MAX_LANES)]
    }

    /// The sum of `weight * self[s][r] * dense[r][s]`. Lanes are trusted with `lane_bits` bits.
    pub(crate) fn dot(
        &self,
        dense: &Matrix,
        weights: &Weights,
        lane_bits: u32,
        turned: &mut Matrix,
        simd: Simd,
    ) -> u128 {
        turned.reshape(MAX_LANES, self.columns);
        simd::dispatch(simd, Dot { sparse: self, dense, weights, turned, lane_bits })
    }

    /// Writes bits `shift..shift + 16` of each weighted cell, a row to the first `width` of every
    /// `stride` cells of `out`, filled up with zeros. Returns the union of all weighted cells' bits. They must fit 32 bits.
    pub(crate) fn weigh_into(
        &self,
        weights: &Weights,
        shift: u32,
        out: &mut [u16],
        width: usize,
        stride: usize,
        simd: Simd,
    ) -> u32 {
        simd::dispatch(simd, Weigh { sparse: self, weights, shift, out, width, stride })
    }
}

struct Dot<'a> {
    sparse: &'a Matrix,
    dense: &'a Matrix,
    weights: &'a Weights,
    /// A vector's width of dense columns, turned into rows.
    turned: &'a mut Matrix,
    lane_bits: u32,
}

impl Kernel for Dot<'_> {
    type Output = u128;

    #[inline(always)]
    fn run<V: Vector>(self) -> u128 {
        let Dot { sparse, dense, weights, turned, lane_bits } = self;
        let mut total = 0;
        for first in (0..sparse.rows).step_by(V::LANES) {
            let (from_stride, to_stride) = (dense.stride(), turned.stride());
            for row in (0..dense.rows).step_by(V::LANES) {
                let from = &dense.cells.words()[row * from_stride + first..];
                transpose::<V>(from, from_stride, &mut turned.cells_mut()[row..], to_stride);
            }
            let rows = first..sparse.rows.min(first + V::LANES);
            let (mut sums, mut sparse_bits, mut dense_bits) =
                (V::splat(0), V::splat(0), V::splat(0));
            for row in rows.clone() {
                let cells = sparse
                    .row(row)
                    .chunks_exact(V::LANES)
                    .zip(turned.row(row - first).chunks_exact(V::LANES));
                for ((sparse, dense), weights) in
                    cells.zip(weights.of_row(row).chunks_exact(V::LANES))
                {
                    let (sparse, dense) = (V::load(sparse), V::load(dense));
                    sums = sums.add(sparse.mul(V::load(weights)).mul(dense));
                    (sparse_bits, dense_bits) = (sparse_bits.or(sparse), dense_bits.or(dense));
                }
            }
            // No term exceeds the product of these unions, and a lane sums one for each column.
            let greatest = u128::from(FULL_WEIGHT)
                * u128::from(union(sparse_bits))
                * u128::from(union(dense_bits));
            if (greatest * sparse.row(first).len() as u128) >> lane_bits == 0 {
                total += sums.to_array().into_iter().map(u128::from).sum::<u128>();
            } else {
                total += rows
                    .map(|row| {
                        wide_dot(sparse.row(row), turned.row(row - first), weights.of_row(row))
                    })
                    .sum::<u128>();
            }
        }
        total
    }
}

#[inline(never)]
fn wide_dot(sparse: &[u32], dense: &[u32], weights: &[u32]) -> u128 {
    let terms = sparse.iter().zip(dense).zip(weights);
    terms
        .map(|((&sparse, &dense), &weight)| {
            u128::from(u64::from(sparse) * u64::from(weight)) * u128::from(dense)
        })
        .sum()
}

#[inline(always)]
fn union<V: Vector>(vector: V) -> u32 {
    vector.to_array().into_iter().fold(0, |union, lane| union | lane)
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
    weights: &'a Weights,
    shift: u32,
    out: &'a mut [u16],
    width: usize,
    stride: usize,
}

impl Kernel for Weigh<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<V: Vector>(self) -> u32 {
        let Weigh { sparse, weights, shift, out, width, stride } = self;
        let mut bits = V::splat(0);
        for (row, out) in out.chunks_mut(stride).take(sparse.rows).enumerate() {
            let (counts, weights) = (sparse.row(row), weights.of_row(row));
            let (out, beyond) = out[..width].split_at_mut(counts.len());
            let cells = counts.chunks_exact(V::LANES).zip(weights.chunks_exact(V::LANES));
            for ((counts, weights), out) in cells.zip(out.chunks_exact_mut(V::LANES)) {
                let weighted = V::load(counts).mul(V::load(weights));
                weighted.shr(shift).store_narrow(out);
                bits = bits.or(weighted);
            }
            if !beyond.is_empty() {
                beyond.fill(0);
            }
        }
        union(bits)
    }
}
