//! Making folders and replacing files.

use std::fs;
use std::path::Path;

use crate::Error;

/// Makes the folder and its parents, unless they are there.
pub(crate) fn make_folder(folder: &Path) -> Result<(), Error> {
    // By components, because `create_dir_all` fails on a path that ends in `/.`.
    fs::create_dir_all(folder.components().as_path()).map_err(Error::io(folder.display()))
}

/// Writes a draft first, so that a crash or a full disk leaves the old file whole.
pub(crate) fn replace_file(path: &Path, text: &str) -> Result<(), Error> {
    let draft = path.with_file_name(".queenside-draft");
    let replaced = fs::write(&draft, text).and_then(|()| fs::rename(&draft, path));
    if replaced.is_err() {
        // The first error is the one to report.
        let _ = fs::remove_file(&draft);
    }
    replaced.map_err(Error::io(path.display()))
}
