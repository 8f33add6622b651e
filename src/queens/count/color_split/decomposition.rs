//! The rules by which a board is cut into pieces, and the pieces are weighed for shards.
//!
//! Stored journals rely on this file, on the order of a part's axes, and on how the plan numbers
//! its pieces. A change that alters any piece or weight needs a new [`Decomposition`], beside the
//! old ones.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::board::Order;
use super::part::{Axis, Block, Part};
use super::view::View;
use crate::Error;

/// The effort of a line set of average spread. Its cube is about what a cell weighs in the spread
/// order, so that the weights of all parts compare.
const AVERAGE_EFFORT: u64 = 200;

/// A way of cutting boards into pieces. A journal names its own in its header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decomposition {
    /// Every part is sorted by spread, which suits the joins.
    First,
    /// The parts with long lists are sorted for enumeration, or for necklaces.
    Second,
    /// The same, but where the sparse color has 11 queens or more beside a dense one in the central
    /// order, pieces have more `v` and `u`, and only some `s`. That suits the uneven join.
    Third,
}

impl Decomposition {
    pub(crate) const ALL: [Decomposition; 3] =
        [Decomposition::First, Decomposition::Second, Decomposition::Third];

    /// The one for a new count of the n by n board. Where the last two have the same pieces it is
    /// the older, so that more journals can be merged.
    pub(crate) fn usual(n: u32) -> Decomposition {
        if n == 23 || n >= 25 { Decomposition::Third } else { Decomposition::Second }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Decomposition::First => "color-split-1",
            Decomposition::Second => "color-split-2",
            Decomposition::Third => "color-split-3",
        }
    }

    /// The order of the part of the n by n board that has so many dense queens.
    pub(super) fn order(self, n: usize, dense_queens: usize) -> Order {
        match (self, n, dense_queens) {
            (Decomposition::First, ..) => Order::Spread,
            (_, 22 | 24, 12) => Order::Necklace,
            (_, 23, 12) | (_, _, 13..) => Order::Central,
            _ => Order::Spread,
        }
    }

    /// In the central order, the most `v`, `u` and `s` of a piece of `block`, on the axes of the
    /// part's view.
    fn central_sides(self, part: &Part, block: &Block) -> [usize; 3] {
        if self != Decomposition::Third || part.sparse_queens() < 11 {
            return [if part.sparse_queens() >= 13 { 16 } else { 4 }, 32, usize::MAX];
        }
        let s = match part.n() {
            ..=24 => 4,
            25..=26 => 16,
            n => 64 << ((n - 27) / 2),
        };
        // The `u` are shared evenly, because a narrow last piece would be slow.
        let u = View::new(part).turn(block).u.len();
        [32, u.div_ceil(u.div_ceil(256)), s]
    }

    /// The bands of `part`, untrimmed. Each has all `u`.
    pub(super) fn bands(self, part: &Part) -> Vec<Block> {
        let (view, whole) = (View::new(part), part.whole());
        let cuts = |all: Range<usize>, side: usize| {
            all.clone().step_by(side).map(move |first| first..first + side.min(all.end - first))
        };
        let band = |v| Block { v, ..whole.clone() };
        match part.order {
            // Up to 16, for about 4096 pairs of `v` and `s`. That is the size of a large tile.
            Order::Spread => {
                cuts(whole.v.clone(), (4096 / whole.s.len()).clamp(1, 16)).map(band).collect()
            }
            Order::Necklace => part.v.families(&whole.v).map(band).collect(),
            Order::Central => {
                let [v, u, s] = self.central_sides(part, &whole);
                let tall = cuts(whole.v.clone(), if view.is_turned { u } else { v }).map(band);
                let with_some_s = |band: Block| {
                    let (band, view) = (view.turn(&band), &view);
                    cuts(band.s.clone(), s).map(move |s| view.turn(&Block { s, ..band.clone() }))
                };
                tall.flat_map(with_some_s).collect()
            }
        }
    }

    /// How many `u` a piece of `band` has. It is more on large boards, to keep the pieces few, and
    /// fewer where many dense queens make the cells slow.
    pub(super) fn piece_width(self, part: &Part, band: &Block) -> usize {
        match (part.order, part.n()) {
            (Order::Central, _) => {
                let [v, u, _] = self.central_sides(part, band);
                if View::new(part).is_turned { v } else { u }
            }
            // Two whole families; the plan moves each cut back to the start of one.
            (Order::Necklace, n) => 2 * n,
            (_, ..=26) => 32,
            (_, 27..=29) => {
                // This many cells take under half an hour at N = 29, and make a million pieces.
                let cells = (3u64 << 26) >> part.dense_queens().saturating_sub(17);
                (cells * band.u.len() as u64 / band.volume()).clamp(1, 256) as usize
            }
            _ => 256 >> part.dense_queens().saturating_sub(18).min(5),
        }
    }
}

