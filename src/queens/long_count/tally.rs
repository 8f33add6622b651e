//! Reading journals, and putting their records together.

use std::collections::btree_map::{self, BTreeMap};
use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::Shard;
use super::format::{Header, Line, Record};
use crate::Error;

/// Bounds what is read of a file that is no journal.
const LONGEST_HEADER: u64 = 1024;
const DAMAGED_LINES_SHOWN: usize = 8;

/// All that some journals of one job say.
pub(crate) struct Tally {
    pub(crate) header: Header,
    pub(crate) sources: Vec<Source>,
    /// The first record of each piece.
    pub(crate) entries: BTreeMap<usize, Entry>,
    /// Later records that disagree with the first, by piece.
    pub(crate) rivals: Vec<(usize, Entry)>,
    pub(crate) workers: Vec<Worker>,
    worker_numbers: HashMap<String, u32>,
}

/// One journal.
pub(crate) struct Source {
    pub(crate) path: PathBuf,
    pub(crate) shards: BTreeSet<Shard>,
    /// The pieces that it has, in the order of their records.
    pub(super) pieces: Vec<u32>,
    pub(crate) damaged_lines: Vec<u64>,
    pub(crate) is_torn: bool,
    /// The length without a torn last line.
    pub(super) whole_bytes: u64,
}

/// A record, and where it stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) twelfths: u128,
    pub(crate) micros: u64,
    worker: u32,
    source: u32,
    line: u64,
}

/// A host with one back end and release, and the work that it did, repeats included.
pub(crate) struct Worker {
    by: String,
    pub(crate) pieces: usize,
    pub(crate) seconds: f64,
}

impl Worker {
    /// The host, the back end and the release.
    pub(crate) fn names(&self) -> [&str; 3] {
        let mut words = self.by.split(' ');
        std::array::from_fn(|_| words.next().unwrap_or("unknown"))
    }
}

impl Source {
    /// What the user should know of lines that were left out.
    fn warn(&self, warn: &dyn Fn(&str)) {
        let (path, damaged) = (self.path.display(), &self.damaged_lines);
        for line in damaged.iter().take(DAMAGED_LINES_SHOWN) {
            warn(&format!("{path}:{line}: damaged record, ignored"));
        }
        if let Some(more @ 1..) = damaged.len().checked_sub(DAMAGED_LINES_SHOWN) {
            warn(&format!("{path}: {more} more damaged records, ignored"));
        }
        if self.is_torn {
            warn(&format!("{path}: the last record is unfinished, and is dropped"));
        }
    }
}

impl Tally {
    pub(super) fn new(header: Header) -> Tally {
        Tally {
            header,
            sources: Vec::new(),
            entries: BTreeMap::new(),
            rivals: Vec::new(),
            workers: Vec::new(),
            worker_numbers: HashMap::new(),
        }
    }

    /// Reads journals, which may be in use. They must all belong to one job.
    pub(crate) fn read(paths: &[PathBuf], warn: &dyn Fn(&str)) -> Result<Tally, Error> {
        let mut tally: Option<Tally> = None;
        for path in paths {
            let mut reader = BufReader::new(File::open(path).map_err(Error::io(path.display()))?);
            let Some(header) = read_header(&mut reader, path)? else {
                warn(&format!("{}: the journal is empty", path.display()));
                continue;
            };
            let tally = tally.get_or_insert_with(|| Tally::new(header.0.clone()));
            if header.0 != tally.header {
                return Err(Error::Input(format!(
                    "{} is a journal of {}, but {} is one of {}",
                    path.display(),
                    header.0,
                    tally.sources[0].path.display(),
                    tally.header
                )));
            }
            tally.read_records(reader, path, header.1, warn)?;
        }
        tally.ok_or_else(|| Error::Input("no journal has a header".into()))
    }

