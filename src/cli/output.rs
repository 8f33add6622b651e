//! Writing to the standard streams without the panics of `println!`.

use std::fmt::Display;
use std::io::{self, Write};

use crate::Error;

/// Prints a line of the result to standard output.
pub(super) fn line(text: impl Display) -> Result<(), Error> {
    writeln!(io::stdout(), "{text}").map_err(Error::io("standard output"))
}

/// Prints a line of a result that may be "no", and returns whether the pipe is still open.
///
/// An error from a closed pipe, as after `| head -1`, ends a command quietly with exit code 0.
/// That would turn a "no" into a "yes", so here a closed pipe is no error.
pub(super) fn verdict(text: impl Display) -> Result<bool, Error> {
    allow_closed(line(text))
}

/// Turns the result of printing into whether the pipe is still open. Other errors stay errors.
pub(super) fn allow_closed(printed: Result<(), Error>) -> Result<bool, Error> {
    match printed {
        Err(Error::Io { source, .. }) if source.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        printed => printed.map(|()| true),
    }
}

/// Prints a line to standard error.
pub(super) fn note(text: impl Display) {
    // There is nowhere left to report that standard error is closed.
    let _ = writeln!(io::stderr(), "{text}");
}

/// Prints a warning to standard error.
pub(super) fn warning(text: &str) {
    note(format_args!("warning: {text}"));
}
