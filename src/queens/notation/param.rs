//! CSPLib's `.param` files: statements in the modelling language Essence', with or without
//! `letting`. Each kind of list has its own base.
//!
//! ```text
//! letting n = 8    letting blocks = [[row, column], ...]     from 1
//! letting n = 8    letting init = [[row, column], ...]       from 0
//! n = 8    numdiags = 2    diags = [[number, kind], ...]     from 0
//! ```

use std::collections::VecDeque;

use super::board::SizedBoard;
use super::characters::is_digits;
use super::error::{ParseError, Place};
use super::tokens::{Token, Tokens, Word};
use crate::queens::{Diagonal, Square};

/// The names that a statement can set.
const NAMES: [&str; 5] = ["n", "numdiags", "blocks", "init", "diags"];

/// The words of a statement. Unlike in [`Token::words`], each `[`, `]` and `=` is a word too.
fn split(token: &Token) -> impl Iterator<Item = Word<'_>> {
    let is_sign = |c: char| matches!(c, '[' | ']' | '=');
    let is_space = |c: char| c.is_whitespace() || matches!(c, ',' | ';');
    let mut rest = token.text.as_str();
    let mut place = token.start;
    std::iter::from_fn(move || {
        let (spaces, from_word) = rest.split_at(rest.find(|c| !is_space(c))?);
        let end = from_word.find(|c| is_space(c) || is_sign(c)).unwrap_or(from_word.len());
        let (text, after) = from_word.split_at(end.max(1));
        place.column += spaces.chars().count();
        let word = Word { text, place, follows_gap: false };
        place.column += text.chars().count();
        rest = after;
        Some(word)
    })
}

/// Whether `word` is one of `choices`, in any letter case.
fn is_any(word: Word, choices: &[&str]) -> bool {
    choices.iter().any(|choice| word.text.eq_ignore_ascii_case(choice))
}

/// Whether `token` begins like `letting ...` or `blocks = ...`.
pub(super) fn starts_statement(token: &Token) -> bool {
    if !token.text.trim_start().starts_with(|c: char| c.is_ascii_alphabetic()) {
        return false;
    }
    match split(token).take(4).collect::<Vec<_>>()[..] {
        [first, ..] if is_any(first, &["letting", "language"]) => true,
        // `N = 8 queens` is a title.
        [first, _, _, next] if is_any(first, &["n"]) && !is_any(next, &NAMES) => {
            is_any(next, &["letting"])
        }
        [name, sign, ..] => is_any(name, &NAMES) && sign.text == "=",
        _ => false,
    }
}

/// The size, if `token` is no more than `n = 8`, which may also stand before other notations.
pub(super) fn size_alone(token: &Token) -> Result<Option<u32>, ParseError> {
    match split(token).take(4).collect::<Vec<_>>()[..] {
        [name, _, size] if is_any(name, &["n"]) => size.number(size.text, "a size").map(Some),
        _ => Ok(None),
    }
}

/// Two numbers in brackets, and the place of the first.
struct Pair {
    numbers: [u32; 2],
    place: Place,
}

/// The words of the rest of the input, across lines.
struct WordStream<'a, 'b> {
    tokens: &'a mut Tokens<'b>,
    /// The words of the current token that have not been taken yet.
    waiting: VecDeque<(String, Place)>,
    /// The last word taken.
    last: (String, Place),
}

impl WordStream<'_, '_> {
    /// Queues the words of `token`, unless it is the header `language ESSENCE' 1.0`.
    fn push(&mut self, token: &Token) {
        if !split(token).next().is_some_and(|first| is_any(first, &["language"])) {
            self.waiting.extend(split(token).map(|word| (word.text.into(), word.place)));
        }
    }

    fn is_at_end(&mut self) -> Result<bool, ParseError> {
        while self.waiting.is_empty() {
            let Some(token) = self.tokens.next()? else { return Ok(true) };
            self.push(&token);
        }
        Ok(false)
    }

