//! Reading the journals of one count, and putting their records together.
//!
//! Journals may overlap, so a piece may have several records. The first one counts. A later one
//! with the same subtotal adds nothing, and one with another subtotal is a *conflict*.
//!
//! A count of N = 29 has a million records, which must fit the same memory bound as the count
//! itself. So they are packed into a few large vectors, which the system gets back when they are
//! dropped.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::Shard;
use super::format::{Header, Line, Record, SUBTOTAL_BITS};
use crate::Error;
use crate::queens::count::color_split::Decomposition;
use crate::sys::memory::format_bytes;
use crate::text::decode;

/// A longer line is damaged, and is not held in memory. Real ones are under 200 bytes.
const LONGEST_LINE: usize = 1 << 16;
/// A file's further damaged lines are only counted, so that the warnings fit a screen.
const DAMAGED_LINES_SHOWN: usize = 8;
/// More records than any board has. A header that claims still more gets no room for them ahead.
const MOST_RESERVED: usize = 1 << 21;
const SUBTOTAL_BYTES: usize = SUBTOTAL_BITS as usize / 8;
/// About what a worker's name and totals take, or a file's path and shards.
const NAME_BYTES: usize = 512;
/// Records that take no more than this fit in what a count allows for the program itself.
const NEGLIGIBLE_BYTES: u64 = 1 << 20;

/// The contents of some journals of one count.
pub(crate) struct JournalSet {
    pub(crate) header: Header,
    /// In the order in which they were read.
    pub(crate) files: Vec<JournalFile>,
    /// The first record of each piece, in the order in which they were read.
    entries: Vec<Entry>,
    /// By piece, the index of its record in `entries`, or [`NO_RECORD`]. It may end early.
    positions: Vec<u32>,
    /// The later records that disagree with the first, each with its piece.
    pub(crate) conflicts: Vec<(usize, Entry)>,
    /// By the text of [`Record::worker`].
    workers: IndexMap<String, WorkerTotals>,
    budget: Budget,
}

const NO_RECORD: u32 = u32::MAX;

/// The memory that reading may take, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// For the whole process.
    pub(super) bound: u64,
    /// What the process takes without the records.
    pub(super) taken: u64,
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
    pub(crate) damaged_lines: Vec<u32>,
    /// Whether the last line lacks its newline, as after a crash.
    pub(crate) is_torn: bool,
}

/// A record, and where it was read, in 32 bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// The low bytes of the subtotal, little-endian.
    twelfths: [u8; SUBTOTAL_BYTES],
    /// The CPU time that the piece took.
    pub(super) micros: u64,
    /// An index into [`JournalSet::workers`].
    worker: u32,
    /// An index into [`JournalSet::files`].
    file: u32,
    line: u32,
}

impl Entry {
    /// The piece's subtotal, in twelfths of a solution.
    pub(super) fn twelfths(&self) -> u128 {
        let mut bytes = [0; size_of::<u128>()];
        bytes[..SUBTOTAL_BYTES].copy_from_slice(&self.twelfths);
        u128::from_le_bytes(bytes)
    }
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
    /// About how much memory it takes.
    fn bytes(&self) -> usize {
        NAME_BYTES + size_of_val(&self.pieces[..]) + size_of_val(&self.damaged_lines[..])
    }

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
    pub(super) fn new(header: Header, budget: Budget) -> JournalSet {
        // Growing would hold two copies for a moment, whereas unused capacity takes no memory.
        let entries = Vec::with_capacity(header.pieces.min(MOST_RESERVED));
        JournalSet {
            header,
            files: Vec::new(),
            entries,
            positions: Vec::new(),
            conflicts: Vec::new(),
            workers: IndexMap::new(),
            budget,
        }
    }

    /// Reads journals, which may be in use. They must all belong to one count, and the process
    /// must stay within `bound` bytes.
    pub(crate) fn read(
        paths: &[PathBuf],
        bound: u64,
        warn: &dyn Fn(&str),
    ) -> Result<JournalSet, Error> {
        let mut set: Option<JournalSet> = None;
        for path in paths {
            let name = path.display();
            let file = File::open(path).map_err(Error::io(&name))?;
            let Some((header, reader)) = read_header(&file, path)? else {
                warn(&format!("{name}: the journal is empty"));
                continue;
            };
            let set = set.get_or_insert_with(|| {
                let taken = header.plan().map_or(0, |plan| plan.base_bytes());
                JournalSet::new(header.clone(), Budget { bound, taken })
            });
            if header != set.header {
                return Err(different_counts(path, &header, set));
            }
            set.read_records(reader, path, warn)?;
        }
        set.ok_or_else(|| Error::Input("no journal has a header".into()))
    }