    /// Reads what follows a header of `header_bytes`.
    pub(super) fn read_records(
        &mut self,
        mut reader: impl BufRead,
        path: &Path,
        header_bytes: u64,
        warn: &dyn Fn(&str),
    ) -> Result<(), Error> {
        let mut source = Source {
            path: path.into(),
            shards: BTreeSet::new(),
            pieces: Vec::new(),
            damaged_lines: Vec::new(),
            is_torn: false,
            whole_bytes: header_bytes,
        };
        let mut bytes = Vec::new();
        for line in 2.. {
            bytes.clear();
            reader.read_until(b'\n', &mut bytes).map_err(Error::io(path.display()))?;
            if !bytes.ends_with(b"\n") {
                source.is_torn = !bytes.is_empty();
                break;
            }
            source.whole_bytes += bytes.len() as u64;
            match self.header.read(&bytes) {
                Some(Line::Piece(record)) => {
                    source.pieces.push(record.piece as u32);
                    self.enter(record, line);
                }
                Some(Line::Shard(shard)) => source.shards.extend([shard]),
                Some(Line::Other) => {}
                None => source.damaged_lines.push(line),
            }
        }
        source.warn(warn);
        self.sources.push(source);
        Ok(())
    }

    fn enter(&mut self, record: Record, line: u64) {
        let Record { piece, twelfths, micros, by } = record;
        let worker = self.worker_numbers.get(by).copied().unwrap_or_else(|| {
            self.worker_numbers.insert(by.into(), self.workers.len() as u32);
            self.workers.push(Worker { by: by.into(), pieces: 0, seconds: 0.0 });
            self.workers.len() as u32 - 1
        });
        let entry = Entry { twelfths, micros, worker, source: self.sources.len() as u32, line };
        match self.entries.entry(piece) {
            btree_map::Entry::Vacant(place) => drop(place.insert(entry)),
            btree_map::Entry::Occupied(first) => match first.get() {
                first if first.twelfths != twelfths => self.rivals.push((piece, entry)),
                // A copy of a record took no more work.
                first if (first.worker, first.micros) == (worker, micros) => return,
                _ => {}
            },
        }
        let worker = &mut self.workers[worker as usize];
        worker.pieces += 1;
        worker.seconds += micros as f64 / 1e6;
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.entries.len() == self.header.pieces
    }

    /// The sum of the pieces that are there.
    pub(crate) fn twelfths(&self) -> u128 {
        self.entries.values().map(|entry| entry.twelfths).sum()
    }

    pub(crate) fn cpu_seconds(&self) -> f64 {
        self.workers.iter().fold(0.0, |sum, worker| sum + worker.seconds)
    }

    pub(super) fn worker(&self, entry: &Entry) -> &Worker {
        &self.workers[entry.worker as usize]
    }

    /// `FILE:LINE`.
    pub(crate) fn place(&self, entry: &Entry) -> String {
        format!("{}:{}", self.sources[entry.source as usize].path.display(), entry.line)
    }

    /// A sentence for each two records that disagree.
    pub(crate) fn disputes(&self) -> impl Iterator<Item = String> {
        self.rivals.iter().map(|(piece, rival)| {
            let [first, second] = [&self.entries[piece], rival]
                .map(|entry| format!("{} has {}", self.place(entry), entry.twelfths));
            format!("two records of piece {piece} disagree: {first} twelfths, and {second}")
        })
    }

    /// Writes a new journal with one record of each piece.
    pub(crate) fn write(&self, path: &Path) -> Result<(), Error> {
        let lines = self.entries.iter().map(|(&piece, entry)| {
            let (Entry { twelfths, micros, .. }, by) = (*entry, &self.worker(entry).by);
            self.header.piece_line(Record { piece, twelfths, micros, by })
        });
        super::journal::write_new(path, [self.header.line()].into_iter().chain(lines))
    }
}

/// The header and its length; `None` if the file ends before its header does.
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
    let header = Header::parse(&line);
    let header = header.map_err(|cause| Error::Input(format!("{}: {cause}", path.display())))?;
    Ok(Some((header, length)))
}
