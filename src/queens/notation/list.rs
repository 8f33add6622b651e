//! Lists of columns: `2 4 1 3`, `[1, 3, 0, 2]`, `2 _ _ 3`.
//!
//! A list's *base* is the number of the board's first column: 0 or 1.

use super::error::ParseError;
use super::tokens::Token;
use crate::queens::{MAX_BOARD_SIZE, Square};

/// Stands for the column of a row without a queen.
pub(super) const NO_QUEEN: u32 = u32::MAX;

/// Appends the entries of `token` to `columns`, as they are written.
pub(super) fn parse(token: &Token, columns: &mut Vec<u32>) -> Result<(), ParseError> {
    for word in token.words() {
        if word.follows_gap {
            return Err(word.place.error("an entry is missing before this; write _ for no queen"));
        }
        columns.push(match word.text {
            "_" | "." | "·" | "-" | "?" | "-1" => NO_QUEEN,
            text => word.number(text, "a column number").or_else(|e| decimal(text).ok_or(e))?,
        });
    }
    Ok(())
}

/// The value of a whole number that a spreadsheet or NumPy wrote as `4.0` or `4.0e+00`.
fn decimal(text: &str) -> Option<u32> {
    let value: f64 = text.parse().ok().filter(|_| text.contains(['.', '+']))?;
    (value.fract() == 0.0 && (0.0..=MAX_BOARD_SIZE.into()).contains(&value)).then_some(value as u32)
}

/// The queens of a list. A 0 in a list of base 1 wraps round to [`NO_QUEEN`], off any board.
pub(super) fn squares(columns: &[u32], base: u32) -> impl Iterator<Item = Square> + Clone {
    let queens = (0..).zip(columns).filter(|&(_, &column)| column != NO_QUEEN);
    queens.map(move |(row, column)| Square::new(row, column.wrapping_sub(base)))
}

/// The base that the values show: only a list from 0 has a 0, and only one from 1 has `size`.
pub(super) fn evident_base(columns: &[u32], size: u32) -> Option<u32> {
    match (columns.contains(&0), columns.contains(&size)) {
        (true, false) => Some(0),
        (false, true) => Some(1),
        _ => None,
    }
}

/// As [`evident_base`] for a list of given queens, in which a 0 might be a row without a queen.
pub(super) fn puzzle_base(columns: &[u32], size: u32) -> Option<u32> {
    let count = |value| columns.iter().filter(|&&column| column == value).count();
    let zeros = count(0);
    let empty_rows = count(NO_QUEEN);
    let is_full = zeros + empty_rows == 0 && columns.len() == size as usize;
    match evident_base(columns, size) {
        Some(base) if zeros <= 1 => Some(base),
        // The base makes no difference: no queens, or a full list that repeats a column.
        None if empty_rows == columns.len() || is_full => Some(1),
        _ => None,
    }
}
