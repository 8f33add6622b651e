//! Fitting a count into its memory bound: smaller blocks first, then fewer threads.
//!
//! 1. The blocks of whichever part needs most memory shrink, a little at a time, until all threads
//!    fit, or until blocks are so slow that fewer threads would do as well.
//! 2. If not even one thread fits yet, they shrink further.
//! 3. As many threads run as there is then room for.

use std::ops::Range;

use super::choice::JoinChoice;
use super::method::{Memory, Method};
use super::part::Part;
use super::plan::Plan;
use crate::sys::memory::format_bytes;
use crate::{Context, Error, Scheduler};

/// For the program itself.
const PROCESS_BYTES: u64 = 8 << 20;
/// For each thread's stack and allocator.
const THREAD_BYTES: u64 = 1 << 20;
/// Each shrinking multiplies the sides of a part's blocks by this.
const SHRINK_FACTOR: f64 = 0.9;
/// The shortest sides, as a fraction of the fastest ones, that step 1 goes to.
const LEAST_SCALE_FOR_ALL_THREADS: f64 = 1.0 / 8.0;
/// The same for step 2.
const LEAST_SCALE: f64 = 1.0 / 32.0;

impl Plan {
    /// The memory that the program and this plan take, before any thread counts.
    pub(crate) fn base_bytes(&self) -> u64 {
        PROCESS_BYTES + self.bytes() as u64
    }
}

/// The threads and methods with which a count keeps to its memory bound.
pub(crate) struct Fit {
    pub(crate) threads: usize,
    /// A bound on the peak memory.
    pub(crate) bytes: u64,
    /// The least bound that has room for all of the context's threads.
    pub(super) bytes_for_all: u64,
    /// One for each part.
    pub(super) methods: Vec<Box<dyn Method>>,
}

impl Fit {
    /// The best way to count `plan` within the context's bound, of which the caller itself takes
    /// `held_bytes`. Fails if there is no room for one thread.
    pub(crate) fn new(
        plan: &Plan,
        joins: JoinChoice,
        held_bytes: u64,
        context: &Context,
    ) -> Result<Fit, Error> {
        admit_scheduler(context.scheduler())?;
        let wanted = context.threads();
        let bound = context.memory();
        let parts = plan.parts();
        let shared_bytes = plan.base_bytes() + held_bytes;
        let methods = parts.iter().map(|part| joins.method(part, 1.0)).collect();
        let mut sizes =
            BlockSizes { parts, joins, shared_bytes, methods, scales: vec![1.0; parts.len()] };
        sizes.shrink(wanted, bound, LEAST_SCALE_FOR_ALL_THREADS);
        let bytes_for_all = sizes.bytes(wanted);
        sizes.shrink(1, bound, LEAST_SCALE);

        let room = bound.saturating_sub(shared_bytes) / sizes.thread_bytes();
        let threads = room.min(wanted as u64) as usize;
        if threads == 0 {
            let bound = format_bytes(bound);
            let least = format_bytes(sizes.bytes(1));
            return Err(Error::Input(format!(
                "a memory bound of {bound} is too small for this board: the least that would do is {least}"
            )));
        }
        Ok(Fit { threads, bytes: sizes.bytes(threads), bytes_for_all, methods: sizes.methods })
    }
}

/// The bound allows one tile for each thread. That holds only if a thread finishes the tasks that
/// it spawned before it starts others.
pub(super) fn admit_scheduler(scheduler: Scheduler) -> Result<(), Error> {
    use Scheduler::{Rayon, Serial, Static, Steal};
    if [Serial, Static, Rayon, Steal].contains(&scheduler) {
        return Ok(());
    }
    Err(Error::Input(
        "color-split keeps to its memory bound only on serial, static, rayon and steal; \
         the backtracking solvers, such as bitboard, run on any scheduler"
            .into(),
    ))
}

/// The methods of all parts, while they are being shrunk.
struct BlockSizes<'a> {
    parts: &'a [Part],
    joins: JoinChoice,
    /// The memory that is needed however many threads there are.
    shared_bytes: u64,
    methods: Vec<Box<dyn Method>>,
    /// The sides of each method's blocks, as a fraction of the fastest ones.
    scales: Vec<f64>,
}

impl BlockSizes<'_> {
    /// The memory that a count on `threads` needs.
    fn bytes(&self, threads: usize) -> u64 {
        self.shared_bytes + threads as u64 * self.thread_bytes()
    }

    fn thread_bytes(&self) -> u64 {
        THREAD_BYTES + self.needs(0..self.parts.len())
    }

    /// What one thread needs to count some of the parts.
    fn needs(&self, parts: Range<usize>) -> u64 {
        let mut memory = Memory::default();
        parts.for_each(|at| self.methods[at].reserve(&self.parts[at], &mut memory));
        memory.total()
    }

    /// Shrinks whichever part needs most, down to `least_scale`, until `threads` fit in `bound`.
    fn shrink(&mut self, threads: usize, bound: u64, least_scale: f64) {
        while self.bytes(threads) > bound {
            let need = |&at: &usize| self.needs(at..at + 1);
            let shrinkable = (0..self.parts.len()).filter(|&at| self.scales[at] > least_scale);
            let Some(at) = shrinkable.max_by_key(need) else { return };
            self.scales[at] *= SHRINK_FACTOR;
            self.methods[at] = self.joins.method(&self.parts[at], self.scales[at]);
        }
    }
}
