//! Cutting a board into numbered pieces, which journals, shards and MPI deal in.
//!
//! A part's `(v, u)` form a table. The plan cuts it into *bands* of a few `v`, and each band into
//! *pieces* of a few `u`. A band has every `r` and `s`, or on a large board only some of one
//! of them. Symmetry keeps more `u` for later `v`:
//!
//! ```text
//!          u ──▶
//!     v    ┌───┐
//!     │    │ 0 │               band
//!     ▼    ├───┼───┬─┐
//!          │ 1 │ 2 │3│         band
//!          ├───┼───┼─┴─┬──┐
//!          │ 4 │ 5 │ 6 │7 │    band; the next part goes on from piece 8
//!          └───┴───┴───┴──┘
//! ```
//!
//! A *strip* is the pieces that are best counted together. On a small board it is a band, whose
//! pieces then share their tiles. On a large board it is one piece.
//!
//! Stored journals name pieces by number. So the numbering, each piece's subtotal and the weights
//! for shards depend only on N and the [`Decomposition`]. Expected costs and the order of the
//! strips are free to change.

use std::cmp::Reverse;
use std::ops::Range;

use super::board::Order;
use super::choice::{self, JoinChoice, OtherJoin};
use super::decomposition::{Decomposition, PieceWeights};
use super::method::Method;
use super::part::{Block, Part};
use super::ranges::gcd;
use super::task::{ItemBlock, WorkItem};
use crate::Error;

/// Up to this N, a piece is so short that building tiles for it alone would not pay.
const LARGEST_SHARING_SIZE: u32 = 22;
/// Steps of this fraction, modulo 1, spread over an interval more evenly than any others.
const GOLDEN_RATIO: f64 = 0.618;

/// All the pieces of one board.
pub(crate) struct Plan {
    n: u32,
    decomposition: Decomposition,
    parts: Vec<Part>,
    /// For each part: its usual method, which gives the expected costs, and its pieces' weights.
    methods: Vec<Box<dyn Method>>,
    weights: Vec<PieceWeights>,
    /// In the order of their pieces.
    bands: Vec<Band>,
}

/// The pieces that differ only in their `u`.
struct Band {
    /// An index into [`Plan::parts`].
    part: usize,
    /// Its cells, without the ends that symmetry or the spread bound rule out.
    block: Block,
    /// The numbers of its pieces, by rising `u`.
    pieces: Range<usize>,
    /// About how many `u` a piece has; the last may have fewer.
    width: usize,
    /// The expected cost of all its pieces.
    cost: f64,
}

impl Plan {
    /// The plan for the n by n board, by default in its usual pieces. Fails if it is too large.
    pub(crate) fn new(n: u32, decomposition: Option<Decomposition>) -> Result<Plan, Error> {
        crate::queens::count::admit(n)?;
        let decomposition = decomposition.unwrap_or(Decomposition::usual(n));
        let parts = Part::all(n as usize, |dense| decomposition.order(n as usize, dense));
        Ok(Plan::of_parts(n, decomposition, parts))
    }

    pub(super) fn of_parts(n: u32, decomposition: Decomposition, parts: Vec<Part>) -> Plan {
        let methods: Vec<_> =
            parts.iter().map(|part| JoinChoice::Fastest.method(part, 1.0)).collect();
        let weights: Vec<_> = parts.iter().map(PieceWeights::new).collect();
        let mut bands = Vec::new();
        let mut next_piece = 0;
        for (index, part) in parts.iter().enumerate() {
            for block in decomposition.bands(part).iter().filter_map(|band| part.trim(band)) {
                let width = decomposition.piece_width(part, &block);
                let pieces = next_piece..next_piece + block.u.len().div_ceil(width);
                next_piece = pieces.end;
                let cost = methods[index].cost(part, &block, &weights[index]);
                bands.push(Band { part: index, block, pieces, width, cost });
            }
        }
        Plan { n, decomposition, parts, methods, weights, bands }
    }

    /// The side of the board.
    pub(crate) fn n(&self) -> u32 {
        self.n
    }

    pub(crate) fn decomposition(&self) -> Decomposition {
        self.decomposition
    }

    /// The memory that the plan takes.
    pub(super) fn bytes(&self) -> usize {
        let sets = |part: &Part| [&part.v, &part.u, &part.r, &part.s].map(|axis| axis.sets.len());
        // Both vectors may have room for twice their length.
        64 * self.parts.iter().flat_map(sets).sum::<usize>() + 2 * size_of_val(&self.bands[..])
    }

    pub(super) fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// How many pieces there are; they are numbered from 0.
    pub(crate) fn pieces(&self) -> usize {
        self.bands.last().map_or(0, |band| band.pieces.end)
    }

