//! What depends on the operating system: signals, `ulimit`, and the ways of Windows.

#[cfg(target_os = "linux")]
mod limits;
#[cfg(unix)]
mod signals;
#[cfg(windows)]
mod windows;
