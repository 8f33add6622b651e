//! The rows of a drawn board, spaced or not, and of a 0/1 matrix.

use super::pieces::{Piece, Place, Token, is_separator, quote};
use crate::Error;

pub(super) fn is_queen(character: char) -> bool {
    matches!(character, 'Q' | 'q' | '♛' | '♕')
}

fn is_blocked(character: char) -> bool {
    matches!(character, '*' | '#' | 'x' | 'X')
}

pub(super) fn is_cell(character: char) -> bool {
    matches!(character, '.' | '·' | '-' | '_') || is_queen(character) || is_blocked(character)
}

#[derive(Clone, Default)]
pub(super) struct Row {
    pub(super) width: usize,
    pub(super) queens: Vec<u32>,
    pub(super) blocked: Vec<u32>,
    /// It could as well be a comment or a ruled line, and is one if its width does not fit.
    pub(super) is_doubtful: bool,
}

impl Row {
    /// A row of a matrix, if `entries` are all 0 or 1.
    pub(super) fn of_bits(entries: impl Iterator<Item = u32>) -> Option<Row> {
        let mut row = Row::default();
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
    pub(super) fn of_digits(text: &str) -> Option<Row> {
        Row::of_bits(text.bytes().map(|digit| digit.wrapping_sub(b'0').into()))
    }
}

/// The row in `piece`; or all rows, if it is a whole board like `[".Q..", "...Q", "Q...", "..Q."]`.
pub(super) fn parse(piece: &Piece) -> Result<Vec<Row>, Error> {
    let count = piece.tokens().count();
    if count > 1 && piece.tokens().all(|token| token.text.chars().count() == count) {
        return piece.tokens().map(|token| parse_row([token].into_iter())).collect();
    }
    let (mut row, text) = (parse_row(piece.tokens())?, piece.text.trim_matches(is_separator));
    let is_rule = [b'-', b'_', b'*'].iter().any(|&rule| text.bytes().all(|byte| byte == rule));
    row.is_doubtful = text.starts_with('#') || is_rule;
    Ok(vec![row])
}

fn parse_row<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Result<Row, Error> {
    let mut row = Row::default();
    for token in tokens {
        if token.follows_gap {
            return Err(token.place.error("a square is missing before this; write . for empty"));
        }
        for (index, character) in token.text.chars().enumerate() {
            if is_queen(character) {
                row.queens.push(row.width as u32);
            } else if is_blocked(character) {
                row.blocked.push(row.width as u32);
            } else if !is_cell(character) {
                let place = Place { column: token.place.column + index, ..token.place };
                return Err(place.error(format_args!(
                    "expected a square (Q; or . · - _ for empty; or * # x for blocked), found {}",
                    quote(&character.to_string())
                )));
            }
            row.width += 1;
        }
    }
    Ok(row)
}
