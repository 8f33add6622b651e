//! The arguments that name a puzzle, which `solve` and `verify` share.

use std::path::Path;

use super::{output, values};
use crate::Error;
use crate::queens::MAX_BOARD_SIZE;
use crate::queens::notation::{ParseError, PuzzleFile, source_name};

const BASE_HINT: &str =
    "say which with --base 0 or --base 1 (with --base 1, a 0 is a row without a queen)";

/// Parses the value of `--base`.
pub(super) fn base(text: &str) -> Result<u32, String> {
    values::number_in(text, "the base", 0..=1).map(|base| base as u32)
}

/// The puzzle that an `N|FILE` argument names. Digits are a size, even if a file has that name.
pub(super) fn load(argument: &Path, base: Option<u32>) -> Result<PuzzleFile, Error> {
    let text = argument.to_str().unwrap_or_default();
    let is_digits = text.bytes().all(|byte| byte.is_ascii_digit()) && !text.is_empty();
    if is_digits || text != "-" && !argument.exists() {
        let size = values::number_in(text, "N", 0..=MAX_BOARD_SIZE.into()).map_err(|cause| {
            let fault = if is_digits { "is too large" } else { "is no file and no size" };
            Error::Input(format!("'{}' {fault}: {cause}", argument.display()))
        })?;
        return PuzzleFile::empty(size as u32);
    }
    let file = PuzzleFile::open(argument, base).map_err(|error| match error {
        ParseError::AmbiguousBase(_) => {
            Error::malformed(source_name(argument), format!("{error}; {BASE_HINT}"))
        }
        error => error.in_file(argument),
    })?;
    if file.is_size_assumed {
        output::warning(
            "the puzzle gives no size, so 8 is assumed; to give one, begin with a line like n = 12",
        );
    }
    Ok(file)
}
