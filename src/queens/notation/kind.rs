//! Guessing the notation of a token.
//!
//! Each word of the token votes for what it looks like: a number, a square's name, squares of a
//! grid, or prose. So `2 4 one 3` is still taken for a list of columns, and gets an error that
//! points at `one`, while `My 4 queens` is taken for a title.

use super::characters::{UNDECODED, is_cell, is_queen, is_separator};
use super::tokens::Token;
use super::{algebraic, param};
use crate::text::is_undecodable;

/// Only the first so many words, or characters of one, have a vote: a line can be gigabytes long.
const SAMPLE: usize = 64;

/// The words that may begin a line of prose between two boards.
const HEADINGS: [&str; 6] = ["case", "solution", "board", "placement", "answer", "total"];

/// What a token seems to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Only separators, or a border like `+---+`.
    Blank,
    /// Prose, which is allowed only above the first board.
    Title,
    /// Prose that is allowed above any board: `case2`, `Solution 7:`.
    Heading,
    /// `n = 8`, or a part of a `.param` file.
    Statement,
    /// `1Q2/3Q/Q3/2Q1`
    Fen,
    /// `2 4 1 3`, or `0 1 0 0`
    Numbers,
    /// `b4 d3`
    Squares,
    /// `. Q . #`
    Cells,
}

pub(super) fn recognize(token: &Token) -> Kind {
    let mut words: Vec<_> = token.words().take(SAMPLE).map(|word| word.text).collect();
    let Some(&first) = words.first() else {
        return if token.text.trim() == "[]" { Kind::Numbers } else { Kind::Blank };
    };
    if param::starts_statement(token) {
        return Kind::Statement;
    }
    if first.contains('/') && is_mostly(first, |c| c.is_ascii_digit() || is_queen(c) || c == '/') {
        return Kind::Fen;
    }
    if token.text.contains(['=', '+'])
        && token.text.chars().all(|c| "=+-".contains(c) || is_separator(c))
    {
        return Kind::Blank;
    }

    if let Some(at) = words.windows(3).position(is_dimensions) {
        words.drain(at..at + 3);
    }
    // The votes. A ruled line, like `----`, may be a row of a grid or a decoration.
    let [mut numbers, mut squares, mut cells, mut ruled_lines, mut prose] = [0; 5];
    let mut has_queen = false;
    let mut starts_with_prose = false;
    for (index, word) in words.into_iter().enumerate() {
        if word.contains(|c: char| c.is_ascii_digit()) && word.parse::<f64>().is_ok() {
            numbers += 1;
        } else if algebraic::split(word).is_some_and(|(file, _)| file.len() < 4 || index > 0) {
            // A first word with four letters or more, like `case2`, is prose.
            squares += 1;
        } else if word.len() > 1 && word.chars().all(|c| "-*#_".contains(c)) {
            ruled_lines += 1;
        } else if is_mostly(word, is_cell) || is_undecodable_board(word) {
            cells += 1;
            has_queen |= word.contains(is_queen);
        } else if word.chars().filter(|&c| c.is_alphabetic() || c == UNDECODED).nth(1).is_some() {
            prose += 1;
            starts_with_prose |= index == 0;
        }
    }
    let data = numbers + squares + cells;
    let is_prose = match prose {
        0 => data + ruled_lines == 0,
        // One word of prose among several entries is a typing error.
        1 if data > 2 => false,
        _ => prose >= data || starts_with_prose,
    };
    match () {
        _ if is_prose && is_heading(&token.text) && !names_square(token) => Kind::Heading,
        _ if is_prose => Kind::Title,
        _ if squares > 0 && squares >= numbers.max(cells) => Kind::Squares,
        _ if numbers > 0 && !(has_queen && cells > numbers) => Kind::Numbers,
        _ => Kind::Cells,
    }
}

/// Whether at least two thirds of the characters of `word` are `expected`.
fn is_mostly(word: &str, expected: impl Fn(char) -> bool) -> bool {
    let sample = word.chars().take(SAMPLE);
    3 * sample.clone().filter(|&character| expected(character)).count() >= 2 * sample.count()
}

/// Whether `word` is part of a board that was saved in an old encoding, like `·Q··` in Latin-1.
/// Any other bytes that did not decode are taken for the letters of a title.
fn is_undecodable_board(word: &str) -> bool {
    let is_entry = |c: char| is_queen(c) || c.is_ascii_digit();
    is_undecodable(word)
        && word.contains(is_entry)
        && word.chars().all(|c| is_entry(c) || is_cell(c) || c == UNDECODED)
}

/// Whether three words are like `4 x 4`, which is neither numbers nor a blocked square.
fn is_dimensions(words: &[&str]) -> bool {
    // U+FFFD is what becomes of a `×` in Latin-1.
    matches!(words, [rows, "x" | "X" | "×" | "\u{fffd}", columns]
        if rows == columns && rows.parse::<u32>().is_ok_and(|size| size > 1))
}

/// Whether `token` has a word like `d5`. `Q4` is more likely a question's number.
pub(super) fn names_square(token: &Token) -> bool {
    let mut squares = token.words().filter_map(|word| algebraic::split(word.text));
    squares.any(|(file, _)| file.len() == 1 && !file.contains(is_queen))
}

/// The runs of letters in `text`: `case2:` has only `case`.
pub(super) fn letter_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|run| !run.is_empty())
}

/// Whether `text` begins with one of the [`HEADINGS`].
pub(super) fn is_heading(text: &str) -> bool {
    let first = letter_runs(text).next().unwrap_or_default();
    HEADINGS.iter().any(|heading| first.eq_ignore_ascii_case(heading))
}
