//! Reading the journals of one count, and putting their records together.
//!
//! Journals may overlap, so a piece may have several records. The first one counts. A later one
//! with the same subtotal adds nothing, and one with another subtotal is a *conflict*.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::Shard;
use super::format::{Header, Line, Record};
use crate::Error;

/// No more than this many bytes are read of a file that is not a journal.
const LONGEST_HEADER: u64 = 1024;
/// A file's further damaged lines are only counted, so that the warnings fit a screen.
const DAMAGED_LINES_SHOWN: usize = 8;

/// The contents of some journals of one count.
pub(crate) struct JournalSet {
    pub(crate) header: Header,
    /// In the order in which they were read.
    pub(crate) files: Vec<JournalFile>,
    /// The first record of each piece, by the piece's number.
    pub(crate) entries: BTreeMap<usize, Entry>,
    /// The later records that disagree with the first, each with its piece.
    pub(crate) conflicts: Vec<(usize, Entry)>,
    /// By the text of [`Record::worker`].
    workers: IndexMap<String, WorkerTotals>,
}

/// What was found in one journal.
#[derive(Default)]
pub(crate) struct JournalFile {
    pub(crate) path: PathBuf,
    /// The shards that it has been used for.
    pub(crate) shards: BTreeSet<Shard>,
    /// The piece of each of its records.
    pub(super) pieces: Vec<u32>,
    /// The numbers of the lines that were ignored.
    pub(crate) damaged_lines: Vec<u64>,
    /// Whether the last line lacks its newline, as after a crash.
    pub(crate) is_torn: bool,
    /// The length without a torn last line.
    pub(super) whole_bytes: u64,
}

/// A record, and where it was read. A count may have a million, so it holds no text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) twelfths: u128,
    /// The CPU time that the piece took.
    pub(crate) micros: u64,
    /// An index into [`JournalSet::workers`].
    worker: u32,
    /// An index into [`JournalSet::files`].
    file: u32,
    line: u64,
}

/// The work of one host with one back end and release, pieces that others also counted included.
pub(crate) struct WorkerTotals {
    pub(crate) host: String,
    pub(crate) simd: String,
    pub(crate) release: String,
    pub(crate) pieces: usize,
    pub(crate) cpu_seconds: f64,
}

impl WorkerTotals {
    /// No work yet, for the worker that a [`Record::worker`] names.
    fn new(name: &str) -> WorkerTotals {
        let mut fields = name.split(' ');
        let mut field = || fields.next().unwrap_or("unknown").to_owned();
        WorkerTotals { host: field(), simd: field(), release: field(), pieces: 0, cpu_seconds: 0.0 }
    }
}

impl JournalFile {
    fn warn_of_ignored_lines(&self, warn: &dyn Fn(&str)) {
        let path = self.path.display();
        for line in self.damaged_lines.iter().take(DAMAGED_LINES_SHOWN) {
            warn(&format!("{path}:{line}: damaged record, ignored"));
        }
        if let Some(more @ 1..) = self.damaged_lines.len().checked_sub(DAMAGED_LINES_SHOWN) {
            warn(&format!("{path}: {more} more damaged records, ignored"));
        }
        if self.is_torn {
            warn(&format!("{path}: the last record is unfinished, and is dropped"));
        }
    }
}

impl JournalSet {
    /// A set with no journal in it yet.
    pub(super) fn new(header: Header) -> JournalSet {
        JournalSet {
            header,
            files: Vec::new(),
            entries: BTreeMap::new(),
            conflicts: Vec::new(),
            workers: IndexMap::new(),
        }
    }

    /// Reads journals, which may be in use. They must all belong to one count.
    pub(crate) fn read(paths: &[PathBuf], warn: &dyn Fn(&str)) -> Result<JournalSet, Error> {
        let mut set: Option<JournalSet> = None;
        for path in paths {
            let name = path.display();
            let mut reader = BufReader::new(File::open(path).map_err(Error::io(&name))?);
            let Some((header, header_bytes)) = read_header(&mut reader, path)? else {
                warn(&format!("{name}: the journal is empty"));
                continue;
            };
            let set = set.get_or_insert_with(|| JournalSet::new(header.clone()));
            if header != set.header {
                return Err(Error::Conflict(format!(
                    "{name} is a journal of {header}, but {} is one of {}",
                    set.files[0].path.display(),
                    set.header
                )));
            }
            set.read_records(reader, path, header_bytes, warn)?;
        }
        set.ok_or_else(|| Error::Input("no journal has a header".into()))
    }

