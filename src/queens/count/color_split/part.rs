//! Parts: how many queens each class holds, which line sets that allows, and what each case weighs.
//!
//! ```text
//!                  columns v    columns u
//!     rows s       dense tile       .          The sparse tile has the rows not in r and the
//!     rows r           .        dense stream   columns not in v; the sparse stream likewise.
//! ```
//!
//! So both tiles depend on `v` and both streams on `u`. The columns `v` are always the even ones.

use std::ops::Range;

use super::board::{Class, Key, LineSet, Lines, spread_needed};

/// Subtotals are in twelfths of a solution, as some cases weigh 8/3 or less than one.
pub(crate) const TWELFTHS: u32 = 12;
/// The weight of a case that stands for eight.
pub(super) const FULL_WEIGHT: u32 = 8 * TWELFTHS;
/// The most queens in a class that the counting join can stream. No sparse class has more.
pub(super) const MAX_COUNTED_QUEENS: usize = 8;

/// How the two classes of the dense color are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Join {
    /// Test every pair.
    Count,
    /// Avoid most pairs, by a tree over the diagonals that they would share.
    Sift,
}

/// One line set of an axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) dense: LineSet,
    pub(super) sparse: LineSet,
    pub(super) spread: u32,
    key: Key,
    is_own_mirror: bool,
}

/// The line sets that one of `v`, `u`, `r` and `s` ranges over, by rising key.
#[derive(Debug)]
pub(super) struct Axis {
    pub(super) lines: Lines,
    pub(super) queens: usize,
    pub(super) sets: Vec<Entry>,
    /// Whether a symmetry swaps this axis with `v`, so that only keys up to that of `v` are kept.
    is_bounded: bool,
    /// The greatest spread among the first so many sets.
    widest: Vec<u32>,
}

/// Ranges of a part's four axes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    pub(crate) v: Range<usize>,
    pub(crate) u: Range<usize>,
    pub(crate) r: Range<usize>,
    pub(crate) s: Range<usize>,
}

impl Block {
    pub(crate) fn volume(&self) -> u64 {
        [&self.v, &self.u, &self.r, &self.s].iter().map(|range| range.len() as u64).product()
    }
}

/// The solutions with a given number of queens in each class.
#[derive(Debug)]
pub(crate) struct Part {
    pub(super) v: Axis,
    pub(super) u: Axis,
    pub(super) r: Axis,
    pub(super) s: Axis,
}

impl Axis {
    fn new(
        lines: Lines,
        queens: usize,
        is_bounded: bool,
        keep: impl Fn(LineSet, Key) -> bool,
    ) -> Axis {
        // With level colors on an even board, the mirror swaps each set with a complement.
        let is_level = 4 * queens == lines.n;
        let entry = |dense| {
            let (sparse, own_key) = (lines.complement(dense), lines.key(dense));
            let key = if is_level { own_key.max(lines.key(sparse)) } else { own_key };
            let (mask, mirrored) = lines.with_mirror(dense);
            Entry { dense, sparse, spread: own_key.spread, key, is_own_mirror: mask == mirrored }
        };
        let mut sets: Vec<_> =
            lines.subsets(queens).map(entry).filter(|set| keep(set.dense, set.key)).collect();
        sets.sort_by_key(|set| set.key);
        let mut widest = vec![0];
        sets.iter().for_each(|set| widest.push(set.spread.max(widest[widest.len() - 1])));
        Axis { lines, queens, sets, is_bounded, widest }
    }

    pub(super) fn sparse_queens(&self) -> usize {
        self.lines.count() - self.queens
    }

    /// Those of `range` that symmetry keeps beside `v`.
    pub(super) fn kept(&self, range: &Range<usize>, v: &Entry) -> Range<usize> {
        let end = self.sets.partition_point(|set| !self.is_bounded || set.key <= v.key);
        range.start..end.clamp(range.start, range.end)
    }

    /// No set of `range` has a greater spread.
    pub(super) fn widest(&self, range: &Range<usize>) -> u32 {
        self.widest[range.end]
    }

    /// `range` from its first set with a spread of at least `least` on.
    pub(super) fn reaching(&self, range: &Range<usize>, least: u32) -> Range<usize> {
        let start = self.widest[1..].partition_point(|&widest| widest < least);
        start.clamp(range.start, range.end)..range.end
    }

    /// How a set lowers the weight: bit 0 if it ties with `v`, bit 1 if it is its own mirror image.
    pub(super) fn kind(&self, index: usize, v: &Entry) -> usize {
        let set = &self.sets[index];
        usize::from(self.is_bounded)
            * (usize::from(set.key == v.key) + 2 * usize::from(set.is_own_mirror))
    }
}

impl Part {
    /// The parts of the n by n board that have room for their queens, the most level first.
    pub(super) fn all(n: usize) -> Vec<Part> {
        let (even, odd) = (n.div_ceil(2), n / 2);
        let mut parts: Vec<Part> = (even - odd..=even)
            .filter_map(|on_even_even| {
                let (on_odd_odd, on_each_dark) = (on_even_even + odd - even, even - on_even_even);
                match (on_even_even + on_odd_odd >= 2 * on_each_dark, n % 2 == 1) {
                    (true, _) => Some(Part::new(n, 0, on_even_even, on_odd_odd)),
                    (false, true) => Some(Part::new(n, 1, on_each_dark, on_each_dark)),
                    // The mirror image of a part whose light color is the dense one.
                    (false, false) => None,
                }
            })
            .filter(|part| part.trim(&part.whole()).is_some())
            .collect();
        parts.sort_by_key(Part::dense_queens);
        parts
    }

