//! What every command is given besides its own arguments.

use crate::Registry;

/// The solvers on offer, and the flags that all commands share.
pub(super) struct Globals<'a> {
    pub(super) registry: &'a Registry,
    /// Whether to hide progress.
    pub(super) quiet: bool,
}
