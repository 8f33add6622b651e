//! Writing a journal so that no crash can spoil it.
//!
//! A journal is only appended to, a whole line at a time, so a crash can at worst leave its last
//! line unfinished. Each line goes to the operating system at once, which is enough to survive a
//! kill. Another thread syncs the file to the disk now and then, so that no worker waits for that.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::format::Header;
use super::journal_set::{JournalSet, read_header};
use crate::sync::{lock, with_ticker};
use crate::text::SAVE_AS_UTF8;
use crate::{Context, Error, sys};

/// A power cut loses the records of at most this long.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);
/// How long to wait for a file's lock. A process that was just killed may hold it a moment longer.
const LOCK_TIMEOUT: Duration = Duration::from_millis(300);
/// The byte order marks of UTF-16, in which an editor or PowerShell may have saved a journal.
const UTF16_MARKS: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];

/// A journal that this process appends to, from any of its threads.
pub(super) struct JournalWriter {
    file: File,
    path: PathBuf,
    state: Mutex<WriteState>,
}

/// How far writing has come.
#[derive(Default)]
struct WriteState {
    /// Whether a line has been written since the last sync began.
    needs_sync: bool,
    /// The first failure to write or to sync. Nothing is written after it.
    failure: Option<io::Error>,
    /// The file's length when we last looked. It may only grow.
    length: u64,
}

impl JournalWriter {
    /// Opens or creates a journal, and adds its records to `recorded`, whose header it must have.
    /// A file that is refused is not changed.
    pub(super) fn open(
        path: &Path,
        recorded: &mut JournalSet,
        warn: &dyn Fn(&str),
    ) -> Result<JournalWriter, Error> {
        let name = path.display();
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::Input(format!("{name}: a journal must be a regular file")));
        }
        let file = open_locked(path, warn)?;
        let start = read_at(&file, 0, 2).map_err(Error::io(&name))?;
        (&file).rewind().map_err(Error::io(&name))?;
        if let Some((found, reader)) = read_header(&file, path)? {
            if found != recorded.header {
                return Err(wrong_count(path, &found, &recorded.header));
            }
            if UTF16_MARKS.contains(&start.as_slice()) {
                return Err(Error::malformed(name, SAVE_AS_UTF8));
            }
            recorded.read_records(reader, path, warn)?;
        }
        if let Some(text) = recorded.describe_conflicts().next() {
            return Err(Error::Conflict(format!("{text}; `journal audit` tells which is wrong")));
        }

        cut_unfinished_line(&file).map_err(Error::io(&name))?;
        let writer = JournalWriter { file, path: path.into(), state: Mutex::default() };
        writer.check(&mut lock(&writer.state))?;
        if recorded.files.is_empty() {
            writer.append(&recorded.header.line())?;
            sys::sync_file(&writer.file, path, warn).map_err(Error::io(&name))?;
            sync_folder_of(path);
        }
        Ok(writer)
    }

    /// Appends a whole line, or nothing.
    pub(super) fn append(&self, line: &str) -> Result<(), Error> {
        let mut state = lock(&self.state);
        if self.check(&mut state).is_ok() {
            let mut file = &self.file;
            let written = file.seek(SeekFrom::End(0)).and_then(|_| file.write_all(line.as_bytes()));
            state.needs_sync = true;
            state.failure = written.err();
            if state.failure.is_some() {
                // If this fails too, the next reader drops the unfinished line.
                let _ = cut_unfinished_line(file);
            }
        }
        self.check(&mut state)
    }

    /// Runs `work`, and syncs what it appends to the disk: now and then, and when it ends.
    pub(super) fn while_syncing(
        &self,
        context: &Context,
        work: impl FnOnce() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let sync = || {
            let needs_sync = std::mem::take(&mut lock(&self.state).needs_sync);
            let warn = |text: &str| context.warn(text);
            if needs_sync && let Err(failure) = sys::sync_file(&self.file, &self.path, &warn) {
                lock(&self.state).failure.get_or_insert(failure);
            }
        };
        let result = with_ticker(SYNC_INTERVAL, sync, work);
        sync();
        self.check(&mut lock(&self.state)).and(result)
    }

    /// Fails if any write or sync has failed, or if what we write no longer reaches the journal.
    fn check(&self, state: &mut WriteState) -> Result<(), Error> {
        let name = self.path.display();
        if let Some(failure) = &state.failure {
            return Err(Error::io(name)(io::Error::new(failure.kind(), failure.to_string())));
        }
        match sys::length_if_still_at(&self.file, &self.path) {
            Some(length) if length >= state.length => state.length = length,
            _ => {
                return Err(Error::Conflict(format!(
                    "{name} was replaced, shortened or removed during the count, as by an editor \
                     or a sync tool, so the count stops; run it again to count what the file lacks"
                )));
            }
        }
        Ok(())
    }
}

