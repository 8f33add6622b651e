//! Bytes to lines of text without their comments. A line ends with LF, CRLF or CR.

use std::io::{self, BufRead, BufReader, Read};

use super::comment::comment_start;
use super::error::{ParseError, Place};
use super::span::Span;
use crate::text::{SAVE_AS_UTF8, decode};

/// Room for the columns of the largest board; beyond it, input is surely not a board.
const MAX_LINE_BYTES: usize = 2 << 30;

/// A line of the input, or several that belong together.
pub(super) struct Line {
    pub(super) text: String,
    place: Place,
}

impl Line {
    pub(super) fn span(&self) -> Span<'_> {
        Span { text: &self.text, place: self.place }
    }

    /// Adds the line that follows this one.
    pub(super) fn append(&mut self, next: &Line) -> Result<(), ParseError> {
        self.text.try_reserve(next.text.len() + 1)?;
        self.text.extend(["\n", &next.text]);
        Ok(())
    }
}

/// Reads lines one at a time. [`BufRead::lines`] knows neither a lone CR nor a limit.
pub(super) struct Lines {
    input: Box<dyn BufRead>,
    /// The number of the last line returned.
    number: u64,
    /// Whether that line ended with CR, so that an LF which comes next belongs to it.
    after_carriage_return: bool,
}

impl Lines {
    pub(super) fn new(input: impl Read + 'static) -> Self {
        let input = Box::new(BufReader::new(decode(input)));
        Lines { input, number: 0, after_carriage_return: false }
    }

    /// The next line, without its comment and its ending.
    pub(super) fn next(&mut self) -> Result<Option<Line>, ParseError> {
        let start = Place { line: self.number + 1, column: 1 };
        let mut bytes = Vec::new();
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                buffer => buffer?,
            };
            if std::mem::take(&mut self.after_carriage_return) && buffer.starts_with(b"\n") {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0));
            let length = end.unwrap_or(buffer.len());
            let ending = buffer.get(length).copied();
            bytes.try_reserve(length)?;
            bytes.extend_from_slice(&buffer[..length]);
            self.input.consume(length + usize::from(ending.is_some()));
            self.after_carriage_return = ending == Some(b'\r');
            match ending {
                // A binary file, or UTF-16 without a byte order mark.
                Some(0) => {
                    let place = start.after(&String::from_utf8_lossy(&bytes));
                    return Err(place.error(format_args!("a zero byte: {SAVE_AS_UTF8}")));
                }
                None if bytes.len() > MAX_LINE_BYTES => {
                    return Err(start.error("the line is past the limit of 2 GiB"));
                }
                // The line goes on in the next buffer.
                None if length > 0 => {}
                None if bytes.is_empty() => return Ok(None),
                _ => break,
            }
        }
        self.number += 1;
        let mut line = String::from_utf8(bytes).expect("the decoder gives UTF-8");
        if line.contains('\x1b') {
            line = anstream::adapter::strip_str(&line).to_string();
        }
        // Files that were concatenated each bring their own byte order mark.
        line.drain(..line.len() - line.trim_start_matches('\u{feff}').len());
        line.truncate(comment_start(&line));
        // A full stop may close a board. A number alone keeps it, as `2.` may head the second board.
        if let [front @ .., b'0'..=b'9', b'.'] = line.trim_end().as_bytes()
            && !front.trim_ascii().iter().all(u8::is_ascii_digit)
        {
            line.truncate(front.len() + 1);
        }
        Ok(Some(Line { text: line, place: start }))
    }
}
