//! Telling the notations apart.
//!
//! A piece is judged by most of its tokens, so that a row with one slip is still taken for a row,
//! and gets an error that points at the slip.

use super::grid::{is_cell, is_queen};
use super::pieces::{Piece, is_separator};
use super::{algebraic, param};

/// So many tokens, or characters of one, are enough to judge by.
const SAMPLE: usize = 64;

/// The words that may begin a line of text between two boards.
const HEADINGS: [&str; 6] = ["case", "solution", "board", "placement", "answer", "total"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Blank,
    Title,
    /// `case2`, `Solution 7:`
    Heading,
    /// `n = 8`, or a part of a `.param` file.
    Statement,
    Fen,
    Numbers,
    Squares,
    Cells,
}

pub(super) fn recognize(piece: &Piece) -> Kind {
    let mut tokens: Vec<_> = piece.tokens().take(SAMPLE).map(|token| token.text).collect();
    let Some(&first) = tokens.first() else {
        return if piece.text.trim() == "[]" { Kind::Numbers } else { Kind::Blank };
    };
    if param::starts_statement(piece) {
        return Kind::Statement;
    }
    if first.contains('/') && is_mostly(first, |c| c.is_ascii_digit() || is_queen(c) || c == '/') {
        return Kind::Fen;
    }
    if piece.text.contains(['=', '+'])
        && piece.text.chars().all(|c| "=+-".contains(c) || is_separator(c))
    {
        return Kind::Blank;
    }

    if let Some(at) = tokens.windows(3).position(is_dimensions) {
        tokens.drain(at..at + 3);
    }
    let [mut numbers, mut squares, mut cells, mut rules, mut words] = [0; 5];
    let (mut has_queen, mut starts_with_word) = (false, false);
    for (index, token) in tokens.into_iter().enumerate() {
        if token.contains(|c: char| c.is_ascii_digit()) && token.parse::<f64>().is_ok() {
            numbers += 1;
        } else if algebraic::split(token).is_some_and(|(file, _)| file.len() < 4 || index > 0) {
            squares += 1;
        } else if token.len() > 1 && token.chars().all(|c| "-*#_".contains(c)) {
            rules += 1;
        } else if is_mostly(token, is_cell) {
            cells += 1;
            has_queen |= token.contains(is_queen);
        } else if token.chars().filter(|c| c.is_alphabetic()).nth(1).is_some() {
            words += 1;
            starts_with_word |= index == 0;
        }
    }
    let data = numbers + squares + cells;
    let is_text = match words {
        0 => data + rules == 0,
        1 if data > 2 => false,
        _ => words >= data || starts_with_word,
    };
    match () {
        _ if is_text && is_heading(&piece.text) && !names_square(piece) => Kind::Heading,
        _ if is_text => Kind::Title,
        _ if squares > 0 && squares >= numbers.max(cells) => Kind::Squares,
        _ if numbers > 0 && !(has_queen && cells > numbers) => Kind::Numbers,
        _ => Kind::Cells,
    }
}

fn is_mostly(token: &str, is_usual: impl Fn(char) -> bool) -> bool {
    let sample = token.chars().take(SAMPLE);
    3 * sample.clone().filter(|&character| is_usual(character)).count() >= 2 * sample.count()
}

/// `4 x 4`, which is neither numbers nor a blocked square.
fn is_dimensions(tokens: &[&str]) -> bool {
    matches!(tokens, [rows, "x" | "X" | "×", columns]
        if rows == columns && rows.parse::<u32>().is_ok_and(|size| size > 1))
}

/// Whether text has a word like `d5`. `Q4` is more likely a question's number.
pub(super) fn names_square(piece: &Piece) -> bool {
    let mut squares = piece.tokens().filter_map(|token| algebraic::split(token.text));
    squares.any(|(file, _)| file.len() == 1 && !file.contains(is_queen))
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

pub(super) fn is_heading(text: &str) -> bool {
    let word = words(text).next();
    HEADINGS.iter().any(|heading| word.is_some_and(|word| word.eq_ignore_ascii_case(heading)))
}
