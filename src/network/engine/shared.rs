//! What the threads of one search share, and how they divide the work.
//!
//! As in Lazy SMP, every thread searches the whole tree to the same depth, and they help each other
//! through the transposition table. To keep them apart, a thread *claims* the position that it is
//! searching, and the others defer that move until they have tried the rest (Weill's ABDADA).
//!
//! Say that two threads are at a position with moves a, b and c. Both search a, since its value
//! sets the window. The first then claims b, so the second defers b and claims c. When each comes
//! to the other's move, its value is in the table, or at least those of many positions below it.
//!
//! No thread waits for another, and the first to finish a depth finishes it for all.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::score::{Analysis, OnDepth};
use super::table::{Key, TranspositionTable};
use crate::Context;
use crate::sync::lock;

/// The most bytes that the transposition table takes.
const MAX_TABLE_BYTES: u64 = 32 << 20;
/// Setting up a table takes time too, so a short search gets no more than it can fill.
const TABLE_BYTES_PER_SECOND: f64 = 16e6;
/// A thread holds at most one claim for each ply, so with this many slots claims seldom collide.
const CLAIM_SLOTS: usize = 1 << 12;

/// The state of one search that all of its threads use.
pub(super) struct SharedState<'a> {
    pub(super) context: &'a Context,
    pub(super) table: TranspositionTable,
    /// The keys of the positions that some thread is searching, each in slot `key % CLAIM_SLOTS`.
    /// One claim may overwrite another, which only costs time. Empty if there is one thread.
    claims: Box<[AtomicU64]>,
    max_depth: u32,
    /// The greatest depth that is finished, or `max_depth` once the result is forced.
    finished: AtomicU32,
    /// The result of the deepest search that is finished.
    deepest: Mutex<Option<Analysis>>,
    on_depth: OnDepth<'a>,
}

impl<'a> SharedState<'a> {
    pub(super) fn new(
        max_depth: u32,
        context: &'a Context,
        on_depth: OnDepth<'a>,
    ) -> SharedState<'a> {
        // A shallow search fills little of a table: 512 bytes at depth 1, times four for each ply.
        let for_depth = 1 << (2 * max_depth + 7).min(40);
        let for_time = context.deadline().map_or(u64::MAX, |deadline| {
            let left = deadline.saturating_duration_since(Instant::now());
            (left.as_secs_f64() * TABLE_BYTES_PER_SECOND) as u64
        });
        let claims = if context.threads() > 1 { CLAIM_SLOTS } else { 0 };
        let table_bytes = MAX_TABLE_BYTES.min(for_depth).min(for_time).min(context.memory() / 2);
        SharedState {
            context,
            table: TranspositionTable::new(table_bytes),
            claims: (0..claims).map(|_| AtomicU64::new(0)).collect(),
            max_depth,
            finished: AtomicU32::new(0),
            deepest: Mutex::new(None),
            on_depth,
        }
    }

    /// The depth to search next, unless the search is complete.
    pub(super) fn next_depth(&self) -> Option<u32> {
        Some(self.finished.load(Relaxed) + 1).filter(|&depth| depth <= self.max_depth)
    }

    /// Whether a search to `depth` is of no more use.
    pub(super) fn has_finished(&self, depth: u32) -> bool {
        self.finished.load(Relaxed) >= depth
    }

    /// Keeps the result of a depth, unless another thread finished that depth first.
    pub(super) fn report(&self, analysis: Analysis) {
        let mut deepest = lock(&self.deepest);
        if !self.has_finished(analysis.depth) {
            // No deeper search can find a quicker win, or an escape from a loss.
            let is_forced = analysis.score.plies_to_win().is_some();
            self.finished.store(if is_forced { self.max_depth } else { analysis.depth }, Relaxed);
            (self.on_depth)(&analysis);
            *deepest = Some(analysis);
        }
    }

    /// The result of the deepest search that was finished.
    pub(super) fn into_analysis(self) -> Analysis {
        lock(&self.deepest).take().expect("depth 1 is always finished")
    }

    fn claim_slot(&self, key: Key) -> Option<&AtomicU64> {
        self.claims.get(key.0 as usize % CLAIM_SLOTS)
    }

    /// Whether some thread is searching the position with this key.
    pub(super) fn is_claimed(&self, key: Key) -> bool {
        self.claim_slot(key).is_some_and(|slot| slot.load(Relaxed) == key.0)
    }

    /// Runs `work`, during which other threads defer the position with this key.
    pub(super) fn with_claim<T>(&self, key: Key, work: impl FnOnce() -> T) -> T {
        self.claim_slot(key).inspect(|slot| slot.store(key.0, Relaxed));
        let result = work();
        self.claim_slot(key).inspect(|slot| slot.store(0, Relaxed));
        result
    }
}
