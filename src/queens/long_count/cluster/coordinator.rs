//! Rank 0: its main thread hands out pieces and journals the records, while its other threads count.

use std::collections::BTreeSet;

use mpi::Rank;

use super::{Cluster, Message, POLL_INTERVAL, RemoteError};
use crate::queens::count::color_split::Plan;
use crate::queens::long_count::ShardRun;
use crate::queens::long_count::format::{Header, Line};
use crate::sync::lock;
use crate::{Context, Error};

impl Cluster {
    /// Waits for each worker's first request, and fails if one refuses to count or has another
    /// board than `plan`. A timeout or a signal is left for [`Cluster::coordinate`] to report.
    pub(crate) fn admit_workers(&mut self, plan: &Plan, context: &Context) -> Result<(), Error> {
        let ours = Header::new(plan);
        let mut heard = BTreeSet::new();
        while heard.len() < self.active_workers && context.check().is_ok() {
            let Some((rank, message)) = self.receive()? else {
                std::thread::sleep(POLL_INTERVAL);
                continue;
            };
            match message {
                Message::Ask => {
                    self.send(rank, &Message::Decomposition(plan.decomposition().to_string()));
                    continue;
                }
                Message::Request(ref line) => {
                    let theirs = Header::parse(line.as_bytes()).map_err(|_| damaged(rank))?;
                    if theirs != ours {
                        return Err(Error::Conflict(format!(
                            "rank {rank} counts {theirs}, but rank 0 counts {ours}"
                        )));
                    }
                }
                Message::Done(Some(refusal @ RemoteError::Failed(_))) => {
                    self.active_workers -= 1;
                    return Err(refusal.into_error(rank));
                }
                _ => {}
            }
            heard.insert(rank);
            self.postponed.push_back((rank, message));
        }
        Ok(())
    }

    /// Counts the rest of the shard on all ranks.
    pub(crate) fn coordinate(&mut self, run: &ShardRun, context: &Context) -> Result<(), Error> {
        // No rank can help with pieces that another has taken. So a thread takes at most half of
        // its even share of what is left, and all finish at about the same time.
        let max_share = 0.5 / (self.ranks() * context.threads()) as f64;
        let interrupt = self.interrupt.clone();
        let stop_all = |_: &Error| interrupt.raise();
        let count = || Error::catch_panic(|| run.count(max_share, context)).inspect_err(stop_all);
        let result = run.journal.while_syncing(context, || {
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
            let Some((rank, message)) = self.next_message()? else {
                std::thread::sleep(POLL_INTERVAL);
                continue;
            };
            match message {
                Message::Request(_) => {
                    let pieces = lock(&run.queue).take(max_share);
                    self.send(rank, &Message::Pieces(pieces));
                }
                Message::Record(line) => {
                    let Some(Line::Piece(record)) = run.header.parse_line(line.as_bytes()) else {
                        return Err(damaged(rank));
                    };
                    run.record(record)?;
                    context.advance(run.plan.cost(record.piece) / run.total_cost);
                }
                Message::Done(error) => {
                    self.active_workers -= 1;
                    error.map_or(Ok(()), |error| Err(error.into_error(rank)))?;
                }
                _ => return Err(damaged(rank)),
            }
        }
        Ok(())
    }
}

fn damaged(rank: Rank) -> Error {
    Error::Failed(format!("rank {rank} sent a damaged message"))
}
