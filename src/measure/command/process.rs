//! Running one program to its end, within limits on its time and its output.

use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

use super::capture::{Capture, LIMIT_BYTES};
use crate::sync::try_with_ticker;
use crate::sys::{Child, Exit};
use crate::{Context, Error, sys};

/// How often the limits are checked. The wall time does not depend on it.
const POLL: Duration = Duration::from_millis(10);

/// What to run, with no placeholders left.
#[derive(Default)]
pub(super) struct Invocation {
    /// Added to our own environment.
    pub(super) variables: Vec<(String, String)>,
    /// The program and its arguments.
    pub(super) words: Vec<String>,
    pub(super) stdin: Option<String>,
}

impl Invocation {
    /// A file and not a pipe, so that nobody waits for a program that does not read it.
    fn open_stdin(&self) -> io::Result<Stdio> {
        let Some(text) = &self.stdin else { return Ok(Stdio::null()) };
        let mut file = tempfile::tempfile()?;
        file.write_all(text.as_bytes())?;
        // Many ways to read a line fail without its end.
        if !text.is_empty() && !text.ends_with('\n') {
            file.write_all(b"\n")?;
        }
        file.rewind()?;
        Ok(file.into())
    }
}

/// A run that ended with exit code 0.
pub(super) struct Finished {
    /// From just before the program's start to its end.
    pub(super) wall: Duration,
    pub(super) exit: Exit,
    pub(super) stdout: Vec<u8>,
    pub(super) stderr: Vec<u8>,
}

/// Runs the program, and kills it if it prints too much or `context` says to stop. However it
/// ends, its descendants end with it.
pub(super) fn run(invocation: &Invocation, context: &Context) -> Result<Finished, Error> {
    let Invocation { variables, words, .. } = invocation;
    let cannot_run = |cause: io::Error| {
        // Without its folder, since the message is stored and may be published.
        let program = Path::new(&words[0]).file_name().unwrap_or_default();
        let hint = match cause.kind() {
            io::ErrorKind::WouldBlock => "; a limit on processes or memory may be too low",
            _ => "",
        };
        Error::Input(format!("cannot run {}: {cause}{hint}", program.display()))
    };
    let (stdout, stdout_pipe) = Capture::start().map_err(cannot_run)?;
    let (stderr, stderr_pipe) = Capture::start().map_err(cannot_run)?;
    let mut command = Command::new(&words[0]);
    let stdin = invocation.open_stdin().map_err(|cause| {
        Error::Input(format!("cannot make a temporary file for standard input: {}", cause.kind()))
    })?;
    command.args(&words[1..]).envs(variables.iter().cloned());
    command.stdin(stdin).stdout(stdout_pipe).stderr(stderr_pipe);

    let check_limits = || {
        if stdout.has_overflowed() || stderr.has_overflowed() {
            return Err(Error::Failed(format!("printed more than {} MiB", LIMIT_BYTES >> 20)));
        }
        context.check()
    };
    let (wall, exit) = supervise(command, || check_limits().is_err()).map_err(cannot_run)?;
    stdout.wait();
    stderr.wait();
    // A limit stays broken once it is, so this also tells why a program was killed.
    check_limits()?;
    if !exit.status.success() {
        return Err(failure(exit.status, &stderr.into_bytes()));
    }
    Ok(Finished { wall, exit, stdout: stdout.into_bytes(), stderr: stderr.into_bytes() })
}

/// Runs the program only to learn its peak memory. `None` unless it succeeds.
pub(super) fn own_peak_bytes(invocation: &Invocation, context: &Context) -> Option<u64> {
    let Invocation { variables, words, .. } = invocation;
    let stdin = invocation.open_stdin().ok()?;
    let exit = sys::run_from_small_parent(words, variables, stdin, &|| context.check().is_err())?;
    exit.peak_bytes.filter(|_| exit.status.success())
}

/// Runs `command` until it ends or `must_stop` holds. Returns its wall time and its exit.
fn supervise(
    command: Command,
    must_stop: impl Fn() -> bool + Sync,
) -> io::Result<(Duration, Exit)> {
    // The ticker starts before the program, so that starting its thread is not timed.
    let child = OnceLock::<Child>::new();
    let poll = || {
        if let Some(child) = child.get()
            && must_stop()
        {
            child.kill();
        }
    };
    let wall = try_with_ticker(POLL, poll, |ticker| {
        // Without it, nothing would enforce the limits.
        ticker?;
        Child::spawn(command).map(|spawned| child.get_or_init(|| spawned).wait())
    })?;
    let exit = child.into_inner().expect("it was spawned").finish()?;
    Ok((wall, exit))
}

/// Describes a program that failed, by its status and the last line of its standard error.
fn failure(status: ExitStatus, stderr: &[u8]) -> Error {
    match String::from_utf8_lossy(stderr).trim().lines().last() {
        Some(line) => Error::Failed(format!("{status}: {line}")),
        None => Error::Failed(status.to_string()),
    }
}
