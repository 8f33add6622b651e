//! Pieces of the input that know their place, their words, and what single characters mean.

use super::error::{ParseError, Place, quote};
use crate::queens::MAX_BOARD_SIZE;
use crate::text::SAVE_AS_UTF8;

/// The cause of a mismatch where no grammar got anywhere.
pub(super) const NO_BOARD: &str = "expected a board, found {}";

const TOO_LARGE: &str = "{} is too large: the limit of N is 100000000";
const _: () = assert!(MAX_BOARD_SIZE == 100_000_000);

/// A piece of the input: a line, a part of one, or a list that runs over several.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    pub(super) text: &'a str,
    /// Where it begins.
    pub(super) place: Place,
}

/// Why a grammar does not accept a text. Most lines get one from each grammar but their own, so
/// it costs nothing until it becomes a [`ParseError`].
pub(super) struct Mismatch<'a> {
    pub(super) found: Span<'a>,
    /// The message, in which `{}` stands for what was found.
    cause: &'static str,
}

impl<'a> Span<'a> {
    /// Removes so many bytes from the front, and returns them.
    pub(super) fn take(&mut self, bytes: usize) -> Span<'a> {
        let (text, rest) = self.text.split_at(bytes);
        let front = Span { text, place: self.place };
        *self = Span { text: rest, place: self.place.after(text) };
        front
    }

    /// Removes the characters at the front that `belong`, and returns them.
    pub(super) fn take_while(&mut self, belong: impl Fn(char) -> bool) -> Span<'a> {
        self.take(self.text.find(|c| !belong(c)).unwrap_or(self.text.len()))
    }

    /// Each word, after the separators that come before it: `[2, 4]` has `2` after `[`, and `4`
    /// after `, `.
    pub(super) fn separated_words(mut self) -> impl Iterator<Item = (&'a str, Span<'a>)> + Clone {
        std::iter::from_fn(move || {
            let separators = self.take_while(is_separator).text;
            let word = self.take_while(|character| !is_separator(character));
            (!word.text.is_empty()).then_some((separators, word))
        })
    }

    pub(super) fn words(self) -> impl Iterator<Item = Span<'a>> + Clone {
        self.separated_words().map(|(_, word)| word)
    }

    pub(super) fn mismatch(self, cause: &'static str) -> Mismatch<'a> {
        Mismatch { found: self, cause }
    }

    /// The value of these digits, or else a mismatch with this `cause`. The largest that makes
    /// sense is the number of a diagonal, which can be twice the largest size.
    pub(super) fn number(self, cause: &'static str) -> Result<u32, Mismatch<'a>> {
        if !is_digits(self.text) {
            return Err(self.mismatch(cause));
        }
        let number = self.text.parse().ok().filter(|&number| number <= 2 * MAX_BOARD_SIZE);
        number.ok_or(self.mismatch(TOO_LARGE))
    }

    /// The error with this `cause`, in which `{}` stands for this text.
    pub(super) fn error(self, cause: &str) -> ParseError {
        match self.text.split_once(char::REPLACEMENT_CHARACTER) {
            // A byte that did not decode is the real cause of whatever else is wrong.
            Some((before, _)) => self.place.after(before).error(SAVE_AS_UTF8),
            None => self.place.error(cause.replace("{}", &quote(self.text.trim()))),
        }
    }
}

/// Of two grammars, the one that got further is the one that the writer meant.
pub(super) fn further<'a>(first: Mismatch<'a>, second: Mismatch<'a>) -> Mismatch<'a> {
    if second.found.place > first.found.place { second } else { first }
}

impl From<Mismatch<'_>> for ParseError {
    fn from(mismatch: Mismatch) -> ParseError {
        mismatch.found.error(mismatch.cause)
    }
}

pub(super) fn is_queen(character: char) -> bool {
    matches!(character, 'Q' | 'q' | '♛' | '♕')
}

/// Whether this is an upright line of a table.
pub(super) fn is_bar(character: char) -> bool {
    matches!(character, '|' | '│' | '┃' | '║')
}

pub(super) fn is_opening(character: char) -> bool {
    matches!(character, '[' | '(' | '{')
}

pub(super) fn is_bracket(character: char) -> bool {
    is_opening(character) || matches!(character, ']' | ')' | '}')
}

/// Whether this only parts one word from the next.
pub(super) fn is_separator(character: char) -> bool {
    matches!(character, ',' | ';' | '"' | '\'' | '`')
        || character.is_whitespace()
        || is_bar(character)
        || is_bracket(character)
}

/// Whether `text` is one or more digits, and nothing else.
pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
