//! Parts: the cases that a count is split into, and what each of them weighs.
//!
//! A *part* fixes how many queens each class of squares holds. The color with more queens is
//! *dense*, and the other *sparse*; the part is *balanced* if they have equally many. Each color
//! has one class in the even columns, its *tile*, and one in the odd columns, its *stream*.
//!
//! Four line sets say which lines hold the dense queens. The sparse queens get the rest:
//!
//! ```text
//!                        even columns                 odd columns
//!                        v             the rest       u               the rest
//! rows of     s          dense tile
//! one parity  the rest                                                sparse stream
//! rows of     r                                       dense stream
//! the other   the rest                 sparse tile
//! ```
//!
//! So both tiles depend on `v`, and both streams on `u`. An [`Axis`] lists the choices for one of
//! the four sets. A *cell* is one choice of all four, and adds
//! `weight * dense count * sparse count` to the total. A *unit* is all cells with the same `v` and
//! `u`.
//!
//! Two things rule cells out, and each axis is sorted so that both cut off an end of it:
//!
//! - **Symmetry.** Of the cells that the board's symmetries map to each other, we keep those in
//!   which `v` has the greatest [`Key`]. The weight makes up for the others.
//! - **The spread bound.** If the dense lines are all near the center, their queens cannot each
//!   have diagonals of their own. See [`spread_needed`].

use std::ops::Range;

use super::board::{Class, Key, LineSet, Lines, spread_needed};

/// Weights and subtotals are in twelfths of a solution, since a weight can be 8/3.
pub(crate) const TWELFTHS: u32 = 12;
/// The weight of a cell that stands for eight: itself and its seven images.
pub(super) const FULL_WEIGHT: u32 = 8 * TWELFTHS;
/// The most queens in a class that the counting join can take. No sparse class has more.
pub(super) const MAX_COUNTED_QUEENS: usize = 8;
/// Sifting pays for each compatible pair, so it only wins on long lists with few such pairs: from
/// this many dense queens, and this lead over the sparse ones.
const LEAST_SIFTED_QUEENS: usize = 11;
const LEAST_SIFTED_LEAD: usize = 2;

/// A line set's *kind* has these two flags, each of which may lower the weight of its cells.
const TIES_WITH_V: usize = 1;
const IS_OWN_MIRROR: usize = 2;
pub(super) const KINDS: usize = 4;
/// The weights of a unit's cells, by the kind of `s` and then the kind of `r`.
pub(super) type KindWeights = [[u32; KINDS]; KINDS];

/// How the two classes of the dense color are joined. The sparse color is always counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Join {
    /// Test every pair of placements.
    Count,
    /// Skip most pairs, by a tree over the diagonals that they would share.
    Sift,
}

/// One way to divide the lines of an axis between the two colors.
#[derive(Clone, Copy, Debug)]
pub(super) struct AxisEntry {
    pub(super) dense: LineSet,
    pub(super) sparse: LineSet,
    /// The spread of the dense lines.
    pub(super) spread: u32,
    key: Key,
    is_own_mirror: bool,
}

/// What symmetry does to an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    /// It is `v`.
    Leading,
    /// A symmetry swaps it with `v`, so only keys up to that of `v` are kept.
    Bounded,
    /// All its sets are kept.
    Free,
}

/// The choices for one of `v`, `u`, `r` and `s`. Elsewhere these letters are indices into `sets`.
#[derive(Debug)]
pub(super) struct Axis {
    pub(super) lines: Lines,
    /// How many of the lines hold dense queens.
    pub(super) queens: usize,
    /// By rising key.
    pub(super) sets: Vec<AxisEntry>,
    role: Role,
    /// Entry `i` is the greatest spread among the first `i` sets.
    max_spreads: Vec<u32>,
}

/// A box of cells: a range of each of a part's four axes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    pub(crate) v: Range<usize>,
    pub(crate) u: Range<usize>,
    pub(crate) r: Range<usize>,
    pub(crate) s: Range<usize>,
}

impl Block {
    /// How many cells it has.
    pub(crate) fn volume(&self) -> u64 {
        [&self.v, &self.u, &self.r, &self.s].iter().map(|range| range.len() as u64).product()
    }
}