    /// Adds a journal whose header has already been taken from `reader`.
    pub(super) fn read_records(
        &mut self,
        mut reader: impl BufRead,
        path: &Path,
        warn: &dyn Fn(&str),
    ) -> Result<(), Error> {
        let mut file = JournalFile { path: path.into(), ..JournalFile::default() };
        let mut line = Vec::new();
        for line_number in 2..=u32::MAX {
            let has_ended = read_line(&mut reader, &mut line).map_err(Error::io(path.display()))?;
            if !has_ended {
                file.is_torn = !line.is_empty();
                break;
            }
            match self.header.parse_line(&line) {
                Some(Line::Piece(record)) => {
                    // A record with a high number makes the positions grow all at once.
                    let new_positions = record.piece.saturating_sub(self.positions.len());
                    self.check_room(new_positions * size_of::<u32>(), path)?;
                    file.pieces.push(record.piece as u32);
                    self.add(record, line_number);
                }
                Some(Line::Shard(shard)) => file.shards.extend([shard]),
                Some(Line::Other) => {}
                None => file.damaged_lines.push(line_number),
            }
            self.check_room(file.bytes(), path)?;
        }
        file.warn_of_ignored_lines(warn);
        self.budget.taken += file.bytes() as u64;
        self.files.push(file);
        Ok(())
    }

    /// Fails unless the budget has room for the records so far, and for `more_bytes`.
    fn check_room(&self, more_bytes: usize, path: &Path) -> Result<(), Error> {
        let Budget { bound, taken } = self.budget;
        // The positions count twice, to leave room for the list from which an audit draws its sample.
        let bytes = size_of_val(&self.entries[..])
            + 2 * size_of_val(&self.positions[..])
            + size_of_val(&self.conflicts[..])
            + NAME_BYTES * self.workers.len()
            + more_bytes;
        if bytes as u64 <= bound.saturating_sub(taken).max(NEGLIGIBLE_BYTES) {
            return Ok(());
        }
        // Beside its entry, a piece has those two numbers and one in its file's list.
        let whole = self.header.pieces * (size_of::<Entry>() + 3 * size_of::<u32>());
        Err(Error::Limit(format!(
            "a memory bound of {} is too small to read {}: one record of each piece needs {}, and \
             repeated, conflicting or damaged ones need more",
            format_bytes(bound),
            path.display(),
            format_bytes(taken + whole as u64 + NEGLIGIBLE_BYTES),
        )))
    }

    /// Adds the record on a `line` of the file that is being read.
    fn add(&mut self, record: Record, line: u32) {
        let Record { piece, twelfths, micros, worker: name } = record;
        let worker = match self.workers.get_index_of(name) {
            Some(index) => index,
            None => self.workers.insert_full(name.into(), WorkerTotals::new(name)).0,
        };
        let entry = Entry {
            twelfths: std::array::from_fn(|index| twelfths.to_le_bytes()[index]),
            micros,
            worker: worker as u32,
            file: self.files.len() as u32,
            line,
        };
        match self.entry(piece) {
            None => {
                self.positions.resize(self.positions.len().max(piece + 1), NO_RECORD);
                self.positions[piece] = self.entries.len() as u32;
                self.entries.push(entry);
            }
            Some(first) if first.twelfths != entry.twelfths => self.conflicts.push((piece, entry)),
            // A copy of a record took no more work.
            Some(first) if first.worker == entry.worker && first.micros == micros => return,
            Some(_) => {}
        }
        self.workers[worker].pieces += 1;
        self.workers[worker].cpu_seconds += micros as f64 / 1e6;
    }

    /// The first record of a piece.
    pub(super) fn entry(&self, piece: usize) -> Option<&Entry> {
        self.entries.get(*self.positions.get(piece)? as usize)
    }

