//! The rows of a drawn board, `. Q . #` or `.Q.#`, and of a matrix, `0 1 0 0` or `0100`.

use super::characters::{is_blocked, is_cell, is_queen, is_separator};
use super::error::ParseError;
use super::tokens::{Token, Word};

const EXPECTED: &str = "a square (Q; or . · - _ for empty; or * # x for blocked)";

/// One row of a grid or a matrix.
#[derive(Clone, Default)]
pub(super) struct GridRow {
    /// The number of squares.
    pub(super) width: usize,
    /// The columns of the queens, from 0.
    pub(super) queens: Vec<u32>,
    /// The columns of the blocked squares, from 0.
    pub(super) blocked: Vec<u32>,
    /// `####` or `----` may be a row, or a decoration. It is skipped if its width does not fit.
    pub(super) may_be_decoration: bool,
}

impl GridRow {
    /// A row of a matrix, if `entries` are all 0 or 1.
    pub(super) fn from_bits(entries: impl Iterator<Item = u32>) -> Option<GridRow> {
        let mut row = GridRow::default();
        for entry in entries {
            match entry {
                0 => {}
                1 => row.queens.push(row.width as u32),
                _ => return None,
            }
            row.width += 1;
        }
        Some(row)
    }

    /// A row of a matrix without spaces: `0100`.
    pub(super) fn from_digits(text: &str) -> Option<GridRow> {
        GridRow::from_bits(text.bytes().map(|digit| digit.wrapping_sub(b'0').into()))
    }
}

/// The row in `token`; or all rows, if it is a whole board like `[".Q..", "...Q", "Q...", "..Q."]`.
pub(super) fn parse(token: &Token) -> Result<Vec<GridRow>, ParseError> {
    if let Some(error) = token.start.encoding_error(&token.text) {
        return Err(error);
    }
    let count = token.words().count();
    if count > 1 && token.words().all(|word| word.text.chars().count() == count) {
        return token.words().map(|word| parse_row([word].into_iter())).collect();
    }
    let text = token.text.trim_matches(is_separator);
    let is_ruled_line = b"-_*".iter().any(|&stroke| text.bytes().all(|byte| byte == stroke));
    let may_be_decoration = text.starts_with('#') || is_ruled_line;
    Ok(vec![GridRow { may_be_decoration, ..parse_row(token.words())? }])
}

fn parse_row<'a>(words: impl Iterator<Item = Word<'a>>) -> Result<GridRow, ParseError> {
    let mut row = GridRow::default();
    for word in words {
        if word.follows_gap {
            return Err(word.place.error("a square is missing before this; write . for empty"));
        }
        for (index, character) in word.text.chars().enumerate() {
            if is_queen(character) {
                row.queens.push(row.width as u32);
            } else if is_blocked(character) {
                row.blocked.push(row.width as u32);
            } else if !is_cell(character) {
                let text = &character.to_string();
                return Err(
                    Word { text, place: word.place.plus(index), ..word }.unexpected(EXPECTED)
                );
            }
            row.width += 1;
        }
    }
    Ok(row)
}
