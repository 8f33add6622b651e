//! Making folders, and reading, replacing and syncing files.
//!
//! A user's file is replaced only by renaming a complete [draft](draft_of) over it. So a crash or a
//! full disk leaves the old one whole, and a backup that is a hard link to it is never changed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::NamedTempFile;

use crate::Error;
use crate::sync::lock;

/// The error codes by which a file system says that it cannot sync at all.
#[cfg(unix)]
const CANNOT_SYNC: &[i32] =
    &[libc::EINVAL, libc::ENOSYS, libc::ENOTSUP, libc::EOPNOTSUPP, libc::ENOTTY];
/// `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`, by which a file system says that it cannot
/// sync at all.
#[cfg(windows)]
const CANNOT_SYNC: &[i32] = &[1, 50];

/// Makes the folder and its parents, unless they are there.
pub(crate) fn make_folder(folder: &Path) -> Result<(), Error> {
    // By components, because `create_dir_all` fails on a path that ends in `/.`.
    fs::create_dir_all(folder.components().as_path()).map_err(Error::io(folder.display()))
}

/// All of a file of up to 4 GiB. A pipe or a device may never end, so its limit is 256 MiB.
pub(crate) fn read_file(file: &File) -> io::Result<Vec<u8>> {
    let (metadata, mut bytes) = (file.metadata()?, Vec::new());
    let limit = if metadata.is_file() { 4 << 30 } else { 256 << 20 };
    if metadata.len() > limit || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::Error::other(format!("it is past the limit of {} MiB", limit >> 20)));
    }
    Ok(bytes)
}

/// Writes `text` to `path` in one step.
pub(crate) fn replace_file(path: &Path, text: &str) -> Result<(), Error> {
    write_and_rename(path, text).map_err(Error::io(path.display()))
}

/// An empty file to write and then rename to `path`. It is deleted if it is dropped before that.
pub(crate) fn draft_of(path: &Path) -> io::Result<NamedTempFile> {
    // A file can be renamed only within its file system, so the draft goes in the same folder.
    let folder = path.parent().unwrap_or(path);
    // `tempfile_in` would make a file that only its owner can read.
    let create = |draft: &Path| File::create_new(draft);
    let draft = tempfile::Builder::new().prefix(".queenside-").make_in(folder, create)?;
    if let Some(old) = path.metadata().ok().filter(|old| old.is_file()) {
        // Some file systems have no permissions.
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    Ok(draft)
}

/// Whether two paths lead to the same file, which need not exist yet.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    let resolve = |path: &Path| {
        let in_folder = || {
            let folder = Path::new(".").join(path.parent()?).canonicalize().ok()?;
            Some(folder.join(path.file_name()?))
        };
        path.canonicalize().ok().or_else(in_folder)
    };
    resolve(a).is_some_and(|a| Some(a) == resolve(b))
}

fn write_and_rename(path: &Path, text: &str) -> io::Result<()> {
    let mut draft = draft_of(path)?;
    draft.as_file_mut().write_all(text.as_bytes())?;
    sync_file(draft.as_file(), path, &|_| ())?;
    draft.persist(path)?;
    Ok(())
}

/// Waits until what was written to `file`, which is at `path`, is on the disk.
///
/// Some network and shared folders cannot do that. They get a warning, once for each file, and the
/// work goes on. Any other failure means that data may be lost, and is an error.
pub(crate) fn sync_file(file: &File, path: &Path, warn: &dyn Fn(&str)) -> io::Result<()> {
    file.sync_data().or_else(|cause| warn_if_unsupported(cause, path, warn))
}

fn warn_if_unsupported(cause: io::Error, path: &Path, warn: &dyn Fn(&str)) -> io::Result<()> {
    static WARNED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

    if !cause.raw_os_error().is_some_and(|code| CANNOT_SYNC.contains(&code)) {
        return Err(cause);
    }
    if lock(&WARNED).insert(path.into()) {
        let name = path.display();
        warn(&format!("cannot sync {name} ({cause}); a power cut may lose what was written last"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn a_file_that_cannot_sync_gets_one_warning() {
        let path = Path::new("/dev/null");
        let file = File::options().write(true).open(path).unwrap();
        let warnings = Cell::new(0);
        for _ in 0..2 {
            sync_file(&file, path, &|_| warnings.set(warnings.get() + 1)).unwrap();
        }
        assert_eq!(warnings.get(), 1);
    }

    #[test]
    fn a_sync_that_fails_is_an_error() {
        // An I/O error on Unix, and "access is denied" on Windows.
        let failure = io::Error::from_raw_os_error(5);
        let has_warned = Cell::new(false);
        assert!(warn_if_unsupported(failure, Path::new("j"), &|_| has_warned.set(true)).is_err());
        assert!(!has_warned.get());
    }

    #[test]
    fn no_replacement_changes_a_backup_or_the_permissions() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), oorandom::Rand32::new(1));
        let (path, mut text) = (folder.path().join("file"), String::from("first"));
        fs::write(&path, &text).unwrap();
        #[cfg(unix)]
        fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o640)).unwrap();
        let permissions = fs::metadata(&path).unwrap().permissions();
        for step in 0..30 {
            let (backup, old) = (folder.path().join(step.to_string()), text.clone());
            fs::hard_link(&path, &backup).unwrap();
            if random.rand_range(0..3) == 0 {
                draft_of(&path).unwrap().write_all(b"abandoned").unwrap();
            } else {
                text = step.to_string().repeat(random.rand_range(0..9000) as usize);
                replace_file(&path, &text).unwrap();
            }
            assert_eq!(
                [&backup, &path].map(|it| fs::read_to_string(it).unwrap()),
                [old, text.clone()]
            );
            assert_eq!(fs::metadata(&path).unwrap().permissions(), permissions);
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 31);
    }

    #[test]
    fn a_failure_names_the_file_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("taken");
        fs::create_dir(&path).unwrap();
        assert!(replace_file(&path, "new").unwrap_err().to_string().contains("taken: "));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
