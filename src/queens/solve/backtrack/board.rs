//! The free squares, as a bit set for each row, column and diagonal.
//!
//! This is Knuth's dancing links with bits for links. A queen covers her four lines: each square
//! of a line is struck from the three other lines through it. The covered line itself is left as
//! it was, so it is its own record of what to put back, and a move costs time only for the squares
//! that it really removes.
//!
//! Only open rows and columns are stored, so ten queens missing from thousands make a small board.

use std::sync::Arc;

use super::Backtrack;
use crate::queens::solve::open::{Open, open_rows};
use crate::queens::solve::{Effort, require_memory};
use crate::queens::{Placement, Puzzle, Square};
use crate::{Context, Error, Solver};

const ROW: usize = 0;
const COLUMN: usize = 1;
const RISING: usize = 2;
const FALLING: usize = 3;

/// Added to the width of a line that has its queen, so that it is never the tightest.
const FILLED: u16 = 1 << 15;

/// The effort of striking out a square and putting it back.
const SQUARE_EFFORT: Effort = 12;

/// A square, by its places among the open rows and the open columns.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    row: usize,
    column: usize,
}

/// An open row or column: rows are numbered first.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) index: usize,
    /// How many free squares it has.
    pub(super) width: u16,
}

#[derive(Clone)]
pub(in crate::queens::solve) struct Board<'a> {
    open: Arc<Open<'a>>,
    /// For each open column of the whole board, its place in `open.columns`.
    column_places: Vec<u16>,
    /// The words of one line.
    words: usize,
    /// Rows, columns, rising and falling diagonals. A row has a bit for each open column; the
    /// others have a bit for each open row.
    free: Vec<u64>,
    /// How many squares are free in each row, and then in each column.
    widths: Vec<u16>,
    queens: Vec<Cell>,
}

impl<'a> Board<'a> {
    /// `None` if the given queens already break a rule.
    pub(in crate::queens::solve) fn new(
        puzzle: &'a Puzzle,
        context: &Context,
    ) -> Result<Option<Self>, Error> {
        Backtrack.admit(puzzle)?;
        require_memory("backtracking", Self::bytes(puzzle), context)?;
        let Some(open) = Open::new(puzzle).map(Arc::new) else { return Ok(None) };
        let (size, side) = (puzzle.size() as usize, open.rows.len());
        let words = side.div_ceil(64);
        let mut board = Board {
            open: open.clone(),
            column_places: vec![0; size],
            words,
            free: vec![0; (2 * side + 4 * size) * words],
            widths: vec![0; 2 * side],
            queens: Vec::new(),
        };
        for (row, &whole_row) in open.rows.iter().enumerate() {
            context.check()?;
            board.column_places[open.columns[row] as usize] = row as u16;
            for (column, _) in open.free_in(whole_row) {
                board.toggle(Cell { row, column }, None, 1);
            }
        }
        Ok(Some(board))
    }

    /// The memory that the board of `puzzle` takes.
    pub(in crate::queens::solve) fn bytes(puzzle: &Puzzle) -> u64 {
        let (size, side) = (u64::from(puzzle.size()), open_rows(puzzle) as u64);
        (2 * side + 4 * size) * side.div_ceil(64) * 8
    }

