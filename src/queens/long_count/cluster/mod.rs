//! A count on MPI: rank 0 keeps the journal and the queue, and every rank counts.
//!
//! ```text
//! follower                      rank 0
//!    │ ── Draw ──────────────────▶ │    whenever a thread is free
//!    │ ◀────────────────── Pieces ─│
//!    │ ── Record ────────────────▶ │    for each finished piece
//!    │ ── Bye ───────────────────▶ │    when there are no more, or on an error
//!    │ ◀──────────────────── Stop ─│    at the end, or on any rank's error
//! ```
//!
//! Only a process's main thread calls MPI. It polls and sleeps, because a blocking receive would
//! spin on a core that a worker needs.

mod binding;
mod follow;
mod lead;

use std::ops::Range;
use std::time::{Duration, Instant};

use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, MatchedReceiveVec, Source};
use mpi::{Rank, Threading};
use serde::{Deserialize, Serialize};

use crate::{Error, Interrupt};

const POLL: Duration = Duration::from_millis(2);
/// How long rank 0 waits for followers to stop; one of them may be dead.
const PATIENCE: Duration = Duration::from_millis(400);

#[derive(Serialize, Deserialize)]
enum Message {
    /// With the header of the sender's job, which must be that of the journal.
    Draw(String),
    Pieces(Option<Range<usize>>),
    /// A line of the journal, checksum and all.
    Record(String),
    Bye(Option<Trouble>),
    Stop,
}

/// An [`Error`] on its way to rank 0.
#[derive(Serialize, Deserialize)]
enum Trouble {
    Timeout,
    Interrupted,
    Failed(String),
}

/// This process's place among the ranks.
pub(crate) struct Cluster {
    world: SimpleCommunicator,
    /// Dropping it finalizes MPI.
    universe: Option<Universe>,
    /// Stops this process's threads when another rank fails.
    interrupt: Interrupt,
    /// On rank 0, the followers that have yet to say [`Message::Bye`].
    present: usize,
    /// Finalizing waits for all ranks, so it would hang while the launcher is killing some.
    is_breaking_up: bool,
}

impl Cluster {
    /// Starts MPI. `interrupt` must be that of the contexts that will be used.
    pub(crate) fn join(interrupt: Interrupt) -> Result<Cluster, Error> {
        let (universe, threading) = mpi::initialize_with_threading(Threading::Funneled)
            .ok_or_else(|| Error::Failed("MPI was already started in this process".into()))?;
        if threading < Threading::Funneled {
            return Err(Error::Input("this MPI library does not allow threads".into()));
        }
        let world = universe.world();
        let present = if world.rank() == 0 { world.size() as usize - 1 } else { 0 };
        Ok(Cluster { world, universe: Some(universe), interrupt, present, is_breaking_up: false })
    }

    pub(crate) fn ranks(&self) -> usize {
        self.world.size() as usize
    }

    pub(crate) fn is_leader(&self) -> bool {
        self.world.rank() == 0
    }

    fn send(&self, rank: Rank, message: &Message) {
        let bytes = serde_json::to_vec(message).expect("a message has no map");
        self.world.process_at_rank(rank).send(&bytes[..]);
    }

    /// The next message, if one has arrived.
    fn receive(&self) -> Result<Option<(Rank, Message)>, Error> {
        let probe = || self.world.any_process().immediate_matched_probe();
        // A probe that fails may still fetch a message for the next to find.
        let Some(found) = probe().or_else(probe) else { return Ok(None) };
        let (bytes, status) = found.matched_receive_vec::<u8>();
        let rank = status.source_rank();
        let foreign = |_| Error::Failed(format!("rank {rank} runs another release of queenside"));
        Ok(Some((rank, serde_json::from_slice(&bytes).map_err(foreign)?)))
    }

    /// Stops the followers, whether or not they have begun.
    fn dismiss(&mut self) {
        (1..self.ranks()).for_each(|rank| self.send(rank as Rank, &Message::Stop));
        let started = Instant::now();
        while self.present > 0 && started.elapsed() < PATIENCE {
            match self.receive() {
                Ok(Some((_, Message::Bye(_)))) => self.present -= 1,
                Ok(None) => std::thread::sleep(POLL),
                _ => {}
            }
        }
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if self.is_leader() {
            self.dismiss();
        }
        if self.present > 0 || self.is_breaking_up {
            std::mem::forget(self.universe.take());
        }
    }
}

impl Trouble {
    fn of(error: &Error) -> Trouble {
        match error {
            Error::Timeout => Trouble::Timeout,
            Error::Interrupted => Trouble::Interrupted,
            error => Trouble::Failed(error.to_string()),
        }
    }

    fn at(self, rank: Rank) -> Error {
        match self {
            Trouble::Timeout => Error::Timeout,
            Trouble::Interrupted => Error::Interrupted,
            Trouble::Failed(cause) => Error::Failed(format!("rank {rank}: {cause}")),
        }
    }
}
