//! The board's geometry: lines of one parity, and the four classes of squares that they make.
//!
//! A *line* is a row or a column, numbered from 0. A *class* is the squares whose row and column
//! have given parities:
//!
//! ```text
//!            0 1 2 3
//!     row 0  A c A c        A and B are light; c and d are dark.
//!     row 1  d B d B
//!     row 2  A c A c        The two classes of a color share no line, only diagonals.
//!     row 3  d B d B
//! ```
//!
//! Diagonals are numbered within their color, from 0 to at most `n - 1`. Square `(row, column)` is
//! on the rising diagonal `(row + column) / 2`, and on the falling one
//! `(row + n - 1 - column) / 2`.

/// The most lines of one parity, on the largest board.
pub(super) const MAX_LINES: usize = 16;

/// The even or the odd rows, or columns, of an `n` by `n` board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lines {
    pub(super) n: usize,
    /// 0 for the even lines, 1 for the odd.
    pub(super) parity: usize,
}

/// Some lines of one parity: bit `i` is line `2 * i + parity`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LineSet(pub(super) u16);

/// How line sets are sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    /// By their [`spread`](Lines::spread), so that the spread bound cuts off the first ones.
    Spread,
    /// Like words in a dictionary, whose letters are the lines from the center outwards. Neighbors
    /// then have the same central lines, and enumeration can share its work on those.
    Central,
    /// By family, for even boards: see `necklaces/pattern.rs`. A whole family has one key.
    Necklace,
}

/// A line set's place in an [`Order`].
pub(super) type Key = u64;

/// The squares whose row and column have given parities. All have one color.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Class {
    pub(super) rows: Lines,
    pub(super) columns: Lines,
}

