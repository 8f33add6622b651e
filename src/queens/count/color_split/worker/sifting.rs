//! A block whose dense color is sifted.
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

use super::super::board::bits;
use super::super::gcd;
use super::super::kernels::{DiagonalTree, PlacementBuffer, Sifter, WordLayout};
use super::join::JoinInputs;
use super::scratch::Worker;
use super::tile::TableStrides;
use crate::Error;

impl Worker {
    /// The join's subtotal in twelfths.
    pub(super) fn sift(&mut self, inputs: &JoinInputs, tree: &DiagonalTree) -> Result<u128, Error> {
        let divisor = common_weight(inputs);
        let mut total = 0;
        let mut shift = 0;
        loop {
            let all_bits = self.fill_multipliers(inputs, divisor, shift)?;
            total += self.sift_streams(inputs, tree)? << shift;
            shift += inputs.tile.shape.digit_bits;
            if u64::from(all_bits) >> shift == 0 {
                return Ok(total * u128::from(divisor));
            }
        }
    }

    /// Fills the table with one digit, from bit `shift` on, of each multiplier over `divisor`.
    /// Returns the OR of the whole quotients, which tells whether any has more digits.
    fn fill_multipliers(
        &mut self,
        inputs: &JoinInputs,
        divisor: u32,
        shift: u32,
    ) -> Result<u32, Error> {
        let JoinInputs { part, tile, u_range, context } = inputs;
        let TableStrides { per_u, per_s } = TableStrides::new(&tile.block, &tile.shape);
        let per_v = tile.block.s.len() * per_s;
        if self.multipliers.len() < tile.subtiles.len() * per_v {
            // Free the old table first, so that both never count towards the peak.
            self.multipliers = Vec::new();
            self.multipliers = vec![0; tile.subtiles.len() * per_v];
        }
        let mut all_bits = 0;
        for (index, subtile) in tile.subtiles.iter().enumerate() {
            for u in u_range.clone() {
                // The unit has the first `per_u` of every `per_s` of these cells.
                let cells = index * per_v + (u - u_range.start) * per_u..(index + 1) * per_v;
                if inputs.has_unit(subtile.v, u) {
                    let weights = part.weights(subtile.v, u).map(|row| row.map(|w| w / divisor));
                    self.count_sparse(inputs, subtile, u, weights)?;
                    let Worker { sparse_counts: counts, weights, .. } = self;
                    let out = &mut self.multipliers[cells];
                    all_bits |=
                        counts.write_weighted(weights, shift, out, per_u, per_s, context.simd());
                } else {
                    // The stream serves every `v`, so pairs of this unit may still be found.
                    self.multipliers[cells].chunks_mut(per_s).for_each(|row| row[..per_u].fill(0));
                }
            }
        }
        if tile.shape.digit_bits < u16::BITS {
            self.multipliers.iter_mut().for_each(|cell| *cell &= (1 << tile.shape.digit_bits) - 1);
        }
        Ok(all_bits)
    }

    /// Sifts the dense streams of all `u` together, or in portions if they outgrow the buffer.
    /// Returns the sum of the table's cells over the compatible pairs.
    fn sift_streams(&mut self, inputs: &JoinInputs, tree: &DiagonalTree) -> Result<u128, Error> {
        let JoinInputs { part, tile, u_range, context } = inputs;
        let block = &tile.block;
        let Worker { placements, sifter, multipliers, generator, .. } = self;
        let mut total = 0;
        let mut sift_and_empty = |stream: &mut PlacementBuffer| {
            sifter.sift(tree, stream, multipliers, context).map(|sum| total += sum)
        };
        placements.reset(WordLayout::new(part.n()), tile.shape.room, Sifter::COPIES);
        let per_u = TableStrides::new(block, &tile.shape).per_u;
        let tile_spread = part.v.max_spread(&block.v) + part.s.max_spread(&block.s);
        for u in u_range.clone() {
            let r = part.wide_enough(&part.r, &block.r, tile_spread + part.u.sets[u].spread);
            // A stream placement's tag is its column in the table.
            let first_tag = (u - u_range.start) * per_u + r.start - block.r.start;
            let listing = part.list_dense_stream(u, r).tagged_from(first_tag);
            placements.extend(generator, &listing, context, &mut sift_and_empty)?;
        }
        sift_and_empty(placements)?;
        Ok(total)
    }
}

/// The greatest common divisor of the weights that occur in a join. Most blocks of a large board
/// have one weight throughout, and dividing it out keeps their multipliers to one digit.
fn common_weight(inputs: &JoinInputs) -> u32 {
    let distinct = |kinds: &[u8]| bits(kinds.iter().fold(0, |seen, kind| seen | 1 << kind));
    let mut common = 0;
    for subtile in &inputs.tile.subtiles {
        let (s_kinds, r_kinds) = (distinct(&subtile.s_kinds), distinct(&subtile.r_kinds));
        for weights in inputs.u_range.clone().map(|u| inputs.part.weights(subtile.v, u)) {
            for s in s_kinds.clone() {
                for r in r_kinds.clone() {
                    common = gcd(common, weights[s][r] as usize);
                }
            }
        }
    }
    common.max(1) as u32
}
