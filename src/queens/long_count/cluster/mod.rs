//! A count on several machines, with MPI.
//!
//! Each process is a *rank*, and all of them count. Rank 0 is also the *coordinator*: it alone
//! has the queue of pieces and the journal. The other ranks are *workers*, and talk only to it.
//!
//! ```text
//! worker                     coordinator
//!    │ ── Ask ───────────────────▶ │    once, first, unless the user has named a decomposition
//!    │ ◀─────────── Decomposition ─│    that of the journal, which only the coordinator can read
//!    │ ── Request ───────────────▶ │    whenever a thread is free
//!    │ ◀────────────────── Pieces ─│    one for each request; `None` once the queue is empty
//!    │ ── Record ────────────────▶ │    for each finished piece
//!    │ ── Done ──────────────────▶ │    once, last: the threads have ended, perhaps on an error
//!    │ ◀──────────────────── Stop ─│    once, last: the count has ended
//! ```
//!
//! The coordinator hears from every worker before it writes to the journal, so that a count that
//! any rank refuses changes no file.
//!
//! MPI keeps the order of one sender's messages, so when every worker has said `Done`, every
//! record has arrived. The coordinator then sends `Stop`, and all finalize MPI.
//!
//! After an error on any rank the coordinator sends `Stop` at once, and reports the error. A
//! worker that gets it early interrupts its threads and answers `Done`. Pieces that were in flight
//! have no record, so the next run counts them. Nothing here notices a rank that has been killed:
//! the launcher (`mpirun` or `srun`) does, and ends the job.
//!
//! Only a process's main thread calls MPI. It polls and sleeps, because a blocking receive would
//! spin on a core that a counting thread needs.

mod binding;
mod coordinator;
mod launcher;
mod worker;

use std::collections::VecDeque;
use std::ops::Range;
use std::time::{Duration, Instant};

use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, MatchedReceiveVec, Source};
use mpi::{Rank, Threading};
use serde::{Deserialize, Serialize};

use crate::{Error, Interrupt};
use launcher::Launcher;

/// What the MPI library takes of each rank's memory bound. Open MPI needs about half.
pub(crate) const MPI_BYTES: u64 = 24 << 20;
const COORDINATOR: Rank = 0;
/// How long a rank that waits for a message sleeps between polls.
const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// How long the coordinator waits for the answers to an early `Stop`. A worker may be dead.
const STOP_TIMEOUT: Duration = Duration::from_millis(400);

/// What ranks send each other, as JSON.
#[derive(Serialize, Deserialize)]
enum Message {
    Ask,
    /// Its name.
    Decomposition(String),
    /// Has the header line of the sender's count, which must be that of the journal.
    Request(String),
    Pieces(Option<Range<usize>>),
    /// A line of the journal, with its checksum.
    Record(String),
    Done(Option<RemoteError>),
    Stop,
}

/// A worker's [`Error`], in a form that can be sent.
#[derive(Serialize, Deserialize)]
enum RemoteError {
    Timeout,
    Interrupted,
    Failed(String),
}

/// This process's connection to the other ranks. Dropping it ends the protocol.
pub(crate) struct Cluster {
    world: SimpleCommunicator,
    /// Dropping it finalizes MPI.
    universe: Option<Universe>,
    /// `None` if this process was started directly.
    pub(crate) launcher: Option<Launcher>,
    /// On the coordinator, the messages that came before the journal was open, with their senders.
    postponed: VecDeque<(Rank, Message)>,
    /// Stops this process's threads when another rank fails.
    interrupt: Interrupt,
    /// On the coordinator, the workers that have yet to say [`Message::Done`].
    active_workers: usize,
    /// Set if other ranks may be dead, as after a signal. Finalizing would wait for them forever.
    skips_finalize: bool,
}

impl Cluster {
    /// Starts MPI. `interrupt` must be that of the contexts that will be used.
    pub(crate) fn join(interrupt: Interrupt) -> Result<Cluster, Error> {
        // First, since starting MPI may set the same variables.
        let launcher = Launcher::find();
        let (universe, threading) = mpi::initialize_with_threading(Threading::Funneled)
            .ok_or_else(|| Error::Failed("MPI was already started in this process".into()))?;
        if threading < Threading::Funneled {
            return Err(Error::Input("this MPI library does not allow threads".into()));
        }
        let world = universe.world();
        if let Some(launcher) = launcher {
            launcher.check_ranks(world.size() as usize)?;
        }
        let active_workers =
            if world.rank() == COORDINATOR { world.size() - 1 } else { 0 } as usize;
        Ok(Cluster {
            world,
            universe: Some(universe),
            launcher,
            postponed: VecDeque::new(),
            interrupt,
            active_workers,
            skips_finalize: false,
        })
    }

    /// How many ranks there are, the coordinator included.
    pub(crate) fn ranks(&self) -> usize {
        self.world.size() as usize
    }

    pub(crate) fn is_coordinator(&self) -> bool {
        self.world.rank() == COORDINATOR
    }

    fn send(&self, rank: Rank, message: &Message) {
        let bytes = serde_json::to_vec(message).expect("every message has a JSON form");
        self.world.process_at_rank(rank).send(&bytes[..]);
    }

    /// The next message and its sender, if one has arrived.
    fn receive(&self) -> Result<Option<(Rank, Message)>, Error> {
        let probe = || self.world.any_process().immediate_matched_probe();
        // A probe that finds nothing may still fetch a message, which a second one then finds.
        let Some(found) = probe().or_else(probe) else { return Ok(None) };
        let (bytes, status) = found.matched_receive_vec::<u8>();
        let rank = status.source_rank();
        let foreign = |_| Error::Failed(format!("rank {rank} runs another release of queenside"));
        Ok(Some((rank, serde_json::from_slice(&bytes).map_err(foreign)?)))
    }

    /// The same, but the postponed messages come first.
    fn next_message(&mut self) -> Result<Option<(Rank, Message)>, Error> {
        match self.postponed.pop_front() {
            None => self.receive(),
            postponed => Ok(postponed),
        }
    }

    /// Sends `Stop` to every worker, and waits briefly for those that have not said `Done`.
    fn stop_workers(&mut self) {
        for rank in 1..self.world.size() {
            self.send(rank, &Message::Stop);
        }
        let started = Instant::now();
        while self.active_workers > 0 && started.elapsed() < STOP_TIMEOUT {
            match self.next_message() {
                Ok(Some((_, Message::Done(_)))) => self.active_workers -= 1,
                Ok(None) => std::thread::sleep(POLL_INTERVAL),
                _ => {}
            }
        }
    }
}

/// Workers are stopped here, so that they are also when the count never began, as when the
/// journal is refused.
impl Drop for Cluster {
    fn drop(&mut self) {
        if self.is_coordinator() {
            self.stop_workers();
        }
        if self.active_workers > 0 || self.skips_finalize {
            std::mem::forget(self.universe.take());
        }
    }
}

impl RemoteError {
    fn of(error: &Error) -> RemoteError {
        match error {
            Error::Timeout => RemoteError::Timeout,
            Error::Interrupted => RemoteError::Interrupted,
            error => RemoteError::Failed(error.to_string()),
        }
    }

    /// The error for the coordinator to report, given the `rank` that sent this.
    fn into_error(self, rank: Rank) -> Error {
        match self {
            RemoteError::Timeout => Error::Timeout,
            RemoteError::Interrupted => Error::Interrupted,
            RemoteError::Failed(cause) => Error::Failed(format!("rank {rank}: {cause}")),
        }
    }
}