    fn band_of(&self, piece: usize) -> &Band {
        &self.bands[self.bands.partition_point(|band| band.pieces.end <= piece)]
    }

    /// A piece's expected time on one core, in rough nanoseconds. Only ratios are to be trusted.
    pub(crate) fn cost(&self, piece: usize) -> f64 {
        let band = self.band_of(piece);
        let (part, weights) = (&self.parts[band.part], &self.weights[band.part]);
        self.methods[band.part].cost(part, &self.block_of(band, piece), weights)
    }

    /// The sum of the costs of `pieces`.
    pub(crate) fn cost_of(&self, pieces: impl Iterator<Item = usize>) -> f64 {
        pieces.map(|piece| self.cost(piece)).sum()
    }

    /// The sum of all costs.
    pub(crate) fn total_cost(&self) -> f64 {
        // `sum` would give -0.0 for a board with no pieces, and an estimate would print so.
        self.bands.iter().fold(0.0, |sum, band| sum + band.cost)
    }

    /// Every strip once, in the order in which to count them. Any stretch of this sequence is
    /// spread over all parts and sizes, so the pace so far predicts the rest.
    pub(crate) fn strips(&self) -> impl Iterator<Item = Range<usize>> + Send + '_ {
        let count = if self.shares_tiles() { self.bands.len() } else { self.pieces() };
        // A step that has no factor in common with `count` visits every index once.
        let least_step = (count as f64 * GOLDEN_RATIO) as usize;
        let step = (least_step..).find(|&step| gcd(step, count) == 1).unwrap_or(1);
        (0..count).map(move |turn| {
            let index = count - 1 - (turn as u64 * step as u64 % count as u64) as usize;
            if self.shares_tiles() { self.bands[index].pieces.clone() } else { index..index + 1 }
        })
    }

    /// The strip that is reached after `fraction` of the total cost, going by piece number.
    pub(super) fn strip_at(&self, fraction: f64) -> Range<usize> {
        let mut cost_left = fraction * self.total_cost();
        for band in &self.bands {
            if cost_left < band.cost {
                let is_reached = |&piece: &usize| {
                    cost_left -= self.cost(piece);
                    cost_left < 0.0
                };
                let piece = band.pieces.clone().find(is_reached).unwrap_or(band.pieces.end - 1);
                return if self.shares_tiles() { band.pieces.clone() } else { piece..piece + 1 };
            }
            cost_left -= band.cost;
        }
        // Only rounding gets here.
        self.pieces() - 1..self.pieces()
    }

    fn shares_tiles(&self) -> bool {
        self.n <= LARGEST_SHARING_SIZE
    }

    /// The work item that counts some pieces of one strip. Their numbers are the ids.
    pub(crate) fn work_item(&self, pieces: Range<usize>) -> WorkItem {
        let band = self.band_of(pieces.start);
        assert!(pieces.end <= band.pieces.end, "the pieces are of one strip");
        let member = |id| ItemBlock { id, block: self.block_of(band, id), cost: self.cost(id) };
        WorkItem { part: band.part, blocks: pieces.map(member).collect() }
    }

    /// Every piece with its weight, in the order in which they are assigned to shards.
    ///
    /// That is part after part, from the most lopsided, and the heaviest piece first. Each part is
    /// so shared almost evenly, and it matters little how the weights of different parts compare.
    pub(crate) fn shard_weights(&self) -> impl Iterator<Item = (usize, u128)> {
        // Sorting all pieces at once would take more memory than counting them does.
        (0..=self.n as usize).rev().flat_map(|dense_queens| {
            let mut sorted = Vec::new();
            for band in &self.bands {
                let part = &self.parts[band.part];
                if part.dense_queens() == dense_queens {
                    let weights = &self.weights[band.part];
                    let weight = |piece| Reverse(weights.of(part, &self.block_of(band, piece)));
                    sorted.extend(band.pieces.clone().map(|piece| (weight(piece), piece)));
                }
            }
            sorted.sort_unstable();
            sorted.into_iter().map(|(Reverse(weight), piece)| (piece, weight))
        })
    }

    /// Tells an audit whether it can afford to count `piece` by another method.
    pub(crate) fn other_join(&self, piece: usize) -> OtherJoin {
        choice::other_join(&self.parts[self.band_of(piece).part])
    }

    /// The cells of one of the pieces of `band`. In the necklace order no cut goes through a
    /// family.
    fn block_of(&self, band: &Band, piece: usize) -> Block {
        let part = &self.parts[band.part];
        let first_u =
            |piece: usize| match band.block.u.start + (piece - band.pieces.start) * band.width {
                end if end >= band.block.u.end => band.block.u.end,
                first if part.order == Order::Necklace => part.u.family_start(first),
                first => first,
            };
        Block { u: first_u(piece)..first_u(piece + 1), ..band.block.clone() }
    }
}
