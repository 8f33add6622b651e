//! A part as enumeration sees it.
//!
//! Enumeration lists the placements of one `v` and one `s`, and extends them along a few `u`. It
//! finds all `r` at once, so it gains nothing where symmetry rules out some `r`. That matters on an
//! odd board whose dense color is dark: there symmetry keeps a quarter of the `r`, and all `s`.
//! Such a part is *turned*: `v` changes places with `u`, and `s` with `r`. That swaps the two
//! classes of each color, which changes no count.

use std::ops::Range;

use super::board::{Class, spread_needed};
use super::kernels::Listing;
use super::lists::listing;
use super::part::{Axis, Block, KINDS, KindWeights, Part};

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
    pub(super) u: usize,
    /// Those of the block's `s` that symmetry keeps.
    pub(super) s: Range<usize>,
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

    /// The units of `block` that have this `v`, but for those that are ruled out.
    pub(super) fn units(&self, block: &Block, v: usize) -> Vec<Unit> {
        let unit = |u| {
            let cells = self.turn(&Block { v: v..v + 1, u: u..u + 1, ..block.clone() });
            let kept = self.part.trim(&cells)?;
            let (leader, weights) = (kept.v.start, self.part.weights(kept.v.start, kept.u.start));
            let Block { r, s, .. } = self.turn(&kept);
            let others = self.v.sets[v].spread + self.u.sets[u].spread + self.r.max_spread(&r);
            let least_spread = spread_needed(self.part.dense_queens()).saturating_sub(others);
            Some(Unit { u, s, leader, weights, least_spread })
        };
        block.u.clone().filter_map(unit).collect()
    }

    /// Whether any cell of `unit` with this `s` may have solutions.
    pub(super) fn has_cells(&self, unit: &Unit, s: usize) -> bool {
        unit.s.contains(&s) && self.s.sets[s].spread >= unit.least_spread
    }

    /// The weights of the cells of `unit` that have this `s`, by the kind of their `r`.
    pub(super) fn weights(&self, unit: &Unit, s: usize) -> [u32; KINDS] {
        let kind = self.s.kind(s, &self.part.v.sets[unit.leader]);
        if self.is_turned { unit.weights.map(|row| row[kind]) } else { unit.weights[kind] }
    }

    /// The class to which dense queens are added.
    pub(super) fn dense_added(&self) -> Class {
        Class { rows: self.r.lines, columns: self.u.lines }
    }

    /// The class of the sparse tile. If the sparse color is enumerated, queens are added to it.
    pub(super) fn sparse_tile(&self) -> Class {
        Class { rows: self.r.lines, columns: self.v.lines }
    }

    fn sparse_stream(&self) -> Class {
        Class { rows: self.s.lines, columns: self.u.lines }
    }

    /// The typical lengths of the lists of the sparse tile, and of the sparse stream.
    pub(super) fn sparse_lengths(&self) -> [f64; 2] {
        [
            self.sparse_tile().typical_placements(self.r.sparse_queens()),
            self.sparse_stream().typical_placements(self.s.sparse_queens()),
        ]
    }

    pub(super) fn list_dense_seeds(&self, v: usize, s: usize) -> Listing {
        let class = Class { rows: self.s.lines, columns: self.v.lines };
        listing(class, self.v.sets[v].dense, &self.s.sets[s..=s], |set| set.dense)
    }

    pub(super) fn list_sparse_tile(&self, v: usize, r: Range<usize>) -> Listing {
        listing(self.sparse_tile(), self.v.sets[v].sparse, &self.r.sets[r], |set| set.sparse)
    }

    pub(super) fn list_sparse_stream(&self, u: usize, s: Range<usize>) -> Listing {
        listing(self.sparse_stream(), self.u.sets[u].sparse, &self.s.sets[s], |set| set.sparse)
    }
}
