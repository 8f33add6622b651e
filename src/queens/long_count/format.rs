//! The lines of a journal: a header, and then `shard` and `piece` lines in any order.
//!
//! ```text
//! queenside-journal 1 n=12 solver=color-split decomposition=color-split-2 pieces=2 CRC
//! shard 1/4 CRC
//! piece NUMBER TWELFTHS MICROSECONDS HOST BACK-END RELEASE CRC
//! ```
//!
//! Each line ends in a CRC-32. That of a later line continues from the header's, so a record that
//! strays into the journal of another count reads as damaged. `docs/long-counts.md` specifies the
//! format, and stored journals depend on it.

use std::fmt;

use super::Shard;
use crate::Simd;
use crate::queens::MAX_COUNT_SIZE;
use crate::queens::count::DEFAULT_SOLVER;
use crate::queens::count::color_split::{BlockResult, Decomposition, Plan};

/// How every journal begins.
const MAGIC: &str = "queenside-journal ";
const VERSION: u32 = 1;
/// A subtotal is below 2^96. There are fewer than 2^32 pieces, so their sum fits 128 bits.
pub(super) const SUBTOTAL_BITS: u32 = 96;
/// Host names are cut to this length, which bounds the size of a large board's journal.
const LONGEST_HOST: usize = 24;

/// A journal's first line, which says what count it belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub(crate) n: u32,
    pub(crate) solver: String,
    /// The name of the way in which the board is cut into pieces.
    pub(crate) decomposition: String,
    /// How many pieces there are. With this a release can add up a journal whose decomposition
    /// it does not know.
    pub(crate) pieces: usize,
    /// Of the header's own text. The checksums of later lines start from it.
    checksum: u32,
}

/// One finished piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Record<'a> {
    pub(super) piece: usize,
    /// Its subtotal, in twelfths of a solution.
    pub(super) twelfths: u128,
    /// The CPU time that it took.
    pub(super) micros: u64,
    /// Who counted it: the host, the back end and the release, with spaces between.
    pub(super) worker: &'a str,
}

/// An undamaged line after the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Line<'a> {
    Piece(Record<'a>),
    /// The journal has been used for this shard.
    Shard(Shard),
    /// The header again, as `cat` leaves it, or a kind of line from a later release.
    Other,
}

impl Header {
    /// The header that this release writes for a board.
    pub(super) fn new(plan: &Plan) -> Header {
        Header::of(plan.n(), DEFAULT_SOLVER, plan.decomposition().name(), plan.pieces())
    }

    fn of(n: u32, solver: &str, decomposition: &str, pieces: usize) -> Header {
        let solver = solver.into();
        let header = Header { n, solver, decomposition: decomposition.into(), pieces, checksum: 0 };
        Header { checksum: checksum(0, &header.text()), ..header }
    }

    /// The plan of the journal's pieces; `None` if this release cuts the board in another way.
    pub(crate) fn plan(&self) -> Option<Plan> {
        Plan::new(self.n, Some(self.decomposition.parse().ok()?))
            .ok()
            .filter(|plan| Header::new(plan) == *self)
    }

    /// The header's line without its checksum.
    fn text(&self) -> String {
        let Header { n, solver, decomposition, pieces, .. } = self;
        format!(
            "{MAGIC}{VERSION} n={n} solver={solver} decomposition={decomposition} pieces={pieces}"
        )
    }

    pub(super) fn line(&self) -> String {
        with_checksum(0, self.text())
    }

    /// Whether `bytes` could be what a crash left of a header.
    pub(super) fn is_torn(bytes: &[u8]) -> bool {
        let is_ours = bytes.starts_with(MAGIC.as_bytes()) || MAGIC.as_bytes().starts_with(bytes);
        // With a carriage return inside, it is a whole journal whose line ends were changed.
        is_ours && !bytes.contains(&b'\n') && !bytes.trim_ascii_end().contains(&b'\r')
    }

    /// Reads a journal's first line. The error says what is wrong with it.
    pub(super) fn parse(line: &[u8]) -> Result<Header, String> {
        let text = String::from_utf8_lossy(line);
        let rest = text.strip_prefix(MAGIC).ok_or("not a queenside journal")?;
        let version = rest.split_whitespace().next().and_then(|word| word.parse::<u32>().ok());
        if let Some(version) = version.filter(|&version| version > VERSION) {
            return Err(format!(
                "journal format {version} is newer than this release, which reads format \
                 {VERSION}; upgrade queenside"
            ));
        }
        verified_text(0, line).and_then(Header::from_text).ok_or_else(|| {
            "the header is damaged; to save the records, replace line 1 with that of a new \
             journal for the same N and the same decomposition"
                .into()
        })
    }

    /// The header that the first few lines of a damaged journal were written under. Their checksums
    /// fit no other.
    pub(super) fn recover(start: &[u8]) -> Option<Header> {
        /// Larger boards take a while to plan, so they are tried only if the text names them.
        const LARGEST_GUESS: u32 = 26;

        let lines = start.split_inclusive(|&byte| byte == b'\n');
        let lines = lines.filter(|line| line.starts_with(b"piece ") || line.starts_with(b"shard "));
        lines.clone().next()?;
        let text = String::from_utf8_lossy(start);
        let named = text.split(' ').find_map(|word| word.strip_prefix("n=")?.parse().ok());
        let sizes = named.into_iter().chain(0..=LARGEST_GUESS);
        let plans = sizes.flat_map(|n| Decomposition::ALL.map(|it| Plan::new(n, Some(it))));
        let mut headers = plans.flatten().map(|plan| Header::new(&plan));
        headers.find(|header| lines.clone().any(|it| verified_text(header.checksum, it).is_some()))
    }

