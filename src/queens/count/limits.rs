//! The limits and defaults that the counting strategies share.

use crate::Error;

/// The largest board that can be counted: a set of columns is a 32-bit word.
pub const MAX_COUNT_SIZE: u32 = 32;

/// Backtrackers poll for cancellation where at least this many rows are left to fill. Smaller
/// subtrees take a fraction of a second at worst, and their counts fit 64 bits.
pub(super) const POLL_ROWS: u32 = 11;

/// Refuses a board that is too large to count.
pub(crate) fn admit(n: u32) -> Result<(), Error> {
    if n > MAX_COUNT_SIZE {
        return Err(Error::Input(format!(
            "N = {n} is too large to count: the limit is {MAX_COUNT_SIZE}"
        )));
    }
    Ok(())
}

/// The same for a `strategy` that cannot go beyond `largest`.
pub(super) fn admit_up_to(largest: u32, strategy: &str, n: u32) -> Result<(), Error> {
    admit(n)?;
    let refusal = || format!("N = {n} is too large for {strategy}: the limit is {largest}");
    if n > largest { Err(Error::Input(refusal())) } else { Ok(()) }
}

/// The default cutoff of a search that fills one row at a time.
pub(super) fn row_cutoff(n: u32) -> u32 {
    /// This many rows give thousands of tasks, which is enough to keep many workers busy.
    const MOST_ROWS_SPLIT: u32 = 4;
    /// A task with fewer rows left would be so short that the cost of spawning it shows.
    const FEWEST_ROWS_IN_TASK: u32 = 9;
    n.saturating_sub(FEWEST_ROWS_IN_TASK).min(MOST_ROWS_SPLIT)
}
