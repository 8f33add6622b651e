//! The other ranks: count what rank 0 hands out, and send it the records.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use super::{Cluster, Message, POLL, Trouble};
use crate::queens::count::color_split::{Job, Part, Plan};
use crate::queens::long_count::format::{Header, Record, signature};
use crate::{Context, Error};

/// The time between polls while a thread waits for pieces, and while none does.
const EAGER_POLL: Duration = Duration::from_micros(300);
const IDLE_POLL: Duration = Duration::from_millis(50);

/// What a worker asks of the main thread.
enum Errand {
    Draw(Sender<Option<Range<usize>>>),
    Record(String),
}

impl Cluster {
    /// Counts until rank 0 says to stop. That rank reports any error, but for a signal.
    pub(crate) fn follow(&mut self, n: u32, plan: &Plan, context: &Context) -> Result<(), Error> {
        let header = &Header::new(n, plan);
        let (errands, inbox) = mpsc::channel();
        let (relayed, counted) = std::thread::scope(|scope| {
            let counting =
                scope.spawn(move || Error::catch_panic(|| count(plan, header, &errands, context)));
            let relayed = self.relay(header, inbox, context);
            if !matches!(relayed, Ok(false)) {
                self.interrupt.raise();
            }
            (relayed, counting.join().expect("its panics are caught"))
        });
        let is_stopped = matches!(relayed, Ok(true));
        let trouble = relayed.and(counted).err().filter(|_| !is_stopped);
        self.send(0, &Message::Bye(trouble.as_ref().map(Trouble::of)));
        if is_stopped {
            return Ok(());
        }
        self.is_breaking_up = true;
        if let Some(Error::Interrupted) = trouble {
            return Err(Error::Interrupted);
        }
        while !matches!(self.receive()?, Some((_, Message::Stop))) {
            std::thread::sleep(POLL);
        }
        self.is_breaking_up = false;
        Ok(())
    }

    /// Carries messages until the workers end, or rank 0 says to stop, which makes it true.
    fn relay(
        &self,
        header: &Header,
        inbox: Receiver<Errand>,
        context: &Context,
    ) -> Result<bool, Error> {
        let mut waiting = VecDeque::new();
        loop {
            match inbox.recv_timeout(if waiting.is_empty() { IDLE_POLL } else { EAGER_POLL }) {
                Ok(Errand::Draw(reply)) => {
                    self.send(0, &Message::Draw(header.line()));
                    waiting.push_back(reply);
                }
                Ok(Errand::Record(line)) => self.send(0, &Message::Record(line)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(false),
            }
            while let Some((_, message)) = self.receive()? {
                let Message::Pieces(pieces) = message else { return Ok(true) };
                // Nobody waits any more once the count has failed.
                let _ = waiting.pop_front().map(|reply| reply.send(pieces));
            }
            if context.check().is_err() {
                waiting.clear();
            }
        }
    }
}

fn count(
    plan: &Plan,
    header: &Header,
    errands: &Sender<Errand>,
    context: &Context,
) -> Result<(), Error> {
    let by = signature(context.simd());
    let abandoned = || context.check().err().unwrap_or(Error::Interrupted);
    let ask = |errand| errands.send(errand).map_err(|_| abandoned());
    let job = Job {
        plan,
        join: &Part::join,
        total_cost: plan.total_cost(),
        draw: &|_| {
            let (reply, answer) = mpsc::channel();
            ask(Errand::Draw(reply))?;
            Ok(answer.recv().map_err(|_| abandoned())?.map(|pieces| plan.order(pieces)))
        },
        finished: &|finished| ask(Errand::Record(header.piece_line(Record::new(finished, &by)))),
    };
    job.run(context)
}
