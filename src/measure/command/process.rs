//! Running one program to its end, within limits on its time and its output.

use std::io::{self, PipeReader, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::child::Child;
use crate::sync::lock;
use crate::{Context, Error};

const MOST_OUTPUT_MIB: usize = 16;
const POLL: Duration = Duration::from_millis(10);
/// How long to go on reading a pipe that something has kept open past the program's end.
const LINGER: Duration = Duration::from_millis(300);

pub(super) struct Finished {
    pub(super) wall: Duration,
    pub(super) exit: Exit,
    pub(super) output: Vec<u8>,
}

pub(super) struct Exit {
    pub(super) status: ExitStatus,
    pub(super) cpu: Option<Duration>,
    pub(super) peak_bytes: Option<u64>,
}

/// Runs the program `words[0]`. However it ends, its children end with it.
pub(super) fn run(words: &[String], context: &Context) -> Result<Finished, Error> {
    let cannot_run = |cause: io::Error| {
        // Without its folder, since the reason is stored and may be published.
        let program = std::path::Path::new(&words[0]).file_name().unwrap_or_default();
        Error::Failed(format!("cannot run {}: {cause}", program.display()))
    };
    let (output, output_end) = Capture::start().map_err(cannot_run)?;
    let (errors, errors_end) = Capture::start().map_err(cannot_run)?;
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::null()).stdout(output_end).stderr(errors_end);
    let must_stop = || {
        if output.is_full() || errors.is_full() {
            return Err(Error::Failed(format!("printed more than {MOST_OUTPUT_MIB} MiB")));
        }
        context.check()
    };

    let child = OnceLock::<Child>::new();
    let (ended, wait) = mpsc::channel::<()>();
    let (wall, stopped) = thread::scope(|scope| {
        let (child, must_stop) = (&child, &must_stop);
        let guard = scope.spawn(move || {
            while wait.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                if let (Some(child), Err(reason)) = (child.get(), must_stop()) {
                    child.kill();
                    return Some(reason);
                }
            }
            None
        });
        let wall = Child::spawn(command).map(|(spawned, started): (Child, Instant)| {
            child.get_or_init(|| spawned).wait();
            started.elapsed()
        });
        drop(ended);
        (wall, guard.join().ok().flatten())
    });
    let wall = wall.map_err(cannot_run)?;
    let exit = child.into_inner().expect("it was spawned").finish().map_err(cannot_run)?;
    output.wait();
    errors.wait();
    stopped.map_or_else(must_stop, Err)?;
    if !exit.status.success() {
        let errors = errors.bytes();
        let errors = String::from_utf8_lossy(&errors);
        let last_words = errors.trim().lines().last().map(|line| format!(": {line}"));
        return Err(Error::Failed(format!("{}{}", exit.status, last_words.unwrap_or_default())));
    }
    Ok(Finished { wall, exit, output: std::mem::take(&mut output.bytes()) })
}

/// What a thread has read from a pipe so far.
struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    closed: crossbeam::channel::Receiver<()>,
}

impl Capture {
    const FULL: usize = MOST_OUTPUT_MIB << 20;

    fn start() -> io::Result<(Capture, io::PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        let (open, closed) = crossbeam::channel::bounded(0);
        let bytes = Arc::<Mutex<Vec<u8>>>::default();
        let shared = bytes.clone();
        thread::Builder::new().spawn(move || {
            let _open = open;
            Capture::fill(reader, &shared);
        })?;
        Ok((Capture { bytes, closed }, writer))
    }

    fn fill(mut reader: PipeReader, bytes: &Mutex<Vec<u8>>) {
        let mut buffer = [0; 1 << 16];
        loop {
            let count = match reader.read(&mut buffer) {
                Ok(count @ 1..) => count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                _ => return,
            };
            let mut bytes = lock(bytes);
            bytes.extend_from_slice(&buffer[..count]);
            if bytes.len() > Capture::FULL {
                return;
            }
        }
    }

    fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        lock(&self.bytes)
    }

    fn is_full(&self) -> bool {
        self.bytes().len() > Capture::FULL
    }

    fn wait(&self) {
        // Nothing is ever sent: the channel closes with the pipe.
        let _ = self.closed.recv_timeout(LINGER);
    }
}
