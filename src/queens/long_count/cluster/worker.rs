//! The other ranks: they count the pieces that the coordinator hands out, and send it the records.
//!
//! Only the main thread may call MPI, so the counting threads send their messages to it through a
//! channel, and it relays them.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use super::{COORDINATOR, Cluster, MPI_BYTES, Message, POLL_INTERVAL, RemoteError};
use crate::queens::count::color_split::{Decomposition, Job, JoinChoice, Plan};
use crate::queens::long_count::format::{Header, Record, worker_name};
use crate::{Context, Error};

/// The time between polls while a thread waits for pieces, and so leaves its core idle.
const FAST_POLL: Duration = Duration::from_micros(300);
/// The time between polls otherwise, when only a `Stop` can come.
const SLOW_POLL: Duration = Duration::from_millis(50);

/// What a counting thread asks the main thread to send.
enum Outgoing {
    /// With the channel on which the thread waits for the answer.
    Request(Sender<Option<Range<usize>>>),
    Record(String),
}

/// Why the main thread stopped relaying.
enum RelayEnd {
    ThreadsEnded,
    StopReceived,
}

impl Cluster {
    /// Counts until the coordinator says `Stop`. An error is sent to it and reported there. Only
    /// an interruption is also returned, since the signal may have ended the coordinator too.
    ///
    /// Without a `decomposition`, this rank takes the coordinator's.
    pub(crate) fn work(
        &mut self,
        n: u32,
        decomposition: Option<Decomposition>,
        context: &Context,
    ) -> Result<(), Error> {
        let decomposition = match decomposition {
            None => self.ask_for_decomposition(),
            named => Ok(named),
        };
        let ended = match decomposition {
            Ok(Some(decomposition)) => Plan::new(n, Some(decomposition))
                .and_then(|plan| self.count_and_relay(&plan, context)),
            stopped => stopped.map(|_| RelayEnd::StopReceived),
        };
        if let Ok(RelayEnd::StopReceived) = ended {
            self.send(COORDINATOR, &Message::Done(None));
            return Ok(());
        }

        let error = ended.err();
        self.send(COORDINATOR, &Message::Done(error.as_ref().map(RemoteError::of)));
        // Until `Stop` arrives, nothing shows that the coordinator is alive.
        self.skips_finalize = true;
        if let Some(Error::Interrupted) = error {
            return Err(Error::Interrupted);
        }
        while !matches!(self.receive()?, Some((_, Message::Stop))) {
            std::thread::sleep(POLL_INTERVAL);
        }
        self.skips_finalize = false;
        Ok(())
    }

    /// `None` if the coordinator says `Stop` instead.
    fn ask_for_decomposition(&self) -> Result<Option<Decomposition>, Error> {
        self.send(COORDINATOR, &Message::Ask);
        while !self.interrupt.is_raised() {
            match self.receive()? {
                Some((_, Message::Decomposition(name))) => return name.parse().map(Some),
                Some(_) => return Ok(None),
                None => std::thread::sleep(POLL_INTERVAL),
            }
        }
        Err(Error::Interrupted)
    }

    /// Counts on other threads, while this one relays their messages.
    fn count_and_relay(&self, plan: &Plan, context: &Context) -> Result<RelayEnd, Error> {
        let header = &Header::new(plan);
        let (sender, receiver) = mpsc::channel();
        let (relayed, counted) = std::thread::scope(|scope| {
            let counting =
                scope.spawn(move || Error::catch_panic(|| count(plan, header, &sender, context)));
            let relayed = self.relay(header, receiver, context);
            if !matches!(relayed, Ok(RelayEnd::ThreadsEnded)) {
                self.interrupt.raise();
            }
            (relayed, counting.join().expect("its panics are caught"))
        });
        match relayed? {
            // The threads were then interrupted, which is no error.
            RelayEnd::StopReceived => Ok(RelayEnd::StopReceived),
            RelayEnd::ThreadsEnded => counted.map(|()| RelayEnd::ThreadsEnded),
        }
    }

    /// Carries messages between the counting threads and the coordinator.
    fn relay(
        &self,
        header: &Header,
        outgoing: Receiver<Outgoing>,
        context: &Context,
    ) -> Result<RelayEnd, Error> {
        // The threads that wait for pieces. Answers come in the order of the requests.
        let mut waiting = VecDeque::new();
        loop {
            match outgoing.recv_timeout(if waiting.is_empty() { SLOW_POLL } else { FAST_POLL }) {
                Ok(Outgoing::Request(reply)) => {
                    self.send(COORDINATOR, &Message::Request(header.line()));
                    waiting.push_back(reply);
                }
                Ok(Outgoing::Record(line)) => self.send(COORDINATOR, &Message::Record(line)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(RelayEnd::ThreadsEnded),
            }
            while let Some((_, message)) = self.receive()? {
                let Message::Pieces(pieces) = message else { return Ok(RelayEnd::StopReceived) };
                // Nobody waits any more once the count has failed.
                let _ = waiting.pop_front().map(|reply| reply.send(pieces));
            }
            if context.check().is_err() {
                // Closing their channels wakes the threads.
                waiting.clear();
            }
        }
    }
}

/// Counts on this rank's threads until the coordinator has no more pieces.
fn count(
    plan: &Plan,
    header: &Header,
    outgoing: &Sender<Outgoing>,
    context: &Context,
) -> Result<(), Error> {
    let worker = worker_name(context.simd());
    // The main thread closes a channel only when the count has been stopped.
    let stopped = || context.check().err().unwrap_or(Error::Interrupted);
    let send = |message| outgoing.send(message).map_err(|_| stopped());
    let job = Job {
        plan,
        joins: JoinChoice::Fastest,
        total_cost: plan.total_cost(),
        next_item: &|_| {
            let (reply, answer) = mpsc::channel();
            send(Outgoing::Request(reply))?;
            Ok(answer.recv().map_err(|_| stopped())?.map(|pieces| plan.work_item(pieces)))
        },
        on_finished: &|done| send(Outgoing::Record(header.piece_line(Record::new(done, &worker)))),
    };
    job.run_beside(MPI_BYTES, context)
}
