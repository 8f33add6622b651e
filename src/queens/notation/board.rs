//! What the reader is told, and the boards that it returns.

use super::error::{ParseError, Place};
use super::list::{Kind, List};
use crate::queens::{Diagonal, Puzzle, Square};

/// A way to write boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Notation {
    /// A line per row: . Q . . or 0 1 0 0
    Grid,
    /// Each row's column: 2 4 1 3
    Columns,
    /// Each queen's row and column: (1,2) (2,4)
    Pairs,
    /// Each queen's square: b4 d3
    Algebraic,
    /// 1Q2/3Q/Q3/2Q1
    Fen,
    /// CSPLib's files: letting n = 4
    Param,
}

/// What the user says of the input. Without it, the text must make each thing evident.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hints {
    pub(crate) notation: Option<Notation>,
    /// The number of the first row and column: 0 or 1.
    pub(crate) base: Option<u32>,
}

impl Hints {
    pub(super) fn allow(self, notation: Notation) -> bool {
        self.notation.is_none_or(|only| only == notation)
    }
}

/// What the input should hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// One board, on which any row may lack its queen.
    Puzzle,
    /// Any number of full boards.
    Solutions,
}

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
    Sized(Box<SizedBoard>),
    Listed(List),
}

impl Content {
    /// Whether it is a list of numbers, which may count from 0 or from 1.
    pub(super) fn has_base(&self) -> bool {
        matches!(self, Content::Listed(list) if list.kind != Kind::Names && list.len() > 0)
    }

    /// The number of rows or entries.
    pub(super) fn len(&self) -> usize {
        match self {
            Content::Sized(board) => board.constraints.size() as usize,
            Content::Listed(list) => list.len(),
        }
    }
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
    /// Its queens are written as 1, which unlike `Q` does not say that they are queens.
    pub(super) is_matrix: bool,
}

impl SizedBoard {
    /// An empty board. If it is too large, the error points at `place`.
    pub(super) fn new(size: usize, place: Place) -> Result<Box<SizedBoard>, ParseError> {
        let size = size.try_into().unwrap_or(u32::MAX);
        let constraints = Puzzle::new(size).map_err(|error| place.error(error))?;
        let queens = Vec::new();
        Ok(Box::new(SizedBoard { constraints, queens, diagonals: None, base: 1, is_matrix: false }))
    }
}
