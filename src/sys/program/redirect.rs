//! Keeping what a library prints from reaching the user.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use crate::Error;

/// Runs `work`, and returns what the process printed to standard output meanwhile.
pub(crate) fn capture_stdout<T>(work: impl FnOnce() -> T) -> Result<(T, String), Error> {
    capture(Stream::Output, work).map_err(Error::io("a temporary file"))
}

/// Runs `work`, and drops what the process prints to standard error meanwhile.
pub(crate) fn without_stderr<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    Ok(capture(Stream::Errors, work).map_err(Error::io("a temporary file"))?.0)
}

#[derive(Clone, Copy)]
enum Stream {
    Output,
    Errors,
}

fn capture<T>(stream: Stream, work: impl FnOnce() -> T) -> io::Result<(T, String)> {
    let mut file = tempfile::tempfile()?;
    let restore = redirect(stream, &file)?;
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    let flushed = io::stdout().flush();
    restore().and(flushed)?;
    let mut text = String::new();
    file.rewind()?;
    file.read_to_string(&mut text)?;
    Ok((result.unwrap_or_else(|payload| std::panic::resume_unwind(payload)), text))
}

/// Sends `stream` to `file`, and returns what undoes that.
#[cfg(unix)]
fn redirect(stream: Stream, file: &File) -> io::Result<impl FnOnce() -> io::Result<()>> {
    use std::os::fd::{AsFd, BorrowedFd};

    use rustix::stdio;

    let point_at = move |target: BorrowedFd| match stream {
        Stream::Output => stdio::dup2_stdout(target),
        Stream::Errors => stdio::dup2_stderr(target),
    };
    let original = [stdio::stdout(), stdio::stderr()][stream as usize].try_clone_to_owned()?;
    point_at(file.as_fd())?;
    Ok(move || Ok(point_at(original.as_fd())?))
}

#[cfg(windows)]
fn redirect(stream: Stream, file: &File) -> io::Result<impl FnOnce() -> io::Result<()>> {
    use std::os::windows::io::{AsRawHandle, RawHandle};

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetStdHandle(stream: i32, handle: RawHandle) -> i32;
    }
    let (number, original) = match stream {
        Stream::Output => (-11, io::stdout().as_raw_handle()),
        Stream::Errors => (-12, io::stderr().as_raw_handle()),
    };
    // SAFETY: each handle stays open for as long as it is the standard one.
    let point_at = move |handle| match unsafe { SetStdHandle(number, handle) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    };
    point_at(file.as_raw_handle())?;
    Ok(move || point_at(original))
}
