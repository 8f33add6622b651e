//! Lines to pieces: without comments, and cut after each closing bracket, so that a nested list
//! reads alike on one line or on many.

use std::fmt::Display;

use super::grid::is_cell;
use super::lines::Lines;
use crate::Error;
use crate::queens::MAX_BOARD_SIZE;

/// A position in the input, counted from 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) line: u64,
    pub(super) column: usize,
}

impl Place {
    pub(super) fn error(self, cause: impl Display) -> Error {
        Error::Input(format!("line {}, column {}: {cause}", self.line, self.column))
    }

    /// For `map_err`: says where a request was refused.
    pub(super) fn locate(self) -> impl FnOnce(Error) -> Error {
        move |error| self.error(error)
    }
}

pub(super) struct Piece {
    pub(super) text: String,
    pub(super) start: Place,
}

/// Some characters of a piece, between separators.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) place: Place,
    /// Whether two commas or semicolons part it from the token before, or one begins the line.
    pub(super) follows_gap: bool,
}

pub(super) fn is_separator(character: char) -> bool {
    matches!(character, ',' | ';' | '|' | '"' | '\'' | '[' | ']' | '(' | ')' | '{' | '}')
        || character.is_whitespace()
}

impl Piece {
    pub(super) fn tokens(&self) -> impl Iterator<Item = Token<'_>> + Clone {
        let (mut characters, mut place) = (self.text.char_indices().peekable(), self.start);
        let mut is_first = true;
        std::iter::from_fn(move || {
            let mut commas = 0;
            while let Some((_, separator)) = characters.next_if(|&(_, next)| is_separator(next)) {
                commas += usize::from(matches!(separator, ',' | ';'));
                place.column += 1;
            }
            let (start, token_place) = (characters.peek()?.0, place);
            while characters.next_if(|&(_, next)| !is_separator(next)).is_some() {
                place.column += 1;
            }
            let end = characters.peek().map_or(self.text.len(), |&(end, _)| end);
            let follows_gap = match std::mem::take(&mut is_first) {
                true => commas > 0 && self.start.column == 1,
                false => commas > 1,
            };
            Some(Token { text: &self.text[start..end], place: token_place, follows_gap })
        })
    }

    /// The place of the character at this byte.
    pub(super) fn place(&self, offset: usize) -> Place {
        Place { column: self.start.column + self.text[..offset].chars().count(), ..self.start }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.text.ends_with([']', '}'])
    }
}

impl Token<'_> {
    /// The error that this token is not what was `expected`.
    pub(super) fn unexpected(self, expected: &str) -> Error {
        self.place.error(format_args!("expected {expected}, found {}", quote(self.text)))
    }

    /// The value of `digits`, a part of this token. No number in a file can pass the size limit,
    /// but for a diagonal's, which can be twice that.
    pub(super) fn number(self, digits: &str, expected: &str) -> Result<u32, Error> {
        if !is_digits(digits) {
            return Err(self.unexpected(expected));
        }
        digits.parse().ok().filter(|&number| number <= 2 * MAX_BOARD_SIZE).ok_or_else(|| {
            let text = quote(self.text);
            self.place
                .error(format_args!("{text} is too large: the limit of N is {MAX_BOARD_SIZE}"))
        })
    }
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The user's text, short and safe to show on a terminal.
pub(super) fn quote(text: &str) -> String {
    let mut characters = text.chars();
    let shown: String = characters.by_ref().take(24).flat_map(char::escape_debug).collect();
    format!("'{shown}{}'", if characters.next().is_some() { "..." } else { "" })
}

pub(super) struct Pieces<'a> {
    lines: Lines<'a>,
    line: String,
    /// Where the rest of `line` starts, in bytes and as a column.
    rest: (usize, usize),
    /// The brackets that are open, and where the outermost one is.
    depth: usize,
    outermost: Place,
}

impl<'a> Pieces<'a> {
    pub(super) fn new(lines: Lines<'a>) -> Self {
        let outermost = Place { line: 1, column: 1 };
        Pieces { lines, line: String::new(), rest: (0, 1), depth: 0, outermost }
    }

    /// Whether the last piece left a bracket open.
    pub(super) fn is_in_brackets(&self) -> bool {
        self.depth > 0
    }

    /// Forgets the open brackets, which were only part of a title.
    pub(super) fn leave_brackets(&mut self) {
        self.depth = 0;
    }

    pub(super) fn next(&mut self) -> Result<Option<Piece>, Error> {
        while self.rest.0 >= self.line.len() {
            let Some(mut line) = self.lines.next()? else {
                let unclosed = || self.outermost.error("this bracket is never closed");
                return if self.depth > 0 { Err(unclosed()) } else { Ok(None) };
            };
            line.truncate(comment_start(&line));
            (self.line, self.rest) = (line, (0, 1));
        }
        let (offset, column) = self.rest;
        let rest = &self.line[offset..];
        let length = rest.bytes().position(|byte| matches!(byte, b']' | b'}'));
        let length = length.map_or(rest.len(), |at| at + 1);
        let text = match length == self.line.len() {
            true => std::mem::take(&mut self.line),
            false => rest[..length].to_owned(),
        };
        self.rest = (offset + length, column + text.chars().count());

        let piece = Piece { text, start: Place { line: self.lines.number, column } };
        for (at, _) in piece.text.bytes().enumerate().filter(|(_, b)| matches!(b, b'[' | b'{')) {
            if self.depth == 0 {
                self.outermost = piece.place(at);
            }
            self.depth += 1;
        }
        self.depth = self.depth.saturating_sub(piece.is_closed().into());
        Ok(Some(piece))
    }
}

/// Where the comment of a line starts, or else its end.
fn comment_start(line: &str) -> usize {
    if line.starts_with("```") {
        return 0;
    }
    let starts_word = |at: usize| line[..at].chars().next_back().is_none_or(char::is_whitespace);
    let marker = line.bytes().enumerate().position(|(at, byte)| {
        matches!(byte, b'$' | b'%')
            || byte == b'/' && line[at..].starts_with("//") && starts_word(at)
    });
    let line = &line[..marker.unwrap_or(line.len())];

    // `#` is also a blocked square. It starts a comment where the text stops looking like a row.
    let Some(first_hash) = line.find('#') else { return line.len() };
    let mut foreign = line.match_indices(|c| !is_cell(c) && !is_separator(c)).map(|(at, _)| at);
    let Some(first_foreign) = foreign.next() else {
        return if line.trim() == "#" { first_hash } else { line.len() };
    };
    if first_foreign < first_hash {
        return first_hash;
    }
    let mut hashes = line[..first_foreign].rmatch_indices('#').map(|(at, _)| at);
    let hash = hashes.find(|&at| starts_word(at)).unwrap_or(line.len());
    let is_mistyped_row = foreign.next().is_none()
        && line[hash..].contains(|c| is_cell(c) && c != '#')
        && has_shape_of_row(line);
    if is_mistyped_row { line.len() } else { hash }
}

/// Four or more characters, spaced evenly or not at all, and no digit: `# . Z .`, but not `# Q4`.
fn has_shape_of_row(line: &str) -> bool {
    let words = line.split(is_separator).filter(|word| !word.is_empty());
    let (count, width) = (words.clone().count(), words.flat_map(str::chars).count());
    width >= 4 && (count == 1 || count == width) && !line.contains(|c: char| c.is_ascii_digit())
}
