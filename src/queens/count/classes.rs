//! Solutions that a turn of the board leaves unchanged, and the classes under all eight symmetries.

use super::bitboard::squares;
use crate::runtime::tree::{self, Tree};
use crate::{Context, Error};

/// A subtree with fewer rows left runs without polling; each step fills two rows or four.
const POLL_ROWS: u32 = 15;

/// The solutions that are their own image under a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetric {
    /// Includes the quarter-turn ones.
    pub(crate) half_turn: u128,
    pub(crate) quarter_turn: u128,
}

impl Symmetric {
    /// Counts them directly, which takes a small fraction of the time that Q(n) takes.
    pub(crate) fn count(n: u32, context: &Context) -> Result<Symmetric, Error> {
        super::admit(n)?;
        Ok(Symmetric {
            half_turn: Orbits::<2>(n).total(context)?,
            quarter_turn: Orbits::<4>(n).total(context)?,
        })
    }

    /// The number of classes among `total` solutions, by Burnside's lemma; `None` if it would not
    /// be whole, which proves a count wrong.
    pub(crate) fn fundamental(self, n: u32, total: u128) -> Option<u128> {
        // The four mirrors fix no solution, but for the trivial boards'.
        let mirrored = if n < 2 { 4 * total } else { 0 };
        let fixed = total + self.half_turn + 2 * self.quarter_turn + mirrored;
        fixed.is_multiple_of(8).then_some(fixed / 8)
    }
}

/// Places each queen together with its images under the turns of `360 / QUEENS` degrees.
struct Orbits<const QUEENS: usize>(u32);

impl<const QUEENS: usize> Orbits<QUEENS> {
    fn total(&self, context: &Context) -> Result<u128, Error> {
        let (n, mut lines) = (self.0, Lines::empty(self.0));
        if n % 2 == 1 {
            lines = lines.place(n / 2, 1 << (n / 2));
        }
        if !(lines.rows_left() as usize).is_multiple_of(QUEENS) {
            return Ok(0);
        }
        if n < 2 {
            return tree::count(self, vec![lines], context);
        }
        // Mirroring pairs the solutions, so the top queen can keep to the left half.
        let left_half = (0..n / 2).filter_map(|column| self.place(lines, 0, column));
        Ok(2 * tree::count(self, left_half.collect(), context)?)
    }

    #[inline(always)]
    fn place(&self, lines: Lines, row: u32, column: u32) -> Option<Lines> {
        let (far_row, far_column) = (self.0 - 1 - row, self.0 - 1 - column);
        let images = [(row, column), (far_row, far_column), (column, far_row), (far_column, row)];
        images[..QUEENS]
            .iter()
            .try_fold(lines, |lines, &(row, column)| lines.try_place(row, column))
    }

    #[inline(always)]
    fn children(&self, lines: Lines, row: u32) -> impl Iterator<Item = Lines> {
        squares(lines.safe(row))
            .filter_map(move |queen| self.place(lines, row, queen.trailing_zeros()))
    }
}

impl<const QUEENS: usize> Tree for Orbits<QUEENS> {
    type Node = Lines;

    fn default_cutoff(&self) -> u32 {
        super::row_cutoff(self.0) / 2
    }

    fn split(&self, &lines: &Lines, spawn: &mut dyn FnMut(Lines)) {
        if let Some(row) = lines.next_row() {
            self.children(lines, row).for_each(spawn);
        }
    }

    fn is_small(&self, lines: &Lines) -> bool {
        lines.rows_left() < POLL_ROWS
    }

    fn count(&self, lines: Lines) -> u64 {
        lines
            .next_row()
            .map_or(1, |row| self.children(lines, row).map(|child| self.count(child)).sum())
    }
}

/// A board that takes queens in any order: its free rows and columns, and its taken diagonals.
#[derive(Clone, Copy)]
struct Lines {
    rows: u32,
    columns: u32,
    /// Bit `column + row`.
    rising: u64,
    /// Bit `column + 31 - row`.
    falling: u64,
}

impl Lines {
    fn empty(n: u32) -> Lines {
        let all = ((1u64 << n) - 1) as u32;
        Lines { rows: all, columns: all, rising: 0, falling: 0 }
    }

    fn rows_left(self) -> u32 {
        self.rows.count_ones()
    }

    /// The topmost row without a queen.
    #[inline(always)]
    fn next_row(self) -> Option<u32> {
        (self.rows != 0).then(|| self.rows.trailing_zeros())
    }

    /// The safe squares of a free row.
    #[inline(always)]
    fn safe(self, row: u32) -> u32 {
        self.columns & !((self.rising >> row | self.falling >> (31 - row)) as u32)
    }

    /// Places a queen, given as a mask, on a safe square of a free row.
    #[inline(always)]
    fn place(self, row: u32, queen: u32) -> Lines {
        Lines {
            rows: self.rows ^ 1 << row,
            columns: self.columns ^ queen,
            rising: self.rising | u64::from(queen) << row,
            falling: self.falling | u64::from(queen) << (31 - row),
        }
    }

    /// Places a queen, unless its square is attacked.
    #[inline(always)]
    fn try_place(self, row: u32, column: u32) -> Option<Lines> {
        (self.rows >> row & self.safe(row) >> column & 1 == 1).then(|| self.place(row, 1 << column))
    }
}
