//! Why input could not be read as boards, and where.

use std::collections::TryReserveError;
use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use crate::Error;

/// A message shows at most this many characters of the user's text.
const QUOTED_CHARACTERS: usize = 24;

/// Why input could not be read. The caller, who knows the file's name, adds it.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ParseError {
    #[error("{0}: {1}")]
    Malformed(Place, String),
    /// A list like `2 _ _ 3`. It can be read once the caller says from what number it counts.
    #[error("{0}: it is ambiguous whether these numbers count from 0 or from 1")]
    AmbiguousBase(Place),
    /// Text with two readings. It can be read once the caller says which notation it is in.
    #[error("{0}: it is ambiguous whether these numbers are a list of columns, pairs, or neither")]
    AmbiguousNotation(Place),
    #[error("there is not enough memory for this input")]
    OutOfMemory(#[from] TryReserveError),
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
            ParseError::OutOfMemory(_) => Error::Limit(format!("{}: {self}", source_name(path))),
            error => Error::malformed(source_name(path), error),
        }
    }
}

/// Fails if so many `bytes` cannot be had. It goes before a set or a table that would end the
/// process if it could not grow.
pub(super) fn require_memory(bytes: usize) -> Result<(), TryReserveError> {
    /// Less than this is not worth asking for.
    const SMALL: usize = 1 << 20;
    let mut room = Vec::<u8>::new();
    if bytes > SMALL { std::hint::black_box(&mut room).try_reserve_exact(bytes) } else { Ok(()) }
}

/// What a message calls the input at `path`.
pub(crate) fn source_name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// A position in the input. Lines and columns count from 1, and a column is a character.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) struct Place {
    pub(super) line: u64,
    pub(super) column: usize,
}

impl Place {
    /// Where `text` ends, if it begins here.
    pub(super) fn after(self, text: &str) -> Place {
        text.bytes().fold(self, |Place { line, column }, byte| match byte {
            b'\n' => Place { line: line + 1, column: 1 },
            // In UTF-8, these bytes go on with a character.
            0x80..0xc0 => Place { line, column },
            _ => Place { line, column: column + 1 },
        })
    }

    pub(super) fn error(self, cause: impl Display) -> ParseError {
        ParseError::Malformed(self, cause.to_string())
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
