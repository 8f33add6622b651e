//! Reading positions, or a player's answers, one line at a time.
//!
//! The other end may be a person, or a program that waits for each answer. So nothing here waits
//! for more input than the line that was asked for.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use super::{Position, PositionError};
use crate::text::{self, BYTE_ORDER_MARK};

/// The rest of a longer line is dropped, so that no input can exhaust memory.
const LONGEST_LINE: usize = 1024;

/// The lines of a stream of text, in any encoding that [`text::decode`] reads.
pub(crate) struct LineReader {
    input: BufReader<Box<dyn Read>>,
    /// The last line. It is kept to save an allocation for each.
    line: Vec<u8>,
}

impl LineReader {
    /// Waits for the first byte of `input`.
    pub(crate) fn new(input: impl BufRead + 'static) -> LineReader {
        LineReader { input: BufReader::new(Box::new(text::decode(input))), line: Vec::new() }
    }

    /// The next line with its line break, or `None` at the end of input.
    pub(crate) fn read_line(&mut self) -> io::Result<Option<Cow<'_, str>>> {
        self.line.clear();
        let mut start = self.input.by_ref().take(LONGEST_LINE as u64);
        let length = start.read_until(b'\n', &mut self.line)?;
        if length == LONGEST_LINE && !self.line.ends_with(b"\n") {
            self.input.skip_until(b'\n')?;
            // The cut may have split a character, which would look like an undecodable byte.
            self.line.truncate(self.line.utf8_chunks().map(|chunk| chunk.valid().len()).sum());
            // The dots keep the start of the line from passing for the whole.
            self.line.extend(b" ...");
        }
        // Files that were joined with `cat` have a mark at the start of each.
        let line = self.line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.line);
        Ok((length > 0).then(|| String::from_utf8_lossy(line)))
    }

    /// Whether [`read_line`](Self::read_line) is sure to return without waiting.
    pub(crate) fn has_line_ready(&self) -> bool {
        self.input.buffer().contains(&b'\n')
    }
}

/// The position on a line from a [`LineReader`], or what to tell the user about that line.
pub(crate) fn parse_position(line: &str) -> Result<Position, String> {
    line.parse().map_err(|cause: PositionError| {
        if text::is_undecodable(line) { text::SAVE_AS_UTF8.into() } else { cause.to_string() }
    })
}
