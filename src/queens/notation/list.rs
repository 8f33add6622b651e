//! Lists of columns: `2 4 1 3`, `[1, 3, 0, 2]`, `2 _ _ 3`.

use super::pieces::{Piece, Place};
use crate::Error;
use crate::queens::MAX_BOARD_SIZE;

/// Stands for the column of a row without a queen.
pub(super) const EMPTY: u32 = u32::MAX;

/// The value of a whole number that a spreadsheet or NumPy wrote as `4.0` or `4.0e+00`.
fn decimal(token: &str) -> Option<u32> {
    let value: f64 = token.parse().ok().filter(|_| token.contains(['.', '+']))?;
    (value.fract() == 0.0 && (0.0..=MAX_BOARD_SIZE.into()).contains(&value)).then_some(value as u32)
}

pub(super) fn parse(piece: &Piece, columns: &mut Vec<u32>) -> Result<(), Error> {
    for token in piece.tokens() {
        if token.follows_gap {
            return Err(token.place.error("an entry is missing before this; write _ for no queen"));
        }
        columns.push(match token.text {
            "_" | "." | "·" | "-" | "?" | "-1" => EMPTY,
            text => {
                token.number(text, "a column number").or_else(|error| decimal(text).ok_or(error))?
            }
        });
    }
    Ok(())
}

/// The base that the values show: only a list from 0 has a 0, and only one from 1 has `size`.
pub(super) fn evident_base(columns: &[u32], size: u32) -> Option<u32> {
    match (columns.contains(&0), columns.contains(&size)) {
        (true, false) => Some(0),
        (false, true) => Some(1),
        _ => None,
    }
}

/// The base of a list of given queens, in which a 0 might also be a row without a queen.
pub(super) fn puzzle_base(columns: &[u32], size: u32, place: Place) -> Result<u32, Error> {
    let count = |value| columns.iter().filter(|&&column| column == value).count();
    let (zeros, empty) = (count(0), count(EMPTY));
    match evident_base(columns, size) {
        Some(base) if zeros <= 1 => Ok(base),
        // The base makes no difference: no queens, or a full list that repeats a column.
        None if empty == columns.len() || zeros + empty == 0 && columns.len() == size as usize => {
            Ok(1)
        }
        _ => Err(place.error(
            "it is ambiguous whether these columns count from 0 or from 1; say which with \
             --base 0 or --base 1 (with --base 1, a 0 is a row without a queen)",
        )),
    }
}
