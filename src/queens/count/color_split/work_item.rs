//! What a thread is given to count.

use super::part::Block;

/// Some blocks of one part, each of which is to get a result of its own.
///
/// They have the same `v`, `r` and `s`, and their ranges of `u` follow each other with no gap. So
/// they can share their tiles, which do not depend on `u`.
pub(crate) struct WorkItem {
    /// An index into the plan's parts.
    pub(crate) part: usize,
    /// There is at least one, and none is empty.
    pub(super) blocks: Vec<ItemBlock>,
}

/// One block of a [`WorkItem`].
pub(super) struct ItemBlock {
    /// Comes back with the result. For a piece it is the piece's number.
    pub(super) id: usize,
    pub(super) block: Block,
    /// Its expected cost, by which progress is reported.
    pub(super) cost: f64,
}

impl WorkItem {
    /// An item of one block, which adds nothing to the progress.
    pub(super) fn single(part: usize, id: usize, block: Block) -> WorkItem {
        WorkItem { part, blocks: vec![ItemBlock { id, block, cost: 0.0 }] }
    }

    /// All the blocks as one.
    pub(crate) fn whole(&self) -> Block {
        let first = &self.blocks[0].block;
        let last = &self.blocks[self.blocks.len() - 1].block;
        Block { u: first.u.start..last.u.end, ..first.clone() }
    }
}
