//! A list of queens as it was written, before its board's size and its base are known.
//!
//! A list's *base* is the number of the board's first row and column: 0 or 1.

use crate::queens::Square;

/// Stands for the column of a row without a queen.
pub(super) const NO_QUEEN: u32 = u32::MAX;
/// No smaller board has a solution, but for the sizes 0 and 1.
pub(super) const SMALLEST_SOLVABLE: usize = 4;
/// The number of files before `qa`. `q` is the 17th letter.
const FILES_BEFORE_QA: u32 = 17 * 26;

/// What the numbers of a list are.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    /// A column for each row.
    #[default]
    Columns,
    /// The row and then the column of each queen.
    Pairs,
    /// The rank and then the file of each queen.
    Names,
}

/// The queens of a board, or of a part of one.
#[derive(Default)]
pub(super) struct List {
    pub(super) kind: Kind,
    pub(super) numbers: Vec<u32>,
    /// The bracket that opens it.
    pub(super) bracket: Option<char>,
    /// Its punctuation leaves its kind in doubt: `3 6` may be a pair, and `1,5 3,8` two of them.
    pub(super) is_doubtful: bool,
    /// Its numbers are parted by one space.
    pub(super) is_spaced: bool,
    /// It ends with a full stop, as does the number of a heading.
    pub(super) has_stop: bool,
    /// Its names are like `Qd5`: a queen on d5, unless the board has files that begin with `q`.
    pub(super) has_piece_letters: bool,
}

impl List {
    /// The numbers of each entry, of which the last is its column.
    pub(super) fn entries(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        self.numbers.chunks_exact(if self.kind == Kind::Columns { 1 } else { 2 })
    }

    pub(super) fn len(&self) -> usize {
        self.entries().len()
    }

    /// The number, if the list is no more than that: a size, a count, or one entry of a long list.
    pub(super) fn bare_number(&self) -> Option<u32> {
        (self.numbers.len() == 1 && self.bracket.is_none()).then(|| self.numbers[0])
    }

    /// The size of the smallest board that has room for the list.
    pub(super) fn min_size(&self, base: Option<u32>) -> u32 {
        let largest = || self.numbers.iter().copied().max().unwrap_or(0);
        match self.kind {
            Kind::Columns => self.len().try_into().unwrap_or(u32::MAX),
            Kind::Pairs => largest() + 1 - base.unwrap_or((!self.numbers.contains(&0)).into()),
            Kind::Names => largest(),
        }
    }

    /// The `given` base, or the one that shows: only a list from 0 has a 0, and only one from 1
    /// has `size`.
    pub(super) fn base(&self, given: Option<u32>, size: u32) -> Option<u32> {
        match (self.numbers.contains(&0), self.numbers.contains(&size)) {
            _ if self.kind == Kind::Names => Some(1),
            (true, false) => given.or(Some(0)),
            (false, true) => given.or(Some(1)),
            _ => given,
        }
    }

    /// As [`base`](Self::base) for a puzzle, in whose columns a 0 might be a row without a queen.
    pub(super) fn puzzle_base(&self, given: Option<u32>, size: u32) -> Option<u32> {
        let count = |value| self.numbers.iter().filter(|&&column| column == value).count();
        let is_full = count(0) + count(NO_QUEEN) == 0 && self.len() == size as usize;
        match self.base(given, size) {
            Some(_) if self.kind == Kind::Columns && count(0) > 1 => given,
            // The base makes no difference: no queens, or a full list that repeats a column.
            None if count(NO_QUEEN) == self.len() || is_full => Some(1),
            base => base,
        }
    }

    /// Refuses a name that is off a board of this size.
    pub(super) fn check_names(&self, size: u32) -> Result<(), String> {
        let mut queens = self.queens(size, 1).take_while(|_| self.kind == Kind::Names);
        let Some(off) = queens.find(|queen| !queen.is_on(size)) else { return Ok(()) };
        let name = Square::new(0, off.column).algebraic(size.wrapping_sub(off.row));
        Err(format!("{name} is off the {size} by {size} board"))
    }

    /// The queens on a board of this size. A number that is too small wraps round, off any board.
    pub(super) fn queens(&self, size: u32, base: u32) -> impl Iterator<Item = Square> + Clone {
        let skipped_files =
            if self.has_piece_letters && size > FILES_BEFORE_QA { FILES_BEFORE_QA } else { 0 };
        let entries = (0..).zip(self.entries()).filter(|(_, entry)| entry[0] != NO_QUEEN);
        entries.map(move |(row, entry)| match self.kind {
            Kind::Columns => Square::new(row, entry[0].wrapping_sub(base)),
            Kind::Pairs => Square::new(entry[0].wrapping_sub(base), entry[1].wrapping_sub(base)),
            Kind::Names => Square::new(size.wrapping_sub(entry[0]), entry[1] - 1 + skipped_files),
        })
    }
}
