//! How a command ends, and its exit code.

use std::process::ExitCode;

use super::output;
use crate::Error;

/// How a command ended, if not with an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// Done, or yes: exit code 0.
    Yes,
    /// Illegal, invalid, unsatisfiable, incomplete, wrong or slower: exit code 1.
    No,
    /// The solver gave up with no answer: exit code 3, as for a timeout.
    Unknown,
}

/// Also prints the error, if there is one.
pub(super) fn exit_code(outcome: Result<Outcome, Error>) -> ExitCode {
    ExitCode::from(match outcome {
        Ok(Outcome::Yes) => 0,
        Ok(Outcome::No) => 1,
        Ok(Outcome::Unknown) => 3,
        Err(Error::Io { source, .. }) if source.kind() == std::io::ErrorKind::BrokenPipe => 0,
        Err(error) => {
            output::note(format_args!("error: {error}"));
            match error {
                Error::Timeout => 3,
                Error::Interrupted => 130,
                _ => 2,
            }
        }
    })
}