    pub(super) fn puzzle(&self) -> &'a Puzzle {
        self.open.puzzle
    }

    /// How many rows the puzzle leaves open.
    pub(super) fn side(&self) -> usize {
        self.open.rows.len()
    }

    pub(super) fn rows_left(&self) -> usize {
        self.side() - self.queens.len()
    }

    /// The unfilled row or column with the fewest free squares, unless the board is full.
    pub(super) fn tightest(&self) -> Option<Line> {
        let width = self.widths.iter().copied().min().filter(|&width| width < FILLED)?;
        Some(Line { index: self.widths.iter().position(|&other| other == width)?, width })
    }

    /// The topmost unfilled row, unless the board is full.
    pub(super) fn first_row(&self) -> Option<Line> {
        let index = self.widths.iter().position(|&width| width < FILLED)?;
        Some(Line { index, width: self.widths[index] })
    }

    /// The free squares of a line of any kind, by its index.
    pub(super) fn bits(&self, line: usize) -> &[u64] {
        &self.free[line * self.words..][..self.words]
    }

    /// The indices of the columns, of the rising diagonals and of the falling ones.
    pub(super) fn crossing_lines(&self) -> [std::ops::Range<usize>; 3] {
        let (side, diagonals) = (self.side(), 2 * self.puzzle().size() as usize);
        let falling = 2 * side + diagonals;
        [side..2 * side, 2 * side..falling, falling..falling + diagonals]
    }

    /// The free square of `line` at or after `cursor`, wrapping round. Moves `cursor` past it.
    pub(super) fn next_cell(&self, line: Line, cursor: &mut usize) -> Cell {
        debug_assert!(line.width > 0);
        let bits = self.bits(line.index);
        let mut word = *cursor / 64;
        let mut rest = bits.get(word).map_or(0, |bits| bits & !0 << (*cursor % 64));
        while rest == 0 {
            word = if word + 1 < bits.len() { word + 1 } else { 0 };
            rest = bits[word];
        }
        let place = word * 64 + rest.trailing_zeros() as usize;
        *cursor = place + 1;
        match line.index.checked_sub(self.side()) {
            None => Cell { row: line.index, column: place },
            Some(column) => Cell { row: place, column },
        }
    }

    /// About how many free squares a queen here would take.
    pub(super) fn harm(&self, cell: Cell) -> u32 {
        let lines = self.lines(cell);
        let diagonals = self.bits(lines[RISING]).iter().chain(self.bits(lines[FALLING]));
        let straight = self.widths[lines[ROW]] + self.widths[lines[COLUMN]];
        diagonals.map(|word| word.count_ones()).sum::<u32>() + u32::from(straight)
    }

    /// Places a queen on a free square. Returns the effort of that and of lifting her again.
    pub(super) fn place(&mut self, queen: Cell) -> Effort {
        self.queens.push(queen);
        let struck = self.sweep::<ROW>(queen, -1)
            + self.sweep::<COLUMN>(queen, -1)
            + self.sweep::<RISING>(queen, -1)
            + self.sweep::<FALLING>(queen, -1);
        (struck + 8) * SQUARE_EFFORT + self.side() as Effort
    }

    /// Takes back the last queen.
    pub(super) fn lift(&mut self) {
        let queen = self.queens.pop().expect("a queen was placed");
        self.sweep::<FALLING>(queen, 1);
        self.sweep::<RISING>(queen, 1);
        self.sweep::<COLUMN>(queen, 1);
        self.sweep::<ROW>(queen, 1);
    }

    /// The solution on a full board.
    pub(super) fn placement(&self) -> Placement {
        self.open.complete(self.queens.iter().map(|&cell| self.square(cell)))
    }

    #[inline(always)]
    fn square(&self, cell: Cell) -> Square {
        Square { row: self.open.rows[cell.row], column: self.open.columns[cell.column] }
    }

    #[inline(always)]
    fn lines(&self, cell: Cell) -> [usize; 4] {
        let (size, side) = (self.puzzle().size(), self.side());
        let [_, _, rising, falling] = self.square(cell).lines(size);
        let given = 2 * (size as usize - side);
        [cell.row, side + cell.column, rising - given, falling - given]
    }

    /// Covers (`change` is -1) or uncovers (1) a line through `queen`, and counts its squares.
    #[inline(always)]
    fn sweep<const KIND: usize>(&mut self, queen: Cell, change: i16) -> u64 {
        let (line, Square { row, column }) = (self.lines(queen)[KIND], self.square(queen));
        if KIND <= COLUMN {
            self.widths[line] ^= FILLED;
        }
        let mut squares = 0;
        for word in 0..self.words {
            let mut bits = self.free[line * self.words + word];
            while bits != 0 {
                let place = word * 64 + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let in_column = |column: u32| self.column_places[column as usize].into();
                let (row, column) = match KIND {
                    ROW => (queen.row, place),
                    COLUMN => (place, queen.column),
                    RISING => (place, in_column(column + row - self.open.rows[place])),
                    _ => (place, in_column(column + self.open.rows[place] - row)),
                };
                self.toggle(Cell { row, column }, Some(KIND), change);
                squares += 1;
            }
        }
        squares
    }

    /// Flips the bit of `cell` in each of its lines, but for the `spared` kind.
    #[inline(always)]
    fn toggle(&mut self, cell: Cell, spared: Option<usize>, change: i16) {
        let lines = self.lines(cell);
        for kind in [ROW, COLUMN, RISING, FALLING] {
            if Some(kind) != spared {
                let (line, place) = (lines[kind], if kind == ROW { cell.column } else { cell.row });
                self.free[line * self.words + place / 64] ^= 1 << (place % 64);
                if kind <= COLUMN {
                    self.widths[line] = self.widths[line].wrapping_add_signed(change);
                }
            }
        }
    }
}
