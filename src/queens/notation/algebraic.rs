//! Squares as in chess: `d5`, with rank 1 at the bottom and files going on `z`, `aa`, `ab`.

use super::pieces::{Piece, Place, Token, is_digits, quote};
use crate::Error;
use crate::queens::{MAX_BOARD_SIZE, Square};

const EXPECTED: &str = "a square like d5";

/// What a `q` before a letter adds to its file: `qa` is file 443.
const Q_FILES: u32 = 17 * 26;

/// A square whose row is not known until the size of the board is.
#[derive(Clone, Copy)]
pub(super) struct Named {
    /// From 1.
    file: u32,
    rank: u32,
    /// Written like `Qd5`: a queen on d5, unless the board has files that begin with `q`.
    has_prefix: bool,
    place: Place,
}

impl Named {
    /// The smallest board that has this square.
    pub(super) fn extent(self) -> u32 {
        self.file.max(self.rank)
    }

    /// The square on a board of this size; otherwise where it was named, and why there is none.
    pub(super) fn on(mut self, size: u32) -> Result<Square, (Place, String)> {
        if self.has_prefix && size > Q_FILES {
            self.file += Q_FILES;
        }
        if self.extent() > size {
            let name = Square::new(0, self.file - 1).algebraic(self.rank);
            return Err((self.place, format!("{name} is off the {size} by {size} board")));
        }
        Ok(Square::new(size - self.rank, self.file - 1))
    }
}

/// The letters and the digits of a token that has the shape of a square.
pub(super) fn split(token: &str) -> Option<(&str, &str)> {
    let (file, rank) = token.split_at(token.bytes().position(|b| !b.is_ascii_alphabetic())?);
    (!file.is_empty() && is_digits(rank)).then_some((file, rank))
}

pub(super) fn parse(piece: &Piece) -> Result<Vec<Named>, Error> {
    let has_prefix = piece.tokens().all(|token| {
        split(token.text).is_some_and(|(file, rank)| {
            file.len() == 2 && file.starts_with(['Q', 'q']) && rank.len() <= 2
        })
    });
    piece.tokens().map(|token| parse_square(token, has_prefix)).collect()
}

fn parse_square(token: Token, has_prefix: bool) -> Result<Named, Error> {
    let (letters, digits) =
        split(&token.text[usize::from(has_prefix)..]).ok_or_else(|| token.unexpected(EXPECTED))?;
    let file = letters.bytes().fold(0u32, |file, letter| {
        file.saturating_mul(26).saturating_add((letter.to_ascii_lowercase() - b'a' + 1).into())
    });
    let named =
        Named { file, rank: token.number(digits, EXPECTED)?, has_prefix, place: token.place };
    let refuse = |cause: &str| Err(token.place.error(format!("{} {cause}", quote(token.text))));
    match named.rank {
        0 => refuse("is off the board: ranks count from 1"),
        _ if named.extent() > MAX_BOARD_SIZE => {
            refuse(&format!("is off the board: the limit of N is {MAX_BOARD_SIZE}"))
        }
        _ => Ok(named),
    }
}

/// The squares in the value of `flag`, on a board of this size.
pub(crate) fn parse_squares(flag: &str, text: &str, size: u32) -> Result<Vec<Square>, Error> {
    let piece = Piece { text: text.into(), start: Place { line: 1, column: 1 } };
    let square =
        |token| parse_square(token, false)?.on(size).map_err(|(at, cause)| at.error(cause));
    let squares: Result<_, _> = piece.tokens().map(square).collect();
    squares.map_err(|error| Error::Input(error.to_string().replacen("line 1", flag, 1)))
}
