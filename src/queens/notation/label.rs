//! The labels before boards: `q = [2, 4, 1, 3]`, `Solution 1: b4 d3 a2 c1`.

use super::characters::{UNDECODED, is_digits, is_queen};
use super::error::{ParseError, quote};
use super::kind::{self, Kind};
use super::tokens::Token;

/// The `:` or `=` of a label is among the first so many bytes of its token.
const MAX_LABEL_BYTES: usize = 32;
/// So many numbers after any label are a board: no shorter list, but `1`, is a solution.
const LIST_LENGTH: usize = 4;

/// Removes the label from `token`, if a board follows one.
///
/// A label that does not say that queens follow may be a misspelled `blocks`. Then this returns
/// the error to give if the list turns out to look like constraints.
pub(super) fn strip(token: &mut Token) -> Option<ParseError> {
    let end = token.text.bytes().take(MAX_LABEL_BYTES).position(|b| matches!(b, b':' | b'='))?;
    let label = &token.text[..end];
    let rest = Token { text: token.text[end + 1..].to_owned(), start: token.place(end + 1) };
    let names: Vec<_> = kind::letter_runs(label).map(str::to_lowercase).collect();
    let announces_board = names.first().is_some_and(|name| {
        ["queen", "queens"].contains(&name.as_str()) || name != "total" && kind::is_heading(name)
    });
    // A second name may change the meaning: `Board holes: a1` gives no queen.
    let means_queens = announces_board && names.len() == 1;
    let numbers = rest.words().take(LIST_LENGTH).filter(|word| is_digits(word.text)).count();
    let is_list = numbers == LIST_LENGTH || rest.text.trim_start().starts_with('[');
    if !(is_list || announces_board && is_board(&rest)) {
        return None;
    }
    let error = (!means_queens).then(|| {
        let found = quote(label.trim());
        let cause =
            format!("expected queens, blocks, init or diags before such a list, found {found}");
        token.start.encoding_error(label).unwrap_or_else(|| token.start.error(cause))
    });
    *token = rest;
    error
}

/// Whether the text after a label like `Solution 1:` is a board, and not a remark.
fn is_board(rest: &Token) -> bool {
    match kind::recognize(rest) {
        // One number, with or without a unit, is a count, a size or a time.
        Kind::Numbers => {
            let is_unit = |text: &str| text.chars().all(|c| c.is_alphabetic() || c == UNDECODED);
            rest.words().filter(|word| !is_unit(word.text)).nth(1).is_some()
        }
        Kind::Squares | Kind::Fen => true,
        Kind::Cells => rest.text.contains(is_queen),
        _ => false,
    }
}
