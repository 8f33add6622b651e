//! The labels before boards: `q = [2, 4, 1, 3]`, `Solution 1: b4 d3 a2 c1`.

use super::grid::is_queen;
use super::kind::{self, Kind};
use super::pieces::{Piece, Place, is_digits, quote};
use crate::Error;

/// A label that does not say that queens follow. It may be a misspelled `blocks`.
pub(super) struct Unknown {
    text: String,
    place: Place,
}

impl Unknown {
    pub(super) fn error(&self) -> Error {
        self.place.error(format_args!(
            "expected queens, blocks, init or diags before such a list, found {}",
            quote(&self.text)
        ))
    }
}

/// Drops the label of `piece`, if a board follows one. The caller must judge an unknown label.
pub(super) fn drop_from(piece: &mut Piece) -> Option<Unknown> {
    let end = piece.text.bytes().take(32).position(|byte| matches!(byte, b':' | b'='))?;
    let label = piece.text[..end].trim().to_owned();
    let rest = Piece { text: piece.text[end + 1..].to_owned(), start: piece.place(end + 1) };
    let mut words = kind::words(&label).map(str::to_lowercase);
    let heads_board = words.next().is_some_and(|word| {
        ["queen", "queens"].contains(&word.as_str()) || word != "total" && kind::is_heading(&word)
    });
    // `Board holes: a1` gives no queen.
    let is_known = heads_board && words.next().is_none();
    let is_list = rest.tokens().take(4).filter(|token| is_digits(token.text)).count() == 4
        || rest.text.trim_start().starts_with('[');
    if !(is_list || heads_board && is_board(&rest)) {
        return None;
    }
    let unknown = (!is_known).then(|| Unknown { text: label.clone(), place: piece.start });
    *piece = rest;
    unknown
}

fn is_board(rest: &Piece) -> bool {
    match kind::recognize(rest) {
        // One number, with or without a unit, is a count, a size or a time.
        Kind::Numbers => rest
            .tokens()
            .filter(|token| !token.text.chars().all(char::is_alphabetic))
            .nth(1)
            .is_some(),
        Kind::Squares | Kind::Fen => true,
        Kind::Cells => rest.text.contains(is_queen),
        _ => false,
    }
}
