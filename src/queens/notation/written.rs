//! A board as it was written, and its two uses: a puzzle to solve, or a placement to check.

use super::algebraic::Named;
use super::list::{self, EMPTY};
use super::pieces::Place;
use crate::Error;
use crate::queens::verify::verify_squares;
use crate::queens::{Diagonal, Puzzle, Square};

/// The size of a board that is given only by a few squares, if they fit.
pub(super) const CHESSBOARD: u32 = 8;

pub(crate) struct Written {
    pub(super) queens: Queens,
    /// From a line like `n = 8` above it.
    pub(super) size: Option<u32>,
    pub(super) place: Place,
}

pub(super) enum Queens {
    Drawn(Drawing),
    /// As written, in either base.
    Columns(Vec<u32>),
    Named(Vec<Named>),
}

/// A board in a notation that shows its size.
pub(super) struct Drawing {
    /// The size and the blocked squares.
    pub(super) constraints: Puzzle,
    pub(super) queens: Vec<Square>,
    /// In the file's order, if it has such a list.
    pub(super) diagonals: Option<Vec<Diagonal>>,
    /// The number by which the file calls the first row and column of its queens.
    pub(super) base: u32,
}

/// A puzzle from a file. Each prefix of its list of diagonals is a puzzle too.
pub(crate) struct PuzzleFile {
    without_diagonals: Puzzle,
    diagonals: Option<Vec<Diagonal>>,
    /// The number by which the file calls the first row and column of its queens.
    pub(crate) base: u32,
    /// The file gave only a few squares, and they were put on a chessboard.
    pub(crate) is_size_assumed: bool,
}

/// A placement that was found right.
pub(crate) struct Checked {
    pub(crate) size: u32,
    /// The same for the same queens in any notation and order, and otherwise all but surely not.
    pub(crate) fingerprint: u128,
}

impl Drawing {
    pub(super) fn new(size: usize) -> Result<Drawing, Error> {
        let constraints = Puzzle::new(size.try_into().unwrap_or(u32::MAX))?;
        Ok(Drawing { constraints, queens: Vec::new(), diagonals: None, base: 1 })
    }
}

impl PuzzleFile {
    pub(crate) fn empty(size: u32) -> Result<PuzzleFile, Error> {
        let without_diagonals = Puzzle::new(size)?;
        Ok(PuzzleFile { without_diagonals, diagonals: None, base: 1, is_size_assumed: false })
    }

    /// The puzzle with so many of the file's diagonals, or with all of them.
    pub(crate) fn puzzle(&self, first_diagonals: Option<usize>) -> Result<Puzzle, Error> {
        let all = self.diagonals.as_deref().unwrap_or_default();
        let count = first_diagonals.unwrap_or(all.len());
        let is_meant = first_diagonals.is_none() || self.diagonals.is_some();
        let diagonals = all.get(..count).filter(|_| is_meant).ok_or_else(|| {
            let listed = all.len();
            Error::Input(format!(
                "the first {count} diagonals are asked for, but the puzzle lists {listed}"
            ))
        })?;
        let mut puzzle = self.without_diagonals.clone();
        diagonals.iter().try_for_each(|&diagonal| puzzle.exclude(diagonal).map(drop))?;
        Ok(puzzle)
    }
}

/// The queens of a list. A column below the base wraps round, and so is off any board.
fn squares(columns: &[u32], base: u32) -> impl Iterator<Item = Square> + Clone {
    let queens = (0..).zip(columns).filter(|&(_, &column)| column != EMPTY);
    queens.map(move |(row, column)| Square::new(row, column.wrapping_sub(base)))
}

fn extent(squares: &[Named]) -> u32 {
    squares.iter().map(|square| square.extent()).max().unwrap_or(0)
}

impl Written {
    /// The line on which it begins.
    pub(crate) fn line(&self) -> u64 {
        self.place.line
    }

