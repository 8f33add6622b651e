//! What is known of a process that has ended.

use std::process::ExitStatus;
use std::time::Duration;

/// How a process ended, and what it used. The figures include the children that it waited for,
/// and are `None` on Windows.
pub(crate) struct Exit {
    pub(crate) status: ExitStatus,
    /// User and system time, of all threads.
    pub(crate) cpu: Option<Duration>,
    /// The peak of resident memory.
    pub(crate) peak_bytes: Option<u64>,
}
