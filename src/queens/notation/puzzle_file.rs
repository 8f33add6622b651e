//! A board that was read, as a puzzle to solve.

use std::path::Path;

use super::algebraic::{self, SquareName};
use super::board::{CHESSBOARD_SIZE, Content, ParsedBoard, SizedBoard};
use super::error::{ParseError, Place};
use super::list::{self, NO_QUEEN};
use super::read::Reader;
use crate::Error;
use crate::queens::{Diagonal, Puzzle};

/// The puzzle in a file. If it lists excluded diagonals, each prefix of the list is a puzzle too.
pub(crate) struct PuzzleFile {
    without_diagonals: Puzzle,
    diagonals: Option<Vec<Diagonal>>,
    /// The number by which the file calls the first row and column of its queens.
    pub(crate) base: u32,
    /// The file gave only a few squares, and they were put on a chessboard.
    pub(crate) is_size_assumed: bool,
}

impl PuzzleFile {
    /// What a file with only this size would hold.
    pub(crate) fn empty(size: u32) -> Result<PuzzleFile, Error> {
        let without_diagonals = Puzzle::new(size)?;
        Ok(PuzzleFile { without_diagonals, diagonals: None, base: 1, is_size_assumed: false })
    }

    /// Reads the one board in a file, or on standard input for `-`. `base` is the number of the
    /// first column in a list of columns; without it, the list must make that evident.
    pub(crate) fn open(path: &Path, base: Option<u32>) -> Result<PuzzleFile, ParseError> {
        PuzzleFile::read(Reader::open(path)?, base)
    }

    pub(super) fn read(mut reader: Reader, base: Option<u32>) -> Result<PuzzleFile, ParseError> {
        let ParsedBoard { content, stated_size, place } =
            reader.next()?.ok_or(ParseError::NoBoard)?;
        if let Some(second) = reader.next()? {
            return Err(second.place.error("a second board begins; a puzzle is only one"));
        }
        let mut is_size_assumed = false;
        let board = match content {
            Content::Sized(board) => board,
            Content::Columns(columns) => from_columns(&columns, stated_size, base, place)?,
            Content::Names(names) => {
                let size = stated_size.or_else(|| evident_size(&names));
                if size.is_none() && algebraic::min_size(&names) > CHESSBOARD_SIZE {
                    let cause = "the size of the board is unknown; begin with a line like n = 12";
                    return Err(place.error(cause));
                }
                is_size_assumed = size.is_none();
                from_names(&names, size.unwrap_or(CHESSBOARD_SIZE), place)?
            }
        };
        let SizedBoard { mut constraints, queens, diagonals, base } = board;
        let size = constraints.size();
        if let Some(stated) = stated_size.filter(|&stated| stated != size) {
            return Err(place.error(format!("n is {stated}, but this board is {size} by {size}")));
        }
        for queen in queens {
            constraints.add_queen(queen).map_err(|error| place.error(error))?;
        }
        Ok(PuzzleFile { without_diagonals: constraints, diagonals, base, is_size_assumed })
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

fn from_columns(
    columns: &[u32],
    stated_size: Option<u32>,
    base: Option<u32>,
    place: Place,
) -> Result<SizedBoard, ParseError> {
    let empty = SizedBoard::new(stated_size.map_or(columns.len(), |size| size as usize), place)?;
    let size = empty.constraints.size();
    let base = base.or_else(|| list::puzzle_base(columns, size));
    let base = base.ok_or(ParseError::AmbiguousBase(place))?;
    // In a puzzle that counts from 1, a 0 is a row without a queen.
    let queens: Vec<_> = list::squares(columns, base).filter(|q| q.column != NO_QUEEN).collect();
    if let Some(off) = queens.iter().find(|queen| !queen.is_on(size)) {
        let (entry, column) = (off.row + 1, off.column + base);
        return Err(place.error(format_args!(
            "entry {entry} of the list, column {column}, is off the {size} by {size} board"
        )));
    }
    Ok(SizedBoard { queens, base, ..empty })
}

/// Squares show their board's size if they are just enough to be a solution of it.
fn evident_size(names: &[SquareName]) -> Option<u32> {
    Some(algebraic::min_size(names)).filter(|&size| size as usize == names.len())
}

fn from_names(names: &[SquareName], size: u32, place: Place) -> Result<SizedBoard, ParseError> {
    let square = |name: &SquareName| name.on_board(size).map_err(|why| name.place.error(why));
    let queens = names.iter().map(square).collect::<Result<_, _>>()?;
    Ok(SizedBoard { queens, ..SizedBoard::new(size as usize, place)? })
}
