//! The memory limit of the solvers.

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