/// The diagonals through one column of a class. Its square in the class's `i`-th row is on the
/// diagonals `rising + i` and `falling + i`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ColumnDiagonals {
    pub(super) rising: usize,
    pub(super) falling: usize,
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(super) fn bits(mut word: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

impl Lines {
    pub(super) fn count(self) -> usize {
        (self.n + 1 - self.parity) / 2
    }

    /// The lines of the other parity.
    pub(super) fn others(self) -> Lines {
        Lines { parity: 1 - self.parity, ..self }
    }

    /// Every set of `size` of these lines.
    pub(super) fn subsets(self, size: usize) -> impl Iterator<Item = LineSet> {
        let all = 0..1u32 << self.count();
        all.filter(move |set| set.count_ones() as usize == size).map(|set| LineSet(set as u16))
    }

    /// Those of these lines that are not in `set`.
    pub(super) fn complement(self, set: LineSet) -> LineSet {
        LineSet(set.0 ^ ((1u32 << self.count()) - 1) as u16)
    }

    /// The numbers that the lines of `set` have on the board.
    fn members(self, set: LineSet) -> impl Iterator<Item = usize> {
        bits(set.0.into()).map(move |index| 2 * index + self.parity)
    }

    /// Twice the distance from a line of the board to its center.
    fn doubled_distance(self, line: usize) -> usize {
        (2 * line + 1).abs_diff(self.n)
    }

    /// How far out the lines of `set` lie: the sum of the squares of their doubled distances from
    /// the center. Lines 0 and 4 of the 8 by 8 board have the spread 7² + 1² = 50.
    pub(super) fn spread(self, set: LineSet) -> u32 {
        self.members(set).map(|line| self.doubled_distance(line).pow(2) as u32).sum()
    }

    /// `set` with each line moved to the one before it, and the first to the last.
    pub(super) fn rotated(self, set: LineSet) -> LineSet {
        LineSet(set.0 >> 1 | (set.0 & 1) << (self.count() - 1))
    }

    pub(super) fn reversed(self, set: LineSet) -> LineSet {
        LineSet(set.0.reverse_bits() >> (u16::BITS as usize - self.count()))
    }

    /// The different rotations of `set`, in rising order. The first names the necklace.
    pub(super) fn rotations(self, set: LineSet) -> Vec<LineSet> {
        let all = std::iter::successors(Some(set), |&set| Some(self.rotated(set)));
        let mut rotations: Vec<_> = all.take(self.count()).collect();
        rotations.sort_unstable();
        rotations.dedup();
        rotations
    }

    /// The necklaces of `set` and of its mirror image, which together are its family.
    fn necklaces(self, set: LineSet) -> [Vec<LineSet>; 2] {
        [set, self.reversed(set)].map(|set| self.rotations(set))
    }

    /// The keys of `set` and of its mirror image. The greater of the two is the same for all sets
    /// that the board's symmetries map to each other.
    pub(super) fn keys(self, set: LineSet, order: Order) -> [Key; 2] {
        if order == Order::Necklace {
            // Sets that tie with `v` cost extra, and the last `v` have the most cells. So the small
            // families come last.
            let [own, mirrored] = self.necklaces(set);
            let size = if own == mirrored { own.len() } else { 2 * own.len() };
            let key = |necklace: Vec<LineSet>| {
                ((self.n - size) as Key) << u32::BITS | Key::from(necklace[0].0)
            };
            return [own, mirrored].map(key);
        }
        let bit = |line: usize| match order {
            Order::Spread | Order::Necklace => line,
            // Of two lines that are equally far out, the first gets the higher bit.
            Order::Central => {
                self.n - self.doubled_distance(line) - usize::from(2 * line >= self.n)
            }
        };
        let spread = if order == Order::Spread { self.spread(set) } else { 0 };
        let key = |mask: Key| Key::from(spread) << u32::BITS | mask;
        [
            key(self.members(set).map(|line| 1 << bit(line)).sum()),
            key(self.members(set).map(|line| 1 << bit(self.n - 1 - line)).sum()),
        ]
    }
}

impl Class {
    /// The side of the board.
    pub(super) fn n(self) -> usize {
        self.rows.n
    }

    /// The diagonals through each of `columns`, from left to right.
    pub(super) fn diagonals_of(self, columns: LineSet) -> impl Iterator<Item = ColumnDiagonals> {
        let top_row = self.rows.parity;
        self.columns.members(columns).map(move |column| ColumnDiagonals {
            rising: (top_row + column) / 2,
            falling: (top_row + self.n() - 1 - column) / 2,
        })
    }

    /// The same from the center outwards.
    pub(super) fn central_first(self, columns: LineSet) -> Vec<ColumnDiagonals> {
        let mut all: Vec<_> =
            self.columns.members(columns).zip(self.diagonals_of(columns)).collect();
        all.sort_by_key(|&(column, _)| self.columns.doubled_distance(column));
        all.into_iter().map(|(_, diagonals)| diagonals).collect()
    }

    /// An estimate of how many placements `queens` rows and as many columns have.
    ///
    /// There are `queens!` permutations, and each pair of queens must avoid a clash. The estimate
    /// treats the pairs as independent.
    pub(super) fn typical_placements(self, queens: usize) -> f64 {
        // The chance that two random rows are as far apart as two random columns.
        let side = self.rows.count().max(self.columns.count()).max(3) as f64;
        let clash = (4.0 * side - 2.0) / (3.0 * side * (side - 1.0));
        let factor = |queen: usize| queen as f64 * (1.0 - clash).powi(queen as i32 - 1);
        (1..=queens).map(factor).product::<f64>().max(1.0)
    }
}

/// The *spread bound*: the least spread, of rows plus columns, that `queens` of one color can have.
///
/// Give a queen the doubled coordinates `x` and `y`, from the center. Its diagonals are `x + y` and
/// `x - y`, and within a color those of one direction are 4 apart. So `k` different ones have a sum
/// of squares of at least `4k(k² - 1) / 3`. That holds for both directions, and
/// `(x + y)² + (x - y)² = 2(x² + y²)`, so it also holds for the sum of `x² + y²`: the spread.
pub(super) fn spread_needed(queens: usize) -> u32 {
    (4 * (queens.pow(3) - queens) / 3) as u32
}
