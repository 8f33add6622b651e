//! A child process that can be ended together with every process that it has started.
//!
//! Each system has its own [`Child`], with the same four steps: `spawn` it, `wait` for it on one
//! thread while another may `kill` it, and `finish` to end its descendants and learn its [`Exit`].

mod exit;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod native;

pub(crate) use exit::Exit;
pub(crate) use native::Child;

/// The command line of a program that does nothing.
pub(crate) const IDLE_PROGRAM: &[&str] =
    if cfg!(windows) { &["cmd", "/c", "exit"] } else { &["true"] };
