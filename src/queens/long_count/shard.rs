//! Shards: shares of a board's pieces that separate machines can count without talking.
//!
//! Shards from different machines and releases must add up, so each must work out the same
//! assignment of pieces to shards. That is why it uses whole-number weights, which are fixed by
//! the decomposition, and not the expected costs, which any release may refit.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::str::FromStr;

use fixedbitset::FixedBitSet;

use crate::queens::count::color_split::Plan;

/// About as many as the pieces of N = 29.
const MAX_SHARDS: u32 = 1_000_000;

/// Share number `index` out of `count`, written as `3/16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shard {
    pub(crate) count: u32,
    /// From 1 to `count`.
    pub(crate) index: u32,
}

impl Shard {
    /// Every piece.
    pub(crate) const WHOLE: Shard = Shard { index: 1, count: 1 };

    /// The numbers of this shard's pieces.
    pub(super) fn pieces(self, plan: &Plan) -> FixedBitSet {
        let owners = assign(plan, self.count);
        (0..plan.pieces()).filter(|&piece| owners[piece] == self.index).collect()
    }
}

/// The index of the shard that each piece belongs to, if there are `count` shards.
///
/// Each piece in turn goes to the shard with the least weight so far, or the first of those.
pub(super) fn assign(plan: &Plan, count: u32) -> Vec<u32> {
    let mut owners = vec![1; plan.pieces()];
    if count == 1 {
        return owners;
    }
    // No weight is zero, so the shards beyond the number of pieces get none.
    let in_use = count.min(plan.pieces() as u32);
    let mut loads: BinaryHeap<_> = (1..=in_use).map(|index| Reverse((0, index))).collect();
    for (piece, weight) in plan.shard_weights() {
        let Reverse((load, index)) = &mut *loads.peek_mut().expect("there is a shard");
        *load += weight;
        owners[piece] = *index;
    }
    owners
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        if let Some((index, count)) = text.split_once('/')
            && let (Ok(index), Ok(count)) = (index.parse(), count.parse())
            && (1..=count).contains(&index)
            && count <= MAX_SHARDS
        {
            return Ok(Shard { index, count });
        }
        Err(format!("write I/K, like 3/16, with I from 1 to K and K at most {MAX_SHARDS}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// If this fails, stored journals no longer fit: give the decomposition a new name.
    #[test]
    fn the_pieces_and_their_shards_are_pinned_to_the_decomposition() {
        let pinned = [
            ("color-split-1", 21, 371, 1_209_838_640),
            ("color-split-1", 24, 4244, 2_071_561_612),
            ("color-split-1", 28, 243_356, 1_059_968_947),
            ("color-split-1", 29, 997_550, 2_371_168_336),
            ("color-split-2", 22, 775, 221_311_204),
            ("color-split-2", 24, 4200, 172_250_910),
            ("color-split-2", 27, 62_337, 84_360_825),
            ("color-split-2", 28, 62_079, 2_014_399_697),
            ("color-split-2", 29, 183_331, 3_870_416_935),
            ("color-split-3", 23, 6483, 354_285_131),
            ("color-split-3", 26, 23_893, 3_814_478_150),
            ("color-split-3", 29, 96_238, 1_181_584_558),
        ];
        for (name, n, pieces, checksum) in pinned {
            let plan = Plan::new(n, name.parse().ok()).unwrap();
            let mut hasher = crc32fast::Hasher::new();
            for (piece, owner) in assign(&plan, 16).into_iter().enumerate() {
                let item = plan.work_item(piece..piece + 1);
                let (v, u) = (item.whole().v, item.whole().u);
                for number in [owner as usize, item.part, v.start, v.end, u.start, u.end] {
                    hasher.update(&(number as u32).to_le_bytes());
                }
            }
            assert_eq!((plan.pieces(), hasher.finalize()), (pieces, checksum), "{name}, N = {n}");
        }
    }
}
