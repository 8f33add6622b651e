//! The free squares, as a bit set for each row, column and diagonal.
//!
//! This is Knuth's dancing links, with bits for links. Each free square has a bit in each of its
//! four lines. A queen *covers* her four lines, one after the other:
//!
//! ```text
//! for each square whose bit is set in the line:
//!     clear its bit in the three other lines through it
//! ```
//!
//! The covered line itself is left as it was, so it records what to put back: the same loop, over
//! the four lines in reverse order, undoes the move. A move thus costs time only for the squares
//! that it really removes.
//!
//! Only open rows and columns are stored, so ten queens missing from thousands make a small board.

use std::ops::Range;
use std::sync::Arc;

use crate::queens::solve::reduced::{ReducedPuzzle, require_memory};
use crate::queens::solve::resumable::Effort;
use crate::queens::{Placement, Puzzle, Square};
use crate::{Context, Error};

/// The board's memory grows with the square of its open rows, to 300 MB at this limit.
const MAX_OPEN_ROWS: usize = 20_000;

// The kinds of line. They are numbers so that they can be const parameters.
const ROW: usize = 0;
const COLUMN: usize = 1;
const RISING: usize = 2;
const FALLING: usize = 3;

/// Added to the count of a row or column that has its queen, so that it never has the least.
const FILLED: u16 = 1 << 15;

/// The effort of removing a square and putting it back.
const SQUARE_EFFORT: Effort = 12;
/// What a move costs even if it removes no square.
const MOVE_EFFORT: Effort = 8 * SQUARE_EFFORT;

/// A square, by its indices among the open rows and among the open columns.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    row: usize,
    column: usize,
}

/// An open row or column that has no queen yet.
#[derive(Clone, Copy)]
pub(super) struct OpenLine {
    /// Its number on the [`Board`].
    index: usize,
    /// How many free squares it has.
    pub(super) free: u16,
}

/// The state of a search: the queens that it has placed, and the squares that are still free.
///
/// Lines are numbered in this order: open rows, open columns, rising and falling diagonals.
#[derive(Clone)]
pub(crate) struct Board<'a> {
    reduced: Arc<ReducedPuzzle<'a>>,
    /// For each open column of the whole board, its index in `reduced.columns`.
    column_indices: Vec<u16>,
    words_per_line: usize,
    /// The bit sets of all lines, end to end. A row has a bit for each open column, and any other
    /// line has a bit for each open row.
    free_bits: Vec<u64>,
    /// How many squares are free in each open row, and then in each open column.
    free_counts: Vec<u16>,
    queens: Vec<Cell>,
}

impl<'a> Board<'a> {
    /// Refuses a puzzle that has too many open rows.
    pub(crate) fn admit(puzzle: &Puzzle) -> Result<(), Error> {
        match puzzle.open_rows() {
            ..=MAX_OPEN_ROWS => Ok(()),
            rows => Err(Error::Input(format!(
                "{rows} queens are left to place, and the limit of backtracking is {MAX_OPEN_ROWS}"
            ))),
        }
    }

    /// `None` if the given queens already break a rule.
    pub(crate) fn new(puzzle: &'a Puzzle, context: &Context) -> Result<Option<Self>, Error> {
        Self::admit(puzzle)?;
        require_memory("backtracking", Self::bytes(puzzle), context)?;
        let Some(reduced) = ReducedPuzzle::new(puzzle).map(Arc::new) else { return Ok(None) };
        let size = puzzle.size() as usize;
        let open_rows = reduced.rows.len();
        let words_per_line = open_rows.div_ceil(64);
        let mut board = Board {
            reduced: reduced.clone(),
            column_indices: vec![0; size],
            words_per_line,
            free_bits: vec![0; (2 * open_rows + 4 * size) * words_per_line],
            free_counts: vec![0; 2 * open_rows],
            queens: Vec::new(),
        };
        for index in 0..open_rows {
            context.check()?;
            board.column_indices[reduced.columns[index] as usize] = index as u16;
            for (column, _) in reduced.free_in(reduced.rows[index]) {
                board.toggle_cell(Cell { row: index, column }, None, 1);
            }
        }
        Ok(Some(board))
    }

    /// The memory that the bit sets of `puzzle` take.
    pub(super) fn bytes(puzzle: &Puzzle) -> u64 {
        let open_rows = puzzle.open_rows() as u64;
        (2 * open_rows + 4 * u64::from(puzzle.size())) * open_rows.div_ceil(64) * 8
    }

