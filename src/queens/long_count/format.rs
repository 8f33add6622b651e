//! The lines of a journal. Each ends in a CRC-32.
//!
//! ```text
//! queenside-journal 1 n=12 solver=color-split decomposition=color-split-1 pieces=2 CRC
//! shard 1/4 CRC
//! piece NUMBER TWELFTHS MICROSECONDS HOST BACK-END RELEASE CRC
//! ```
//!
//! A later line's checksum continues from the header's, so no record passes in another job.

use std::fmt;

use super::Shard;
use crate::Simd;
use crate::queens::MAX_COUNT_SIZE;
use crate::queens::count::DEFAULT_SOLVER;
use crate::queens::count::color_split::{DECOMPOSITION, Finished, Plan};

const MAGIC: &str = "queenside-journal ";
const VERSION: u32 = 1;
/// With fewer than 2^32 pieces, no sum of subtotals can then overflow.
const SUBTOTAL_BITS: u32 = 96;
/// Keeps the journal of a large board small, whatever its hosts are called.
const LONGEST_HOST: usize = 24;

/// The job that a journal belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub(crate) n: u32,
    pub(crate) solver: String,
    pub(crate) decomposition: String,
    /// Lets any release add up a journal, even of a decomposition that it cannot count.
    pub(crate) pieces: usize,
    checksum: u32,
}

/// One finished piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Record<'a> {
    pub(super) piece: usize,
    pub(super) twelfths: u128,
    pub(super) micros: u64,
    /// The host, the back end and the release, with spaces between.
    pub(super) by: &'a str,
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
    pub(super) fn new(n: u32, plan: &Plan) -> Header {
        Header::of(n, DEFAULT_SOLVER, DECOMPOSITION, plan.pieces())
    }

    fn of(n: u32, solver: &str, decomposition: &str, pieces: usize) -> Header {
        let (solver, decomposition) = (solver.into(), decomposition.into());
        let header = Header { n, solver, decomposition, pieces, checksum: 0 };
        Header { checksum: checksum(0, &header.text()), ..header }
    }

    /// The board's pieces, if this release cuts it in the same way.
    pub(crate) fn plan(&self) -> Option<Plan> {
        Plan::new(self.n).ok().filter(|plan| Header::new(self.n, plan) == *self)
    }

    fn text(&self) -> String {
        let Header { n, solver, decomposition, pieces, .. } = self;
        format!(
            "{MAGIC}{VERSION} n={n} solver={solver} decomposition={decomposition} pieces={pieces}"
        )
    }

    pub(super) fn line(&self) -> String {
        seal(0, self.text())
    }

    /// Whether `bytes` could be what a crash left of a header.
    pub(super) fn is_torn(bytes: &[u8]) -> bool {
        let is_ours = bytes.starts_with(MAGIC.as_bytes()) || MAGIC.as_bytes().starts_with(bytes);
        is_ours && !bytes.contains(&b'\n')
    }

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
        let header = || {
            let sealed = unseal(0, line)?;
            let mut fields = sealed.split(' ').skip(2);
            let mut field = |name| fields.next()?.strip_prefix(name);
            let n = field("n=")?.parse().ok().filter(|&n| n <= MAX_COUNT_SIZE)?;
            let (solver, decomposition) = (field("solver=")?, field("decomposition=")?);
            let pieces: u32 = field("pieces=")?.parse().ok()?;
            Some(Header::of(n, solver, decomposition, pieces as usize))
                .filter(|header| header.text() == sealed)
        };
        header().ok_or_else(|| {
            "the header is damaged; to save the records, replace line 1 with that of a new \
             journal for the same N"
                .into()
        })
    }

    pub(super) fn piece_line(&self, record: Record) -> String {
        let Record { piece, twelfths, micros, by } = record;
        seal(self.checksum, format!("piece {piece} {twelfths} {micros} {by}"))
    }

    pub(super) fn shard_line(&self, shard: Shard) -> String {
        seal(self.checksum, format!("shard {shard}"))
    }

    /// Reads a later line of this header's journal; `None` if it is damaged.
    pub(super) fn read<'a>(&self, line: &'a [u8]) -> Option<Line<'a>> {
        let Some(text) = unseal(self.checksum, line) else {
            return (Header::parse(line).as_ref() == Ok(self)).then_some(Line::Other);
        };
        match text.split_once(' ') {
            Some(("piece", fields)) => {
                let mut fields = fields.splitn(4, ' ');
                Some(Line::Piece(Record {
                    piece: fields.next()?.parse().ok().filter(|&piece| piece < self.pieces)?,
                    twelfths: fields.next()?.parse().ok().filter(|t| t >> SUBTOTAL_BITS == 0)?,
                    micros: fields.next()?.parse().ok()?,
                    by: fields.next()?,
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
    pub(super) fn new(finished: Finished, by: &'a str) -> Record<'a> {
        let Finished { id: piece, twelfths, busy } = finished;
        Record { piece, twelfths, micros: busy.as_micros() as u64, by }
    }
}

/// What this process writes as [`Record::by`].
pub(super) fn signature(simd: Simd) -> String {
    let host = crate::sys::host_name();
    let is_kept = |letter: &char| letter.is_ascii_graphic();
    let host: String = host.chars().filter(is_kept).take(LONGEST_HOST).collect();
    let host = if host.is_empty() { "unknown" } else { &host };
    format!("{host} {simd} {}", env!("CARGO_PKG_VERSION"))
}

fn checksum(start: u32, text: &str) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(start);
    hasher.update(text.as_bytes());
    hasher.finalize()
}

fn seal(start: u32, text: String) -> String {
    format!("{text} {:08x}\n", checksum(start, &text))
}

/// The text of a line whose checksum is right. A copy may have gained carriage returns.
fn unseal(start: u32, line: &[u8]) -> Option<&str> {
    let line = str::from_utf8(line.strip_suffix(b"\n")?).ok()?;
    let (text, stated) = line.strip_suffix('\r').unwrap_or(line).rsplit_once(' ')?;
    let is_printable = text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    (is_printable && stated == format!("{:08x}", checksum(start, text))).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    const RECORD: Record = Record { piece: 7, twelfths: 1 << 70, micros: 5, by: "a avx2 0.1.0" };

    #[test]
    fn no_flipped_bit_goes_unseen() {
        let header = Header::of(20, "s", "d", 8);
        let (first, later) = (header.line().into_bytes(), header.piece_line(RECORD).into_bytes());
        assert_eq!(Header::parse(&first).as_ref(), Ok(&header));
        assert_eq!(header.read(&later), Some(Line::Piece(RECORD)));
        let flipped = |line: &[u8], bit: usize| {
            let mut line = line.to_vec();
            line[bit / 8] ^= 1 << (bit % 8);
            line
        };
        assert!((0..8 * first.len()).all(|bit| Header::parse(&flipped(&first, bit)).is_err()));
        assert!((0..8 * later.len()).all(|bit| header.read(&flipped(&later, bit)).is_none()));
    }

    #[test]
    fn a_record_must_fit_its_header() {
        let header = Header::of(20, "s", "d", 8);
        let lines = [
            Header::of(21, "s", "d", 8).piece_line(RECORD),
            header.piece_line(Record { piece: 8, ..RECORD }),
            header.piece_line(Record { twelfths: u128::MAX, ..RECORD }),
        ];
        assert!(lines.iter().all(|line| header.read(line.as_bytes()).is_none()));
    }
}
