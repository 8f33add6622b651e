//! Writing a journal so that no crash can spoil it.
//!
//! Each record goes to the operating system at once, which is enough to survive a kill. A thread
//! of its own then forces it to the disk, so that no worker waits for that.

use std::fs::{File, TryLockError};
use std::io::{self, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::format::Header;
use super::tally::{Tally, read_header};
use crate::Error;
use crate::sync::lock;

/// A power cut loses the records of at most this long.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);
/// A process that was just killed may hold its lock a moment longer.
const LOCK_PATIENCE: Duration = Duration::from_millis(300);

/// A journal that this process alone appends to.
pub(super) struct Journal {
    file: File,
    path: PathBuf,
    end: Mutex<End>,
}

struct End {
    bytes: u64,
    /// After one failure nothing more is written.
    failure: Option<io::Error>,
}

impl Journal {
    /// Opens or creates the journal of a job, and reads it. A file that is refused is not changed.
    pub(super) fn open(
        path: &Path,
        header: &Header,
        warn: &dyn Fn(&str),
    ) -> Result<(Journal, Tally), Error> {
        let (name, failed) = (path.display(), || Error::io(path.display()));
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::Input(format!("{name}: a journal must be a regular file")));
        }
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.map_err(failed())?;
        claim(&file, path, warn)?;

        let (mut reader, mut tally) = (BufReader::new(&file), Tally::new(header.clone()));
        match read_header(&mut reader, path)? {
            Some((found, _)) if found != *header => return Err(refusal(path, &found, header)),
            Some((_, bytes)) => tally.read_records(reader, path, bytes, warn)?,
            None => {}
        }
        if let Some(dispute) = tally.disputes().next() {
            return Err(Error::Input(format!("{dispute}; `journal audit` tells which is wrong")));
        }

        let bytes = tally.sources.first().map_or(0, |source| source.whole_bytes);
        if file.metadata().map_err(failed())?.len() > bytes {
            file.set_len(bytes).map_err(failed())?;
        }
        (&file).seek(SeekFrom::Start(bytes)).map_err(failed())?;
        let end = Mutex::new(End { bytes, failure: None });
        let journal = Journal { file, path: path.into(), end };
        if bytes == 0 {
            journal.append(&header.line())?;
            journal.file.sync_data().map_err(failed())?;
            sync_name(path);
        }
        Ok((journal, tally))
    }

    /// Appends a whole line, or nothing.
    pub(super) fn append(&self, line: &str) -> Result<(), Error> {
        let mut end = lock(&self.end);
        if end.failure.is_none() {
            end.failure = (&self.file).write_all(line.as_bytes()).err();
            match end.failure {
                None => end.bytes += line.len() as u64,
                // If this fails too, the next reader drops the torn line.
                Some(_) => drop(self.file.set_len(end.bytes)),
            }
        }
        self.outcome(&end)
    }

    fn outcome(&self, end: &End) -> Result<(), Error> {
        let Some(failure) = &end.failure else { return Ok(()) };
        Err(Error::io(self.path.display())(io::Error::new(failure.kind(), failure.to_string())))
    }

    /// Runs `work`, forcing what it appends to the disk now and then, and when it ends.
    pub(super) fn syncing(&self, work: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
        let (running, wait) = mpsc::channel::<()>();
        let result = std::thread::scope(|scope| {
            scope.spawn(move || {
                let (mut synced, mut is_running) = (0, true);
                while is_running {
                    is_running = wait.recv_timeout(SYNC_INTERVAL) == Err(RecvTimeoutError::Timeout);
                    let bytes = lock(&self.end).bytes;
                    if std::mem::replace(&mut synced, bytes) != bytes
                        && let Err(failure) = self.file.sync_data()
                    {
                        lock(&self.end).failure.get_or_insert(failure);
                    }
                }
            });
            let _running = running;
            work()
        });
        self.outcome(&lock(&self.end)).and(result)
    }
}

/// Takes the file's lock, which ends with the process however that ends.
fn claim(file: &File, path: &Path, warn: &dyn Fn(&str)) -> Result<(), Error> {
    let (name, started) = (path.display(), Instant::now());
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_PATIENCE => {
                std::thread::sleep(LOCK_PATIENCE / 20);
            }
            Err(TryLockError::WouldBlock) => {
                return Err(Error::Input(format!(
                    "{name} is in use by another process; give each process a journal of its own"
                )));
            }
            // Some cluster file systems are mounted without locks.
            Err(TryLockError::Error(cause)) => {
                warn(&format!("cannot lock {name} ({cause}); let no other process write to it"));
                return Ok(());
            }
        }
    }
}

fn refusal(path: &Path, found: &Header, wanted: &Header) -> Error {
    let advice = match found.n == wanted.n {
        true => "finish it with the release that began it; this one can still merge it",
        false => "name another file",
    };
    Error::Input(format!("{} is a journal of {found}, not of {wanted}: {advice}", path.display()))
}

/// Makes a new file's name survive a power cut, where a directory can be synced at all.
fn sync_name(path: &Path) {
    let folder = path.canonicalize().ok().and_then(|path| File::open(path.parent()?).ok());
    let _ = folder.map(|folder| folder.sync_all());
}

/// Writes a whole journal to a file that must not exist.
pub(super) fn write_new(path: &Path, mut lines: impl Iterator<Item = String>) -> Result<(), Error> {
    let mut write = || {
        let mut writer = BufWriter::new(File::create_new(path)?);
        lines.try_for_each(|line| writer.write_all(line.as_bytes()))?;
        writer.into_inner()?.sync_data()
    };
    write().map_err(Error::io(path.display()))?;
    sync_name(path);
    Ok(())
}