    /// Takes the next word. If it does not `fit`, the error says what was `expected`.
    fn take(&mut self, expected: &str, fit: impl Fn(Word) -> bool) -> Result<Word<'_>, ParseError> {
        self.is_at_end()?;
        self.last = self.waiting.pop_front().ok_or_else(|| {
            self.last.1.error(format_args!("expected {expected} after this, but the file ends"))
        })?;
        let word = Word { text: &self.last.0, place: self.last.1, follows_gap: false };
        if fit(word) { Ok(word) } else { Err(word.unexpected(expected)) }
    }

    fn number(&mut self) -> Result<(u32, Place), ParseError> {
        let word = self.take("a whole number", |word| is_digits(word.text))?;
        Ok((word.number(word.text, "a whole number")?, word.place))
    }

    /// Takes a list like `[[1, 5], [2, 1]]`.
    fn pairs(&mut self) -> Result<Vec<Pair>, ParseError> {
        self.take("[", |word| word.text == "[")?;
        let mut pairs = Vec::new();
        while self.take("a pair like [3, 5], or ]", |word| is_any(word, &["[", "]"]))?.text == "[" {
            let (first, place) = self.number()?;
            let (second, _) = self.number()?;
            self.take("] after two numbers", |word| word.text == "]")?;
            pairs.push(Pair { numbers: [first, second], place });
        }
        Ok(pairs)
    }
}

/// Reads from `first` to the end of the input. `size` is from an earlier `n = 8`.
pub(super) fn parse(
    first: &Token,
    tokens: &mut Tokens,
    mut size: Option<(u32, Place)>,
) -> Result<SizedBoard, ParseError> {
    let mut stream =
        WordStream { tokens, waiting: VecDeque::new(), last: (String::new(), first.start) };
    stream.push(first);
    let (mut diagonal_count, mut blocks, mut init, mut diags) = (None, None, None, None);
    while !stream.is_at_end()? {
        let expected = "n, blocks, init, numdiags or diags";
        let name =
            stream.take(expected, |word| is_any(word, &NAMES) || is_any(word, &["letting"]))?;
        let place = name.place;
        let name = name.text.to_ascii_lowercase();
        if name == "letting" {
            continue;
        }
        stream.take("=", |word| is_any(word, &["=", "be"]))?;
        let is_repeated = match name.as_str() {
            "n" => size.replace(stream.number()?).is_some(),
            "numdiags" => diagonal_count.replace(stream.number()?).is_some(),
            "blocks" => blocks.replace(stream.pairs()?).is_some(),
            "init" => init.replace(stream.pairs()?).is_some(),
            _ => diags.replace(stream.pairs()?).is_some(),
        };
        if is_repeated {
            return Err(place.error(format_args!("{name} is set twice")));
        }
    }

    let (size, place) = size.ok_or_else(|| first.start.error("the file does not set n"))?;
    let mut board = SizedBoard::new(size as usize, place)?;
    for pair in blocks.into_iter().flatten() {
        let blocked = square(pair, "blocks", 1, size)?;
        board.constraints.block(blocked).map_err(|error| place.error(error))?;
    }
    for pair in init.into_iter().flatten() {
        board.queens.push(square(pair, "init", 0, size)?);
        board.base = 0;
    }
    let listed = diags.as_ref().map_or(0, Vec::len);
    if let Some((count, place)) = diagonal_count.filter(|&(count, _)| count as usize != listed) {
        return Err(place.error(format_args!("numdiags is {count}, but diags lists {listed}")));
    }
    let diagonals = diags.map(|pairs| pairs.into_iter().map(|pair| diagonal(pair, size)).collect());
    board.diagonals = diagonals.transpose()?;
    Ok(board)
}

/// The square of an entry of `list`, which counts from `base`.
fn square(pair: Pair, list: &str, base: u32, size: u32) -> Result<Square, ParseError> {
    let Pair { numbers: [row, column], place } = pair;
    let square = Square::new(row.wrapping_sub(base), column.wrapping_sub(base));
    square.is_on(size).then_some(square).ok_or_else(|| {
        place.error(format_args!(
            "[{row}, {column}] is off the {size} by {size} board; {list} counts from {base}"
        ))
    })
}

/// The diagonal of an entry of `diags`.
fn diagonal(pair: Pair, size: u32) -> Result<Diagonal, ParseError> {
    let Pair { numbers: [number, kind], place } = pair;
    match kind {
        _ if number + 1 >= 2 * size => Err(place.error(format_args!(
            "a {size} by {size} board has no diagonal {number}; diags counts from 0"
        ))),
        0 => Ok(Diagonal::Falling(number)),
        1 => Ok(Diagonal::Rising(number)),
        _ => Err(place.error(format_args!("the kind of a diagonal is 0 or 1, not {kind}"))),
    }
}