    /// Adds a journal whose header, of `header_bytes`, has already been taken from `reader`.
    pub(super) fn read_records(
        &mut self,
        mut reader: impl BufRead,
        path: &Path,
        header_bytes: u64,
        warn: &dyn Fn(&str),
    ) -> Result<(), Error> {
        let mut file =
            JournalFile { path: path.into(), whole_bytes: header_bytes, ..JournalFile::default() };
        let mut line = Vec::new();
        for line_number in 2.. {
            line.clear();
            reader.read_until(b'\n', &mut line).map_err(Error::io(path.display()))?;
            if !line.ends_with(b"\n") {
                file.is_torn = !line.is_empty();
                break;
            }
            file.whole_bytes += line.len() as u64;
            match self.header.parse_line(&line) {
                Some(Line::Piece(record)) => {
                    file.pieces.push(record.piece as u32);
                    self.add(record, line_number);
                }
                Some(Line::Shard(shard)) => file.shards.extend([shard]),
                Some(Line::Other) => {}
                None => file.damaged_lines.push(line_number),
            }
        }
        file.warn_of_ignored_lines(warn);
        self.files.push(file);
        Ok(())
    }

    /// Adds the record on a `line` of the file that is being read.
    fn add(&mut self, record: Record, line: u64) {
        let Record { piece, twelfths, micros, worker: name } = record;
        let worker = match self.workers.get_index_of(name) {
            Some(index) => index,
            None => self.workers.insert_full(name.into(), WorkerTotals::new(name)).0,
        };
        let file = self.files.len() as u32;
        let entry = Entry { twelfths, micros, worker: worker as u32, file, line };
        match self.entries.get(&piece) {
            None => drop(self.entries.insert(piece, entry)),
            Some(first) if first.twelfths != twelfths => self.conflicts.push((piece, entry)),
            // A copy of a record took no more work.
            Some(first) if first.worker == entry.worker && first.micros == micros => return,
            Some(_) => {}
        }
        self.workers[worker].pieces += 1;
        self.workers[worker].cpu_seconds += micros as f64 / 1e6;
    }

    /// Whether every piece has a record.
    pub(crate) fn is_complete(&self) -> bool {
        self.entries.len() == self.header.pieces
    }

    /// The sum of the pieces that have a record.
    pub(crate) fn twelfths(&self) -> u128 {
        self.entries.values().map(|entry| entry.twelfths).sum()
    }

    /// The CPU time of all workers.
    pub(crate) fn cpu_seconds(&self) -> f64 {
        // `sum` would give -0.0 for no workers, and print so.
        self.workers.values().fold(0.0, |sum, worker| sum + worker.cpu_seconds)
    }

    /// The workers, from the most CPU time to the least.
    pub(crate) fn workers_by_time(&self) -> Vec<&WorkerTotals> {
        let mut workers: Vec<_> = self.workers.values().collect();
        workers.sort_by(|a, b| b.cpu_seconds.total_cmp(&a.cpu_seconds));
        workers
    }

    /// The name of the back end that counted a record.
    pub(super) fn simd_of(&self, entry: &Entry) -> &str {
        &self.workers[entry.worker as usize].simd
    }

    /// Where a record was read, as `FILE:LINE`.
    pub(crate) fn place(&self, entry: &Entry) -> String {
        format!("{}:{}", self.files[entry.file as usize].path.display(), entry.line)
    }

    /// A sentence for each conflict.
    pub(crate) fn describe_conflicts(&self) -> impl Iterator<Item = String> {
        self.conflicts.iter().map(|(piece, later)| {
            let [first, later] = [&self.entries[piece], later]
                .map(|entry| format!("{} has {}", self.place(entry), entry.twelfths));
            format!("two records of piece {piece} disagree: {first} twelfths, and {later}")
        })
    }

    /// The first record of each piece, by rising number.
    pub(super) fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.entries.iter().map(|(&piece, &Entry { twelfths, micros, worker, .. })| {
            let (worker, _) = self.workers.get_index(worker as usize).expect("`add` stored it");
            Record { piece, twelfths, micros, worker }
        })
    }
}

/// Reads the header, and returns it with its length in bytes; `None` if the file ends before its
/// header does.
pub(super) fn read_header(
    reader: &mut impl BufRead,
    path: &Path,
) -> Result<Option<(Header, u64)>, Error> {
    let mut line = Vec::new();
    let read = reader.take(LONGEST_HEADER).read_until(b'\n', &mut line);
    let length = read.map_err(Error::io(path.display()))? as u64;
    if length < LONGEST_HEADER && Header::is_torn(&line) {
        return Ok(None);
    }
    let header = Header::parse(&line).map_err(|cause| Error::malformed(path.display(), cause))?;
    Ok(Some((header, length)))
}