    pub(super) fn puzzle(&self) -> &'a Puzzle {
        self.reduced.puzzle
    }

    /// How many rows the puzzle leaves open, whether or not the search has filled them.
    pub(super) fn open_rows(&self) -> usize {
        self.reduced.rows.len()
    }

    /// How many rows are still without a queen.
    pub(super) fn rows_left(&self) -> usize {
        self.open_rows() - self.queens.len()
    }

    /// The unfilled row or column with the fewest free squares, unless the board is full.
    pub(super) fn most_constrained(&self) -> Option<OpenLine> {
        let free = self.free_counts.iter().copied().min().filter(|&free| free < FILLED)?;
        Some(OpenLine { index: self.free_counts.iter().position(|&other| other == free)?, free })
    }

    /// The topmost unfilled row, unless the board is full.
    pub(super) fn first_row(&self) -> Option<OpenLine> {
        let index = self.free_counts.iter().position(|&free| free < FILLED)?;
        Some(OpenLine { index, free: self.free_counts[index] })
    }

    /// The free squares of a line of any kind, by its number.
    pub(super) fn bits(&self, line: usize) -> &[u64] {
        &self.free_bits[line * self.words_per_line..][..self.words_per_line]
    }

    /// The numbers of the columns, of the rising diagonals and of the falling ones.
    pub(super) fn crossing_lines(&self) -> [Range<usize>; 3] {
        let diagonals = 2 * self.puzzle().size() as usize;
        let rising = 2 * self.open_rows();
        let falling = rising + diagonals;
        [self.open_rows()..rising, rising..falling, falling..falling + diagonals]
    }

    /// The free square of `line` at or after bit `cursor`, wrapping round. Moves `cursor` past it.
    pub(super) fn next_cell(&self, line: OpenLine, cursor: &mut usize) -> Cell {
        debug_assert!(line.free > 0);
        let bits = self.bits(line.index);
        let mut word = *cursor / 64;
        let mut rest = bits.get(word).map_or(0, |bits| bits & !0 << (*cursor % 64));
        while rest == 0 {
            word = if word + 1 < bits.len() { word + 1 } else { 0 };
            rest = bits[word];
        }
        let bit = word * 64 + rest.trailing_zeros() as usize;
        *cursor = bit + 1;
        match line.index.checked_sub(self.open_rows()) {
            None => Cell { row: line.index, column: bit },
            Some(column) => Cell { row: bit, column },
        }
    }

    /// About how many free squares a queen on `cell` would attack.
    pub(super) fn attacked_from(&self, cell: Cell) -> u32 {
        let lines = self.lines(cell);
        let diagonals = self.bits(lines[RISING]).iter().chain(self.bits(lines[FALLING]));
        let straight = self.free_counts[lines[ROW]] + self.free_counts[lines[COLUMN]];
        diagonals.map(|word| word.count_ones()).sum::<u32>() + u32::from(straight)
    }

    /// Places a queen on a free square. Returns the effort of that, of undoing it, and of finding
    /// the next line to fill.
    pub(super) fn place(&mut self, queen: Cell) -> Effort {
        self.queens.push(queen);
        let removed = self.toggle_line::<ROW>(queen, -1)
            + self.toggle_line::<COLUMN>(queen, -1)
            + self.toggle_line::<RISING>(queen, -1)
            + self.toggle_line::<FALLING>(queen, -1);
        MOVE_EFFORT + removed * SQUARE_EFFORT + self.open_rows() as Effort
    }

    /// Takes back the last queen.
    pub(super) fn undo(&mut self) {
        let queen = self.queens.pop().expect("a queen was placed");
        self.toggle_line::<FALLING>(queen, 1);
        self.toggle_line::<RISING>(queen, 1);
        self.toggle_line::<COLUMN>(queen, 1);
        self.toggle_line::<ROW>(queen, 1);
    }

    /// The solution on a full board.
    pub(super) fn placement(&self) -> Placement {
        self.reduced.complete(self.queens.iter().map(|&cell| self.square(cell)))
    }

    #[inline(always)]
    fn square(&self, cell: Cell) -> Square {
        Square { row: self.reduced.rows[cell.row], column: self.reduced.columns[cell.column] }
    }

    /// The numbers of the four lines through `cell`, by kind.
    #[inline(always)]
    fn lines(&self, cell: Cell) -> [usize; 4] {
        let size = self.puzzle().size();
        let [_, _, rising, falling] = self.square(cell).lines(size);
        // `Square::lines` also numbers the rows and columns of the given queens.
        let omitted = 2 * (size as usize - self.open_rows());
        [cell.row, self.open_rows() + cell.column, rising - omitted, falling - omitted]
    }

    /// Covers (`change` is -1) or uncovers (1) a line through `queen`, and counts its squares.
    #[inline(always)]
    fn toggle_line<const KIND: usize>(&mut self, queen: Cell, change: i16) -> u64 {
        let line = self.lines(queen)[KIND];
        let Square { row, column } = self.square(queen);
        if KIND <= COLUMN {
            self.free_counts[line] ^= FILLED;
        }
        let mut squares = 0;
        for word in 0..self.words_per_line {
            let mut bits = self.free_bits[line * self.words_per_line + word];
            while bits != 0 {
                let bit = word * 64 + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let index_of = |column: u32| self.column_indices[column as usize].into();
                // On a diagonal, `row + column` or `row - column` is the same as the queen's.
                let (row, column) = match KIND {
                    ROW => (queen.row, bit),
                    COLUMN => (bit, queen.column),
                    RISING => (bit, index_of(column + row - self.reduced.rows[bit])),
                    _ => (bit, index_of(column + self.reduced.rows[bit] - row)),
                };
                self.toggle_cell(Cell { row, column }, Some(KIND), change);
                squares += 1;
            }
        }
        squares
    }

    /// Flips the bit of `cell` in each of its lines but the `skipped` kind, and adds `change` to
    /// their counts.
    #[inline(always)]
    fn toggle_cell(&mut self, cell: Cell, skipped: Option<usize>, change: i16) {
        let lines = self.lines(cell);
        for kind in [ROW, COLUMN, RISING, FALLING] {
            if Some(kind) != skipped {
                let line = lines[kind];
                let bit = if kind == ROW { cell.column } else { cell.row };
                self.free_bits[line * self.words_per_line + bit / 64] ^= 1 << (bit % 64);
                if kind <= COLUMN {
                    self.free_counts[line] = self.free_counts[line].wrapping_add_signed(change);
                }
            }
        }
    }
}