/// The solutions with a given number of queens in each class.
#[derive(Debug)]
pub(crate) struct Part {
    /// The even columns.
    pub(super) v: Axis,
    /// The odd columns.
    pub(super) u: Axis,
    /// The rows of the dense stream, and of the sparse tile.
    pub(super) r: Axis,
    /// The rows of the dense tile, and of the sparse stream.
    pub(super) s: Axis,
}

impl Axis {
    fn new(lines: Lines, queens: usize, role: Role) -> Axis {
        let mut sets = Vec::new();
        for dense in lines.subsets(queens) {
            let sparse = lines.complement(dense);
            let (mask, mirrored) = (lines.mask(dense), lines.mirrored_mask(dense));
            let own_key = lines.key(dense);
            // An even board's mirror swaps the colors. That maps a balanced part to itself, with
            // complements in place of the sets. So a set and its complement share the greater key,
            // and `v` is the one that it comes from.
            let is_balanced = 4 * queens == lines.n;
            let key = if is_balanced { own_key.max(lines.key(sparse)) } else { own_key };
            let complement_leads = role == Role::Leading && key != own_key;
            // An odd board's mirrors flip the even rows and the even columns separately, so there
            // we keep the greater of each set and its image.
            let image_leads = lines.n % 2 == 1 && role != Role::Free && mask < mirrored;
            if !complement_leads && !image_leads {
                let is_own_mirror = mask == mirrored;
                sets.push(AxisEntry { dense, sparse, spread: own_key.spread, key, is_own_mirror });
            }
        }
        sets.sort_by_key(|set| set.key);
        let mut max_spreads = vec![0];
        for (index, set) in sets.iter().enumerate() {
            max_spreads.push(set.spread.max(max_spreads[index]));
        }
        Axis { lines, queens, sets, role, max_spreads }
    }

    /// How many of the lines hold sparse queens.
    pub(super) fn sparse_queens(&self) -> usize {
        self.lines.count() - self.queens
    }

    /// The start of `range` that symmetry keeps, in cells with the even columns `v`.
    pub(super) fn kept(&self, range: &Range<usize>, v: &AxisEntry) -> Range<usize> {
        let end = self.sets.partition_point(|set| self.role == Role::Free || set.key <= v.key);
        range.start..end.clamp(range.start, range.end)
    }

    /// An upper bound on the spread of the sets in `range`.
    pub(super) fn max_spread(&self, range: &Range<usize>) -> u32 {
        self.max_spreads[range.end]
    }

    /// The kind of set `index`, in cells with the even columns `v`.
    pub(super) fn kind(&self, index: usize, v: &AxisEntry) -> usize {
        let set = &self.sets[index];
        let ties = if set.key == v.key { TIES_WITH_V } else { 0 };
        let mirror = if set.is_own_mirror { IS_OWN_MIRROR } else { 0 };
        if self.role == Role::Free { 0 } else { ties | mirror }
    }
}

impl Part {
    /// The parts of the n by n board that the spread bound allows, the most balanced first.
    pub(super) fn all(n: usize) -> Vec<Part> {
        let (even_lines, odd_lines) = (n.div_ceil(2), n / 2);
        let mut parts = Vec::new();
        // Every line has one queen, so the queens on even rows and even columns fix the rest.
        for on_even_even in even_lines - odd_lines..=even_lines {
            let on_each_dark = even_lines - on_even_even;
            let on_odd_odd = odd_lines - on_each_dark;
            // On an even board, a part with more dark queens mirrors one with more light ones.
            if on_even_even + on_odd_odd >= 2 * on_each_dark {
                parts.push(Part::new(Lines { n, parity: 0 }, on_even_even, on_odd_odd));
            } else if n % 2 == 1 {
                parts.push(Part::new(Lines { n, parity: 1 }, on_each_dark, on_each_dark));
            }
        }
        parts.retain(|part| part.trim(&part.whole()).is_some());
        parts.sort_by_key(Part::dense_queens);
        parts
    }

