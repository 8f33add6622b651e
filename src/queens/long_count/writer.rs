//! Writing a journal so that no crash can spoil it.
//!
//! A journal is only appended to, a whole line at a time, so a crash can at worst leave its last
//! line unfinished. Each line goes to the operating system at once, which is enough to survive a
//! kill. Another thread syncs the file to the disk now and then, so that no worker waits for that.

use std::fs::{File, TryLockError};
use std::io::{self, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::format::Header;
use super::journal_set::{JournalSet, read_header};
use crate::Error;
use crate::sync::{lock, with_ticker};

/// A power cut loses the records of at most this long.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);
/// How long to wait for a file's lock. A process that was just killed may hold it a moment longer.
const LOCK_TIMEOUT: Duration = Duration::from_millis(300);

/// A journal that this process alone appends to, from any of its threads.
pub(super) struct JournalWriter {
    file: File,
    path: PathBuf,
    state: Mutex<WriteState>,
}

/// How far writing has come.
struct WriteState {
    /// The length of the file, which ends with a whole line.
    bytes: u64,
    /// The first failure to write or to sync. Nothing is written after it.
    failure: Option<io::Error>,
}

impl JournalWriter {
    /// Opens or creates the journal of the count that `header` names, and returns it with the
    /// records that it already has. A file that is refused is not changed.
    pub(super) fn open(
        path: &Path,
        header: &Header,
        warn: &dyn Fn(&str),
    ) -> Result<(JournalWriter, JournalSet), Error> {
        let name = path.display();
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::Input(format!("{name}: a journal must be a regular file")));
        }
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let mut file = file.map_err(Error::io(&name))?;
        lock_file(&file, path, warn)?;

        let mut reader = BufReader::new(&file);
        let mut recorded = JournalSet::new(header.clone());
        match read_header(&mut reader, path)? {
            Some((found, _)) if found != *header => return Err(wrong_count(path, &found, header)),
            Some((_, header_bytes)) => recorded.read_records(reader, path, header_bytes, warn)?,
            None => {}
        }
        if let Some(text) = recorded.describe_conflicts().next() {
            return Err(Error::Conflict(format!("{text}; `journal audit` tells which is wrong")));
        }

        // Cut off an unfinished last line, so that the next record begins a line of its own.
        let bytes = recorded.files.first().map_or(0, |file| file.whole_bytes);
        if file.metadata().map_err(Error::io(&name))?.len() > bytes {
            file.set_len(bytes).map_err(Error::io(&name))?;
        }
        file.seek(SeekFrom::Start(bytes)).map_err(Error::io(&name))?;
        let state = Mutex::new(WriteState { bytes, failure: None });
        let writer = JournalWriter { file, path: path.into(), state };
        if bytes == 0 {
            writer.append(&header.line())?;
            writer.file.sync_data().map_err(Error::io(&name))?;
            sync_folder_of(path);
        }
        Ok((writer, recorded))
    }

    /// Appends a whole line, or nothing.
    pub(super) fn append(&self, line: &str) -> Result<(), Error> {
        let mut state = lock(&self.state);
        if state.failure.is_none() {
            state.failure = (&self.file).write_all(line.as_bytes()).err();
            match state.failure {
                None => state.bytes += line.len() as u64,
                // If this fails too, the next reader drops the unfinished line.
                Some(_) => drop(self.file.set_len(state.bytes)),
            }
        }
        self.check(&state)
    }

    /// Runs `work`, and syncs what it appends to the disk: now and then, and when it ends.
    pub(super) fn while_syncing(
        &self,
        work: impl FnOnce() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut synced_bytes = 0;
        let mut sync = || {
            let bytes = lock(&self.state).bytes;
            if bytes != synced_bytes
                && let Err(failure) = self.file.sync_data()
            {
                lock(&self.state).failure.get_or_insert(failure);
            }
            synced_bytes = bytes;
        };
        let result = with_ticker(SYNC_INTERVAL, &mut sync, work);
        sync();
        self.check(&lock(&self.state)).and(result)
    }

    /// Fails if any write or sync has failed. Each caller gets a copy of that error.
    fn check(&self, state: &WriteState) -> Result<(), Error> {
        let Some(failure) = &state.failure else { return Ok(()) };
        Err(Error::io(self.path.display())(io::Error::new(failure.kind(), failure.to_string())))
    }
}

/// Writes one record of each piece in `journals` to a new journal. The file must not exist.
pub(crate) fn write_merged(journals: &JournalSet, path: &Path) -> Result<(), Error> {
    let write = || {
        let mut writer = BufWriter::new(File::create_new(path)?);
        writer.write_all(journals.header.line().as_bytes())?;
        for record in journals.records() {
            writer.write_all(journals.header.piece_line(record).as_bytes())?;
        }
        writer.into_inner()?.sync_data()
    };
    write().map_err(Error::io(path.display()))?;
    sync_folder_of(path);
    Ok(())
}

/// Takes the file's lock, which the system releases however the process ends.
fn lock_file(file: &File, path: &Path, warn: &dyn Fn(&str)) -> Result<(), Error> {
    let name = path.display();
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_TIMEOUT => {
                std::thread::sleep(LOCK_TIMEOUT / 20);
            }
            Err(TryLockError::WouldBlock) => {
                return Err(Error::Conflict(format!(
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

/// The error for a journal that belongs to another count than the `wanted` one.
fn wrong_count(path: &Path, found: &Header, wanted: &Header) -> Error {
    let name = path.display();
    let advice = match found.n == wanted.n {
        true => "finish it with the release that began it; this one can still merge it",
        false => "name another file",
    };
    Error::Conflict(format!("{name} is a journal of {found}, not of {wanted}: {advice}"))
}

/// Makes a new file's name survive a power cut. Not every system can sync a folder, so a failure
/// is ignored.
fn sync_folder_of(path: &Path) {
    let folder = path.canonicalize().ok().and_then(|path| File::open(path.parent()?).ok());
    let _ = folder.map(|folder| folder.sync_all());
}
