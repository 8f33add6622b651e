//! Pieces: the rectangles of units that journals, shards and MPI deal in.
//!
//! Stored journals name pieces by number, so the numbering and each piece's subtotal depend on N
//! alone, and may only change together with [`DECOMPOSITION`].

use std::ops::Range;

use super::part::{Block, Join, Part};
use super::run::WorkItem;
use super::shape::cell_cost;
use crate::Error;

/// Names this way of cutting a board into pieces.
pub(crate) const DECOMPOSITION: &str = "color-split-1";

/// Up to this size pieces are so short that neighbors should share their tile.
const LARGEST_SHARING_SIZE: u32 = 22;

/// All the pieces of one board.
pub(crate) struct Plan {
    n: u32,
    parts: Vec<Part>,
    rows: Vec<Row>,
    pieces: usize,
}

/// The pieces that have the same `v`, numbered by rising `u`.
struct Row {
    part: usize,
    /// Trimmed.
    block: Block,
    pieces: Range<usize>,
    /// The `u` in a piece; the last may have fewer.
    width: usize,
    /// The expected cost of one `u`.
    cost: f64,
}

/// The `v` in a piece of `part`.
fn piece_height(part: &Part) -> usize {
    (4096 / part.s.sets.len()).clamp(1, 16)
}

/// The `u` in a piece of a trimmed `row`: more on large boards, to keep the pieces few, and fewer
/// where units are slow.
fn piece_width(part: &Part, row: &Block) -> usize {
    match part.n() {
        ..=26 => 32,
        27..=29 => {
            // Under half an hour at N = 29, where that makes a million pieces.
            let cells = (3u64 << 26) >> part.dense_queens().saturating_sub(17);
            (cells * row.u.len() as u64 / row.volume()).clamp(1, 256) as usize
        }
        _ => 256 >> part.dense_queens().saturating_sub(18).min(5),
    }
}

/// How the cells of a row compare with the average of their part. Later `v` are wider and admit
/// wider row sets, which leave more pairs to survive sifting.
fn relative_cost(part: &Part, row: &Block) -> f64 {
    let along = (row.v.start + row.v.end) as f64 / (2 * part.v.sets.len()) as f64;
    match part.join() {
        Join::Count => 1.0,
        Join::Sift => 0.4 + 1.2 * along * along,
    }
}

impl Plan {
    pub(crate) fn new(n: u32) -> Result<Plan, Error> {
        crate::queens::count::admit(n)?;
        let (parts, mut rows, mut pieces) = (Part::all(n as usize), Vec::new(), 0);
        for (index, part) in parts.iter().enumerate() {
            let (height, whole, cell_cost) = (piece_height(part), part.whole(), cell_cost(part));
            for first in whole.v.clone().step_by(height) {
                let v = first..whole.v.end.min(first + height);
                let Some(block) = part.trim(&Block { v, ..whole.clone() }) else { continue };
                let (width, cells) = (piece_width(part, &block), block.volume() as f64);
                let cost = cell_cost * relative_cost(part, &block) * cells / block.u.len() as f64;
                let numbers = pieces..pieces + block.u.len().div_ceil(width);
                pieces = numbers.end;
                rows.push(Row { part: index, block, pieces: numbers, width, cost });
            }
        }
        Ok(Plan { n, parts, rows, pieces })
    }

    pub(crate) fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// How many pieces there are; they are numbered from 0.
    pub(crate) fn pieces(&self) -> usize {
        self.pieces
    }

    fn row_of(&self, piece: usize) -> &Row {
        &self.rows[self.rows.partition_point(|row| row.pieces.end <= piece)]
    }

    /// A piece's expected time on one core, in rough nanoseconds. Only ratios are to be trusted.
    pub(crate) fn cost(&self, piece: usize) -> f64 {
        let row = self.row_of(piece);
        row.cost * row.columns(piece).len() as f64
    }

    pub(crate) fn total_cost(&self) -> f64 {
        self.rows.iter().map(|row| row.cost * row.block.u.len() as f64).sum()
    }

    /// Every piece once, in runs that are best counted together. Any stretch of this sequence is
    /// spread over all parts and sizes, so the pace so far predicts the rest.
    pub(crate) fn strips(&self) -> impl Iterator<Item = Range<usize>> + Send + '_ {
        let shares_tiles = self.n <= LARGEST_SHARING_SIZE;
        let count = if shares_tiles { self.rows.len() } else { self.pieces };
        // Steps by the golden ratio fill an interval evenly.
        let step = ((count as f64 * 0.618) as usize..)
            .find(|&step| super::gcd(step, count) == 1)
            .unwrap_or(1);
        (0..count).map(move |turn| {
            let index = count - 1 - (turn as u64 * step as u64 % count as u64) as usize;
            if shares_tiles { self.rows[index].pieces.clone() } else { index..index + 1 }
        })
    }

    /// The strip that holds the given fraction of the total cost, in the order of their numbers.
    pub(super) fn strip_at(&self, fraction: f64) -> Range<usize> {
        let mut left = fraction * self.total_cost();
        for row in &self.rows {
            let columns = (left / row.cost) as usize;
            if columns < row.block.u.len() {
                let piece = row.pieces.start + columns / row.width;
                let shares_tiles = self.n <= LARGEST_SHARING_SIZE;
                return if shares_tiles { row.pieces.clone() } else { piece..piece + 1 };
            }
            left -= row.cost * row.block.u.len() as f64;
        }
        self.pieces - 1..self.pieces
    }

    /// The order to count some neighboring pieces of one strip; their numbers are the ids.
    pub(crate) fn order(&self, pieces: Range<usize>) -> WorkItem {
        let row = self.row_of(pieces.start);
        assert!(pieces.end <= row.pieces.end, "the pieces are of one strip");
        let blocks = pieces.map(|piece| {
            (piece, Block { u: row.columns(piece), ..row.block.clone() }, self.cost(piece))
        });
        WorkItem { part: row.part, blocks: blocks.collect() }
    }
}

impl Row {
    fn columns(&self, piece: usize) -> Range<usize> {
        let first = self.block.u.start + (piece - self.pieces.start) * self.width;
        first..self.block.u.end.min(first + self.width)
    }
}
