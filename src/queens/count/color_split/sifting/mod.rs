//! Sifting: skip most pairs of the dense color, by a tree (`tree.rs`) that filters the stream on its
//! way down (`join.rs`). The sparse color is counted.
//!
//! A cell adds `weight * sparse count * dense count`. Sifting finds the compatible dense pairs one
//! by one, so each pair adds `weight * sparse count`, the cell's *multiplier*, from a table:
//!
//! ```text
//! for each v, and each u:
//!     multipliers[v][all s][u][all r] = weight * the counting join of the sparse tile and stream
//! list the dense streams of all u together, with tags that give (u, r)
//! sift them through the tile's tree, whose tags give (v, s)
//! ```
//!
//! The table is read at random, so its cells have only 16 bits, to keep it in the cache. If some
//! multiplier needs more, all of the above is done again for the next 16-bit digit.

mod buffer;
mod join;
mod tree;

use std::sync::Arc;

use super::board::bits;
use super::counting::{Counter, LaneOrder, MAX_COUNTED_QUEENS, Sides, SparseCounter, SparseTile};
use super::decomposition::PieceWeights;
use super::listing::Generator;
use super::method::{HEADROOM, Memory, Method, Tile, Worker};
use super::part::{Axis, Block, Part};
use super::ranges::gcd;
use crate::simd::MAX_LANES;
use crate::{Context, Error};
use buffer::{MAX_TAGS, PlacementBuffer, WordLayout};
use join::Sifter;
use tree::DiagonalTree;

/// A larger tile means less work for each pair. But this many times the sets of the streams make a
/// multiplier table of 2 MiB, which must stay near the second-level cache.
const TILE_SETS: usize = 2048;
const _: () = assert!(TILE_SETS <= MAX_TAGS);

#[derive(Clone, Copy)]
pub(super) struct Sifting {
    pub(super) sides: Sides,
    pub(super) cell_cost: f64,
    /// The dense placements that there is room for, working copies included.
    pub(super) room: usize,
    /// The bits of a multiplier's digit. Tests lower it, to force the path for large numbers.
    pub(super) digit_bits: u32,
}

struct SiftingTile {
    method: Sifting,
    block: Block,
    /// One for each `v`.
    sparse: Vec<SparseTile>,
    /// One tree for all `v`. The larger a tree, the more diagonals a leaf shares.
    tree: DiagonalTree,
}

#[derive(Default)]
struct Scratch {
    generator: Generator,
    sparse: SparseCounter,
    sifter: Sifter,
    /// The dense tile while its tree is built, and the dense streams during a task.
    placements: PlacementBuffer,
    /// One digit of each cell's multiplier, with a row for each `v` and `s`, and a column for each
    /// `u` and `r`.
    multipliers: Vec<u16>,
}

impl Sifting {
    pub(super) fn new(part: &Part, scale: f64) -> Option<Sifting> {
        // A stream placement needs a queen, or it would be compatible with a leaf's padding. And a
        // weighted sparse count must fit 32 bits, as 7! * 7! * 96 does.
        if part.u.queens == 0 || part.r.sparse_queens() >= MAX_COUNTED_QUEENS {
            return None;
        }
        let sides = Sides::new(part, TILE_SETS, TILE_SETS, scale);
        let [tile, stream] = part.dense_lengths();
        // A single list may be several times as long as is typical, so allow for at least four.
        let tile_room = (DiagonalTree::COPIES * sides.tile_sets.max(4)) as f64 * tile;
        let stream_room = (Sifter::COPIES * sides.stream_sets) as f64 * stream;
        let room = (HEADROOM * tile_room.max(stream_room)) as usize;
        // It skips more as the lists grow, and a greater lead leaves fewer compatible pairs.
        let cell_cost = (tile * stream).powf(0.7) / (45.0 * part.lead().max(1) as f64)
            + Counter::cell_cost(part.sparse_lengths());
        Some(Sifting { sides, cell_cost, room, digit_bits: u16::BITS })
    }

    /// The multiplier table's columns for one `u`, padded to whole vectors, and for a whole row.
    fn strides(&self, tile: &Block) -> [usize; 2] {
        let per_u = tile.r.len().next_multiple_of(MAX_LANES);
        [per_u, per_u * self.sides.u_at_once(tile)]
    }

