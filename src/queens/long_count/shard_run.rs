//! Counting the pieces of a shard that its journal lacks. A count with no shards is shard 1/1.

use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use fixedbitset::FixedBitSet;

use super::Shard;
use super::format::{Header, Record, worker_name};
use super::journal_set::{Budget, JournalSet};
use super::writer::JournalWriter;
use crate::queens::count::color_split::{Fit, Job, JoinChoice, Plan};
use crate::sync::lock;
use crate::{Context, Error, Scheduler};

/// An open journal, and the pieces that are to be added to it.
pub(crate) struct ShardRun<'a> {
    pub(crate) plan: &'a Plan,
    pub(super) header: Header,
    pub(super) journal: JournalWriter,
    pub(super) queue: Mutex<PieceQueue<'a>>,
    /// The expected cost of the whole shard. Progress is reported as a fraction of it.
    pub(super) total_cost: f64,
    /// What the caller takes of the memory bound.
    held_bytes: u64,
    progress: Mutex<ShardProgress>,
}

/// How much of a shard its journal has, from earlier runs and from this one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ShardProgress {
    /// All the pieces of the shard.
    pub(crate) pieces: usize,
    pub(crate) pieces_done: usize,
    /// The sum of the pieces that are done.
    pub(crate) twelfths: u128,
    pub(crate) cpu_seconds: f64,
}

impl ShardProgress {
    fn add(&mut self, record: Record) {
        self.pieces_done += 1;
        self.twelfths += record.twelfths;
        self.cpu_seconds += record.micros as f64 / 1e6;
    }
}

impl<'a> ShardRun<'a> {
    /// Opens or creates the journal, and reports the work that is in it to `context` as progress.
    /// The caller takes `held_bytes` of the memory bound. A count that is refused changes no file.
    pub(crate) fn open(
        plan: &'a Plan,
        path: &Path,
        shard: Shard,
        held_bytes: u64,
        context: &Context,
    ) -> Result<ShardRun<'a>, Error> {
        Fit::new(plan, JoinChoice::Fastest, held_bytes, context)?;
        // Dividing the pieces, reading the journal and counting each need much memory. Each step
        // frees its own before the next begins.
        let mut wanted = shard.pieces(plan);
        let header = Header::new(plan);
        let budget = Budget { bound: context.memory(), taken: plan.base_bytes() + held_bytes };
        let mut recorded = JournalSet::new(header.clone(), budget);
        let journal = JournalWriter::open(path, &mut recorded, &|text| context.warn(text))?;
        let earlier_shards: Vec<_> = recorded.files.iter().flat_map(|file| &file.shards).collect();
        if !earlier_shards.contains(&&shard) {
            if let Some(other) = earlier_shards.first() {
                let name = path.display();
                context.warn(&format!("{name} was used for shard {other}; adding shard {shard}"));
            }
            journal.append(&header.shard_line(shard))?;
        }

        let total_cost = plan.cost_of(wanted.ones());
        let mut progress = ShardProgress { pieces: wanted.count_ones(..), ..Default::default() };
        for record in recorded.records() {
            if wanted.contains(record.piece) {
                wanted.remove(record.piece);
                progress.add(record);
            }
        }
        if progress.pieces_done > 0 {
            context.advance(1.0 - plan.cost_of(wanted.ones()) / total_cost);
        }
        let queue = Mutex::new(PieceQueue::new(plan, wanted));
        let progress = Mutex::new(progress);
        Ok(ShardRun { plan, header, journal, queue, total_cost, held_bytes, progress })
    }

    pub(crate) fn progress(&self) -> ShardProgress {
        *lock(&self.progress)
    }

    /// Counts the rest of the shard in this process.
    pub(crate) fn run(&self, context: &Context) -> Result<(), Error> {
        // Idle threads help with a strip that another has taken, so it need never be cut short.
        self.journal.while_syncing(context, || self.count(f64::INFINITY, context))
    }

    /// Counts until the queue is empty, taking at most `max_share` of it at a time.
    pub(super) fn count(&self, max_share: f64, context: &Context) -> Result<(), Error> {
        if context.scheduler() == Scheduler::Static && context.threads() > 1 {
            context.warn(
                "with a journal, static does not mean equal shares: each thread takes the next \
                 piece when it is free",
            );
        }
        let worker = worker_name(context.simd());
        let next_pieces = || lock(&self.queue).take(max_share);
        let job = Job {
            plan: self.plan,
            joins: JoinChoice::Fastest,
            total_cost: self.total_cost,
            next_item: &|_| Ok(next_pieces().map(|pieces| self.plan.work_item(pieces))),
            on_finished: &|result| self.record(Record::new(result, &worker)),
        };
        job.run_beside(self.held_bytes, context)
    }

    /// Appends a finished piece to the journal.
    pub(super) fn record(&self, record: Record) -> Result<(), Error> {
        self.journal.append(&self.header.piece_line(record))?;
        lock(&self.progress).add(record);
        Ok(())
    }
}

/// Hands out some pieces in the order of [`Plan::strips`]. The pieces of a strip share work, so
/// they are handed out together where that can be.
pub(super) struct PieceQueue<'a> {
    plan: &'a Plan,
    wanted: FixedBitSet,
    strips: Box<dyn Iterator<Item = Range<usize>> + Send + 'a>,
    /// What is left of the current strip.
    strip: Range<usize>,
    /// The expected cost of the wanted pieces that have not been handed out.
    cost_left: f64,
}

impl<'a> PieceQueue<'a> {
    pub(super) fn new(plan: &'a Plan, wanted: FixedBitSet) -> PieceQueue<'a> {
        let cost_left = plan.cost_of(wanted.ones());
        PieceQueue { plan, wanted, strips: Box::new(plan.strips()), strip: 0..0, cost_left }
    }

    /// Takes the next piece, and with it the following ones of its strip, for as long as they
    /// come to at most `max_share` of the cost that is left.
    pub(super) fn take(&mut self, max_share: f64) -> Option<Range<usize>> {
        let first = loop {
            match self.strip.find(|&piece| self.wanted[piece]) {
                Some(piece) => break piece,
                None => self.strip = self.strips.next()?,
            }
        };
        let mut cost = self.plan.cost(first);
        for piece in self.strip.clone() {
            if !self.wanted[piece] || cost + self.plan.cost(piece) > max_share * self.cost_left {
                break;
            }
            cost += self.plan.cost(piece);
            self.strip.start += 1;
        }
        self.cost_left -= cost;
        Some(first..self.strip.start)
    }
}
