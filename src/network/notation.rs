//! Moves and positions as text.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::{Color, Move, Position, PositionError, Square, SquareSet};

/// Why some text is not a move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseMoveError {
    /// It is neither one square nor two.
    Malformed,
    /// It names this column and row, of which one is past 7.
    OffBoard(u8, u8),
}

impl fmt::Display for ParseMoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed => {
                write!(f, "a move is a square like 34 (column, then row), or a step like 34-52")
            }
            Self::OffBoard(x, y) => {
                write!(f, "square {x}{y} is off the board: columns and rows go from 0 to 7")
            }
        }
    }
}

impl std::error::Error for ParseMoveError {}

impl FromStr for Move {
    type Err = ParseMoveError;

    /// Reads `34` or `34-52`, forgiving spaces, commas, parentheses and a missing dash. It also reads
    /// `[add to 34]` and `[step from 34 to 52]`, as Berkeley's course CS61B prints moves.
    fn from_str(text: &str) -> Result<Move, ParseMoveError> {
        let is_filler = |c: char| c.is_whitespace() || ",()[]".contains(c);
        let square = |x: u8, y: u8| {
            if !(x.is_ascii_digit() && y.is_ascii_digit()) {
                return Err(ParseMoveError::Malformed);
            }
            let (x, y) = (x - b'0', y - b'0');
            Square::new(x, y).ok_or(ParseMoveError::OffBoard(x, y))
        };
        let text = text.replace(is_filler, "").to_ascii_lowercase();
        match *text.as_bytes() {
            [x, y] | [b'a', b'd', b'd', b't', b'o', x, y] => Ok(Move::add(square(x, y)?)),
            [a, b, b'-', x, y] | [a, b, x, y] => Ok(Move::step(square(a, b)?, square(x, y)?)),
            [.., a, b, b't', b'o', x, y] if text.starts_with("stepfrom") && text.len() == 14 => {
                Ok(Move::step(square(a, b)?, square(x, y)?))
            }
            _ => Err(ParseMoveError::Malformed),
        }
    }
}

impl Move {
    /// Appends the move's name. This is much faster than `write!`, which matters when the moves of
    /// a million positions are listed.
    pub(crate) fn write_to(self, text: &mut String) {
        let push = |text: &mut String, square: Square| {
            text.push(char::from(b'0' + square.x()));
            text.push(char::from(b'0' + square.y()));
        };
        if let Some(from) = self.from() {
            push(text, from);
            text.push('-');
        }
        push(text, self.to());
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write_to(&mut text);
        f.pad(&text)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Position, PositionError> {
        let text = text.trim();
        if text == "start" {
            return Ok(Position::START);
        }
        let (board, mover) = text.split_once([' ', '\t']).unwrap_or((text, ""));
        let rows = board.bytes().filter(|&byte| byte == b'/').count() + 1;
        if rows != 8 {
            return Err(PositionError::RowCount(if board.is_empty() { 0 } else { rows }));
        }
        let (mut white, mut black) = (SquareSet::EMPTY, SquareSet::EMPTY);
        for (y, row) in (0..).zip(board.split('/')) {
            let length = row.chars().count();
            if length != 8 {
                return Err(PositionError::RowLength(y, length));
            }
            for (square, symbol) in (0..8).filter_map(|x| Square::new(x, y)).zip(row.chars()) {
                match symbol {
                    '.' => {}
                    'W' => white |= square.into(),
                    'B' => black |= square.into(),
                    _ => return Err(PositionError::UnknownChip(square, symbol)),
                }
            }
        }
        let mover = match mover.trim_start() {
            "w" => Color::White,
            "b" => Color::Black,
            _ => return Err(PositionError::UnknownMover),
        };
        Position::new(white, black, mover)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for y in 0..8 {
            for square in (0..8).filter_map(|x| Square::new(x, y)) {
                f.write_char(match self.chip_at(square) {
                    Some(Color::White) => 'W',
                    Some(Color::Black) => 'B',
                    None => '.',
                })?;
            }
            f.write_char(if y < 7 { '/' } else { ' ' })?;
        }
        f.write_char(if self.mover() == Color::White { 'w' } else { 'b' })
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
