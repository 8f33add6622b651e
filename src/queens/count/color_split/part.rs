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
//! Two things rule cells out. Each axis is sorted so that the first cuts off an end of it, and in
//! the spread [`Order`] the second does too:
//!
//! - **Symmetry.** Of the cells that the board's symmetries map to each other, we keep those in
//!   which `v` has the greatest [`Key`]. The weight makes up for the others.
//! - **The spread bound.** If the dense lines are all near the center, their queens cannot each
//!   have diagonals of their own. See [`spread_needed`].

use std::ops::Range;

use super::board::{Class, Key, LineSet, Lines, Order, spread_needed};

/// Weights and subtotals are in twelfths of a solution, since a weight can be 8/3.
pub(crate) const TWELFTHS: u32 = 12;
/// The weight of a cell that stands for eight: itself and its seven images.
pub(super) const FULL_WEIGHT: u32 = 8 * TWELFTHS;

/// A line set's *kind* has these two flags, each of which may lower the weight of its cells.
const TIES_WITH_V: usize = 1;
const IS_OWN_MIRROR: usize = 2;
pub(super) const KINDS: usize = 4;
/// The weights of a unit's cells, by the kind of `s` and then the kind of `r`.
pub(super) type KindWeights = [[u32; KINDS]; KINDS];

/// One way to divide the lines of an axis between the two colors.
#[derive(Clone, Copy, Debug)]
pub(super) struct AxisEntry {
    pub(super) dense: LineSet,
    pub(super) sparse: LineSet,
    /// The spread of the dense lines. In the necklace order, the greatest in their family.
    pub(super) spread: u32,
    key: Key,
    /// The key before the complement's is taken into account. It names a necklace's family.
    own_key: Key,
    /// Whether its key is at least that of its mirror image, and whether they are equal.
    pub(super) is_upright: bool,
    pub(super) is_own_mirror: bool,
    /// Whether the part is balanced, and the set's complement is of the same family.
    is_own_complement: bool,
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
    /// How the axes are sorted.
    pub(super) order: Order,
}

