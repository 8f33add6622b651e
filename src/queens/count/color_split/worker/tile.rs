//! Building a block's tiles: all that depends on its `v`, `r` and `s`, and serves every `u`.

use std::ops::Range;

use super::super::kernels::{DiagonalTree, LaneOrder, PlacementBuffer, Slabs, WordLayout};
use super::super::method::Join;
use super::super::part::{Axis, Block, Part};
use super::super::shape::JoinShape;
use super::scratch::Worker;
use crate::simd::MAX_LANES;
use crate::{Context, Error};

/// The dense and the sparse tile of a block, ready to be joined. Joins only read it.
pub(crate) struct JoinTile {
    /// Already trimmed. The tile may be joined with any of its `u`.
    pub(super) block: Block,
    /// One for each `v` of the block.
    pub(super) subtiles: Vec<Subtile>,
    pub(super) dense: DenseTile,
    pub(super) shape: JoinShape,
}

/// The sparse tile of one `v`, and the layout of its units' sparse matrices. It covers only those
/// of the block's `r` and `s` that symmetry keeps with this `v`.
pub(super) struct Subtile {
    pub(super) v: usize,
    pub(super) sparse: Slabs,
    /// For each `s`, its row of the matrix.
    pub(super) s_positions: Vec<u32>,
    /// For each row of the matrix, the kind of its `s`.
    pub(super) s_kinds: Vec<u8>,
    /// For each column of the matrix, the kind of its `r`.
    pub(super) r_kinds: Vec<u8>,
}

/// The dense tile, in the form that its join needs.
pub(super) enum DenseTile {
    /// For counting: the slabs of each `v`.
    Slabs(Vec<Slabs>),
    /// For sifting: one tree for all `v`. The larger a tree, the more diagonals a leaf shares.
    Tree(DiagonalTree),
}

/// The layout of the multiplier table, which has a row for each `v` and `s`, and a column for each
/// `u` and `r`.
pub(super) struct TableStrides {
    /// The columns of one `u`: the block's `r`, padded to whole vectors.
    pub(super) per_u: usize,
    /// The length of a row.
    pub(super) per_s: usize,
}

impl TableStrides {
    pub(super) fn new(block: &Block, shape: &JoinShape) -> TableStrides {
        let per_u = block.r.len().next_multiple_of(MAX_LANES);
        TableStrides { per_u, per_s: per_u * shape.u_at_once(block) }
    }
}

impl Worker {
    /// Builds the tile of a trimmed block that fits `shape`. Returns `None` if the block turns out
    /// to have more placements than the shape has room for; the caller must then split it.
    pub(super) fn join_tile(
        &mut self,
        part: &Part,
        block: &Block,
        shape: &JoinShape,
        context: &Context,
    ) -> Result<Option<JoinTile>, Error> {
        let mut dense = match shape.join {
            Join::Count => DenseTile::Slabs(Vec::new()),
            Join::Sift => match self.tree(part, block, shape, context)? {
                Some(tree) => DenseTile::Tree(tree),
                None => return Ok(None),
            },
        };
        // Sifting finds a multiplier by the tag of its `r`, so there the `r` must keep their order.
        let order =
            if shape.join == Join::Sift { LaneOrder::ByTag } else { LaneOrder::LongestFirst };
        let mut slabs_of = |listing| Slabs::new(&mut self.generator, &listing, order, context);
        let mut subtiles = Vec::new();
        for (v, entry) in block.v.clone().zip(&part.v.sets[block.v.clone()]) {
            let (r, s) = (part.r.kept(&block.r, entry), part.s.kept(&block.s, entry));
            let sparse = slabs_of(part.list_sparse_tile(v, r.clone()))?;
            let mut s_positions: Vec<u32> = (0..s.len() as u32).collect();
            if let DenseTile::Slabs(all) = &mut dense {
                // The sparse matrix's rows must then be in the order of the dense one's columns.
                let slabs = slabs_of(part.list_dense_tile(v, s.clone()))?;
                s_positions.clone_from(&slabs.positions);
                all.push(slabs);
            }
            let kinds_by_position = |axis: &Axis, range: Range<usize>, positions: &[u32]| {
                let mut kinds = vec![0; positions.len()];
                for (index, &position) in range.zip(positions) {
                    kinds[position as usize] = axis.kind(index, entry) as u8;
                }
                kinds
            };
            let s_kinds = kinds_by_position(&part.s, s, &s_positions);
            let r_kinds = kinds_by_position(&part.r, r, &sparse.positions);
            subtiles.push(Subtile { v, sparse, s_positions, s_kinds, r_kinds });
        }
        Ok(Some(JoinTile { block: block.clone(), subtiles, dense, shape: *shape }))
    }

    /// Lists the dense tile of every `v`, and builds their tree; `None` if they do not fit.
    fn tree(
        &mut self,
        part: &Part,
        block: &Block,
        shape: &JoinShape,
        context: &Context,
    ) -> Result<Option<DiagonalTree>, Error> {
        let layout = WordLayout::new(part.n());
        self.placements.reset(layout, shape.room, DiagonalTree::COPIES);
        for (v, entry) in block.v.clone().zip(&part.v.sets[block.v.clone()]) {
            let spread = |axis: &Axis, range| axis.max_spread(&axis.kept(range, entry));
            let others = entry.spread + spread(&part.u, &block.u) + spread(&part.r, &block.r);
            let s = part.wide_enough(&part.s, &part.s.kept(&block.s, entry), others);
            // A tile placement's tag is its row in the multiplier table.
            let first_tag = (v - block.v.start) * block.s.len() + s.start - block.s.start;
            let mut has_overflowed = false;
            let mut on_overflow = |placements: &mut PlacementBuffer| {
                has_overflowed = true;
                placements.clear();
                Ok(())
            };
            let listing = part.list_dense_tile(v, s).tagged_from(first_tag);
            self.placements.extend(&mut self.generator, &listing, context, &mut on_overflow)?;
            if has_overflowed && block.v.len() * block.s.len() == 1 {
                // A single list cannot be split, so it gets more room. Headroom makes this rare.
                let room = 2 * shape.room.max(PlacementBuffer::LEAST_ROOM);
                return self.tree(part, block, &JoinShape { room, ..*shape }, context);
            } else if has_overflowed {
                return Ok(None);
            }
        }
        let stride = TableStrides::new(block, shape).per_s;
        DiagonalTree::new(&mut self.placements, layout, stride, context).map(Some)
    }
}
