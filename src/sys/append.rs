//! Opening a file that one process adds to, while others may read it.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Opens or creates a file to read, to shorten and to add to. Until it is closed, however the
/// process ends, the same call in another process fails with [`ErrorKind::WouldBlock`].
///
/// On some cluster file systems a lock holds only within one machine, or there are none. So every
/// write goes to the end of the file, and not over what another process has put there.
#[cfg(unix)]
pub(crate) fn open_as_sole_writer(path: &Path, warn: &dyn Fn(&str)) -> io::Result<File> {
    use std::fs::TryLockError;

    let file = File::options().read(true).append(true).create(true).open(path)?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(ErrorKind::WouldBlock.into()),
        Err(TryLockError::Error(cause)) => {
            let name = path.display();
            warn(&format!("cannot lock {name} ({cause}); let no other process write to it"));
        }
    }
    Ok(file)
}

/// The same on Windows, where the caller must seek to the end before it writes.
///
/// There a lock would keep readers out too, and a file that is opened to append cannot be
/// shortened. So it is opened to write, and shared only with readers.
#[cfg(windows)]
pub(crate) fn open_as_sole_writer(path: &Path, _warn: &dyn Fn(&str)) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false).share_mode(FILE_SHARE_READ);
    options.open(path).map_err(|cause| match cause.raw_os_error() {
        Some(ERROR_SHARING_VIOLATION) => ErrorKind::WouldBlock.into(),
        _ => cause,
    })
}
