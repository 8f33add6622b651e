//! Rank 0: serve the queue and the journal to the others, while its own threads count.

use super::{Cluster, Message, POLL};
use crate::queens::long_count::Shift;
use crate::queens::long_count::format::{Header, Line};
use crate::sync::lock;
use crate::{Context, Error};

impl Cluster {
    /// Counts the rest of the shard on all ranks.
    pub(crate) fn lead(&mut self, shift: &Shift, context: &Context) -> Result<(), Error> {
        // No rank can help with what another has drawn, so draws shrink toward the end.
        let share = 0.5 / (self.ranks() * context.threads()) as f64;
        let interrupt = self.interrupt.clone();
        let stop_all = |_: &Error| interrupt.raise();
        let count = || Error::catch_panic(|| shift.count(share, context)).inspect_err(stop_all);
        let result = shift.journal.syncing(|| {
            std::thread::scope(|scope| {
                let counting = scope.spawn(count);
                let served = self.serve(shift, share, context).inspect_err(stop_all);
                let counted = counting.join().expect("its panics are caught");
                // Whichever side failed first has interrupted the other.
                match served {
                    Err(Error::Interrupted) => counted.and(served),
                    _ => served.and(counted),
                }
            })
        });
        self.is_breaking_up = matches!(result, Err(Error::Interrupted));
        result
    }

    /// Answers the followers until all have left.
    fn serve(&mut self, shift: &Shift, share: f64, context: &Context) -> Result<(), Error> {
        while self.present > 0 {
            context.check()?;
            let Some((rank, message)) = self.receive()? else {
                std::thread::sleep(POLL);
                continue;
            };
            let garbled = || Error::Failed(format!("rank {rank} sent a damaged message"));
            match message {
                Message::Draw(line) => {
                    let (theirs, ours) =
                        (Header::parse(line.as_bytes()).map_err(|_| garbled())?, &shift.header);
                    if theirs != *ours {
                        return Err(Error::Input(format!(
                            "rank {rank} counts {theirs}, but rank 0 counts {ours}"
                        )));
                    }
                    let pieces = lock(&shift.queue).draw(share);
                    self.send(rank, &Message::Pieces(pieces));
                }
                Message::Record(line) => {
                    let Some(Line::Piece(record)) = shift.header.read(line.as_bytes()) else {
                        return Err(garbled());
                    };
                    shift.record(record)?;
                    context.advance(shift.plan.cost(record.piece) / shift.cost);
                }
                Message::Bye(trouble) => {
                    self.present -= 1;
                    trouble.map_or(Ok(()), |trouble| Err(trouble.at(rank)))?;
                }
                Message::Pieces(_) | Message::Stop => return Err(garbled()),
            }
        }
        Ok(())
    }
}