    pub(super) fn into_puzzle(self, base: Option<u32>) -> Result<PuzzleFile, Error> {
        let Written { queens, size, place } = self;
        let mut is_size_assumed = false;
        let mut drawing = match queens {
            Queens::Drawn(drawing) => drawing,
            Queens::Columns(columns) => {
                let length = size.map_or(columns.len(), |size| size as usize);
                let mut drawing = Drawing::new(length).map_err(place.locate())?;
                let size = drawing.constraints.size();
                let base = base.map_or_else(|| list::puzzle_base(&columns, size, place), Ok)?;
                drawing.queens = squares(&columns, base).filter(|q| q.column != EMPTY).collect();
                if let Some(off) = drawing.queens.iter().find(|queen| !queen.is_on(size)) {
                    let (entry, column) = (off.row + 1, off.column + base);
                    return Err(place.error(format_args!(
                        "entry {entry} of the list, column {column}, is off the {size} by {size} board"
                    )));
                }
                Drawing { base, ..drawing }
            }
            Queens::Named(named) => {
                let size = match (size, extent(&named)) {
                    (Some(size), _) => size,
                    (None, extent) if extent as usize == named.len() => extent,
                    (None, ..=CHESSBOARD) => {
                        is_size_assumed = true;
                        CHESSBOARD
                    }
                    _ => {
                        let cause =
                            "the size of the board is unknown; begin with a line like n = 12";
                        return Err(place.error(cause));
                    }
                };
                let on_board = |named: &Named| named.on(size).map_err(|(at, why)| at.error(why));
                let queens = named.iter().map(on_board).collect::<Result<_, _>>()?;
                Drawing { queens, ..Drawing::new(size as usize)? }
            }
        };
        let drawn = drawing.constraints.size();
        if let Some(size) = size.filter(|&size| size != drawn) {
            return Err(
                place.error(format_args!("n is {size}, but this board is {drawn} by {drawn}"))
            );
        }
        for queen in drawing.queens {
            drawing.constraints.add_queen(queen)?;
        }
        let Drawing { constraints, diagonals, base, .. } = drawing;
        Ok(PuzzleFile { without_diagonals: constraints, diagonals, base, is_size_assumed })
    }

    /// Checks this as a solution, of `puzzle` if there is one. The error says what is wrong.
    pub(crate) fn check(
        self,
        puzzle: Option<&Puzzle>,
        base: Option<u32>,
    ) -> Result<Checked, String> {
        let stated = puzzle.map(Puzzle::size).or(self.size);
        let plain = |length: usize| {
            let size = stated.unwrap_or(length.try_into().unwrap_or(u32::MAX));
            Puzzle::new(size).map_err(|error| error.to_string())
        };
        match self.queens {
            Queens::Columns(columns) => {
                let plain = plain(columns.len())?;
                // A list whose base is not evident is no solution in either.
                let base = base.or_else(|| list::evident_base(&columns, plain.size())).unwrap_or(1);
                check(puzzle.unwrap_or(&plain), squares(&columns, base), base)
            }
            Queens::Named(named) => {
                let plain = plain(named.len().max(extent(&named) as usize))?;
                let on_board = |named: &Named| named.on(plain.size()).map_err(|(_, why)| why);
                let queens = named.iter().map(on_board).collect::<Result<Vec<_>, _>>()?;
                check(puzzle.unwrap_or(&plain), queens.iter().copied(), 1)
            }
            Queens::Drawn(Drawing { mut constraints, queens, diagonals, base }) => {
                let drawn = constraints.size();
                if let Some(size) = stated.filter(|&size| size != drawn) {
                    return Err(format!("the board is {drawn} by {drawn}, not {size} by {size}"));
                }
                for diagonal in diagonals.into_iter().flatten() {
                    constraints.exclude(diagonal).map_err(|error| error.to_string())?;
                }
                let own = check(&constraints, queens.iter().copied(), base)?;
                puzzle.map_or(Ok(own), |puzzle| check(puzzle, queens.iter().copied(), base))
            }
        }
    }
}

fn check(
    puzzle: &Puzzle,
    queens: impl Iterator<Item = Square> + Clone,
    base: u32,
) -> Result<Checked, String> {
    verify_squares(puzzle, queens.clone())
        .map_err(|fault| fault.counting_from(base).to_string())?;
    Ok(Checked {
        size: puzzle.size(),
        fingerprint: queens.map(scatter).fold(0, u128::wrapping_add),
    })
}

/// 128 bits that look random, by rounds of multiplying and folding.
fn scatter(square: Square) -> u128 {
    const ODD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
    let start = u128::from(square.row) << 32 | u128::from(square.column) | 1 << 64;
    (0..3).fold(start, |bits, _| {
        let product = bits.wrapping_mul(ODD);
        product ^ product >> 67
    })
}
