//! The board field of Forsyth-Edwards notation (FEN), at any size.
//!
//! Rows go from the top, parted by `/`, and a number is a run of empty squares. So `1Q2/3Q/Q3/2Q1`
//! begins with the row `. Q . .`.

use super::board::SizedBoard;
use super::error::ParseError;
use super::pattern::Pattern;
use super::span::{Span, is_queen, is_separator};
use crate::queens::Square;

/// A word that is meant as FEN, if perhaps mistyped. A date like `1/2/2024` is not.
pub(super) static BOARD_FIELD: Pattern = Pattern::new(
    r"^ ( [\d/]* QUEEN [\d/] .* / | (\d*QUEEN\d* | \d+) / [\d/]* QUEEN | (\d+/){3} | 2/2$ | 3/3/3$ )",
);
/// What may follow the board: the fields about play, such as who moves, or a remark.
static REST: Pattern = Pattern::new(r"^ (\s+ [wb-] (\s+ [\w-]+){0,5})? [^\d/]* $");

/// The board in `text`, whose first word is a [`BOARD_FIELD`].
pub(super) fn parse(mut text: Span) -> Result<Box<SizedBoard>, ParseError> {
    text.take_while(is_separator);
    let field = text.take_while(|character| !is_separator(character));
    if !REST.matches(text.text) {
        return Err(text.error("expected one board on a line, found {}"));
    }
    let ranks = field.text.strip_suffix('/').unwrap_or(field.text).split('/');
    let mut board = SizedBoard::new(ranks.count(), field.place)?;
    let size = board.constraints.size();
    let mut rest = field;
    for row in 0..size {
        let start = rest.place;
        let mut width = 0u64;
        while let Some(first) = rest.text.chars().next().filter(|&first| first != '/') {
            let digits = rest.text.bytes().take_while(u8::is_ascii_digit).count();
            let run = rest.take(digits.max(first.len_utf8()));
            if is_queen(first) {
                board.queens.push(Square::new(row, width as u32));
                width += 1;
            } else {
                width += u64::from(run.number("expected Q or a number, found {}")?);
            }
        }
        if width != u64::from(size) {
            let cause = format!("this rank has {width} squares, but the board has {size} ranks");
            return Err(start.error(cause));
        }
        rest.take(rest.text.len().min(1));
    }
    Ok(board)
}
