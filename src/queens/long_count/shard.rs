//! Shards: shares of a board's pieces that separate machines can take without talking.
//!
//! Shards from different machines and releases must add up, so the deal uses whole numbers only,
//! and not the cost model, which any release may refit. It is part of the decomposition.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::queens::count::color_split::{Block, Part, Plan};

const MAX_SHARDS: u32 = 1_000_000;

/// One of several shares, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shard {
    pub(crate) of: u32,
    pub(crate) index: u32,
}

impl Shard {
    /// Every piece.
    pub(crate) const WHOLE: Shard = Shard { index: 1, of: 1 };

    /// Whether each piece belongs to this shard.
    pub(super) fn members(self, n: u32, plan: &Plan) -> Vec<bool> {
        deal(n, plan, self.of).into_iter().map(|owner| owner == self.index).collect()
    }
}

/// The shard of each piece.
///
/// Part after part, from the most lopsided, the heaviest piece goes to the shard that has least.
/// Each part is so shared almost evenly, and it matters little how the parts compare.
pub(super) fn deal(n: u32, plan: &Plan, shards: u32) -> Vec<u32> {
    let mut owners = vec![1; plan.pieces()];
    if shards == 1 {
        return owners;
    }
    let weighed = |piece: usize| {
        let order = plan.order(piece..piece + 1);
        let part = &plan.parts()[order.part];
        (Reverse(part.dense_queens()), Reverse(weight(n, part, &order.blocks[0].1)), piece)
    };
    let mut pieces: Vec<_> = (0..plan.pieces()).map(weighed).collect();
    pieces.sort_unstable();
    let mut loads: BinaryHeap<_> = (1..=shards).map(|index| Reverse((0, index))).collect();
    for (_, Reverse(weight), piece) in pieces {
        let Reverse((load, index)) = &mut *loads.peek_mut().expect("there is a shard");
        *load += weight;
        owners[piece] = *index;
    }
    owners
}

/// A piece's time, roughly, beside others of its part; fitted at N = 21.
///
/// Later column sets are wider, and leave more placements. Along each axis a cell's time so rises
/// 3.5-fold where one color leads, but only by a quarter where they are level.
fn weight(n: u32, part: &Part, block: &Block) -> u128 {
    let (whole, is_level) = (part.whole(), 2 * part.dense_queens() <= n as usize + 1);
    let rise = |range: &Range<usize>, all: &Range<usize>| {
        let middle = (32 * (range.start + range.end) / all.end) as u128;
        if is_level { 2880 + middle * middle / 6 } else { 1600 + middle * middle }
    };
    u128::from(block.volume()) * rise(&block.v, &whole.v) * rise(&block.u, &whole.u)
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let shard = || {
            let (index, of) = text.split_once('/')?;
            Some(Shard { index: index.parse().ok()?, of: of.parse().ok()? })
        };
        let is_valid = |&Shard { index, of }: &Shard| (1..=of).contains(&index) && of <= MAX_SHARDS;
        shard().filter(is_valid).ok_or_else(|| {
            format!("write I/K, like 3/16, with I from 1 to K and K at most {MAX_SHARDS}")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::queens::count::color_split::DECOMPOSITION;

    /// If this fails, stored journals no longer fit: give the decomposition a new name.
    #[test]
    fn the_pieces_and_their_deal_are_pinned_to_the_decomposition() {
        let fingerprint = |n| {
            let (plan, mut hasher) = (Plan::new(n).unwrap(), crc32fast::Hasher::new());
            for (piece, owner) in deal(n, &plan, 16).into_iter().enumerate() {
                let order = plan.order(piece..piece + 1);
                let Block { v, u, .. } = &order.blocks[0].1;
                for number in [owner as usize, order.part, v.start, v.end, u.start, u.end] {
                    hasher.update(&(number as u32).to_le_bytes());
                }
            }
            (n, plan.pieces(), hasher.finalize())
        };
        let pinned = [
            (21, 371, 1_209_838_640),
            (24, 4244, 2_071_561_612),
            (28, 243_356, 1_059_968_947),
            (29, 997_550, 2_371_168_336),
        ];
        assert_eq!(
            (DECOMPOSITION, pinned.map(|(n, ..)| fingerprint(n))),
            ("color-split-1", pinned)
        );
    }
}
