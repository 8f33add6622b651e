//! Squares, and the four *lines* through each: its row, its column and its two diagonals.

/// A square of a board. Rows count from 0 at the top, and columns from 0 at the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// From 0 at the top.
    pub row: u32,
    /// From 0 at the left.
    pub column: u32,
}

/// A whole diagonal of an n by n board. Each direction has 2n - 1, numbered as in CSPLib.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Diagonal {
    /// The squares on which `row + column` has this value.
    Rising(u32),
    /// The squares on which `row - column + n - 1` has this value.
    Falling(u32),
}

impl Square {
    /// The square in this row and column.
    pub const fn new(row: u32, column: u32) -> Square {
        Square { row, column }
    }

    /// Whether a board of this size has the square.
    pub(crate) fn is_on(self, size: u32) -> bool {
        self.row < size && self.column < size
    }

    /// The rising and the falling diagonal through it, on a board of this size.
    #[inline]
    pub(super) fn diagonals(self, size: u32) -> [Diagonal; 2] {
        let Square { row, column } = self;
        [Diagonal::Rising(row + column), Diagonal::Falling(row + (size - 1 - column))]
    }

    /// The row, the column and both diagonals, as numbers below [`line_count`]. On a board of size
    /// n, rows begin at 0, columns at n, rising diagonals at 2n and falling ones at 4n.
    #[inline]
    pub(super) fn lines(self, size: u32) -> [usize; 4] {
        let [rising, falling] = self.diagonals(size);
        [self.row as usize, (size + self.column) as usize, rising.line(size), falling.line(size)]
    }

    /// The column's name in chess, written into `buffer`: `a` to `z`, then `aa`, `ab` and so on.
    pub(super) fn file(self, buffer: &mut [u8; 7]) -> &[u8] {
        let mut start = buffer.len();
        let mut rest = u64::from(self.column) + 1;
        while rest > 0 {
            start -= 1;
            buffer[start] = b'a' + ((rest - 1) % 26) as u8;
            rest = (rest - 1) / 26;
        }
        &buffer[start..]
    }

    /// The name in chess, like `d5`, with rank 1 at the bottom.
    pub(super) fn algebraic(self, size: u32) -> String {
        format!("{}{}", self.file(&mut [0; 7]).escape_ascii(), size - self.row)
    }
}

impl Diagonal {
    /// Its number among all lines, as in [`Square::lines`].
    #[inline]
    pub(super) fn line(self, size: u32) -> usize {
        match self {
            Diagonal::Rising(number) => (2 * size + number) as usize,
            Diagonal::Falling(number) => (4 * size + number) as usize,
        }
    }
}

/// A bound on the numbers of a board's rows, columns and diagonals.
pub(super) fn line_count(size: u32) -> usize {
    6 * size as usize
}
