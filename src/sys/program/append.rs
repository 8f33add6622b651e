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
    #[cfg(all(target_os = "linux", target_pointer_width = "64"))]
    let locked = if is_on_smb(&file) { lock_beyond_the_end(&file) } else { file.try_lock() };
    #[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
    let locked = file.try_lock();
    match locked {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(ErrorKind::WouldBlock.into()),
        Err(TryLockError::Error(cause)) => {
            let name = path.display();
            warn(&format!("cannot lock {name} ({cause}); let no other process write to it"));
        }
    }
    Ok(file)
}

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn is_on_smb(file: &File) -> bool {
    /// `CIFS_MAGIC_NUMBER` and `SMB2_MAGIC_NUMBER` of statfs(2).
    const SMB: [u32; 2] = [0xff53_4d42, 0xfe53_4d42];
    rustix::fs::fstatfs(file).is_ok_and(|system| SMB.contains(&(system.f_type as u32)))
}

/// On SMB nobody else can read bytes that are locked, and the usual lock covers the whole file. This
/// one covers only a byte that no file reaches.
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn lock_beyond_the_end(file: &File) -> Result<(), std::fs::TryLockError> {
    use std::fs::TryLockError;
    use std::os::fd::AsRawFd;

    let (l_type, l_whence) = (libc::F_WRLCK as _, libc::SEEK_SET as _);
    let range = libc::flock { l_type, l_whence, l_start: 1 << 62, l_len: 1, l_pid: 0 };
    // SAFETY: the file is open, and the call only reads `range`.
    let has_failed = unsafe { libc::fcntl(file.as_raw_fd(), libc::F_OFD_SETLK, &range) } != 0;
    match has_failed.then(io::Error::last_os_error) {
        None => Ok(()),
        Some(cause) if matches!(cause.raw_os_error(), Some(libc::EAGAIN | libc::EACCES)) => {
            Err(TryLockError::WouldBlock)
        }
        Some(cause) => Err(TryLockError::Error(cause)),
    }
}

/// The length of the open `file`, unless `path` no longer leads to it. Windows lets nobody replace
/// or remove a file that [`open_as_sole_writer`] has opened.
pub(crate) fn length_if_still_at(file: &File, path: &Path) -> Option<u64> {
    let (open, _named) = (file.metadata().ok()?, path.metadata().ok()?);
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        ((open.dev(), open.ino()) == (_named.dev(), _named.ino())).then_some(())?;
    }
    Some(open.len())
}

/// [`open_as_sole_writer`] on Windows, where the caller must seek to the end before it writes.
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

#[cfg(all(test, target_os = "linux", target_pointer_width = "64"))]
mod tests {
    use super::*;

    #[test]
    fn the_lock_for_smb_keeps_out_a_second_writer() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (first, second) = (file.reopen().unwrap(), file.reopen().unwrap());
        lock_beyond_the_end(&first).unwrap();
        assert!(matches!(lock_beyond_the_end(&second), Err(std::fs::TryLockError::WouldBlock)));
        assert!(second.try_lock().is_ok(), "the contents are not locked");
    }
}
