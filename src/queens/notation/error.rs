//! Why input could not be read as boards, and where.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use crate::Error;

/// A message shows at most this many characters of the user's text.
const QUOTED_CHARACTERS: usize = 24;

/// Why input could not be read. The caller, who knows the file's name, adds it.
#[derive(Debug)]
pub(crate) enum ParseError {
    Malformed(Place, String),
    /// A list like `2 _ _ 3`. It can be read once the caller says from what number it counts.
    AmbiguousBase(Place),
    /// Text with two readings. It can be read once the caller says which notation it is in.
    AmbiguousNotation(Place),
    LongLine(Place),
    NoBoard,
    Io(io::Error),
}

impl From<io::Error> for ParseError {
    fn from(error: io::Error) -> ParseError {
        ParseError::Io(error)
    }
}

impl ParseError {
    /// This error, with the name of the file at `path`.
    pub(crate) fn in_file(self, path: &Path) -> Error {
        let name = source_name(path);
        let doubt =
            |at, readings| format!("{at}: it is ambiguous whether these numbers {readings}");
        let cause = match self {
            Self::Malformed(at, cause) => format!("{at}: {cause}"),
            Self::AmbiguousBase(at) => doubt(at, "count from 0 or from 1"),
            Self::AmbiguousNotation(at) => doubt(at, "are a list of columns, pairs, or neither"),
            Self::NoBoard => "there is no board".into(),
            Self::LongLine(at) => {
                return Error::Limit(format!("{name}: {at}: past the limit of 2 GiB"));
            }
            Self::Io(error) => return Error::io(name)(error),
        };
        Error::malformed(name, cause)
    }
}

/// What a message calls the input at `path`.
fn source_name(path: &Path) -> String {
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
