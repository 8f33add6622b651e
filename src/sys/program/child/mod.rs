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
#[cfg(target_os = "linux")]
pub(super) use native::reap;

/// Whether a child's peak memory is at least what its parent had when it started the child.
pub(crate) const CHILD_INHERITS_PEAK: bool = cfg!(target_os = "linux");

/// Stands in for `small_parent.rs`, for which there is no need unless [`CHILD_INHERITS_PEAK`].
#[cfg(not(target_os = "linux"))]
pub(crate) fn run_from_small_parent(
    _words: &[String],
    _variables: &[(String, String)],
    _stdin: std::process::Stdio,
    _must_stop: &dyn Fn() -> bool,
) -> Option<Exit> {
    None
}

/// The command line of a program that does nothing.
pub(crate) const IDLE_PROGRAM: &[&str] =
    if cfg!(windows) { &["cmd", "/c", "exit"] } else { &["true"] };
