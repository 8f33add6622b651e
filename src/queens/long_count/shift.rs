//! One process's turn at a journal: count what its shard still lacks.

use std::path::Path;
use std::sync::Mutex;

use super::Shard;
use super::format::{Header, Record, signature};
use super::journal::Journal;
use super::queue::{Queue, cost_of};
use crate::queens::count::color_split::{Job, Part, Plan};
use crate::sync::lock;
use crate::{Context, Error};

/// An open journal, and the pieces that are to be added to it.
pub(crate) struct Shift<'a> {
    pub(super) plan: &'a Plan,
    pub(super) header: Header,
    pub(super) journal: Journal,
    pub(super) queue: Mutex<Queue<'a>>,
    /// The cost of the whole shard, by which progress is reported.
    pub(super) cost: f64,
    standing: Mutex<Standing>,
}

/// How much of the shard the journal has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Standing {
    pub(crate) pieces: usize,
    pub(crate) pieces_done: usize,
    pub(crate) twelfths: u128,
    pub(crate) cpu_seconds: f64,
}

impl Standing {
    fn add(&mut self, twelfths: u128, micros: u64) {
        self.pieces_done += 1;
        self.twelfths += twelfths;
        self.cpu_seconds += micros as f64 / 1e6;
    }
}

impl<'a> Shift<'a> {
    /// Opens or creates the journal, and reports the work in it as progress.
    pub(crate) fn open(
        n: u32,
        plan: &'a Plan,
        path: &Path,
        shard: Shard,
        context: &Context,
    ) -> Result<Shift<'a>, Error> {
        let header = Header::new(n, plan);
        let (journal, tally) = Journal::open(path, &header, &|text| context.warn(text))?;
        let earlier = tally.sources.first().map(|source| &source.shards);
        if !earlier.is_some_and(|shards| shards.contains(&shard)) {
            if let Some(other) = earlier.and_then(|shards| shards.first()) {
                let name = path.display();
                context.warn(&format!("{name} was used for shard {other}; adding shard {shard}"));
            }
            journal.append(&header.shard_line(shard))?;
        }

        let mut wanted = shard.members(n, plan);
        let cost = cost_of(plan, &wanted);
        let pieces = wanted.iter().filter(|&&is_member| is_member).count();
        let mut standing = Standing { pieces, ..Standing::default() };
        for (&piece, entry) in &tally.entries {
            if std::mem::take(&mut wanted[piece]) {
                standing.add(entry.twelfths, entry.micros);
            }
        }
        let queue = Queue::new(plan, wanted);
        if standing.pieces_done > 0 {
            context.advance(1.0 - queue.cost_left() / cost);
        }
        let (queue, standing) = (Mutex::new(queue), Mutex::new(standing));
        Ok(Shift { plan, header, journal, queue, cost, standing })
    }

    pub(crate) fn standing(&self) -> Standing {
        *lock(&self.standing)
    }

    /// Counts the rest of the shard in this process.
    pub(crate) fn run(&self, context: &Context) -> Result<(), Error> {
        // Threads share a strip among themselves, so it need never be cut short.
        self.journal.syncing(|| self.count(f64::INFINITY, context))
    }

    /// Counts until the queue is empty, drawing at most `share` of it at a time.
    pub(super) fn count(&self, share: f64, context: &Context) -> Result<(), Error> {
        let by = signature(context.simd());
        let job = Job {
            plan: self.plan,
            join: &Part::join,
            total_cost: self.cost,
            draw: &|_| Ok(lock(&self.queue).draw(share).map(|pieces| self.plan.order(pieces))),
            finished: &|finished| self.record(Record::new(finished, &by)),
        };
        job.run(context)
    }

    pub(super) fn record(&self, record: Record) -> Result<(), Error> {
        self.journal.append(&self.header.piece_line(record))?;
        lock(&self.standing).add(record.twelfths, record.micros);
        Ok(())
    }
}
