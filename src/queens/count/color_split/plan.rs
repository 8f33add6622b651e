//! Cutting a board into numbered pieces, which journals, shards and MPI deal in.
//!
//! A part's `(v, u)` form a table. The plan cuts it into *bands* of a few `v`, and each band into
//! *pieces* of a few `u`. A piece has every `r` and `s`. Symmetry keeps more `u` for later `v`:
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
//! for shards depend on N alone, and may only change together with [`DECOMPOSITION`]. Expected
//! costs and the order of the strips are free to change.

use std::cmp::Reverse;
use std::ops::Range;

use super::gcd;
use super::part::{Block, Join, Part};
use super::shape::cell_cost;
use super::work_item::{ItemBlock, WorkItem};
use crate::Error;

/// The name by which journals know this way of cutting a board into pieces.
const DECOMPOSITION: &str = "color-split-1";

/// Up to this N, a piece is so short that building tiles for it alone would not pay.
const LARGEST_SHARING_SIZE: u32 = 22;
/// Steps of this fraction, modulo 1, spread over an interval more evenly than any others.
const GOLDEN_RATIO: f64 = 0.618;

/// All the pieces of one board.
pub(crate) struct Plan {
    n: u32,
    parts: Vec<Part>,
    /// In the order of their pieces.
    bands: Vec<Band>,
}

/// The pieces that have the same range of `v`.
struct Band {
    /// An index into [`Plan::parts`].
    part: usize,
    /// Its cells, without the ends that symmetry or the spread bound rule out.
    block: Block,
    /// The numbers of its pieces, by rising `u`.
    pieces: Range<usize>,
    /// How many `u` a piece has; the last may have fewer.
    width: usize,
    /// The expected cost of the cells of one `u`.
    cost_per_u: f64,
}

/// How the join that a count does not use would do on a piece.
pub(crate) enum OtherJoin {
    AsFast,
    /// Perhaps by tens of times.
    Slower,
    Unusable,
}

impl Plan {
    /// The plan for the n by n board. Fails if that is too large to count.
    pub(crate) fn new(n: u32) -> Result<Plan, Error> {
        crate::queens::count::admit(n)?;
        let parts = Part::all(n as usize);
        let mut bands = Vec::new();
        let mut next_piece = 0;
        for (index, part) in parts.iter().enumerate() {
            let height = band_height(part);
            let whole = part.whole();
            let cell_cost = cell_cost(part);
            for first in whole.v.clone().step_by(height) {
                let v = first..whole.v.end.min(first + height);
                let Some(block) = part.trim(&Block { v, ..whole.clone() }) else { continue };
                let width = piece_width(part, &block);
                let pieces = next_piece..next_piece + block.u.len().div_ceil(width);
                next_piece = pieces.end;
                let cost = cell_cost * relative_cost(part, &block) * block.volume() as f64;
                let cost_per_u = cost / block.u.len() as f64;
                bands.push(Band { part: index, block, pieces, width, cost_per_u });
            }
        }
        Ok(Plan { n, parts, bands })
    }

    /// The side of the board.
    pub(crate) fn n(&self) -> u32 {
        self.n
    }

    /// The name that a journal of these pieces has in its header.
    pub(crate) fn decomposition(&self) -> &'static str {
        DECOMPOSITION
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
        band.cost_per_u * band.block_of(piece).u.len() as f64
    }

    /// The sum of the costs of `pieces`.
    pub(crate) fn cost_of(&self, pieces: impl Iterator<Item = usize>) -> f64 {
        pieces.map(|piece| self.cost(piece)).sum()
    }

    /// The sum of all costs.
    pub(crate) fn total_cost(&self) -> f64 {
        // `sum` would give -0.0 for a board with no pieces, and an estimate would print so.
        self.bands.iter().fold(0.0, |sum, band| sum + band.cost())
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
            let offset = (cost_left / band.cost_per_u) as usize;
            if offset < band.block.u.len() {
                let piece = band.pieces.start + offset / band.width;
                return if self.shares_tiles() { band.pieces.clone() } else { piece..piece + 1 };
            }
            cost_left -= band.cost();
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
        let member = |id| ItemBlock { id, block: band.block_of(id), cost: self.cost(id) };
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
                    let weight = |piece| Reverse(shard_weight(part, &band.block_of(piece)));
                    sorted.extend(band.pieces.clone().map(|piece| (weight(piece), piece)));
                }
            }
            sorted.sort_unstable();
            sorted.into_iter().map(|(Reverse(weight), piece)| (piece, weight))
        })
    }

    /// Tells an audit whether it can afford to count `piece` by the other join.
    pub(crate) fn other_join(&self, piece: usize) -> OtherJoin {
        let part = &self.parts[self.band_of(piece).part];
        match part.lead() {
            _ if !part.can_use(Join::Count) || !part.can_use(Join::Sift) => OtherJoin::Unusable,
            // The part is nearly balanced.
            ..=2 => OtherJoin::AsFast,
            _ => OtherJoin::Slower,
        }
    }
}

impl Band {
    /// The cells of one of its pieces.
    fn block_of(&self, piece: usize) -> Block {
        let first = self.block.u.start + (piece - self.pieces.start) * self.width;
        Block { u: first..self.block.u.end.min(first + self.width), ..self.block.clone() }
    }

    fn cost(&self) -> f64 {
        self.cost_per_u * self.block.u.len() as f64
    }
}

/// How many `v` a band of `part` has: up to 16, for about 4096 pairs of `v` and `s`. That is the
/// size of a large tile.
fn band_height(part: &Part) -> usize {
    (4096 / part.s.sets.len()).clamp(1, 16)
}

/// How many `u` a piece of `band` has. It is more on large boards, to keep the pieces few, and
/// fewer where many dense queens make the cells slow.
fn piece_width(part: &Part, band: &Block) -> usize {
    match part.n() {
        ..=26 => 32,
        27..=29 => {
            // This many cells take under half an hour at N = 29, and make a million pieces there.
            let cells = (3u64 << 26) >> part.dense_queens().saturating_sub(17);
            (cells * band.u.len() as u64 / band.volume()).clamp(1, 256) as usize
        }
        _ => 256 >> part.dense_queens().saturating_sub(18).min(5),
    }
}

/// The expected cost of a cell of `band`, as a multiple of its part's average. Later `v` have a
/// greater spread and admit rows of greater spread, so more pairs survive sifting.
fn relative_cost(part: &Part, band: &Block) -> f64 {
    // Where the band's middle lies among the part's `v`, from 0 to 1.
    let along = (band.v.start + band.v.end) as f64 / (2 * part.v.sets.len()) as f64;
    match part.join() {
        Join::Count => 1.0,
        Join::Sift => 0.4 + 1.2 * along * along,
    }
}

/// A piece's time, roughly, beside others of its part; fitted at N = 21.
///
/// Later column sets have a greater spread, and leave more placements. Along `v`, and again along
/// `u`, a cell's time so rises 3.5-fold where one color leads, but only by a quarter where the
/// colors are balanced.
fn shard_weight(part: &Part, piece: &Block) -> u128 {
    let factor = |range: &Range<usize>, all: Range<usize>| {
        // Where the range's middle lies on its axis, from 0 to 64.
        let middle = (32 * (range.start + range.end) / all.end) as u128;
        if part.lead() <= 1 { 2880 + middle * middle / 6 } else { 1600 + middle * middle }
    };
    u128::from(piece.volume()) * factor(&piece.v, part.whole().v) * factor(&piece.u, part.whole().u)
}
