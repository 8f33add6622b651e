//! Collecting what a program prints, up to a limit.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{mem, thread};

use crossbeam::channel::{self, Receiver};

use crate::sync::lock;

/// The most that a program may print to one stream, so that an endless loop cannot fill memory.
pub(super) const LIMIT_BYTES: usize = 16 << 20;
/// How long to go on reading after the program's end. A descendant that could not be killed may
/// hold the pipe open for ever.
const LINGER: Duration = Duration::from_millis(300);

/// A thread that reads a pipe as it is written, so that the program never waits for a full pipe.
pub(super) struct Capture {
    /// What has been read so far.
    bytes: Arc<Mutex<Vec<u8>>>,
    /// Nothing is ever sent: the channel closes when the thread ends.
    reading: Receiver<()>,
}

impl Capture {
    /// Starts the thread, and also returns the end of the pipe for the program to write to.
    pub(super) fn start() -> io::Result<(Capture, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        let (sender, reading) = channel::bounded(0);
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let shared = bytes.clone();
        thread::Builder::new().spawn(move || {
            read_into(&shared, reader);
            drop(sender);
        })?;
        Ok((Capture { bytes, reading }, writer))
    }

    /// Whether the program has printed more than the limit.
    pub(super) fn has_overflowed(&self) -> bool {
        lock(&self.bytes).len() > LIMIT_BYTES
    }

    /// Waits until the pipe has been read to its end, or for [`LINGER`] at most.
    pub(super) fn wait(&self) {
        let _ = self.reading.recv_timeout(LINGER);
    }

    /// What has been read.
    pub(super) fn into_bytes(self) -> Vec<u8> {
        mem::take(&mut lock(&self.bytes))
    }
}

/// Appends to `bytes` until the pipe closes or they are over the limit.
fn read_into(bytes: &Mutex<Vec<u8>>, mut pipe: PipeReader) {
    let mut buffer = [0; 1 << 16];
    while lock(bytes).len() <= LIMIT_BYTES {
        match pipe.read(&mut buffer) {
            Ok(count @ 1..) => lock(bytes).extend_from_slice(&buffer[..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}