    /// The first record of each piece, by rising number.
    pub(super) fn records(&self) -> impl Iterator<Item = Record<'_>> {
        (0..self.positions.len()).filter_map(|piece| {
            let entry = self.entry(piece)?;
            let (worker, _) = self.workers.get_index(entry.worker as usize)?;
            Some(Record { piece, twelfths: entry.twelfths(), micros: entry.micros, worker })
        })
    }

    /// How many pieces have a record.
    pub(crate) fn pieces_done(&self) -> usize {
        self.entries.len()
    }

    /// Whether every piece has a record.
    pub(crate) fn is_complete(&self) -> bool {
        self.pieces_done() == self.header.pieces
    }

    /// The sum of the pieces that have a record.
    pub(crate) fn twelfths(&self) -> u128 {
        self.entries.iter().map(Entry::twelfths).sum()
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
    pub(super) fn place(&self, entry: &Entry) -> String {
        format!("{}:{}", self.files[entry.file as usize].path.display(), entry.line)
    }

    /// A sentence for each conflict.
    pub(crate) fn describe_conflicts(&self) -> impl Iterator<Item = String> {
        self.conflicts.iter().map(|(piece, later)| {
            let first = self.entry(*piece).expect("a conflict is with a first record");
            let [first, later] = [first, later]
                .map(|entry| format!("{} has {}", self.place(entry), entry.twelfths()));
            format!("two records of piece {piece} disagree: {first} twelfths, and {later}")
        })
    }
}

/// The error for a journal whose `header` is not that of the others in `set`.
fn different_counts(path: &Path, header: &Header, set: &JournalSet) -> Error {
    let (name, first) = (path.display(), set.files[0].path.display());
    let mut text = format!("{name} is a journal of {header}, but {first} is one of {}", set.header);
    if header.n == set.header.n && header.decomposition != set.header.decomposition {
        text += ": two decompositions cut the board into different pieces, which cannot be added \
                 up; give every shard of a count the same --decomposition";
    }
    Error::Conflict(text)
}

/// The decomposition of the journal at `path`; `None` if there is no journal yet, or none that this
/// release can resume. Opening the journal then says what is wrong with it.
pub(crate) fn stored_decomposition(path: &Path) -> Option<Decomposition> {
    // Opening a pipe would wait for a writer.
    let file = path.is_file().then(|| File::open(path).ok())??;
    let (header, _) = read_header(&file, path).ok()??;
    header.decomposition.parse().ok()
}

/// Another shard of the same count in the folder of `path`, and its decomposition.
pub(crate) fn shard_beside(path: &Path, n: u32, shard: Shard) -> Option<(PathBuf, Decomposition)> {
    let folder = Path::new(".").join(path.parent()?);
    let others =
        folder.read_dir().ok()?.flatten().map(|entry| path.with_file_name(entry.file_name()));
    others.filter(|other| other != path && other.is_file()).find_map(|other| {
        let file = File::open(&other).ok()?;
        let (header, mut reader) = read_header(&file, &other).ok()??;
        let mut line = Vec::new();
        read_line(&mut reader, &mut line).ok()?;
        let Line::Shard(its) = header.parse_line(&line)? else { return None };
        let is_sibling = header.n == n && its.count == shard.count && its != shard;
        Some((other.clone(), header.decomposition.parse().ok().filter(|_| is_sibling)?))
    })
}

/// Reads a journal's header, and returns it with a reader of the later lines; `None` if the file
/// ends before its header does.
pub(super) fn read_header<'a>(
    file: &'a File,
    path: &Path,
) -> Result<Option<(Header, impl BufRead + use<'a>)>, Error> {
    /// No more than this many bytes are read of a file that is not a journal.
    const LONGEST_HEADER: usize = 1024;

    let mut reader = BufReader::new(decode(file));
    let mut line = Vec::new();
    let read = reader.by_ref().take(LONGEST_HEADER as u64).read_until(b'\n', &mut line);
    if read.map_err(Error::io(path.display()))? < LONGEST_HEADER && Header::is_torn(&line) {
        return Ok(None);
    }
    let cause = match Header::parse(&line) {
        Ok(header) => return Ok(Some((header, reader))),
        Err(cause) => cause,
    };
    let read = reader.take(LONGEST_HEADER as u64).read_to_end(&mut line);
    let advice = read.ok().and_then(|_| Header::recover(&line)).map(|header| {
        let line = header.line();
        format!(
            "the header is damaged; to save the records, replace line 1 with\n  {}",
            line.trim_end()
        )
    });
    Err(Error::malformed(path.display(), advice.unwrap_or(cause)))
}

/// Reads a line into `line`, and returns whether a newline ended it. Of a line that is longer than
/// [`LONGEST_LINE`], only a part is kept, without the newline.
fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    while reader.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', line)? > 0 {
        let has_ended = line.ends_with(b"\n");
        line.truncate(LONGEST_LINE);
        if has_ended {
            return Ok(true);
        }
    }
    Ok(false)
}