    fn new(n: usize, tile_row_parity: usize, tile_queens: usize, stream_queens: usize) -> Part {
        let (even_lines, is_even_board) = (Lines { n, parity: 0 }, n.is_multiple_of(2));
        // On an even board the symmetries permute all four axes. On an odd one they act on the
        // even rows and the even columns, which may each be mirrored, and swapped.
        let axis = |lines: Lines, queens, is_bounded: bool, must_lead: bool| {
            Axis::new(lines, queens, is_bounded, |set, key| {
                let (mask, mirrored) = lines.with_mirror(set);
                let is_upright = is_even_board || !is_bounded || mask >= mirrored;
                is_upright && (!must_lead || key == lines.key(set))
            })
        };
        let rows =
            |lines: Lines, queens| axis(lines, queens, is_even_board || lines.parity == 0, false);
        let tile_rows = Lines { n, parity: tile_row_parity };
        Part {
            v: axis(even_lines, tile_queens, true, true),
            u: axis(even_lines.others(), stream_queens, is_even_board, false),
            r: rows(tile_rows.others(), stream_queens),
            s: rows(tile_rows, tile_queens),
        }
    }

    pub(super) fn n(&self) -> usize {
        self.v.lines.n
    }

    /// The queens on the color that has more.
    pub(crate) fn dense_queens(&self) -> usize {
        self.v.queens + self.u.queens
    }

    /// How many more queens the dense color has than the sparse one.
    pub(super) fn lead(&self) -> usize {
        2 * self.dense_queens() - self.n()
    }

    pub(super) fn dense_tile(&self) -> Class {
        Class { rows: self.s.lines, columns: self.v.lines }
    }

    pub(super) fn dense_stream(&self) -> Class {
        Class { rows: self.r.lines, columns: self.u.lines }
    }

    pub(super) fn sparse_tile(&self) -> Class {
        Class { rows: self.r.lines, columns: self.v.lines }
    }

    pub(super) fn sparse_stream(&self) -> Class {
        Class { rows: self.s.lines, columns: self.u.lines }
    }

    /// Every line set of every axis.
    pub(crate) fn whole(&self) -> Block {
        let all = |axis: &Axis| 0..axis.sets.len();
        Block { v: all(&self.v), u: all(&self.u), r: all(&self.r), s: all(&self.s) }
    }

    /// The faster join.
    pub(crate) fn join(&self) -> Join {
        // Sifting pays for each surviving pair, so it needs long lists of which few pairs survive.
        let is_lopsided = self.dense_queens() >= 11 && self.lead() >= 2;
        if is_lopsided && self.can_use(Join::Sift) { Join::Sift } else { Join::Count }
    }

    /// Whether `join` can handle this part at all.
    pub(crate) fn can_use(&self, join: Join) -> bool {
        match join {
            Join::Count => self.v.queens <= MAX_COUNTED_QUEENS,
            // A weighted sparse count must fit 32 bits, as 7! * 7! * 96 does.
            Join::Sift => self.u.queens > 0 && self.r.sparse_queens() < MAX_COUNTED_QUEENS,
        }
    }

    /// The spread that the dense queens need in all.
    pub(super) fn spread_needed(&self) -> u32 {
        spread_needed(self.dense_queens())
    }

    /// `block` without the ends of its ranges that symmetry or the spread bound rule out; `None`
    /// if nothing is left. The subtotal is the same.
    pub(crate) fn trim(&self, block: &Block) -> Option<Block> {
        let v = &self.v.sets[block.v.clone().next_back()?];
        let (u, r, s) =
            (self.u.kept(&block.u, v), self.r.kept(&block.r, v), self.s.kept(&block.s, v));
        let kept = Block { v: block.v.clone(), u, r, s };
        let axes = [(&self.v, &kept.v), (&self.u, &kept.u), (&self.r, &kept.r), (&self.s, &kept.s)];
        let reach: u32 = axes.iter().map(|(axis, range)| axis.widest(range)).sum();
        let slack = reach.checked_sub(self.spread_needed())?;
        let [v, u, r, s] = axes
            .map(|(axis, range)| axis.reaching(range, axis.widest(range).saturating_sub(slack)));
        Some(Block { v, u, r, s }).filter(|block| block.volume() > 0)
    }

    /// The twelfths that a solution of unit `(v, u)` counts for, by the kinds of `s` and of `r`.
    pub(super) fn weights(&self, v: usize, u: usize) -> [[u32; 4]; 4] {
        let v = &self.v.sets[v];
        let weight = |s: usize, r: usize| match self.n() {
            // The one case is its own image under every symmetry.
            0 => TWELFTHS,
            n if n % 2 == 0 => FULL_WEIGHT / (1 + self.u.kind(u, v) % 2 + s % 2 + r % 2) as u32,
            _ => FULL_WEIGHT >> ((s | r).count_ones() + u32::from(v.is_own_mirror)),
        };
        std::array::from_fn(|s| std::array::from_fn(|r| weight(s, r)))
    }
}
