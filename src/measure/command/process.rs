//! Running one program to its end, within limits on its time and its output.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

use super::answer::plain;
use super::capture::{Capture, LIMIT_BYTES};
use crate::samples::without_folders;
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

/// A run that ended by itself.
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
        let hint = why_not_run(&words[0], &cause).map(|it| format!("; {it}")).unwrap_or_default();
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
    Ok(Finished { wall, exit, stdout: stdout.into_bytes(), stderr: stderr.into_bytes() })
}

/// Runs the program only to learn its peak memory. `None` if it is killed.
pub(super) fn own_peak_bytes(invocation: &Invocation, context: &Context) -> Option<u64> {
    let Invocation { variables, words, .. } = invocation;
    let stdin = invocation.open_stdin().ok()?;
    let exit = sys::run_from_small_parent(words, variables, stdin, &|| context.check().is_err())?;
    exit.peak_bytes.filter(|_| exit.status.code().is_some())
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

/// What the system's `cause` leaves unsaid, as when it finds no such file though there is one.
fn why_not_run(program: &str, cause: &io::Error) -> Option<&'static str> {
    let path = Path::new(program);
    let has_carriage_return = || {
        let mut start = Vec::new();
        let _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
        start.starts_with(b"#!")
            && start.split(|&byte| byte == b'\n').next().is_some_and(|it| it.ends_with(b"\r"))
    };
    Some(match cause.kind() {
        io::ErrorKind::WouldBlock => "a limit on processes or memory may be too low",
        io::ErrorKind::PermissionDenied if path.is_file() => "make it executable, with chmod +x",
        io::ErrorKind::NotFound if program.starts_with(['~', '$']) => {
            "no shell expands the ~ or $ that its name begins with, so write the full path"
        }
        io::ErrorKind::NotFound if path.is_file() && path.components().count() == 1 => {
            "it is in this folder, so write ./ before its name"
        }
        io::ErrorKind::NotFound if path.is_file() && has_carriage_return() => {
            "its #! line ends in a carriage return (CRLF), so save it with Unix line ends"
        }
        io::ErrorKind::NotFound if path.is_file() => "the interpreter that it names is missing",
        _ => return None,
    })
}

impl Finished {
    /// Its exit status, and enough of its standard error to show why it failed.
    ///
    /// Java names the cause first, Python last, and Node and Rust in between. All of them indent
    /// their stack traces, and the rest is short unless the program has written a log there.
    pub(super) fn failure(&self) -> String {
        const FIRST_LINES: usize = 2;
        const LAST_LINES: usize = 4;

        let stderr = plain(&self.stderr);
        let stderr = String::from_utf8_lossy(&stderr);
        let is_telling = |line: &&str| {
            line.starts_with(|c: char| !c.is_whitespace()) || line.contains("what():")
        };
        let mut lines = Vec::from_iter(stderr.trim().lines().filter(is_telling));
        if lines.len() > FIRST_LINES + LAST_LINES {
            lines.splice(FIRST_LINES..lines.len() - LAST_LINES, ["..."]);
        }
        let clipped = |line| String::from_iter(without_folders(line).trim().chars().take(200));
        let colon = if lines.is_empty() { "" } else { ": " };
        format!(
            "{}{colon}{}",
            self.exit.status,
            Vec::from_iter(lines.into_iter().map(clipped)).join(" | ")
        )
    }
}
