//! The arguments that name a puzzle, which `solve` and `verify` share.

use std::path::Path;

use super::{output, values};
use crate::Error;
use crate::queens::MAX_BOARD_SIZE;
use crate::queens::notation::{Hints, ParseError, PuzzleFile};

const BASE_HINT: &str =
    "say which with --base 0 or --base 1 (with --base 1, a column 0 is a row without a queen)";
const NOTATION_HINT: &str = "write pairs like (3, 6) and a row without a queen as _, \
    or say which with --from columns or --from pairs, and --base";

/// Parses the value of `--base`.
pub(super) fn base(text: &str) -> Result<u32, String> {
    values::number_in(text, "the base", 0..=1).map(|base| base as u32)
}

/// Whether an `N|FILE` argument names a file. Digits are a size, even if a file has that name.
pub(super) fn is_file(argument: &Path) -> bool {
    argument == "-" || argument.exists() && !is_digits(argument)
}

fn is_digits(argument: &Path) -> bool {
    argument
        .to_str()
        .is_some_and(|text| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit()))
}

/// The puzzle that an `N|FILE` argument names.
pub(super) fn load(argument: &Path, hints: Hints) -> Result<PuzzleFile, Error> {
    if !is_file(argument) {
        let text = argument.to_str().unwrap_or_default();
        let size = values::number_in(text, "N", 0..=MAX_BOARD_SIZE.into()).map_err(|cause| {
            let fault = if is_digits(argument) { "is too large" } else { "is no file and no size" };
            Error::Input(format!("'{}' {fault}: {cause}", argument.display()))
        })?;
        return PuzzleFile::empty(size as u32);
    }
    let file = PuzzleFile::open(argument, hints).map_err(|error| with_hint(error, argument))?;
    file.notes.iter().for_each(output::note);
    Ok(file)
}

/// The error of the file at `path`, with the flag that would settle an ambiguity.
pub(super) fn with_hint(error: ParseError, path: &Path) -> Error {
    let hint = match error {
        ParseError::AmbiguousBase(_) => BASE_HINT,
        ParseError::AmbiguousNotation(_) => NOTATION_HINT,
        error => return error.in_file(path),
    };
    Error::Input(format!("{}; {hint}", error.in_file(path)))
}
