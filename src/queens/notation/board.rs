//! A board as it was read, before it is used as a puzzle or checked as a solution.

use super::algebraic::SquareName;
use super::error::{ParseError, Place};
use crate::queens::{Diagonal, Puzzle, Square};

/// The size of a board that is given only by a few squares, if they fit on it.
pub(super) const CHESSBOARD_SIZE: u32 = 8;

/// One board of the input.
pub(super) struct ParsedBoard {
    pub(super) content: Content,
    /// The size from a line like `n = 8` above it.
    pub(super) stated_size: Option<u32>,
    /// Where it begins.
    pub(super) place: Place,
}

/// What the text of a board says. Only some notations settle its size and its squares.
pub(super) enum Content {
    Sized(SizedBoard),
    /// A column for each row, as written: counted from 0 or from 1.
    Columns(Vec<u32>),
    /// The queens' squares, like `d5`.
    Names(Vec<SquareName>),
}

/// A board in a notation that shows its size: a grid, a matrix, FEN or a `.param` file.
pub(super) struct SizedBoard {
    /// The size and the blocked squares.
    pub(super) constraints: Puzzle,
    pub(super) queens: Vec<Square>,
    /// The excluded diagonals in the file's order, if it has such a list.
    pub(super) diagonals: Option<Vec<Diagonal>>,
    /// The number by which the file calls the first row and column of its queens.
    pub(super) base: u32,
}

impl SizedBoard {
    /// An empty board. If it is too large, the error points at `place`.
    pub(super) fn new(size: usize, place: Place) -> Result<SizedBoard, ParseError> {
        let size = size.try_into().unwrap_or(u32::MAX);
        let constraints = Puzzle::new(size).map_err(|error| place.error(error))?;
        Ok(SizedBoard { constraints, queens: Vec::new(), diagonals: None, base: 1 })
    }
}
