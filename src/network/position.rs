//! A position that is valid by construction.

use std::fmt;

use super::{CHIPS, Color, IllegalMove, Move, Square, SquareSet};
use crate::Error;

/// The chips on the board and the side to move.
///
/// No chip is on a corner, in the wrong goal or on another chip, and no side has more than ten. A
/// position need not be reachable: published exercises have odd chip counts and groups of three.
///
/// As text it is eight rows of `.`, `W` and `B`, top to bottom, joined by `/`, then a space and
/// `w` or `b`; `start` reads as the empty board.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    /// White's chips, then Black's.
    chips: [SquareSet; 2],
    mover: Color,
}

/// Why some text, or some chips, are not a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PositionError {
    /// There are this many rows, not eight.
    RowCount(usize),
    /// The row with this `y` has this many squares, not eight.
    RowLength(u8, usize),
    /// This square holds a character that is no chip.
    UnknownChip(Square, char),
    /// The side to move is missing or unknown.
    UnknownMover,
    /// A chip is on this corner.
    Corner(Square),
    /// This side's chip is in its opponent's goal.
    WrongGoal(Color, Square),
    /// Both sides have a chip on this square.
    SharedSquare(Square),
    /// This side has this many chips.
    TooManyChips(Color, u32),
}

impl fmt::Display for PositionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RowCount(count) => write!(
                f,
                "a position is 'start', or 8 rows joined by '/' and then ' w' or ' b'; found {count} {rows}",
                rows = if *count == 1 { "row" } else { "rows" }
            ),
            Self::RowLength(row, length) => {
                write!(f, "row {row} (counting from 0) needs 8 squares, but has {length}")
            }
            Self::UnknownChip(square, chip) => {
                write!(f, "square {square} holds {chip:?}; expected '.', 'W' or 'B'")
            }
            Self::UnknownMover => write!(
                f,
                "the rows must be followed by a space and the side to move, 'w' or 'b', in one argument"
            ),
            Self::Corner(square) => write!(f, "the chip on {square} is on a corner"),
            Self::WrongGoal(color, square) => write!(
                f,
                "{color}'s chip on {square} is in {other}'s goal",
                other = color.opponent()
            ),
            Self::SharedSquare(square) => write!(f, "both sides have a chip on {square}"),
            Self::TooManyChips(color, count) => {
                write!(f, "{color} has {count} chips; the limit is ten")
            }
        }
    }
}

impl std::error::Error for PositionError {}

impl Position {
    /// The empty board, with White to move.
    pub const START: Position = Position { chips: [SquareSet::EMPTY; 2], mover: Color::White };

    /// The position with these chips.
    ///
    /// # Errors
    /// If a chip is on a corner, in the wrong goal, on another chip or beyond the tenth.
    pub fn new(white: SquareSet, black: SquareSet, mover: Color) -> Result<Self, PositionError> {
        let position = Position { chips: [white, black], mover };
        if let Some(square) = (position.occupied() & SquareSet::CORNERS).pop() {
            return Err(PositionError::Corner(square));
        }
        if let Some(square) = (white & black).pop() {
            return Err(PositionError::SharedSquare(square));
        }
        for color in Color::BOTH {
            let chips = position.chips(color);
            if let Some(square) = (chips & !color.territory()).pop() {
                return Err(PositionError::WrongGoal(color, square));
            }
            if chips.len() > CHIPS {
                return Err(PositionError::TooManyChips(color, chips.len()));
            }
        }
        Ok(position)
    }

    /// The side to move.
    #[inline(always)]
    pub fn mover(&self) -> Color {
        self.mover
    }

    /// Where one side's chips stand.
    #[inline(always)]
    pub fn chips(&self, color: Color) -> SquareSet {
        self.chips[color as usize]
    }

    /// The color of the chip on `square`, if there is one.
    pub fn chip_at(&self, square: Square) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.chips(color).contains(square))
    }

    /// Whether the mover has all ten chips on the board, and so steps instead of adding.
    pub fn must_step(&self) -> bool {
        self.chips(self.mover).len() == CHIPS
    }

    /// Whether the rules allow a move. A network that already stands makes no difference.
    ///
    /// # Errors
    /// The first rule that the move breaks.
    pub fn check(&self, mv: Move) -> Result<(), IllegalMove> {
        super::rules::check(self.mover, self.chips(self.mover), self.occupied(), mv)
    }

    /// Plays a move.
    ///
    /// # Errors
    /// As for [`check`](Self::check); the position is then unchanged.
    pub fn make(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.check(mv)?;
        *self = self.after(mv);
        Ok(())
    }

    /// Takes back the move that was made last.
    ///
    /// # Errors
    /// If `mv` cannot have led to this position, which is then unchanged.
    pub fn undo(&mut self, mv: Move) -> Result<(), Error> {
        let mover = self.mover.opponent();
        let mut chips = self.chips;
        chips[mover as usize] ^= mv.changed();
        let before = Position::new(chips[0], chips[1], mover).ok();
        *self = before
            .filter(|before| before.check(mv).is_ok())
            .ok_or_else(|| Error::Input(format!("{mv} cannot have been the last move")))?;
        Ok(())
    }

    /// Whether these squares, in this order or its reverse, are a network of `color`.
    pub fn is_network(&self, color: Color, squares: &[Square]) -> bool {
        super::rules::is_network(color, self.chips(color), self.occupied(), squares)
    }

    /// The position after a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn after(mut self, mv: Move) -> Position {
        self.chips[self.mover as usize] ^= mv.changed();
        Position { mover: self.mover.opponent(), ..self }
    }

    /// The squares that hold a chip of either color.
    pub(super) fn occupied(&self) -> SquareSet {
        self.chips[0] | self.chips[1]
    }
}
