//! Lines to tokens, and tokens to words.

use super::characters::{is_digits, is_separator};
use super::comment::comment_start;
use super::error::{ParseError, Place, quote};
use super::lines::Lines;
use crate::queens::MAX_BOARD_SIZE;

/// The unit whose notation is recognized: a line without its comment, or the part of one up to a
/// closing bracket. Cutting there makes a nested list read alike on one line or on many.
pub(super) struct Token {
    pub(super) text: String,
    pub(super) start: Place,
}

/// The characters between two separators of a token: `[2, 4]` has the words `2` and `4`.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    pub(super) place: Place,
    /// Whether an entry is missing before this word, as in `2,,4`, or in `,4` at a line's start.
    pub(super) follows_gap: bool,
}

impl Token {
    pub(super) fn words(&self) -> impl Iterator<Item = Word<'_>> + Clone {
        let mut characters = self.text.char_indices().peekable();
        let mut next_place = self.start;
        let mut is_first = true;
        std::iter::from_fn(move || {
            let mut commas = 0;
            while let Some((_, separator)) = characters.next_if(|&(_, next)| is_separator(next)) {
                commas += usize::from(matches!(separator, ',' | ';'));
                next_place.column += 1;
            }
            let start = characters.peek()?.0;
            let place = next_place;
            while characters.next_if(|&(_, next)| !is_separator(next)).is_some() {
                next_place.column += 1;
            }
            let end = characters.peek().map_or(self.text.len(), |&(end, _)| end);
            let follows_gap =
                if is_first { commas > 0 && self.start.column == 1 } else { commas > 1 };
            is_first = false;
            Some(Word { text: &self.text[start..end], place, follows_gap })
        })
    }

    /// The place of the character at this byte.
    pub(super) fn place(&self, offset: usize) -> Place {
        self.start.plus(self.text[..offset].chars().count())
    }

    /// Whether it ends with a closing bracket.
    pub(super) fn is_closed(&self) -> bool {
        self.text.ends_with([']', '}'])
    }
}

impl Word<'_> {
    /// The error that this word is not what was `expected`.
    pub(super) fn unexpected(self, expected: &str) -> ParseError {
        let cause = format!("expected {expected}, found {}", quote(self.text));
        self.place.encoding_error(self.text).unwrap_or_else(|| self.place.error(cause))
    }

    /// The value of `digits`, a part of this word. The largest that makes sense is the number of a
    /// diagonal, which can be twice the largest size.
    pub(super) fn number(self, digits: &str, expected: &str) -> Result<u32, ParseError> {
        if !is_digits(digits) {
            return Err(self.unexpected(expected));
        }
        digits.parse().ok().filter(|&number| number <= 2 * MAX_BOARD_SIZE).ok_or_else(|| {
            let text = quote(self.text);
            self.place.error(format!("{text} is too large: the limit of N is {MAX_BOARD_SIZE}"))
        })
    }
}

/// Cuts lines into tokens, and keeps track of the brackets that are open.
pub(super) struct Tokens<'a> {
    lines: Lines<'a>,
    /// The line that is being cut.
    line: String,
    /// The byte of `line` at which the next token starts, and its place in the input.
    offset: usize,
    place: Place,
    open_brackets: usize,
    outermost_bracket: Place,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(lines: Lines<'a>) -> Self {
        let place = Place::START;
        let line = String::new();
        Tokens { lines, line, offset: 0, place, open_brackets: 0, outermost_bracket: place }
    }

    /// Whether the last token left a bracket open.
    pub(super) fn is_in_brackets(&self) -> bool {
        self.open_brackets > 0
    }

    /// Forgets the open brackets, which were only part of a title.
    pub(super) fn leave_brackets(&mut self) {
        self.open_brackets = 0;
    }

    pub(super) fn next(&mut self) -> Result<Option<Token>, ParseError> {
        while self.offset >= self.line.len() {
            let Some(line) = self.lines.next()? else {
                let unclosed = || self.outermost_bracket.error("this bracket is never closed");
                return if self.is_in_brackets() { Err(unclosed()) } else { Ok(None) };
            };
            self.line = line;
            self.line.truncate(comment_start(&self.line));
            self.offset = 0;
            self.place = Place { line: self.lines.number, column: 1 };
        }
        let rest = &self.line[self.offset..];
        let bracket = rest.bytes().position(|byte| matches!(byte, b']' | b'}'));
        let length = bracket.map_or(rest.len(), |at| at + 1);
        // A whole line is moved and not copied, as it can be gigabytes long.
        let is_whole = length == self.line.len();
        let text = if is_whole { std::mem::take(&mut self.line) } else { rest[..length].into() };
        let token = Token { text, start: self.place };
        self.offset += length;
        self.place = token.place(length);

        for (at, _) in token.text.bytes().enumerate().filter(|(_, b)| matches!(b, b'[' | b'{')) {
            if self.open_brackets == 0 {
                self.outermost_bracket = token.place(at);
            }
            self.open_brackets += 1;
        }
        self.open_brackets = self.open_brackets.saturating_sub(token.is_closed().into());
        Ok(Some(token))
    }
}
