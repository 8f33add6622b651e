//! What the threads of one search share.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::table::Table;
use super::trail::Key;
use super::{Analysis, Watch};
use crate::Context;
use crate::sync::lock;

const LARGEST_TABLE: u64 = 32 << 20;
/// Setting up a table takes time too, so a short search gets no more than it can fill.
const TABLE_BYTES_PER_SECOND: f64 = 16e6;
const CLAIMS: usize = 1 << 12;

pub(super) struct Team<'a> {
    pub(super) context: &'a Context,
    pub(super) table: Table,
    /// The keys of positions that some thread is searching. A lost claim only costs time.
    claims: Box<[AtomicU64]>,
    max_depth: u32,
    /// No search to this depth or less is of use any more.
    settled: AtomicU32,
    deepest: Mutex<Option<Analysis>>,
    watch: Watch<'a>,
}

impl<'a> Team<'a> {
    pub(super) fn new(max_depth: u32, context: &'a Context, watch: Watch<'a>) -> Team<'a> {
        let for_depth = 1 << (2 * max_depth + 7).min(40);
        let for_time = context.deadline().map_or(u64::MAX, |deadline| {
            let left = deadline.saturating_duration_since(Instant::now());
            (left.as_secs_f64() * TABLE_BYTES_PER_SECOND) as u64
        });
        let claims = if context.threads() > 1 { CLAIMS } else { 0 };
        Team {
            context,
            table: Table::new(LARGEST_TABLE.min(for_depth).min(for_time).min(context.memory() / 2)),
            claims: (0..claims).map(|_| AtomicU64::new(0)).collect(),
            max_depth,
            settled: AtomicU32::new(0),
            deepest: Mutex::new(None),
            watch,
        }
    }

    /// The depth to search next, unless the search is complete.
    pub(super) fn next_depth(&self) -> Option<u32> {
        Some(self.settled.load(Relaxed) + 1).filter(|&depth| depth <= self.max_depth)
    }

    pub(super) fn has_settled(&self, depth: u32) -> bool {
        self.settled.load(Relaxed) >= depth
    }

    /// Takes a finished search, unless another thread was first.
    pub(super) fn report(&self, analysis: Analysis) {
        let mut deepest = lock(&self.deepest);
        if !self.has_settled(analysis.depth) {
            // No deeper search can find a quicker win, or an escape from a loss.
            let is_forced = analysis.score.forced().is_some();
            self.settled.store(if is_forced { self.max_depth } else { analysis.depth }, Relaxed);
            (self.watch)(&analysis);
            *deepest = Some(analysis);
        }
    }

    pub(super) fn into_analysis(self) -> Analysis {
        let deepest = self.deepest.into_inner().unwrap_or_else(PoisonError::into_inner);
        deepest.expect("depth 1 is always finished")
    }

    fn claim_slot(&self, key: Key) -> Option<&AtomicU64> {
        self.claims.get(key.0 as usize % CLAIMS)
    }

    pub(super) fn is_claimed(&self, key: Key) -> bool {
        self.claim_slot(key).is_some_and(|slot| slot.load(Relaxed) == key.0)
    }

    /// Runs `work`, during which other threads put off the position with this key.
    pub(super) fn claiming<T>(&self, key: Key, work: impl FnOnce() -> T) -> T {
        self.claim_slot(key).inspect(|slot| slot.store(key.0, Relaxed));
        let result = work();
        self.claim_slot(key).inspect(|slot| slot.store(0, Relaxed));
        result
    }
}