impl Axis {
    fn new(lines: Lines, queens: usize, role: Role, order: Order) -> Axis {
        let mut sets = Vec::new();
        for dense in lines.subsets(queens) {
            let sparse = lines.complement(dense);
            let [upright, mirrored] = lines.keys(dense, order);
            // The sets of a free axis are never compared with `v`, so mirror images need not tie.
            let is_apart = role == Role::Free && order == Order::Central;
            let own_key = if is_apart { upright } else { upright.max(mirrored) };
            // An even board's mirror swaps the colors. That maps a balanced part to itself, with
            // complements in place of the sets. So a set and its complement share the greater key,
            // and `v` is the one that it comes from.
            let is_balanced = 4 * queens == lines.n;
            let complement_key =
                is_balanced.then(|| lines.keys(sparse, order)).map(|[a, b]| a.max(b));
            let key = complement_key.map_or(own_key, |other| other.max(own_key));
            let complement_leads = role == Role::Leading && key != own_key;
            // An odd board's mirrors flip the even rows and the even columns separately, so there
            // we keep the greater of each set and its image.
            let image_leads = lines.n % 2 == 1 && role != Role::Free && upright < mirrored;
            if !complement_leads && !image_leads {
                sets.push(AxisEntry {
                    dense,
                    sparse,
                    spread: lines.spread(dense),
                    key,
                    own_key,
                    is_upright: upright >= mirrored,
                    is_own_mirror: upright == mirrored,
                    is_own_complement: complement_key == Some(own_key),
                });
            }
        }
        if order == Order::Necklace {
            sets.sort_by_key(|set| (set.key, set.own_key));
            // With one spread for a whole family, the spread bound never cuts through one.
            for family in sets.chunk_by_mut(|a, b| a.own_key == b.own_key) {
                let spread = family.iter().fold(0, |most, set| set.spread.max(most));
                family.iter_mut().for_each(|set| set.spread = spread);
            }
        } else {
            sets.sort_by_key(|set| set.key);
        }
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

    /// The dense lines of each set in `range`.
    pub(super) fn dense(&self, range: Range<usize>) -> Vec<LineSet> {
        self.sets[range].iter().map(|set| set.dense).collect()
    }

    /// The sparse lines of each set in `range`.
    pub(super) fn sparse(&self, range: Range<usize>) -> Vec<LineSet> {
        self.sets[range].iter().map(|set| set.sparse).collect()
    }

    /// The start of `range` that symmetry keeps, in cells with the even columns `v`.
    pub(super) fn kept(&self, range: &Range<usize>, v: &AxisEntry) -> Range<usize> {
        let end = self.sets.partition_point(|set| self.role == Role::Free || set.key <= v.key);
        range.start..end.clamp(range.start, range.end)
    }

    /// `range`, cut between its families. Only for the necklace order.
    pub(super) fn families(&self, range: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let families = self.sets[range.clone()].chunk_by(|a, b| a.own_key == b.own_key);
        families.scan(range.start, |start, family| {
            *start += family.len();
            Some(*start - family.len()..*start)
        })
    }

    /// The first set of the family that set `index` is in. Only for the necklace order.
    pub(super) fn family_start(&self, index: usize) -> usize {
        let is_relative = |set: &&AxisEntry| set.own_key == self.sets[index].own_key;
        index - self.sets[..index].iter().rev().take_while(is_relative).count()
    }

    /// An upper bound on the spread of the sets in `range`.
    pub(super) fn max_spread(&self, range: &Range<usize>) -> u32 {
        self.max_spreads[range.end]
    }

    /// Whether set `index` could take the place of `v`.
    pub(super) fn ties(&self, index: usize, v: &AxisEntry) -> bool {
        self.kind(index, v) & TIES_WITH_V != 0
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
    /// `order` gives a part's order from its number of dense queens.
    pub(super) fn all(n: usize, order: impl Fn(usize) -> Order) -> Vec<Part> {
        let mut parts = Part::all_unbounded(n, order);
        parts.retain(|part| part.trim(&part.whole()).is_some());
        parts
    }

    /// The same, with those that the spread bound rules out.
    pub(super) fn all_unbounded(n: usize, order: impl Fn(usize) -> Order) -> Vec<Part> {
        let part = |parity, tile_queens, stream_queens| {
            let order = order(tile_queens + stream_queens);
            Part::new(Lines { n, parity }, tile_queens, stream_queens, order)
        };
        let (even_lines, odd_lines) = (n.div_ceil(2), n / 2);
        let mut parts = Vec::new();
        // Every line has one queen, so the queens on even rows and even columns fix the rest.
        for on_even_even in even_lines - odd_lines..=even_lines {
            let on_each_dark = even_lines - on_even_even;
            let on_odd_odd = odd_lines - on_each_dark;
            // On an even board, a part with more dark queens mirrors one with more light ones.
            if on_even_even + on_odd_odd >= 2 * on_each_dark {
                parts.push(part(0, on_even_even, on_odd_odd));
            } else if n % 2 == 1 {
                parts.push(part(1, on_each_dark, on_each_dark));
            }
        }
        parts.sort_by_key(Part::dense_queens);
        parts
    }

    /// The arguments describe the dense color: its tile's rows, and the queens of each class.
    fn new(tile_rows: Lines, tile_queens: usize, stream_queens: usize, order: Order) -> Part {
        let even_columns = Lines { n: tile_rows.n, parity: 0 };
        // On an even board the symmetries permute all four axes. On an odd one they only swap the
        // even rows with the even columns.
        let axis = |lines: Lines, queens| {
            let swaps_with_v = lines.n.is_multiple_of(2) || lines.parity == 0;
            let role = if swaps_with_v { Role::Bounded } else { Role::Free };
            Axis::new(lines, queens, role, order)
        };
        Part {
            v: Axis::new(even_columns, tile_queens, Role::Leading, order),
            u: axis(even_columns.others(), stream_queens),
            r: axis(tile_rows.others(), stream_queens),
            s: axis(tile_rows, tile_queens),
            order,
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

    pub(super) fn sparse_queens(&self) -> usize {
        self.n() - self.dense_queens()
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

    /// False if symmetry or the spread bound rule out every cell that the unit has in `block`.
    pub(super) fn has_unit(&self, block: &Block, v: usize, u: usize) -> bool {
        self.trim(&Block { v: v..v + 1, u: u..u + 1, ..block.clone() }).is_some()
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
            // Each set that ties with `v` could take its place, and so could a complement that
            // does.
            n if n % 2 == 0 => {
                let leaders = 1 + ties(self.u.kind(u, v)) + ties(s) + ties(r);
                FULL_WEIGHT / (leaders << u32::from(v.is_own_complement))
            }
            // Only the even rows have flags. Each halves the weight, as does a symmetric `v`.
            _ => FULL_WEIGHT >> ((s | r).count_ones() + u32::from(v.is_own_mirror)),
        };
        std::array::from_fn(|s| std::array::from_fn(|r| weight(s, r)))
    }
}