impl fmt::Display for Decomposition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Decomposition {
    type Err = Error;

    fn from_str(name: &str) -> Result<Decomposition, Error> {
        let names = Decomposition::ALL.map(Decomposition::name);
        let found = Decomposition::ALL.into_iter().find(|each| each.name() == name);
        found.ok_or_else(|| Error::unknown_name("decomposition", name, &names))
    }
}

/// Says roughly how the times of a part's pieces compare. Shards are balanced by these weights.
pub(super) struct PieceWeights {
    /// In the central order, for the `v`, `u` and `s` of the part's [`View`]: entry `i` is the sum
    /// of the efforts of the axis's first `i` sets.
    efforts: Option<[Vec<u64>; 3]>,
}

impl PieceWeights {
    /// In the central and the necklace order, the weight of a cell of average spread.
    const AVERAGE_CELL: u64 = AVERAGE_EFFORT.pow(3);

    pub(super) fn new(part: &Part) -> PieceWeights {
        // Lines that lie further out leave more placements. The more the dense color leads, the
        // more that matters: a set's *effort* is this power of its spread.
        let power = (part.lead() as u32 + 2) / 4;
        let efforts = |axis: &Axis| {
            let spreads = axis.sets.iter().map(|set| u128::from(set.spread));
            let total = spreads.clone().sum::<u128>().max(1);
            let mut sums = vec![0];
            for (index, spread) in spreads.enumerate() {
                let relative = (spread * axis.sets.len() as u128).pow(power);
                let effort = u128::from(AVERAGE_EFFORT) * relative / total.pow(power);
                sums.push(sums[index] + effort.max(1) as u64);
            }
            sums
        };
        let View { v, u, s, .. } = View::new(part);
        PieceWeights { efforts: (part.order == Order::Central).then(|| [v, u, s].map(efforts)) }
    }

    /// How many cells of average spread weigh as much as `piece`. Not for the spread order.
    pub(super) fn average_cells(&self, part: &Part, piece: &Block) -> f64 {
        self.of(part, piece) as f64 / PieceWeights::AVERAGE_CELL as f64
    }

    pub(super) fn of(&self, part: &Part, piece: &Block) -> u128 {
        let efforts = match (&self.efforts, part.order) {
            (Some(efforts), _) => efforts,
            (_, Order::Necklace) => return necklace_order_weight(part, piece),
            _ => return spread_order_weight(part, piece),
        };
        let view = View::new(part);
        let sum = |axis: usize, range: Range<usize>| {
            u128::from(efforts[axis][range.end] - efforts[axis][range.start])
        };
        // Symmetry keeps more for later `v`, so take the mean of what the first and last keep.
        let weights = [piece.v.start, piece.v.end - 1].map(|leader| {
            let kept = |axis: &Axis, range| axis.kept(range, &part.v.sets[leader]);
            let (u, r, s) =
                (kept(&part.u, &piece.u), kept(&part.r, &piece.r), kept(&part.s, &piece.s));
            let Block { v, u, s, .. } = view.turn(&Block { v: piece.v.clone(), u, r, s });
            // A search finds all `r`, however few are kept.
            sum(0, v) * sum(1, u) * sum(2, s) * view.r.sets.len() as u128
        });
        (weights[0] + weights[1]).div_ceil(2)
    }
}

/// A piece's weight in the necklace order. Every family has narrow sets and wide ones, so cells
/// differ little. But two families that are both their own mirror images share only half as much.
fn necklace_order_weight(part: &Part, piece: &Block) -> u128 {
    let pairs = |sides: [(&Axis, &Range<usize>); 2]| {
        let [a, b] = sides.map(|(axis, range)| &axis.sets[range.clone()]);
        let [a_own, b_own] = [a, b].map(|sets| sets.iter().filter(|set| set.is_own_mirror).count());
        (a.len() * b.len() + a_own * b_own) as u128
    };
    let columns = pairs([(&part.v, &piece.v), (&part.u, &piece.u)]);
    let rows = pairs([(&part.r, &piece.r), (&part.s, &piece.s)]);
    columns * rows * u128::from(PieceWeights::AVERAGE_CELL)
}

/// A piece's weight in the spread order; fitted at N = 21.
///
/// Later column sets have a greater spread, and leave more placements. Along `v`, and again along
/// `u`, a cell's time so rises 3.5-fold where one color leads, but only by a quarter where the
/// colors are balanced.
fn spread_order_weight(part: &Part, piece: &Block) -> u128 {
    let factor = |range: &Range<usize>, all: Range<usize>| {
        // Where the range's middle lies on its axis, from 0 to 64.
        let middle = (32 * (range.start + range.end) / all.end) as u128;
        if part.lead() <= 1 { 2880 + middle * middle / 6 } else { 1600 + middle * middle }
    };
    u128::from(piece.volume()) * factor(&piece.v, part.whole().v) * factor(&piece.u, part.whole().u)
}