    /// Lists the dense tile of every `v`, and builds their tree; `None` if they do not fit.
    fn tree(
        &self,
        part: &Part,
        block: &Block,
        scratch: &mut Scratch,
        context: &Context,
    ) -> Result<Option<DiagonalTree>, Error> {
        let layout = WordLayout::new(part.n());
        scratch.placements.reset(layout, self.room, DiagonalTree::COPIES);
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
            scratch.placements.extend(
                &mut scratch.generator,
                &listing,
                context,
                &mut on_overflow,
            )?;
            if has_overflowed && block.v.len() * block.s.len() == 1 {
                // A single list cannot be split, so it gets more room. Headroom makes this rare.
                let room = 2 * self.room.max(PlacementBuffer::LEAST_ROOM);
                return Sifting { room, ..*self }.tree(part, block, scratch, context);
            } else if has_overflowed {
                return Ok(None);
            }
        }
        let [_, per_s] = self.strides(block);
        DiagonalTree::new(&mut scratch.placements, layout, per_s, context).map(Some)
    }
}

impl Method for Sifting {
    fn cost(&self, part: &Part, block: &Block, _: &PieceWeights) -> f64 {
        // Later `v` have a greater spread and admit rows of greater spread, so more pairs survive.
        let along = (block.v.start + block.v.end) as f64 / (2 * part.v.sets.len()) as f64;
        self.cell_cost * block.volume() as f64 * (0.4 + 1.2 * along * along)
    }

    fn reserve(&self, part: &Part, memory: &mut Memory) {
        let layout = WordLayout::new(part.n());
        let room = self.room.max(PlacementBuffer::LEAST_ROOM);
        let tree = room / DiagonalTree::COPIES * DiagonalTree::bytes_per_placement(layout);
        let cells = self.sides.tile_sets * (self.sides.stream_sets + MAX_LANES);
        let [sparse_tile, sparse] = self.sides.sparse_bytes(part);
        memory.reserve(Memory::TILE, sparse_tile + tree as f64);
        memory.reserve("sparse color of sifting", sparse);
        memory.reserve("sifted placements", (room * layout.words() * size_of::<u32>()) as f64);
        memory.reserve("multipliers", (cells * size_of::<u16>()) as f64);
    }

    fn split(&self, _: &Part, block: &Block) -> Option<[Block; 2]> {
        self.sides.split(block)
    }

    fn tile(
        &self,
        part: &Part,
        block: &Block,
        worker: &mut Worker,
        context: &Context,
    ) -> Result<Option<Arc<dyn Tile>>, Error> {
        let scratch = worker.scratch();
        let Some(tree) = self.tree(part, block, scratch, context)? else { return Ok(None) };
        // A multiplier is found by the tags of its `r` and `s`, so both must keep their order.
        let sparse_tile = |v: usize| {
            let rows = (0..part.s.kept(&block.s, &part.v.sets[v]).len() as u32).collect();
            SparseTile::new(part, block, v, LaneOrder::ByTag, rows, &mut scratch.generator, context)
        };
        let sparse = block.v.clone().map(sparse_tile).collect::<Result<_, _>>()?;
        Ok(Some(Arc::new(SiftingTile { method: *self, block: block.clone(), sparse, tree })))
    }
}

impl Tile for SiftingTile {
    fn tasks(&self, _: &Part, block: &Block) -> Vec<Block> {
        self.method.sides.tasks(&self.block, block.u.clone())
    }

    fn count(
        &self,
        part: &Part,
        block: &Block,
        worker: &mut Worker,
        context: &Context,
    ) -> Result<u128, Error> {
        let Some(Block { u, .. }) = part.trim(block) else { return Ok(0) };
        let block = Block { u, ..block.clone() };
        let scratch: &mut Scratch = worker.scratch();
        scratch.sparse.start(part, &block, &mut scratch.generator, context)?;
        let divisor = self.common_weight(part, &block);
        let (mut total, mut shift) = (0, 0);
        loop {
            let all_bits = self.fill_multipliers(part, &block, divisor, shift, scratch, context)?;
            total += self.sift(part, &block, scratch, context)? << shift;
            shift += self.method.digit_bits;
            if u64::from(all_bits) >> shift == 0 {
                return Ok(total * u128::from(divisor));
            }
        }
    }
}

