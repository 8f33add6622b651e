//! A board on which queens can be placed in any order, for the searches that use its symmetry.

/// The free rows and columns, and the taken diagonals.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    rows: u32,
    columns: u32,
    /// Bit `column + row`.
    rising: u64,
    /// Bit `column + 31 - row`.
    falling: u64,
}

impl Lines {
    pub(super) fn empty(n: u32) -> Lines {
        let all = ((1u64 << n) - 1) as u32;
        Lines { rows: all, columns: all, rising: 0, falling: 0 }
    }

    pub(super) fn rows_left(self) -> u32 {
        self.rows.count_ones()
    }

    /// The topmost row without a queen.
    #[inline(always)]
    pub(super) fn next_row(self) -> Option<u32> {
        (self.rows != 0).then(|| self.rows.trailing_zeros())
    }

    /// The safe squares of a free row.
    #[inline(always)]
    pub(super) fn safe(self, row: u32) -> u32 {
        self.columns & !((self.rising >> row | self.falling >> (31 - row)) as u32)
    }

    /// Places a queen, given as a mask, on a safe square of a free row.
    #[inline(always)]
    pub(super) fn place(self, row: u32, queen: u32) -> Lines {
        Lines {
            rows: self.rows ^ 1 << row,
            columns: self.columns ^ queen,
            rising: self.rising | u64::from(queen) << row,
            falling: self.falling | u64::from(queen) << (31 - row),
        }
    }

    /// Places a queen, unless its square is attacked.
    #[inline(always)]
    pub(super) fn try_place(self, row: u32, column: u32) -> Option<Lines> {
        (self.rows >> row & self.safe(row) >> column & 1 == 1).then(|| self.place(row, 1 << column))
    }
}
