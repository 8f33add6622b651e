//! What every method of counting provides.
//!
//! A [`Method`] counts a block in two steps, which a scheduler runs as separate tasks. First it
//! builds a [`Tile`]: all that serves every `u` of the block. Then each task counts some of the
//! block's cells. They only read the tile, so several threads can share one.
//!
//! Larger blocks are faster, until their tables leave the cache, and they need more memory. So a
//! method is made with a *scale*: 1 for the fastest blocks, and less for shorter sides. Neither the
//! method nor the scale changes what a block adds up to.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::decomposition::PieceWeights;
use super::part::{Block, Part};
use crate::sys::thread_time;
use crate::{Context, Error};

/// Memory is set aside for lists this many times as long as is typical, averaged over a block.
pub(super) const HEADROOM: f64 = 1.5;

/// A way to count the blocks of the one part that it was made for.
pub(super) trait Method: Send + Sync {
    /// The expected time of `block` on one core, in rough nanoseconds. Progress is reported by
    /// these costs, and an estimate picks its samples by them, so only their ratios matter. The
    /// numbers in the methods' formulas are fitted to measured times.
    fn cost(&self, part: &Part, block: &Block, weights: &PieceWeights) -> f64;

    /// Enters what one thread needs for the largest blocks.
    fn reserve(&self, part: &Part, memory: &mut Memory);

    /// Cuts a block in two if it is too large for one tile.
    fn split(&self, part: &Part, block: &Block) -> Option<[Block; 2]>;

    /// Builds the tile of a trimmed block that needs no split. Returns `None` if its lists turn out
    /// to be too long; the caller must then halve its `v` or its `s`.
    fn tile(
        &self,
        part: &Part,
        block: &Block,
        worker: &mut Worker,
        context: &Context,
    ) -> Result<Option<Arc<dyn Tile>>, Error>;
}

/// What the tasks of a block share.
pub(super) trait Tile: Send + Sync {
    /// Cuts `block`, which is the tile's with some of its `u`, into the blocks of single tasks.
    fn tasks(&self, part: &Part, block: &Block) -> Vec<Block>;

    /// The subtotal of one of those, in twelfths.
    fn count(
        &self,
        part: &Part,
        block: &Block,
        worker: &mut Worker,
        context: &Context,
    ) -> Result<u128, Error>;

    /// The CPU seconds that [`count`](Self::count) takes. A method whose tasks are long may judge
    /// that by one `unit` of the block, if that is right on average.
    fn seconds(
        &self,
        part: &Part,
        block: &Block,
        _unit: [usize; 2],
        worker: &mut Worker,
        context: &Context,
    ) -> Result<f64, Error> {
        timed(|| self.count(part, block, worker, context)).map(|(_, seconds)| seconds)
    }
}

/// The result of `work`, and the CPU seconds that it took.
pub(super) fn timed<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<(T, f64), Error> {
    let started = thread_time();
    Ok((work()?, (thread_time() - started).as_secs_f64()))
}

/// The buffers that one thread reuses from block to block, one value of each method's own type.
/// No result depends on what an earlier call left in them.
#[derive(Default)]
pub(super) struct Worker(Vec<Box<dyn Any + Send>>);

impl Worker {
    pub(super) fn scratch<T: Any + Send + Default>(&mut self) -> &mut T {
        if !self.0.iter().any(|scratch| scratch.is::<T>()) {
            self.0.push(Box::<T>::default());
        }
        self.0.iter_mut().find_map(|scratch| scratch.downcast_mut()).expect("just added")
    }
}

/// A bound on a thread's memory. Each buffer stays at the largest size that any part has needed.
#[derive(Default)]
pub(super) struct Memory(BTreeMap<&'static str, f64>);

impl Memory {
    /// The name of the one tile that a thread has at a time, of whichever method.
    pub(super) const TILE: &'static str = "tile";

    pub(super) fn reserve(&mut self, buffer: &'static str, bytes: f64) {
        let most = self.0.entry(buffer).or_default();
        *most = most.max(bytes);
    }

    pub(super) fn total(&self) -> u64 {
        self.0.values().sum::<f64>() as u64
    }
}
