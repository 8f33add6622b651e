//! How a command ends, and its exit code.

use std::io::ErrorKind;
use std::process::ExitCode;

use super::output;
use crate::Error;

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
            output::note(format_args!("error: {error}"));
            match error {
                Error::Timeout => OUT_OF_TIME,
                Error::Interrupted => INTERRUPTED,
                _ => BAD_INPUT,
            }
        }
    })
}
