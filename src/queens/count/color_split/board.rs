//! The geometry: lines of one parity, and the four classes of squares that they make.

/// The even or the odd rows, or columns, of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lines {
    pub(super) n: usize,
    pub(super) parity: usize,
}

/// Some lines of one parity: bit `i` is line `2 * i + parity`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LineSet(pub(super) u16);

/// A total order on line sets that the board's symmetries respect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    /// The sum of the squared, doubled distances from the center.
    pub(super) spread: u32,
    /// The set or its mirror image, whichever is the greater number.
    shape: u32,
}

/// The squares whose row and column have given parities. All have one color.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Class {
    pub(super) rows: Lines,
    pub(super) columns: Lines,
}

/// The diagonals through a column of a class, numbered within their color from 0 to `n - 1`:
/// the square in the class's `i`-th row lies on `rising + i` and on `falling + i`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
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

    pub(super) fn subsets(self, size: usize) -> impl Iterator<Item = LineSet> {
        let all = 0..1u32 << self.count();
        all.filter(move |set| set.count_ones() as usize == size).map(|set| LineSet(set as u16))
    }

    pub(super) fn complement(self, set: LineSet) -> LineSet {
        LineSet(set.0 ^ ((1u32 << self.count()) - 1) as u16)
    }

    /// The members' positions on the board.
    pub(super) fn members(self, set: LineSet) -> impl Iterator<Item = usize> + Clone {
        bits(set.0.into()).map(move |index| 2 * index + self.parity)
    }

    /// The set and its mirror image, as masks over all the board's lines.
    pub(super) fn with_mirror(self, set: LineSet) -> (u32, u32) {
        let lines = self.members(set);
        (
            lines.clone().map(|line| 1 << line).sum(),
            lines.map(|line| 1 << (self.n - 1 - line)).sum(),
        )
    }

    pub(super) fn key(self, set: LineSet) -> Key {
        let spread =
            self.members(set).map(|line| (2 * line + 1).abs_diff(self.n).pow(2) as u32).sum();
        let (mask, mirrored) = self.with_mirror(set);
        Key { spread, shape: mask.max(mirrored) }
    }
}

impl Class {
    pub(super) fn n(self) -> usize {
        self.rows.n
    }

    pub(super) fn columns_of(self, set: LineSet) -> impl Iterator<Item = Column> {
        let (n, top) = (self.n(), self.rows.parity);
        let column =
            move |line| Column { rising: (top + line) / 2, falling: (top + n - 1 - line) / 2 };
        self.columns.members(set).map(column)
    }

    /// About how many peaceful placements `queens` rows and as many columns have.
    pub(super) fn typical_placements(self, queens: usize) -> f64 {
        // The chance that two random rows are as far apart as two random columns.
        let side = self.rows.count().max(self.columns.count()).max(3) as f64;
        let clash = (4.0 * side - 2.0) / (3.0 * side * (side - 1.0));
        (1..=queens)
            .map(|queen| queen as f64 * (1.0 - clash).powi(queen as i32 - 1))
            .product::<f64>()
            .max(1.0)
    }
}

/// The least spread, of rows plus columns, at which queens of one color find a diagonal each.
pub(super) fn spread_needed(queens: usize) -> u32 {
    (4 * (queens.pow(3) - queens) / 3) as u32
}
