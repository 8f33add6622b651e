//! Squares as in chess: `d5`. The letters are the *file*, or column, and go on `z`, `aa`, `ab`.
//! The number is the *rank*, or row, with rank 1 at the bottom.
//!
//! ```text
//! names = name+
//! name  = ["Q"] letter+ digit+
//! ```

use super::error::{ParseError, Place};
use super::list::{Kind, List};
use super::span::{Mismatch, Span, is_digits};
use crate::Error;
use crate::queens::{MAX_BOARD_SIZE, Square};

/// Whether `word` is like `Qd5`.
pub(super) fn has_piece_letter(word: &str) -> bool {
    matches!(word.as_bytes(), [b'Q' | b'q', b'A'..=b'z', b'0'..=b'9', ..]) && word.len() <= 4
}

/// The squares in `group`. A leading `Q` is the piece's letter only if every square has one.
pub(super) fn parse(group: Span<'_>) -> Result<List, Mismatch<'_>> {
    let has_piece_letters = group.words().all(|word| has_piece_letter(word.text));
    let mut list = List { kind: Kind::Names, has_piece_letters, ..List::default() };
    for word in group.words() {
        let text = &word.text[usize::from(has_piece_letters)..];
        let (letters, digits) =
            text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
        if letters.is_empty() || !is_digits(digits) {
            return Err(word.mismatch("expected a square like d5, found {}"));
        }
        let file = letters.bytes().fold(0u32, |file, letter| {
            file.saturating_mul(26).saturating_add((letter.to_ascii_lowercase() - b'a' + 1).into())
        });
        let rank = digits.parse().unwrap_or(u32::MAX);
        if rank == 0 || file.max(rank) > MAX_BOARD_SIZE {
            return Err(word.mismatch("{} is off the board: ranks count from 1, up to N"));
        }
        list.numbers.extend([rank, file]);
    }
    Ok(list)
}

/// The squares in one line of `text`, on a board of this size. An error calls the text `source`.
pub(crate) fn parse_squares(source: &str, text: &str, size: u32) -> Result<Vec<Square>, Error> {
    let square = |word: Span| {
        let name = parse(word)?;
        name.check_names(size).map_err(|cause| word.place.error(cause))?;
        Ok(name.queens(size, 1).next().expect("a word is one square"))
    };
    let words = Span { text, place: Place { line: 1, column: 1 } }.words();
    words.map(square).collect::<Result<_, _>>().map_err(|error| match error {
        ParseError::Malformed(at, why) => {
            Error::malformed(format!("{source}, column {}", at.column), why)
        }
        error => error.in_file(source.as_ref()),
    })
}