    /// The arguments describe the dense color: its tile's rows, and the queens of each class.
    fn new(tile_rows: Lines, tile_queens: usize, stream_queens: usize) -> Part {
        let even_columns = Lines { n: tile_rows.n, parity: 0 };
        // On an even board the symmetries permute all four axes. On an odd one they only swap the
        // even rows with the even columns.
        let axis = |lines: Lines, queens| {
            let swaps_with_v = lines.n.is_multiple_of(2) || lines.parity == 0;
            Axis::new(lines, queens, if swaps_with_v { Role::Bounded } else { Role::Free })
        };
        Part {
            v: Axis::new(even_columns, tile_queens, Role::Leading),
            u: axis(even_columns.others(), stream_queens),
            r: axis(tile_rows.others(), stream_queens),
            s: axis(tile_rows, tile_queens),
        }
    }

    /// The side of the board.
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

    /// The block of all the part's cells.
    pub(crate) fn whole(&self) -> Block {
        let all = |axis: &Axis| 0..axis.sets.len();
        Block { v: all(&self.v), u: all(&self.u), r: all(&self.r), s: all(&self.s) }
    }

    /// The faster join for this part.
    pub(crate) fn join(&self) -> Join {
        let pays = self.dense_queens() >= LEAST_SIFTED_QUEENS && self.lead() >= LEAST_SIFTED_LEAD;
        if pays && self.can_use(Join::Sift) { Join::Sift } else { Join::Count }
    }

    /// Whether `join` can handle this part at all.
    pub(crate) fn can_use(&self, join: Join) -> bool {
        match join {
            Join::Count => self.v.queens <= MAX_COUNTED_QUEENS,
            // A stream placement needs a queen, or it would be compatible with a leaf's padding.
            // And a weighted sparse count must fit 32 bits, as 7! * 7! * 96 does.
            Join::Sift => self.u.queens > 0 && self.r.sparse_queens() < MAX_COUNTED_QUEENS,
        }
    }

    /// `range` of `axis` without its first sets, as far as they miss the spread bound even when the
    /// other three line sets have a spread of `others` together.
    pub(super) fn wide_enough(
        &self,
        axis: &Axis,
        range: &Range<usize>,
        others: u32,
    ) -> Range<usize> {
        let least = spread_needed(self.dense_queens()).saturating_sub(others);
        let start = axis.max_spreads[1..].partition_point(|&spread| spread < least);
        start.clamp(range.start, range.end)..range.end
    }

    /// `block` without the ends of its ranges that symmetry or the spread bound rule out; `None`
    /// if nothing is left. The subtotal is the same.
    pub(crate) fn trim(&self, block: &Block) -> Option<Block> {
        // The last `v` has the greatest key, so it keeps the most.
        let v = &self.v.sets[block.v.clone().next_back()?];
        let (u, r, s) =
            (self.u.kept(&block.u, v), self.r.kept(&block.r, v), self.s.kept(&block.s, v));
        let axes = [(&self.v, &block.v), (&self.u, &u), (&self.r, &r), (&self.s, &s)];
        let most: u32 = axes.iter().map(|(axis, range)| axis.max_spread(range)).sum();
        let [v, u, r, s] =
            axes.map(|(axis, range)| self.wide_enough(axis, range, most - axis.max_spread(range)));
        Some(Block { v, u, r, s }).filter(|block| block.volume() > 0)
    }

    /// How many twelfths each solution in a cell of unit `(v, u)` counts for.
    ///
    /// A cell normally stands for eight. Where keys tie, or a set is its own mirror image, several
    /// of the eight are kept, and share that weight.
    pub(super) fn weights(&self, v: usize, u: usize) -> KindWeights {
        let v = &self.v.sets[v];
        let ties = |kind: usize| u32::from(kind & TIES_WITH_V != 0);
        let weight = |s: usize, r: usize| match self.n() {
            // The one cell is its own image under every symmetry.
            0 => TWELFTHS,
            // Each set that ties with `v` could take its place.
            n if n % 2 == 0 => FULL_WEIGHT / (1 + ties(self.u.kind(u, v)) + ties(s) + ties(r)),
            // Only the even rows have flags. Each halves the weight, as does a symmetric `v`.
            _ => FULL_WEIGHT >> ((s | r).count_ones() + u32::from(v.is_own_mirror)),
        };
        std::array::from_fn(|s| std::array::from_fn(|r| weight(s, r)))
    }
}
