//! Making folders and replacing files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::Error;

/// Makes the folder and its parents, unless they are there.
pub(crate) fn make_folder(folder: &Path) -> Result<(), Error> {
    // By components, because `create_dir_all` fails on a path that ends in `/.`.
    fs::create_dir_all(folder.components().as_path()).map_err(Error::io(folder.display()))
}

/// Writes `text` to `path` in one step, so that a crash or a full disk leaves the old file whole.
pub(crate) fn replace_file(path: &Path, text: &str) -> Result<(), Error> {
    write_and_rename(path, text).map_err(Error::io(path.display()))
}

fn write_and_rename(path: &Path, text: &str) -> io::Result<()> {
    // A file can be renamed only within its file system, so the draft goes in the same folder.
    let folder = path.parent().unwrap_or(path);
    // `tempfile_in` would make a file that only its owner can read.
    let create = |draft: &Path| File::create_new(draft);
    let mut draft = tempfile::Builder::new().prefix(".queenside-").make_in(folder, create)?;
    draft.as_file_mut().write_all(text.as_bytes())?;
    draft.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replaced_file_has_ordinary_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("host.json");
        fs::write(&path, "old").unwrap();
        let ordinary = fs::metadata(&path).unwrap().permissions();
        replace_file(&path, "new").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(fs::metadata(&path).unwrap().permissions(), ordinary);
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
