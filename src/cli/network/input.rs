//! Reading lines, and answering one position or a stream of them.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::str::FromStr;

use crate::Error;
use crate::cli::output;
use crate::network::{Position, PositionError};

/// The rest of a longer line is dropped, so that no input can exhaust memory.
const LONGEST_LINE: usize = 1024;
const BUFFER: usize = 1 << 16;

/// A position, or `-` for one on each line of standard input.
#[derive(Clone)]
pub(super) enum Positions {
    One(Position),
    Stream,
}

/// How long an answer takes. Quick ones are written in batches, slow ones as they come.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    Quick,
    Slow,
}

impl FromStr for Positions {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Positions, PositionError> {
        if text == "-" { Ok(Positions::Stream) } else { text.parse().map(Positions::One) }
    }
}

impl Positions {
    /// Prints, as a line, what `answer` appends for each position.
    ///
    /// A bad line of a stream is reported by its number and answered with a placeholder, so that
    /// the answers stay level with the input. The stream then goes on, and ends with an error.
    pub(super) fn answer_each(
        &self,
        is_json: bool,
        pace: Pace,
        mut answer: impl FnMut(&Position, &mut String) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut text = String::new();
        if let Positions::One(position) = self {
            answer(position, &mut text)?;
            return output::line(text);
        }
        let unwritten = |cause| Error::io("standard output")(cause);
        let mut lines = Lines::new();
        let mut out = BufWriter::with_capacity(BUFFER, io::stdout().lock());
        let (mut number, mut bad) = (0u64, 0u64);
        while let Some(line) = lines.read()? {
            number += 1;
            text.clear();
            match line.parse() {
                Ok(position) => answer(&position, &mut text)?,
                Err(cause) => {
                    bad += 1;
                    text.push_str(if is_json { "null" } else { "error" });
                    // Formatted first, or each piece would be a write of its own.
                    output::note(format!("error: line {number}: {cause}"));
                }
            }
            text.push('\n');
            out.write_all(text.as_bytes()).map_err(unwritten)?;
            // Whoever feeds us may wait for this answer before sending more.
            if pace == Pace::Slow || !lines.has_line_ready() {
                out.flush().map_err(unwritten)?;
            }
        }
        match bad {
            0 => Ok(()),
            _ => Err(Error::Input(format!("no position on {bad} of {number} lines"))),
        }
    }
}

/// The lines of standard input, whatever bytes they hold.
pub(super) struct Lines {
    input: BufReader<io::Stdin>,
    bytes: Vec<u8>,
}

impl Lines {
    pub(super) fn new() -> Lines {
        Lines { input: BufReader::with_capacity(BUFFER, io::stdin()), bytes: Vec::new() }
    }

    /// The next line, or `None` at the end of input.
    pub(super) fn read(&mut self) -> Result<Option<Cow<'_, str>>, Error> {
        let unread = |cause| Error::io("standard input")(cause);
        self.bytes.clear();
        let mut start = self.input.by_ref().take(LONGEST_LINE as u64);
        let length = start.read_until(b'\n', &mut self.bytes).map_err(unread)?;
        if length == LONGEST_LINE && !self.bytes.ends_with(b"\n") {
            self.input.skip_until(b'\n').map_err(unread)?;
            // The mark keeps the start of the line from passing for the whole.
            self.bytes.extend(b" ...");
        }
        let without_mark = self.bytes.strip_prefix("\u{feff}".as_bytes());
        Ok((length > 0).then(|| String::from_utf8_lossy(without_mark.unwrap_or(&self.bytes))))
    }

    fn has_line_ready(&self) -> bool {
        self.input.buffer().contains(&b'\n')
    }
}
