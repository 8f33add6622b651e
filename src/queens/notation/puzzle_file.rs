//! A board that was read, as a puzzle to solve.

use std::path::Path;

use super::board::{Content, Hints, ParsedBoard, Purpose, SizedBoard};
use super::error::{ParseError, Place};
use super::list::{Kind, List, NO_QUEEN, SMALLEST_SOLVABLE};
use super::read::Reader;
use crate::Error;
use crate::queens::{Diagonal, Puzzle};

/// The size of a board that is given only by a few squares, if they fit on it.
const CHESSBOARD_SIZE: u32 = 8;
const TWO_COLUMNS: &str = "warning: the two numbers are read as the columns of the top two rows; \
    write one queen's row and column as (2, 4)";

/// The puzzle in a file. If it lists excluded diagonals, each prefix of the list is a puzzle too.
pub(crate) struct PuzzleFile {
    without_diagonals: Puzzle,
    diagonals: Option<Vec<Diagonal>>,
    /// The number by which the file calls the first row and column of its queens.
    pub(crate) base: u32,
    /// Whether the file is a list of numbers, so that a base mattered.
    pub(crate) has_base: bool,
    /// What to tell the user, a line each: that prose was skipped, or something assumed.
    pub(crate) notes: Vec<String>,
}

impl PuzzleFile {
    /// What a file with only this size would hold.
    pub(crate) fn empty(size: u32) -> Result<PuzzleFile, Error> {
        let without_diagonals = Puzzle::new(size)?;
        let notes = Vec::new();
        Ok(PuzzleFile { without_diagonals, diagonals: None, base: 1, has_base: false, notes })
    }

    /// Reads the one board in a file, or on standard input for `-`.
    pub(crate) fn open(path: &Path, hints: Hints) -> Result<PuzzleFile, ParseError> {
        let mut reader = Reader::open(path, Purpose::Puzzle, hints)?;
        let ParsedBoard { content, stated_size, place } = reader.next()?.expect("none is an error");
        let second = reader.next()?;
        let mut notes = Vec::from_iter(reader.items.prose.note());
        let size = match &content {
            Content::Sized(board) => board.constraints.size(),
            Content::Listed(list) => {
                stated_size.map_or_else(|| choose_size(list, hints, place, &mut notes), Ok)?
            }
        };
        reader.items.prose.check_puzzle(&content, size, place)?;
        if let Some(second) = second {
            return Err(second.place.error("a second board begins; a puzzle is only one"));
        }
        if let Some(stated) = stated_size.filter(|&stated| stated != size) {
            return Err(place.error(format!("n is {stated}, but this board is {size} by {size}")));
        }
        if matches!(&content, Content::Listed(list) if list.is_doubtful && list.numbers.len() == 2)
        {
            notes.push(TWO_COLUMNS.into());
        }
        let has_base = content.has_base();
        let SizedBoard { mut constraints, queens, diagonals, base, .. } = match content {
            Content::Sized(board) => *board,
            Content::Listed(list) => *from_list(&list, size, hints, place)?,
        };
        for queen in queens {
            constraints.add_queen(queen).map_err(|error| place.error(error))?;
        }
        Ok(PuzzleFile { without_diagonals: constraints, diagonals, base, has_base, notes })
    }

    /// The puzzle with so many of the file's diagonals, or with all of them.
    pub(crate) fn puzzle(&self, first_diagonals: Option<usize>) -> Result<Puzzle, Error> {
        let diagonals = self.diagonals.as_deref().unwrap_or_default();
        let listed = diagonals.len();
        let count = first_diagonals.unwrap_or(listed);
        if count > listed || first_diagonals.is_some() && self.diagonals.is_none() {
            return Err(Error::Input(format!(
                "the first {count} diagonals are asked for, but the puzzle lists {listed}"
            )));
        }
        let mut puzzle = self.without_diagonals.clone();
        for &diagonal in &diagonals[..count] {
            puzzle.exclude(diagonal)?;
        }
        Ok(puzzle)
    }
}

/// The size of a list's board. Squares show it only if they are just enough to be a solution;
/// otherwise it is assumed, and `notes` says so.
fn choose_size(
    list: &List,
    hints: Hints,
    place: Place,
    notes: &mut Vec<String>,
) -> Result<u32, ParseError> {
    const REMEDY: &str = "begin with a line like n = 12";
    let least = list.min_size(hints.base);
    let size = if least as usize == list.len() { least } else { CHESSBOARD_SIZE };
    if least > size {
        return Err(place.error(format!("the size of the board is unknown; {REMEDY}")));
    }
    if list.kind != Kind::Columns && (list.len() != size as usize || list.len() < SMALLEST_SOLVABLE)
    {
        let assumption = format!("the puzzle gives no size, so {size} is assumed");
        notes.push(format!("warning: {assumption}; to give one, {REMEDY}"));
    }
    Ok(size)
}

/// The board of this `size` with the queens in `list`, which begins at `place`.
fn from_list(
    list: &List,
    size: u32,
    hints: Hints,
    place: Place,
) -> Result<Box<SizedBoard>, ParseError> {
    let mut board = SizedBoard::new(size as usize, place)?;
    board.base = list.puzzle_base(hints.base, size).ok_or(ParseError::AmbiguousBase(place))?;
    list.check_names(size).map_err(|cause| place.error(cause))?;
    // In a list of columns that counts from 1, a 0 is a row without a queen.
    let queens = list.queens(size, board.base);
    board.queens.extend(queens.filter(|q| q.column != NO_QUEEN || list.kind != Kind::Columns));
    if let Some(off) = board.queens.iter().find(|queen| !queen.is_on(size)) {
        let [row, column] = [off.row, off.column].map(|index| index.wrapping_add(board.base));
        let queen = format!("the queen in row {row}, column {column}");
        return Err(place.error(format!("{queen} is off the {size} by {size} board")));
    }
    Ok(board)
}
