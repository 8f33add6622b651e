//! Shards: shares of a board's pieces that separate machines can take without talking.
//!
//! Shards from different machines and releases must add up, so the deal uses whole numbers only,
//! and not the cost model, which any release may refit. It is part of the decomposition.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::str::FromStr;

use crate::queens::count::color_split::Plan;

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
    pub(super) fn members(self, plan: &Plan) -> Vec<bool> {
        deal(plan, self.of).into_iter().map(|owner| owner == self.index).collect()
    }
}

/// The shard of each piece.
///
/// Part after part, from the most lopsided, the largest piece goes to the shard that has least.
/// Each part is so shared almost evenly, and it matters little how well the parts are weighed.
pub(super) fn deal(plan: &Plan, shards: u32) -> Vec<u32> {
    let mut owners = vec![1; plan.pieces()];
    if shards == 1 {
        return owners;
    }
    let size = |piece: usize| {
        let order = plan.order(piece..piece + 1);
        let queens = plan.parts()[order.part].dense_queens();
        (Reverse(queens), Reverse(order.blocks[0].1.volume()), piece)
    };
    let mut pieces: Vec<_> = (0..plan.pieces()).map(size).collect();
    pieces.sort_unstable();
    let mut loads: BinaryHeap<_> = (1..=shards).map(|index| Reverse((0u128, index))).collect();
    for (Reverse(queens), Reverse(cells), piece) in pieces {
        let Reverse((load, index)) = &mut *loads.peek_mut().expect("there is a shard");
        // A cell's time about doubles with each dense queen.
        *load += u128::from(cells) << queens;
        owners[piece] = *index;
    }
    owners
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
