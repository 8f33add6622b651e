//! CSPLib's `.param` files: statements in the modelling language Essence', with or without
//! `letting`. Each kind of list has its own base.
//!
//! ```text
//! letting n = 8    letting blocks = [[row, column], ...]     from 1
//! letting n = 8    letting init = [[row, column], ...]       from 0
//! n = 8    numdiags = 2    diags = [[number, kind], ...]     from 0
//! ```

use super::board::SizedBoard;
use super::error::{ParseError, Place};
use super::pattern::Pattern;
use super::span::{Span, is_digits};
use crate::queens::{Diagonal, Square};

/// A line that begins with a statement. `N = 8 queens` is a title.
pub(super) static STATEMENT: Pattern = Pattern::new(
    r"^\s* (letting\s | (n \s*=\s* \d+ [\s,;]+)? (letting\s | (numdiags|blocks|init|diags) \s*=))",
);

/// A line that goes on with the statements above it.
pub(super) static CONTINUATION: Pattern =
    Pattern::new(r"^\s* ([\d\[\],;=] | $ | letting\b | be\b | \w+ \s*=)");

/// The words of a text of statements, in which each `[`, `]` and `=` is a word too.
struct Words<'a> {
    rest: Span<'a>,
    /// Where the last word began.
    last: Place,
}

impl<'a> Iterator for Words<'a> {
    type Item = Span<'a>;

    fn next(&mut self) -> Option<Span<'a>> {
        let is_sign = |c: char| matches!(c, '[' | ']' | '=');
        let is_space = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
        self.rest.take_while(is_space);
        let word = match self.rest.text.chars().next()? {
            first if is_sign(first) => self.rest.take(1),
            _ => self.rest.take_while(|c| !is_space(c) && !is_sign(c)),
        };
        self.last = word.place;
        Some(word)
    }
}

/// Two numbers in brackets, and the place of the first.
type Pair = ([u32; 2], Place);

impl<'a> Words<'a> {
    /// Takes the next word. If it does not `fit`, the error says what was `expected`.
    fn expect(&mut self, expected: &str, fit: fn(&str) -> bool) -> Result<Span<'a>, ParseError> {
        match self.next() {
            Some(word) if fit(word.text) => Ok(word),
            Some(word) => Err(word.error(&format!("expected {expected}, found {{}}"))),
            None => Err(self.last.error(format!("expected {expected} after this"))),
        }
    }

    fn number(&mut self) -> Result<(u32, Place), ParseError> {
        let word = self.expect("a whole number", is_digits)?;
        Ok((word.number("")?, word.place))
    }

    /// Takes a list like `[[1, 5], [2, 1]]`.
    fn pairs(&mut self) -> Result<Vec<Pair>, ParseError> {
        self.expect("[", |word| word == "[")?;
        let mut pairs = Vec::new();
        while self.expect("a pair like [3, 5], or ]", |word| word == "[" || word == "]")?.text
            == "["
        {
            let (first, place) = self.number()?;
            let (second, _) = self.number()?;
            self.expect("] after two numbers", |word| word == "]")?;
            pairs.push(([first, second], place));
        }
        Ok(pairs)
    }
}

/// The board that the statements in `text` describe. `size` is from an earlier `n = 8`.
pub(super) fn parse(
    text: Span,
    mut size: Option<(u32, Place)>,
) -> Result<Box<SizedBoard>, ParseError> {
    let mut words = Words { rest: text, last: text.place };
    let (mut diagonal_count, mut blocks, mut init, mut diags) = (None, None, None, None);
    while let Some(word) = words.find(|word| !word.text.eq_ignore_ascii_case("letting")) {
        let name = word.text.to_ascii_lowercase();
        if !["n", "numdiags", "blocks", "init", "diags"].contains(&name.as_str()) {
            return Err(word.error("expected n, blocks, init, numdiags or diags, found {}"));
        }
        words.expect("=", |word| word == "=" || word.eq_ignore_ascii_case("be"))?;
        let is_repeated = match name.as_str() {
            "n" => size.replace(words.number()?).is_some(),
            "numdiags" => diagonal_count.replace(words.number()?).is_some(),
            "blocks" => blocks.replace(words.pairs()?).is_some(),
            "init" => init.replace(words.pairs()?).is_some(),
            _ => diags.replace(words.pairs()?).is_some(),
        };
        if is_repeated {
            return Err(word.place.error(format_args!("{name} is set twice")));
        }
    }

    let (size, place) = size.ok_or_else(|| text.place.error("the file does not set n"))?;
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
    let ([row, column], place) = pair;
    let square = Square::new(row.wrapping_sub(base), column.wrapping_sub(base));
    square.is_on(size).then_some(square).ok_or_else(|| {
        place.error(format_args!(
            "[{row}, {column}] is off the {size} by {size} board; {list} counts from {base}"
        ))
    })
}

/// The diagonal of an entry of `diags`.
fn diagonal(([number, kind], place): Pair, size: u32) -> Result<Diagonal, ParseError> {
    match kind {
        _ if number + 1 >= 2 * size => Err(place.error(format_args!(
            "a {size} by {size} board has no diagonal {number}; diags counts from 0"
        ))),
        0 => Ok(Diagonal::Falling(number)),
        1 => Ok(Diagonal::Rising(number)),
        _ => Err(place.error(format_args!("the kind of a diagonal is 0 or 1, not {kind}"))),
    }
}
