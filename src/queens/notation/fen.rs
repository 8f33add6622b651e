//! The board field of Forsyth-Edwards notation (FEN), at any size.
//!
//! Rows go from the top, parted by `/`, and a number is a run of empty squares. So `1Q2/3Q/Q3/2Q1`
//! begins with the row `. Q . .`.

use super::board::SizedBoard;
use super::characters::is_queen;
use super::error::ParseError;
use super::tokens::{Token, Word};
use crate::queens::Square;

pub(super) fn parse(token: &Token) -> Result<SizedBoard, ParseError> {
    let mut words = token.words();
    let field = words.next().expect("a token in FEN has a word");
    // The other fields are about play: who moves, castling and so on.
    if let Some(extra) = words.find(|word| word.text.contains('/')) {
        return Err(extra.unexpected("one board on a line"));
    }
    let ranks = field.text.strip_suffix('/').unwrap_or(field.text).split('/');
    let mut board = SizedBoard::new(ranks.clone().count(), field.place)?;
    let size = board.constraints.size();
    let mut place = field.place;
    for (row, mut rest) in (0..).zip(ranks) {
        let start = place;
        let mut width = 0u64;
        while let Some(first) = rest.chars().next() {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let (text, after) = rest.split_at(digits.max(first.len_utf8()));
            if is_queen(first) {
                board.queens.push(Square::new(row, width as u32));
                width += 1;
            } else {
                let run = Word { text, place, follows_gap: false };
                width += u64::from(run.number(text, "Q or a number of empty squares")?);
            }
            rest = after;
            place.column += digits.max(1);
        }
        if width != u64::from(size) {
            let cause = format!("this rank has {width} squares, but the board has {size} ranks");
            return Err(start.error(cause));
        }
        place.column += 1;
    }
    Ok(board)
}
