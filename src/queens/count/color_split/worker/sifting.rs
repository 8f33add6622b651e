//! A block whose dense color is sifted: the sparse counts go into a table, in which each peaceful
//! dense pair looks up what it is worth.

use super::super::board::bits;
use super::super::gcd;
use super::super::kernels::{Layout, Pile, Sifter, Tree};
use super::tile::worth_strides;
use super::{Meeting, Sparse, Worker};
use crate::Error;

impl Worker {
    pub(super) fn sift(&mut self, meeting: &Meeting, tree: &Tree) -> Result<u128, Error> {
        let common = common_weight(meeting);
        // Cells are narrow to stay in the cache. Counts that outgrow them go a digit at a time.
        let (mut total, mut shift) = (0, 0);
        loop {
            let union = self.fill_worth(meeting, common, shift)?;
            total += self.sift_streams(meeting, tree)? << shift;
            shift += meeting.tile.shape.digit_bits;
            if u64::from(union) >> shift == 0 {
                return Ok(total * u128::from(common));
            }
        }
    }

    /// Fills the table with the digit at `shift`; returns the union of the whole values' bits.
    fn fill_worth(&mut self, meeting: &Meeting, common: u32, shift: u32) -> Result<u32, Error> {
        let Meeting { part, tile, us, context } = meeting;
        let (width, stride) = worth_strides(&tile.block, &tile.shape);
        let per_v = tile.block.s.len() * stride;
        if self.worth.len() < tile.columns.len() * per_v {
            // Free the old table first, so that both never count towards the peak.
            self.worth = Vec::new();
            self.worth = vec![0; tile.columns.len() * per_v];
        }
        let mut union = 0;
        for (index, columns) in tile.columns.iter().enumerate() {
            for u in us.clone() {
                let cells = index * per_v + (u - us.start) * width..(index + 1) * per_v;
                if meeting.has_unit(columns.v, u) {
                    let weights =
                        part.weights(columns.v, u).map(|row| row.map(|weight| weight / common));
                    self.count_sparse(meeting, columns, u, weights)?;
                    let (Sparse { counts, weights, .. }, out) =
                        (&self.sparse, &mut self.worth[cells]);
                    union |= counts.weigh_into(weights, shift, out, width, stride, context.simd());
                } else {
                    // The stream serves every `v`, so it has pairs that are ruled out for this one.
                    self.worth[cells].chunks_mut(stride).for_each(|row| row[..width].fill(0));
                }
            }
        }
        if tile.shape.digit_bits < u16::BITS {
            self.worth.iter_mut().for_each(|cell| *cell &= (1 << tile.shape.digit_bits) - 1);
        }
        Ok(union)
    }

    /// Sends the dense streams of all `u` down the tree together, as far as the pile holds them.
    fn sift_streams(&mut self, meeting: &Meeting, tree: &Tree) -> Result<u128, Error> {
        let (Meeting { part, tile, us, context }, block) = (meeting, &meeting.tile.block);
        let Worker { pile, sifter, worth, generator, .. } = self;
        let mut total = 0;
        let mut drain =
            |pile: &mut Pile| sifter.sift(tree, pile, worth, context).map(|sum| total += sum);
        pile.reset(Layout::new(part.n()), tile.shape.room, Sifter::COPIES);
        for u in us.clone() {
            let others = part.v.widest(&block.v) + part.s.widest(&block.s) + part.u.sets[u].spread;
            let r = part.wide_enough(&part.r, block.r.clone(), others);
            let first_tag =
                (u - us.start) * worth_strides(block, &tile.shape).0 + r.start - block.r.start;
            pile.extend(
                generator,
                &part.list_dense_stream(u, r).tagged_from(first_tag),
                context,
                &mut drain,
            )?;
        }
        drain(pile)?;
        Ok(total)
    }
}

/// The greatest common divisor of the weights that occur. Most blocks of a large board have one
/// weight throughout, and leaving it out keeps their cells to one digit.
fn common_weight(meeting: &Meeting) -> u32 {
    let occurring = |kinds: &[u8]| bits(kinds.iter().fold(0, |seen, kind| seen | 1 << kind));
    let mut common = 0;
    for columns in &meeting.tile.columns {
        let (s_kinds, r_kinds) = (occurring(&columns.s_kinds), occurring(&columns.r_kinds));
        for weights in meeting.us.clone().map(|u| meeting.part.weights(columns.v, u)) {
            for s in s_kinds.clone() {
                common =
                    r_kinds.clone().fold(common, |common, r| gcd(common, weights[s][r] as usize));
            }
        }
    }
    common.max(1) as u32
}
