//! The memory limit of the solvers. Each asks here before it allocates.

use crate::queens::Puzzle;
use crate::queens::square::line_count;
use crate::text::format_bytes;
use crate::{Context, Error};

/// Refuses `work` that would take more `bytes` than `context` allows.
pub(super) fn require_memory(work: &str, bytes: u64, context: &Context) -> Result<(), Error> {
    if bytes > context.memory() {
        let (needed, limit) = (format_bytes(bytes), format_bytes(context.memory()));
        return Err(Error::Input(format!(
            "{work} needs {needed} of memory for this board, and the limit is {limit}"
        )));
    }
    Ok(())
}

/// Refuses a board that is too large to verify, which takes a bit for each of its lines.
pub(crate) fn require_memory_to_verify(puzzle: &Puzzle, context: &Context) -> Result<(), Error> {
    require_memory("verifying", line_count(puzzle.size()) as u64 / 8, context)
}
