//! A board to complete: given queens, blocked squares and excluded diagonals.

use std::collections::{BTreeSet, HashSet};

use fixedbitset::FixedBitSet;

use super::{Diagonal, Square};
use crate::Error;

/// The largest board that can be solved, read or verified.
pub const MAX_BOARD_SIZE: u32 = 100_000_000;

/// Up to this size blocked squares take a bit each, 32 MiB in all; beyond it they are hashed.
const DENSE_SIZE: u32 = 1 << 14;

/// A board on which to place a queen in every row, with any constraints.
///
/// ```
/// use queenside::Context;
/// use queenside::queens::{self, Answer, Puzzle, Square};
///
/// let mut puzzle = Puzzle::new(8)?;
/// puzzle.add_queen(Square::new(3, 3))?.block(Square::new(0, 0))?;
/// let answer = queens::solve(&puzzle, &Context::builder().build()?)?;
/// let Answer::Found(placement) = answer else { panic!("this one has solutions") };
/// assert!(queens::verify(&puzzle, &placement).is_ok());
/// # Ok::<(), queenside::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    size: u32,
    queens: BTreeSet<Square>,
    blocked: Blocked,
    diagonals: BTreeSet<Diagonal>,
    seed: Option<u64>,
}

/// The blocked squares.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Blocked {
    None,
    /// Bit `row * size + column`.
    Dense(FixedBitSet),
    Sparse(HashSet<Square>),
}

impl Puzzle {
    /// An empty board of this side.
    ///
    /// # Errors
    /// If `size` is beyond [`MAX_BOARD_SIZE`].
    pub fn new(size: u32) -> Result<Puzzle, Error> {
        if size > MAX_BOARD_SIZE {
            return Err(Error::Input(format!(
                "N = {size} is too large: the limit is {MAX_BOARD_SIZE}"
            )));
        }
        let (queens, diagonals) = Default::default();
        Ok(Puzzle { size, queens, blocked: Blocked::None, diagonals, seed: None })
    }

    /// Gives a queen that every solution must have.
    ///
    /// # Errors
    /// If the square is off the board.
    pub fn add_queen(&mut self, square: Square) -> Result<&mut Self, Error> {
        self.require_on_board(square)?;
        self.queens.insert(square);
        Ok(self)
    }

    /// Keeps queens off a square. They still attack across it.
    ///
    /// # Errors
    /// If the square is off the board.
    pub fn block(&mut self, square: Square) -> Result<&mut Self, Error> {
        self.require_on_board(square)?;
        let size = self.size;
        match &mut self.blocked {
            Blocked::Dense(bits) => bits.insert((square.row * size + square.column) as usize),
            Blocked::Sparse(squares) => _ = squares.insert(square),
            Blocked::None if size > DENSE_SIZE => self.blocked = Blocked::Sparse([square].into()),
            Blocked::None => {
                self.blocked = Blocked::Dense(FixedBitSet::with_capacity((size * size) as usize));
                return self.block(square);
            }
        }
        Ok(self)
    }

    /// Keeps queens off a whole diagonal.
    ///
    /// # Errors
    /// If the board has no such diagonal.
    pub fn exclude(&mut self, diagonal: Diagonal) -> Result<&mut Self, Error> {
        let (Diagonal::Rising(number) | Diagonal::Falling(number)) = diagonal;
        let size = self.size;
        if number >= (2 * size).saturating_sub(1) {
            return Err(Error::Input(format!("a {size} by {size} board has no diagonal {number}")));
        }
        self.diagonals.insert(diagonal);
        Ok(self)
    }

    /// Asks for a varied solution, which the same seed repeats.
    pub fn set_seed(&mut self, seed: u64) -> &mut Self {
        self.seed = Some(seed);
        self
    }

    /// The side of the board.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// The given queens, from the top.
    pub fn queens(&self) -> impl ExactSizeIterator<Item = Square> + Clone {
        self.queens.iter().copied()
    }

    /// Whether the square is on the board, not blocked, and on no excluded diagonal. A given
    /// queen may still attack it.
    pub fn allows(&self, square: Square) -> bool {
        square.is_on(self.size)
            && !self.is_blocked(square)
            && !square.diagonals(self.size).iter().any(|line| self.diagonals.contains(line))
    }

    /// The seed for a solver's random choices, if one was set.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// Whether there is no constraint at all.
    pub(crate) fn is_unconstrained(&self) -> bool {
        self.queens.is_empty() && self.diagonals.is_empty() && matches!(self.blocked, Blocked::None)
    }

    /// How many rows have no given queen, and so how many queens are left to place.
    pub(super) fn open_rows(&self) -> usize {
        (self.size as usize).saturating_sub(self.queens.len())
    }

    /// Whether a given queen stands on `square`.
    pub(super) fn is_given(&self, square: Square) -> bool {
        self.queens.contains(&square)
    }

    /// Whether `square`, which must be on the board, is blocked. Diagonals do not count.
    #[inline]
    pub(super) fn is_blocked(&self, square: Square) -> bool {
        match &self.blocked {
            Blocked::None => false,
            Blocked::Dense(bits) => {
                bits.contains((square.row * self.size + square.column) as usize)
            }
            Blocked::Sparse(squares) => squares.contains(&square),
        }
    }

    /// Blocks every square but the `kept` ones, which is far quicker than one by one. The board
    /// must be small enough for a bit to each square.
    pub(super) fn block_all_but(&mut self, kept: &[Square]) {
        assert!(self.size <= DENSE_SIZE);
        let mut bits = FixedBitSet::with_capacity((self.size * self.size) as usize);
        bits.insert_range(..);
        for square in kept {
            bits.remove((square.row * self.size + square.column) as usize);
        }
        self.blocked = if bits.is_clear() { Blocked::None } else { Blocked::Dense(bits) };
    }

    /// How many squares are not blocked.
    pub(super) fn unblocked_squares(&self) -> u64 {
        let blocked = match &self.blocked {
            Blocked::None => 0,
            Blocked::Dense(bits) => bits.count_ones(..),
            Blocked::Sparse(squares) => squares.len(),
        };
        u64::from(self.size).pow(2) - blocked as u64
    }

    pub(super) fn excluded_diagonals(&self) -> impl Iterator<Item = Diagonal> {
        self.diagonals.iter().copied()
    }

    fn require_on_board(&self, square @ Square { row, column }: Square) -> Result<(), Error> {
        let size = self.size;
        if !square.is_on(size) {
            return Err(Error::Input(format!(
                "row {row}, column {column}, counting from 0, is off the {size} by {size} board"
            )));
        }
        Ok(())
    }
}
