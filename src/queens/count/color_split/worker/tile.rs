//! What is built once for some `v`, `r` and `s`, and then only read, for any `u`.

use std::ops::Range;

use super::super::kernels::{Layout, Pile, Slabs, Tree};
use super::super::part::{Axis, Block, Join, Part};
use super::super::shape::Shape;
use super::Worker;
use crate::simd::MAX_LANES;
use crate::{Context, Error};

pub(crate) struct Tile {
    /// Trimmed; its `u` are those that it may be joined with.
    pub(crate) block: Block,
    pub(super) columns: Vec<TileColumns>,
    pub(super) dense: Dense,
    pub(super) shape: Shape,
}

/// The tile's data for one `v`. The row sets are those of the block that symmetry keeps.
pub(super) struct TileColumns {
    pub(super) v: usize,
    pub(super) sparse: Slabs,
    /// The row of the sparse matrix for each `s`.
    pub(super) s_places: Vec<u32>,
    /// The kinds of the sparse matrix's rows and columns.
    pub(super) s_kinds: Vec<u8>,
    pub(super) r_kinds: Vec<u8>,
}

pub(super) enum Dense {
    /// For each `v`.
    Slabs(Vec<Slabs>),
    /// One tree for all `v`: the larger a tree, the more its leaves have in common.
    Tree(Tree),
}

/// The cells of the worth table for one `v`, `s` and `u`, and those for all `u` of a join.
pub(super) fn worth_strides(block: &Block, shape: &Shape) -> (usize, usize) {
    let width = block.r.len().next_multiple_of(MAX_LANES);
    (width, width * shape.u_at_once(block))
}

impl Worker {
    /// Builds the tile of a trimmed block that fits `shape`; `None` if it has more placements
    /// than the shape has room for, and must be split.
    pub(crate) fn tile(
        &mut self,
        part: &Part,
        block: &Block,
        shape: &Shape,
        context: &Context,
    ) -> Result<Option<Tile>, Error> {
        let mut dense = match shape.join {
            Join::Count => Dense::Slabs(Vec::new()),
            Join::Sift => match self.tree(part, block, shape, context)? {
                Some(tree) => Dense::Tree(tree),
                None => return Ok(None),
            },
        };
        // A stream's tags say where its `r` lie in the worth table, so sifting keeps their order.
        let by_length = shape.join == Join::Count;
        let mut slice = |listing| Slabs::new(&mut self.generator, &listing, by_length, context);
        let mut columns = Vec::new();
        for (v, entry) in block.v.clone().zip(&part.v.sets[block.v.clone()]) {
            let (r, s) = (part.r.kept(&block.r, entry), part.s.kept(&block.s, entry));
            let sparse = slice(part.list_sparse_tile(v, r.clone()))?;
            let mut s_places: Vec<u32> = (0..s.len() as u32).collect();
            if let Dense::Slabs(all) = &mut dense {
                let slabs = slice(part.list_dense_tile(v, s.clone()))?;
                s_places.clone_from(&slabs.places);
                all.push(slabs);
            }
            let kinds = |axis: &Axis, range: Range<usize>, places: &[u32]| {
                let mut kinds = vec![0; places.len()];
                for (index, &place) in range.zip(places) {
                    kinds[place as usize] = axis.kind(index, entry) as u8;
                }
                kinds
            };
            let (s_kinds, r_kinds) =
                (kinds(&part.s, s, &s_places), kinds(&part.r, r, &sparse.places));
            columns.push(TileColumns { v, sparse, s_places, s_kinds, r_kinds });
        }
        Ok(Some(Tile { block: block.clone(), columns, dense, shape: *shape }))
    }

    fn tree(
        &mut self,
        part: &Part,
        block: &Block,
        shape: &Shape,
        context: &Context,
    ) -> Result<Option<Tree>, Error> {
        let layout = Layout::new(part.n());
        self.pile.reset(layout, shape.room, Tree::COPIES);
        for (v, entry) in block.v.clone().zip(&part.v.sets[block.v.clone()]) {
            let widest = |axis: &Axis, range| axis.widest(&axis.kept(range, entry));
            let others = entry.spread + widest(&part.u, &block.u) + widest(&part.r, &block.r);
            let s = part.wide_enough(&part.s, part.s.kept(&block.s, entry), others);
            let first_tag = (v - block.v.start) * block.s.len() + s.start - block.s.start;
            let mut has_overflowed = false;
            let mut give_up = |pile: &mut Pile| {
                has_overflowed = true;
                pile.clear();
                Ok(())
            };
            let listing = part.list_dense_tile(v, s).tagged_from(first_tag);
            self.pile.extend(&mut self.generator, &listing, context, &mut give_up)?;
            if has_overflowed && block.v.len() * block.s.len() == 1 {
                // One list cannot be split; the shape's headroom makes this all but impossible.
                let roomier = Shape { room: 2 * shape.room.max(Pile::LEAST_ROOM), ..*shape };
                return self.tree(part, block, &roomier, context);
            } else if has_overflowed {
                return Ok(None);
            }
        }
        Tree::new(&mut self.pile, layout, worth_strides(block, shape).1, context).map(Some)
    }
}