    /// The inverse of [`Header::text`].
    fn from_text(text: &str) -> Option<Header> {
        let mut fields = text.split(' ').skip(2);
        let mut field = |name| fields.next()?.strip_prefix(name);
        let n = field("n=")?.parse().ok().filter(|&n| n <= MAX_COUNT_SIZE)?;
        let solver = field("solver=")?;
        let decomposition = field("decomposition=")?;
        let pieces: u32 = field("pieces=")?.parse().ok()?;
        let header = Header::of(n, solver, decomposition, pieces as usize);
        (header.text() == text).then_some(header)
    }

    pub(super) fn piece_line(&self, record: Record) -> String {
        let Record { piece, twelfths, micros, worker } = record;
        with_checksum(self.checksum, format!("piece {piece} {twelfths} {micros} {worker}"))
    }

    pub(super) fn shard_line(&self, shard: Shard) -> String {
        with_checksum(self.checksum, format!("shard {shard}"))
    }

    /// Reads a later line of this header's journal; `None` if it is damaged.
    pub(super) fn parse_line<'a>(&self, line: &'a [u8]) -> Option<Line<'a>> {
        let Some(text) = verified_text(self.checksum, line) else {
            // `cat` leaves the byte order mark of each file that an editor has saved.
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
            return (Header::parse(line).as_ref() == Ok(self)).then_some(Line::Other);
        };
        match text.split_once(' ') {
            Some(("piece", fields)) => {
                let mut fields = fields.splitn(4, ' ');
                Some(Line::Piece(Record {
                    piece: fields.next()?.parse().ok().filter(|&piece| piece < self.pieces)?,
                    twelfths: fields.next()?.parse().ok().filter(|t| t >> SUBTOTAL_BITS == 0)?,
                    micros: fields.next()?.parse().ok()?,
                    worker: fields.next()?,
                }))
            }
            Some(("shard", shard)) => shard.parse().ok().map(Line::Shard),
            _ => Some(Line::Other),
        }
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Header { n, solver, decomposition, pieces, .. } = self;
        write!(f, "Q({n}) by {solver}, in {pieces} pieces ({decomposition})")
    }
}

impl<'a> Record<'a> {
    /// The record of a piece that `worker` has just finished.
    pub(super) fn new(result: BlockResult, worker: &'a str) -> Record<'a> {
        let BlockResult { id: piece, twelfths, cpu_time } = result;
        Record { piece, twelfths, micros: cpu_time.as_micros() as u64, worker }
    }
}

/// What this process writes as [`Record::worker`].
pub(super) fn worker_name(simd: Simd) -> String {
    let host = crate::sys::host_name();
    let host: String = host.chars().filter(char::is_ascii_graphic).take(LONGEST_HOST).collect();
    let host = if host.is_empty() { "unknown" } else { &host };
    format!("{host} {simd} {}", env!("CARGO_PKG_VERSION"))
}

/// The CRC-32 of `text`, continued from the checksum `start` of an earlier text.
fn checksum(start: u32, text: &str) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(start);
    hasher.update(text.as_bytes());
    hasher.finalize()
}

/// Makes `text` a whole line.
fn with_checksum(start: u32, text: String) -> String {
    format!("{text} {:08x}\n", checksum(start, &text))
}

/// The inverse of [`with_checksum`]; `None` if the checksum is wrong. A journal that has been
/// copied through Windows may have gained carriage returns.
fn verified_text(start: u32, line: &[u8]) -> Option<&str> {
    let line = str::from_utf8(line.strip_suffix(b"\n")?).ok()?;
    let (text, stated) = line.strip_suffix('\r').unwrap_or(line).rsplit_once(' ')?;
    let is_printable = text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    (is_printable && stated == format!("{:08x}", checksum(start, text))).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    const RECORD: Record = Record { piece: 7, twelfths: 1 << 70, micros: 5, worker: "a avx2 0.1" };

    #[test]
    fn no_flipped_bit_goes_unseen() {
        let header = Header::of(20, "s", "d", 8);
        let (first, later) = (header.line().into_bytes(), header.piece_line(RECORD).into_bytes());
        assert_eq!(Header::parse(&first).as_ref(), Ok(&header));
        assert_eq!(header.parse_line(&later), Some(Line::Piece(RECORD)));
        let flipped = |line: &[u8], bit: usize| {
            let mut line = line.to_vec();
            line[bit / 8] ^= 1 << (bit % 8);
            line
        };
        assert!((0..8 * first.len()).all(|bit| Header::parse(&flipped(&first, bit)).is_err()));
        assert!((0..8 * later.len()).all(|bit| header.parse_line(&flipped(&later, bit)).is_none()));
    }

    #[test]
    fn a_record_must_fit_its_header() {
        let header = Header::of(20, "s", "d", 8);
        let lines = [
            Header::of(21, "s", "d", 8).piece_line(RECORD),
            header.piece_line(Record { piece: 8, ..RECORD }),
            header.piece_line(Record { twelfths: u128::MAX, ..RECORD }),
        ];
        assert!(lines.iter().all(|line| header.parse_line(line.as_bytes()).is_none()));
    }
}
