//! CSPLib's `.param` files, which are statements in Essence', with or without `letting`.
//!
//! ```text
//! letting n = 8    letting blocks = [[row, column], ...]     from 1
//! letting n = 8    letting init = [[row, column], ...]       from 0
//! n = 8    numdiags = 2    diags = [[number, kind], ...]     from 0
//! ```

use std::collections::VecDeque;

use super::pieces::{Piece, Pieces, Place, Token, is_digits};
use super::written::Drawing;
use crate::Error;
use crate::queens::{Diagonal, Square};

const NAMES: [&str; 5] = ["n", "numdiags", "blocks", "init", "diags"];

/// Words and numbers, and each `[`, `]` or `=` alone. Commas and semicolons only separate.
fn split(piece: &Piece) -> impl Iterator<Item = Token<'_>> {
    let is_sign = |c: char| matches!(c, '[' | ']' | '=');
    let is_space = |c: char| c.is_whitespace() || matches!(c, ',' | ';');
    let (mut rest, mut place) = (piece.text.as_str(), piece.start);
    std::iter::from_fn(move || {
        let (spaces, from_token) = rest.split_at(rest.find(|c| !is_space(c))?);
        let end = from_token.find(|c| is_space(c) || is_sign(c)).unwrap_or(from_token.len());
        let (text, after) = from_token.split_at(end.max(1));
        place.column += spaces.chars().count();
        let token = Token { text, place, follows_gap: false };
        place.column += text.chars().count();
        rest = after;
        Some(token)
    })
}

fn is_any(token: Token, words: &[&str]) -> bool {
    words.iter().any(|word| token.text.eq_ignore_ascii_case(word))
}

pub(super) fn starts_statement(piece: &Piece) -> bool {
    if !piece.text.trim_start().starts_with(|c: char| c.is_ascii_alphabetic()) {
        return false;
    }
    match split(piece).take(4).collect::<Vec<_>>()[..] {
        [first, ..] if is_any(first, &["letting", "language"]) => true,
        // `N = 8 queens` is a title.
        [first, _, _, next] if is_any(first, &["n"]) && !is_any(next, &NAMES) => {
            is_any(next, &["letting"])
        }
        [name, sign, ..] => is_any(name, &NAMES) && sign.text == "=",
        _ => false,
    }
}

/// The size, if `piece` is no more than `n = 8`, which may also stand before other notations.
pub(super) fn size_alone(piece: &Piece) -> Result<Option<u32>, Error> {
    match split(piece).take(4).collect::<Vec<_>>()[..] {
        [name, _, size] if is_any(name, &["n"]) => size.number(size.text, "a size").map(Some),
        _ => Ok(None),
    }
}

/// The tokens of the rest of the input.
struct Stream<'a, 'b> {
    pieces: &'a mut Pieces<'b>,
    waiting: VecDeque<(String, Place)>,
    last: (String, Place),
}

impl Stream<'_, '_> {
    fn push(&mut self, piece: &Piece) {
        if !split(piece).next().is_some_and(|first| is_any(first, &["language"])) {
            self.waiting.extend(split(piece).map(|token| (token.text.into(), token.place)));
        }
    }

    fn is_at_end(&mut self) -> Result<bool, Error> {
        while self.waiting.is_empty() {
            let Some(piece) = self.pieces.next()? else { return Ok(true) };
            self.push(&piece);
        }
        Ok(false)
    }

    /// The next token, if it is as `expected`.
    fn take(&mut self, expected: &str, fits: impl Fn(Token) -> bool) -> Result<Token<'_>, Error> {
        self.is_at_end()?;
        self.last = self.waiting.pop_front().ok_or_else(|| {
            self.last.1.error(format_args!("expected {expected} after this, but the file ends"))
        })?;
        let token = Token { text: &self.last.0, place: self.last.1, follows_gap: false };
        if fits(token) { Ok(token) } else { Err(token.unexpected(expected)) }
    }

    fn number(&mut self) -> Result<(u32, Place), Error> {
        let token = self.take("a whole number", |token| is_digits(token.text))?;
        Ok((token.number(token.text, "a whole number")?, token.place))
    }

    fn pairs(&mut self) -> Result<Vec<(u32, u32, Place)>, Error> {
        self.take("[", |token| token.text == "[")?;
        let mut pairs = Vec::new();
        while self.take("a pair like [3, 5], or ]", |token| is_any(token, &["[", "]"]))?.text == "["
        {
            let ((first, place), (second, _)) = (self.number()?, self.number()?);
            self.take("] after two numbers", |token| token.text == "]")?;
            pairs.push((first, second, place));
        }
        Ok(pairs)
    }
}

/// Reads from `first` to the end of the input. `size` is from an earlier `n = 8`.
pub(super) fn parse(
    first: &Piece,
    pieces: &mut Pieces,
    mut size: Option<(u32, Place)>,
) -> Result<Drawing, Error> {
    let mut stream =
        Stream { pieces, waiting: VecDeque::new(), last: (String::new(), first.start) };
    stream.push(first);
    let (mut diagonal_count, mut blocks, mut init, mut diags) = (None, None, None, None);
    while !stream.is_at_end()? {
        let expected = "n, blocks, init, numdiags or diags";
        let name =
            stream.take(expected, |token| is_any(token, &NAMES) || is_any(token, &["letting"]))?;
        let (name, place) = (name.text.to_ascii_lowercase(), name.place);
        if name == "letting" {
            continue;
        }
        stream.take("=", |token| is_any(token, &["=", "be"]))?;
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
    let mut drawing = Drawing::new(size as usize).map_err(place.locate())?;
    for pair in blocks.into_iter().flatten() {
        drawing.constraints.block(square(pair, "blocks", 1, size)?)?;
    }
    for pair in init.into_iter().flatten() {
        drawing.queens.push(square(pair, "init", 0, size)?);
        drawing.base = 0;
    }
    let listed = diags.as_ref().map_or(0, Vec::len);
    if let Some((count, place)) = diagonal_count.filter(|&(count, _)| count as usize != listed) {
        return Err(place.error(format_args!("numdiags is {count}, but diags lists {listed}")));
    }
    let diagonals = diags.map(|pairs| pairs.into_iter().map(|pair| diagonal(pair, size)).collect());
    drawing.diagonals = diagonals.transpose()?;
    Ok(drawing)
}

fn square(pair: (u32, u32, Place), list: &str, base: u32, size: u32) -> Result<Square, Error> {
    let (row, column, place) = pair;
    let square = Square::new(row.wrapping_sub(base), column.wrapping_sub(base));
    square.is_on(size).then_some(square).ok_or_else(|| {
        place.error(format_args!(
            "[{row}, {column}] is off the {size} by {size} board; {list} counts from {base}"
        ))
    })
}

fn diagonal((number, kind, place): (u32, u32, Place), size: u32) -> Result<Diagonal, Error> {
    match kind {
        _ if number + 1 >= 2 * size => Err(place.error(format_args!(
            "a {size} by {size} board has no diagonal {number}; diags counts from 0"
        ))),
        0 => Ok(Diagonal::Falling(number)),
        1 => Ok(Diagonal::Rising(number)),
        _ => Err(place.error(format_args!("the kind of a diagonal is 0 or 1, not {kind}"))),
    }
}
