//! The one error type, and the wording that errors share.

use std::any::Any;
use std::fmt::{self, Display};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Why work ended without an answer.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A function or a command cannot take what it was given: a board that is too large, say, or
    /// an unknown name. The text names the cause and the place.
    Input(String),
    /// A file or a stream does not parse, such as a puzzle's.
    #[non_exhaustive]
    Malformed {
        /// The file or stream, with the line if that is known.
        place: String,
        /// What is wrong there.
        cause: String,
    },
    /// A file or a command is past a stated limit, which the text names.
    Limit(String),
    /// Files or settings do not belong together, like two puzzles of one name; or a file is in use.
    Conflict(String),
    /// Reading or writing failed.
    #[non_exhaustive]
    Io {
        /// The file or stream.
        place: String,
        /// What the operating system said.
        source: io::Error,
    },
    /// The time limit passed.
    Timeout,
    /// An [`Interrupt`](crate::Interrupt) was raised, as Ctrl-C does.
    Interrupted,
    /// A solver panicked or broke down.
    Failed(String),
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(it) | Self::Limit(it) | Self::Conflict(it) | Self::Failed(it) => it.fmt(f),
            Self::Malformed { place, cause } => write!(f, "{place}: {cause}"),
            Self::Io { place, source } => write!(f, "{place}: {source}"),
            Self::Timeout => f.write_str("out of time"),
            Self::Interrupted => f.write_str("interrupted"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::Io { source, .. } = self { Some(source) } else { None }
    }
}

impl Error {
    /// For `map_err`: names the file or stream at which an I/O error happened.
    pub fn io(place: impl Display) -> impl FnOnce(io::Error) -> Error {
        move |source| Error::Io { place: place.to_string(), source }
    }

    /// `place` does not parse, because of `cause`.
    pub(crate) fn malformed(place: impl Display, cause: impl Display) -> Error {
        Error::Malformed { place: place.to_string(), cause: cause.to_string() }
    }

    /// `name` is none of the `known` ones; suggests the nearest.
    pub(crate) fn unknown_name(kind: &str, name: &str, known: &[&str]) -> Error {
        let lower = name.to_lowercase();
        let nearest = known
            .iter()
            .map(|candidate| (strsim::jaro(&lower, &candidate.to_lowercase()), candidate))
            .filter(|(likeness, _)| *likeness > 0.7)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let hint = nearest.map_or(".".into(), |(_, near)| format!("; did you mean '{near}'?"));
        Error::Input(format!("unknown {kind} '{name}'{hint} Choose from: {}", known.join(", ")))
    }

    /// Runs `work`, turning a panic into an error.
    pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| Err(Error::of_panic(payload)))
    }

    /// `payload` is what [`catch_unwind`] caught.
    pub(crate) fn of_panic(payload: Box<dyn Any + Send>) -> Error {
        Error::Failed(format!("the solver panicked: {}", panic_message(&*payload)))
    }
}

pub(crate) fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
