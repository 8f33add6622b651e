//! Squares as in chess: `d5`. The letters are the *file*, or column, and go on `z`, `aa`, `ab`.
//! The number is the *rank*, or row, with rank 1 at the bottom.

use super::characters::is_digits;
use super::error::{ParseError, Place, quote};
use super::tokens::{Token, Word};
use crate::Error;
use crate::queens::{MAX_BOARD_SIZE, Square};

const EXPECTED: &str = "a square like d5";

/// The number of files before `qa`. `q` is the 17th letter.
const FILES_BEFORE_QA: u32 = 17 * 26;

/// A square as it was named. Its row is not known until the size of the board is.
#[derive(Clone, Copy)]
pub(super) struct SquareName {
    /// From 1.
    file: u32,
    rank: u32,
    /// Written like `Qd5`: a queen on d5, unless the board has files that begin with `q`.
    has_piece_letter: bool,
    pub(super) place: Place,
}

impl SquareName {
    /// The size of the smallest board that has this square.
    pub(super) fn min_size(self) -> u32 {
        self.file.max(self.rank)
    }

    /// The square on a board of this size, or the reason why there is none.
    pub(super) fn on_board(mut self, size: u32) -> Result<Square, String> {
        if self.has_piece_letter && size > FILES_BEFORE_QA {
            self.file += FILES_BEFORE_QA;
        }
        if self.min_size() > size {
            let name = Square::new(0, self.file - 1).algebraic(self.rank);
            return Err(format!("{name} is off the {size} by {size} board"));
        }
        Ok(Square::new(size - self.rank, self.file - 1))
    }
}

/// The size of the smallest board that has all these squares.
pub(super) fn min_size(names: &[SquareName]) -> u32 {
    names.iter().map(|name| name.min_size()).max().unwrap_or(0)
}

/// The letters and the digits of a word that has the shape of a square's name.
pub(super) fn split(word: &str) -> Option<(&str, &str)> {
    let (file, rank) = word.split_at(word.bytes().position(|b| !b.is_ascii_alphabetic())?);
    (!file.is_empty() && is_digits(rank)).then_some((file, rank))
}

/// The squares in `token`. A leading `Q` is the piece's letter only if every square has one.
pub(super) fn parse(token: &Token) -> Result<Vec<SquareName>, ParseError> {
    let has_piece_letters = token.words().all(|word| {
        split(word.text).is_some_and(|(file, rank)| {
            file.len() == 2 && file.starts_with(['Q', 'q']) && rank.len() <= 2
        })
    });
    token.words().map(|word| parse_name(word, has_piece_letters)).collect()
}

fn parse_name(word: Word, has_piece_letter: bool) -> Result<SquareName, ParseError> {
    let text = &word.text[usize::from(has_piece_letter)..];
    let (letters, digits) = split(text).ok_or_else(|| word.unexpected(EXPECTED))?;
    let file = letters.bytes().fold(0u32, |file, letter| {
        file.saturating_mul(26).saturating_add((letter.to_ascii_lowercase() - b'a' + 1).into())
    });
    let rank = word.number(digits, EXPECTED)?;
    let off_board = |why| word.place.error(format!("{} is off the board: {why}", quote(word.text)));
    if rank == 0 {
        return Err(off_board("ranks count from 1".into()));
    }
    if file.max(rank) > MAX_BOARD_SIZE {
        return Err(off_board(format!("the limit of N is {MAX_BOARD_SIZE}")));
    }
    Ok(SquareName { file, rank, has_piece_letter, place: word.place })
}

/// The squares in one line of `text`, on a board of this size. An error calls the text `source`.
pub(crate) fn parse_squares(source: &str, text: &str, size: u32) -> Result<Vec<Square>, Error> {
    let token = Token { text: text.into(), start: Place::START };
    let square =
        |word| parse_name(word, false)?.on_board(size).map_err(|why| word.place.error(why));
    token.words().map(square).collect::<Result<_, _>>().map_err(|error| match error {
        ParseError::Malformed(at, why) => {
            Error::malformed(format!("{source}, column {}", at.column), why)
        }
        error => Error::malformed(source, error),
    })
}