impl SiftingTile {
    /// The greatest common divisor of the weights that occur in `block`. Most blocks of a large
    /// board have one weight throughout, and dividing it out keeps their multipliers to one digit.
    fn common_weight(&self, part: &Part, block: &Block) -> u32 {
        let distinct = |kinds: &[u8]| bits(kinds.iter().fold(0, |seen, kind| seen | 1 << kind));
        let mut common = 0;
        for tile in &self.sparse {
            let (s_kinds, r_kinds) = (distinct(&tile.s_kinds), distinct(&tile.r_kinds));
            for weights in block.u.clone().map(|u| part.weights(tile.v, u)) {
                for s in s_kinds.clone() {
                    common = r_kinds.clone().map(|r| weights[s][r] as usize).fold(common, gcd);
                }
            }
        }
        common.max(1) as u32
    }

    /// Fills the table with one digit, from bit `shift` on, of each multiplier over `divisor`.
    /// Returns the OR of the whole quotients, which tells whether any has more digits.
    fn fill_multipliers(
        &self,
        part: &Part,
        block: &Block,
        divisor: u32,
        shift: u32,
        Scratch { sparse, multipliers, .. }: &mut Scratch,
        context: &Context,
    ) -> Result<u32, Error> {
        let [per_u, per_s] = self.method.strides(&self.block);
        let per_v = block.s.len() * per_s;
        if multipliers.len() < block.v.len() * per_v {
            // Free the old table first, so that both never count towards the peak.
            *multipliers = Vec::new();
            *multipliers = vec![0; block.v.len() * per_v];
        }
        let mut all_bits = 0;
        for (tile, rows) in self.sparse.iter().zip(multipliers.chunks_mut(per_v)) {
            for u in block.u.clone() {
                // The unit has the first `per_u` of every `per_s` of these cells.
                let out = &mut rows[(u - block.u.start) * per_u..];
                if part.has_unit(block, tile.v, u) {
                    let weights = part.weights(tile.v, u).map(|row| row.map(|w| w / divisor));
                    sparse.count(tile, u, weights, context)?;
                    let SparseCounter { counts, weights, .. } = sparse;
                    all_bits |=
                        counts.write_weighted(weights, shift, out, per_u, per_s, context.simd());
                } else {
                    // The stream serves every `v`, so pairs of this unit may still be found.
                    out.chunks_mut(per_s).for_each(|row| row[..per_u].fill(0));
                }
            }
        }
        if self.method.digit_bits < u16::BITS {
            multipliers.iter_mut().for_each(|cell| *cell &= (1 << self.method.digit_bits) - 1);
        }
        Ok(all_bits)
    }

    /// Sifts the dense streams of all `u` together, or in portions if they outgrow the buffer.
    /// Returns the sum of the table's cells over the compatible pairs.
    fn sift(
        &self,
        part: &Part,
        block: &Block,
        Scratch { placements, sifter, multipliers, generator, .. }: &mut Scratch,
        context: &Context,
    ) -> Result<u128, Error> {
        let mut total = 0;
        let mut sift_and_empty = |stream: &mut PlacementBuffer| {
            sifter.sift(&self.tree, stream, multipliers, context).map(|sum| total += sum)
        };
        placements.reset(WordLayout::new(part.n()), self.method.room, Sifter::COPIES);
        let [per_u, _] = self.method.strides(&self.block);
        let tile_spread = part.v.max_spread(&block.v) + part.s.max_spread(&block.s);
        for u in block.u.clone() {
            let r = part.wide_enough(&part.r, &block.r, tile_spread + part.u.sets[u].spread);
            // A stream placement's tag is its column in the table.
            let first_tag = (u - block.u.start) * per_u + r.start - block.r.start;
            let listing = part.list_dense_stream(u, r).tagged_from(first_tag);
            placements.extend(generator, &listing, context, &mut sift_and_empty)?;
        }
        sift_and_empty(placements)?;
        Ok(total)
    }
}
