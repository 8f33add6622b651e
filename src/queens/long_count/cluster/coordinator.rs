//! Rank 0: its main thread hands out pieces and journals the records, while its other threads count.

use super::{Cluster, Message, POLL_INTERVAL};
use crate::queens::long_count::ShardRun;
use crate::queens::long_count::format::{Header, Line};
use crate::sync::lock;
use crate::{Context, Error};

impl Cluster {
    /// Counts the rest of the shard on all ranks.
    pub(crate) fn coordinate(&mut self, run: &ShardRun, context: &Context) -> Result<(), Error> {
        // No rank can help with pieces that another has taken. So a thread takes at most half of
        // its even share of what is left, and all finish at about the same time.
        let max_share = 0.5 / (self.ranks() * context.threads()) as f64;
        let interrupt = self.interrupt.clone();
        let stop_all = |_: &Error| interrupt.raise();
        let count = || Error::catch_panic(|| run.count(max_share, context)).inspect_err(stop_all);
        let result = run.journal.while_syncing(|| {
            std::thread::scope(|scope| {
                let counting = scope.spawn(count);
                let served = self.serve(run, max_share, context).inspect_err(stop_all);
                let counted = counting.join().expect("its panics are caught");
                // Whichever side failed first has interrupted the other. Report the first's error.
                match served {
                    Err(Error::Interrupted) => counted.and(served),
                    _ => served.and(counted),
                }
            })
        });
        self.skips_finalize = matches!(result, Err(Error::Interrupted));
        result
    }

    /// Answers the workers until all have said `Done`.
    fn serve(&mut self, run: &ShardRun, max_share: f64, context: &Context) -> Result<(), Error> {
        while self.active_workers > 0 {
            context.check()?;
            let Some((rank, message)) = self.receive()? else {
                std::thread::sleep(POLL_INTERVAL);
                continue;
            };
            let damaged = || Error::Failed(format!("rank {rank} sent a damaged message"));
            match message {
                Message::Request(line) => {
                    let theirs = Header::parse(line.as_bytes()).map_err(|_| damaged())?;
                    let ours = &run.header;
                    if theirs != *ours {
                        return Err(Error::Conflict(format!(
                            "rank {rank} counts {theirs}, but rank 0 counts {ours}"
                        )));
                    }
                    let pieces = lock(&run.queue).take(max_share);
                    self.send(rank, &Message::Pieces(pieces));
                }
                Message::Record(line) => {
                    let Some(Line::Piece(record)) = run.header.parse_line(line.as_bytes()) else {
                        return Err(damaged());
                    };
                    run.record(record)?;
                    context.advance(run.plan.cost(record.piece) / run.total_cost);
                }
                Message::Done(error) => {
                    self.active_workers -= 1;
                    error.map_or(Ok(()), |error| Err(error.into_error(rank)))?;
                }
                Message::Pieces(_) | Message::Stop => return Err(damaged()),
            }
        }
        Ok(())
    }
}
