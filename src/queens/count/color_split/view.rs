//! A part as the methods of `by_color.rs` see it.
//!
//! They find all `r` at once, so they gain little where symmetry rules out some `r`. That matters
//! on an odd board whose dense color is dark: there symmetry keeps a quarter of the `r`, and all
//! `s`. Such a part is *turned*: `v` changes places with `u`, and `s` with `r`. That swaps the two
//! classes of each color, which changes no count.

use std::ops::Range;

use super::board::spread_needed;
use super::part::{Axis, Block, KindWeights, Part};
use crate::simd::{self, Kernel, Simd, Vector};

/// A part's axes, turned if need be.
pub(super) struct View<'a> {
    part: &'a Part,
    pub(super) is_turned: bool,
    pub(super) v: &'a Axis,
    pub(super) u: &'a Axis,
    pub(super) r: &'a Axis,
    pub(super) s: &'a Axis,
}

/// The cells of a block that have one `v` and one `u`.
pub(super) struct Unit {
    /// Those of the block's `s` that symmetry keeps.
    s: Range<usize>,
    /// The same for `r`, counted from the block's first, in runs of one kind.
    r_runs: Vec<(Range<usize>, usize)>,
    /// The part's own `v`, on which the kinds of row sets depend.
    leader: usize,
    weights: KindWeights,
    /// The least spread that an `s` needs, for any of the block's `r` to meet the spread bound.
    least_spread: u32,
}

impl<'a> View<'a> {
    pub(super) fn new(part: &'a Part) -> View<'a> {
        let Part { v, u, r, s, .. } = part;
        match s.lines.parity {
            0 => View { part, is_turned: false, v, u, r, s },
            _ => View { part, is_turned: true, v: u, u: v, r: s, s: r },
        }
    }

    /// Converts a block of the part to one of the view, or back.
    pub(super) fn turn(&self, block: &Block) -> Block {
        let Block { v, u, r, s } = block.clone();
        if self.is_turned { Block { v: u, u: v, r: s, s: r } } else { Block { v, u, r, s } }
    }

    /// The unit's cells in `block`; `None` if all are ruled out.
    pub(super) fn unit(&self, block: &Block, v: usize, u: usize) -> Option<Unit> {
        let cells = self.turn(&Block { v: v..v + 1, u: u..u + 1, ..block.clone() });
        let kept = self.part.trim(&cells).filter(|_| block.v.contains(&v))?;
        let (leader, weights) = (kept.v.start, self.part.weights(kept.v.start, kept.u.start));
        let Block { r, s, .. } = self.turn(&kept);
        let others = self.v.sets[v].spread + self.u.sets[u].spread + self.r.max_spread(&r);
        let least_spread = spread_needed(self.part.dense_queens()).saturating_sub(others);

        // Symmetry bounds `r` only on an even board. There only a tie with `v` changes a weight,
        // and the sets that tie are the last that are kept.
        let entry = &self.part.v.sets[leader];
        let ties = r.clone().rev().take_while(|&r| self.r.ties(r, entry)).count();
        let runs = [r.start..r.end - ties, r.end - ties..r.end].into_iter();
        let from_first = |run: Range<usize>| {
            (run.start - block.r.start..run.end - block.r.start, self.r.kind(run.start, entry))
        };
        let r_runs = runs.filter(|run| !run.is_empty()).map(from_first).collect();
        Some(Unit { s, r_runs, leader, weights, least_spread })
    }

    /// Whether any cell of `unit` with this `s` may have solutions.
    pub(super) fn has_cells(&self, unit: &Unit, s: usize) -> bool {
        unit.s.contains(&s) && self.s.sets[s].spread >= unit.least_spread
    }

    /// The twelfths of the cells of `unit` that have this `s`, given both colors' counts by `r`.
    pub(super) fn twelfths(
        &self,
        unit: &Unit,
        s: usize,
        [dense, sparse]: [&[u32]; 2],
        simd: Simd,
    ) -> u128 {
        let kind = self.s.kind(s, &self.part.v.sets[unit.leader]);
        let weights =
            if self.is_turned { unit.weights.map(|row| row[kind]) } else { unit.weights[kind] };
        let run_total = |(run, kind): &(Range<usize>, usize)| {
            let sum = simd::dispatch(simd, Dot(&dense[run.clone()], &sparse[run.clone()]));
            sum * u128::from(weights[*kind])
        };
        unit.r_runs.iter().map(run_total).sum()
    }
}

/// A dot product. The halves of the products are summed apart, which the compiler can vectorize.
struct Dot<'a>(&'a [u32], &'a [u32]);

impl Kernel for Dot<'_> {
    type Output = u128;

    #[inline(always)]
    fn run<V: Vector>(self) -> u128 {
        let (mut low, mut high) = (0, 0);
        for (&a, &b) in self.0.iter().zip(self.1) {
            let product = u64::from(a) * u64::from(b);
            (low, high) = (low + (product & 0xffff_ffff), high + (product >> 32));
        }
        u128::from(low) + (u128::from(high) << 32)
    }
}