/// Writes one record of each piece in `journals` to a new journal. The file must not exist, and
/// gets its name only once it is whole.
pub(crate) fn write_merged(
    journals: &JournalSet,
    path: &Path,
    warn: &dyn Fn(&str),
) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        let draft = sys::draft_of(path)?;
        let mut writer = BufWriter::new(draft.as_file());
        writer.write_all(journals.header.line().as_bytes())?;
        for record in journals.records() {
            writer.write_all(journals.header.piece_line(record).as_bytes())?;
        }
        sys::sync_file(writer.into_inner().map_err(|error| error.into_error())?, path, warn)?;
        draft.persist_noclobber(path)?;
        Ok(())
    };
    write().map_err(Error::io(path.display()))?;
    sync_folder_of(path);
    Ok(())
}

/// Opens a journal, and keeps other writers out of it.
fn open_locked(path: &Path, warn: &dyn Fn(&str)) -> Result<File, Error> {
    let name = path.display();
    let started = Instant::now();
    while started.elapsed() < LOCK_TIMEOUT {
        match sys::open_as_sole_writer(path, warn) {
            Err(cause) if cause.kind() == ErrorKind::WouldBlock => {
                std::thread::sleep(LOCK_TIMEOUT / 20);
            }
            opened => return opened.map_err(Error::io(name)),
        }
    }
    Err(Error::Conflict(format!(
        "{name} is in use by another process; give each process a journal of its own"
    )))
}

/// Cuts off whatever follows the last newline, so that the next record begins a line of its own.
///
/// It looks at the file as it is now, and not as it was read, since a process that the lock has
/// failed to keep out may have added records since.
fn cut_unfinished_line(file: &File) -> io::Result<()> {
    /// A power cut may leave many zeros, so the search goes backwards in steps of this many bytes.
    const STEP: u64 = 4096;

    let length = file.metadata()?.len();
    let mut kept = length;
    while kept > 0 {
        let start = kept.saturating_sub(STEP);
        let bytes = read_at(file, start, kept - start)?;
        if let Some(newline) = bytes.iter().rposition(|&byte| byte == b'\n') {
            kept = start + newline as u64 + 1;
            break;
        }
        kept = start;
    }
    if kept < length && file.metadata()?.len() == length {
        file.set_len(kept)?;
    }
    Ok(())
}

/// Reads at most `length` bytes, from the offset `start`.
fn read_at(mut file: &File, start: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The error for a journal that belongs to another count than the `wanted` one.
fn wrong_count(path: &Path, found: &Header, wanted: &Header) -> Error {
    let name = path.display();
    let advice = match (found.n == wanted.n, found.plan()) {
        (true, Some(_)) => "leave out --decomposition to resume it, or name another file",
        (true, None) => "finish it with the release that began it; this one can still merge it",
        (false, _) => "name another file",
    };
    Error::Conflict(format!("{name} is a journal of {found}, not of {wanted}: {advice}"))
}

/// Makes a new file's name survive a power cut. Not every system can sync a folder, so a failure
/// is ignored.
fn sync_folder_of(path: &Path) {
    let folder = path.canonicalize().ok().and_then(|path| File::open(path.parent()?).ok());
    let _ = folder.map(|folder| folder.sync_all());
}
