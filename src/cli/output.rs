//! What a command gives back: its exit code, and text without the panics of `println!`.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use crate::Error;

/// The width of text that goes to a file or a pipe.
const PAGE_WIDTH: usize = 120;
/// Text is never wrapped to less than this, which leaves room for one figure.
const NARROWEST: usize = 20;

const YES: u8 = 0;
const NO: u8 = 1;
const BAD_INPUT: u8 = 2;
pub(super) const OUT_OF_TIME: u8 = 3;
/// What shells give for Ctrl-C: 128 and the number of SIGINT.
pub(super) const INTERRUPTED: u8 = 130;

/// How a command ended, if not with an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// Done, or yes.
    Yes,
    /// Illegal, invalid, unsatisfiable, incomplete, wrong or slower.
    No,
    /// The solver gave up with no answer.
    Unknown,
}

/// Also prints the error, if there is one.
pub(super) fn exit_code(outcome: Result<Outcome, Error>) -> ExitCode {
    ExitCode::from(match outcome {
        Ok(Outcome::Yes) => YES,
        Ok(Outcome::No) => NO,
        Ok(Outcome::Unknown) => OUT_OF_TIME,
        // The reader has all that it wants, as with `| head`.
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => YES,
        Err(error) => {
            note(format_args!("error: {error}"));
            match error {
                Error::Timeout => OUT_OF_TIME,
                Error::Interrupted => INTERRUPTED,
                _ => BAD_INPUT,
            }
        }
    })
}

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
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => Ok(false),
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

/// The width to wrap text to: `COLUMNS`, or the terminal's.
pub(super) fn text_width() -> usize {
    let terminal =
        || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
    let stated = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    stated.filter(|&columns| columns > 0).or_else(terminal).unwrap_or(PAGE_WIDTH).max(NARROWEST)
}
