//! The board field of Forsyth-Edwards notation, at any size: `1Q2/3Q/Q3/2Q1`.

use super::grid::is_queen;
use super::pieces::{Piece, Place, Token};
use super::written::Drawing;
use crate::Error;
use crate::queens::Square;

pub(super) fn parse(piece: &Piece) -> Result<Drawing, Error> {
    let mut tokens = piece.tokens();
    let board = tokens.next().expect("a piece in FEN has a token");
    // The other fields are about play: who moves, castling and so on.
    if let Some(extra) = tokens.find(|token| token.text.contains('/')) {
        return Err(extra.unexpected("one board on a line"));
    }
    let ranks = board.text.strip_suffix('/').unwrap_or(board.text).split('/');
    let mut drawing = Drawing::new(ranks.clone().count()).map_err(board.place.locate())?;
    let (size, mut place) = (drawing.constraints.size(), board.place);
    for (row, mut rest) in (0..).zip(ranks) {
        let (start, mut width) = (place, 0u64);
        while let Some(first) = rest.chars().next() {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let (text, after) = rest.split_at(digits.max(first.len_utf8()));
            if is_queen(first) {
                drawing.queens.push(Square::new(row, width as u32));
                width += 1;
            } else {
                let token = Token { text, place, follows_gap: false };
                width += u64::from(token.number(text, "Q or a number of empty squares")?);
            }
            (rest, place) = (after, Place { column: place.column + digits.max(1), ..place });
        }
        if width != u64::from(size) {
            return Err(start.error(format_args!(
                "this rank has {width} squares, but the board has {size} ranks"
            )));
        }
        place.column += 1;
    }
    Ok(drawing)
}
