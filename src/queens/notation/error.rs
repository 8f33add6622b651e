//! Why input could not be read as boards, and where.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use super::characters::UNDECODED;
use crate::Error;
use crate::text::SAVE_AS_UTF8;

/// A message shows at most this many characters of the user's text.
const QUOTED_CHARACTERS: usize = 24;

/// Why input could not be read. The caller, who knows the file's name, adds it.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ParseError {
    #[error("{0}: {1}")]
    Malformed(Place, String),
    /// A list like `2 _ _ 3`. It can be read once the caller says from what number it counts.
    #[error("{0}: it is ambiguous whether these columns count from 0 or from 1")]
    AmbiguousBase(Place),
    #[error("there is no board")]
    NoBoard,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl ParseError {
    /// This error, with the name of the file at `path`.
    pub(crate) fn in_file(self, path: &Path) -> Error {
        match self {
            ParseError::Io(error) => Error::io(source_name(path))(error),
            error => Error::malformed(source_name(path), error),
        }
    }
}

/// What a message calls the input at `path`.
pub(crate) fn source_name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// A position in the input. Lines and columns count from 1, and a column is a character.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub(super) line: u64,
    pub(super) column: usize,
}

impl Place {
    pub(super) const START: Place = Place { line: 1, column: 1 };

    /// The place so many characters further along the line.
    pub(super) fn plus(self, characters: usize) -> Place {
        Place { column: self.column + characters, ..self }
    }

    pub(super) fn error(self, cause: impl Display) -> ParseError {
        ParseError::Malformed(self, cause.to_string())
    }

    /// The error for the first byte that did not decode in `text`, which begins here. If there is
    /// one, it is the real cause of whatever else is wrong with `text`.
    pub(super) fn encoding_error(self, text: &str) -> Option<ParseError> {
        let (before, _) = text.split_once(UNDECODED)?;
        Some(self.plus(before.chars().count()).error(SAVE_AS_UTF8))
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// The user's text, short and safe to show on a terminal.
pub(super) fn quote(text: &str) -> String {
    let mut rest = text.chars();
    let shown: String =
        rest.by_ref().take(QUOTED_CHARACTERS).flat_map(char::escape_debug).collect();
    format!("'{shown}{}'", if rest.next().is_some() { "..." } else { "" })
}
