//! Bytes to lines of text: UTF-8, UTF-16 or Latin-1, with LF, CRLF or CR.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use super::pieces::Place;
use crate::Error;

/// Room for the columns of the largest board; beyond it, input is surely not a board.
const MAX_LINE_BYTES: usize = 2 << 30;

pub(super) struct Lines<'a> {
    input: Box<dyn BufRead + 'a>,
    source: String,
    /// The number of the last line returned.
    pub(super) number: u64,
    after_carriage_return: bool,
}

impl<'a> Lines<'a> {
    pub(super) fn new(mut input: impl Read + 'a, source: &str) -> Result<Self, Error> {
        let mut start = Vec::new();
        input.by_ref().take(2).read_to_end(&mut start).map_err(Error::io(source))?;
        // Without a byte order mark, UTF-16 shows by the zero half of its first character.
        let unit: Option<fn([u8; 2]) -> u16> = match start[..] {
            [0xff, 0xfe] | [_, 0] => Some(u16::from_le_bytes),
            [0xfe, 0xff] | [0, _] => Some(u16::from_be_bytes),
            _ => None,
        };
        let input = BufReader::with_capacity(1 << 16, Cursor::new(start).chain(input));
        let input: Box<dyn BufRead> = match unit {
            Some(unit) => Box::new(BufReader::new(Utf16 { input, unit })),
            None => Box::new(input),
        };
        Ok(Lines { input, source: source.into(), number: 0, after_carriage_return: false })
    }

    pub(super) fn next(&mut self) -> Result<Option<String>, Error> {
        let mut bytes = Vec::new();
        let refuse = |line, bytes: &[u8], cause| {
            let column = String::from_utf8_lossy(bytes).chars().count() + 1;
            Err(Place { line, column }.error(cause))
        };
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                buffer => buffer.map_err(Error::io(&self.source))?,
            };
            if std::mem::take(&mut self.after_carriage_return) && buffer.starts_with(b"\n") {
                self.input.consume(1);
                continue;
            }
            let length = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0));
            let (length, end) = (length.unwrap_or(buffer.len()), length.map(|at| buffer[at]));
            bytes.extend_from_slice(&buffer[..length]);
            self.input.consume(length + usize::from(end.is_some()));
            self.after_carriage_return = end == Some(b'\r');
            match end {
                Some(0) => return refuse(self.number + 1, &bytes, "a zero byte: this is not text"),
                None if bytes.len() > MAX_LINE_BYTES => {
                    return refuse(self.number + 1, &[], "the line is past the limit of 2 GiB");
                }
                None if length > 0 => {}
                None if bytes.is_empty() => return Ok(None),
                _ => break,
            }
        }
        self.number += 1;
        let mut line = String::from_utf8(bytes)
            .unwrap_or_else(|error| error.into_bytes().into_iter().map(char::from).collect());
        // On any line, since files get concatenated.
        while line.starts_with('\u{feff}') {
            line.remove(0);
        }
        Ok(Some(line))
    }
}

/// Turns UTF-16 into UTF-8. No notation needs surrogate pairs, so they are only replaced.
struct Utf16<R> {
    input: BufReader<R>,
    unit: fn([u8; 2]) -> u16,
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut written = 0;
        while out.len() - written >= 3 && !self.input.fill_buf()?.is_empty() {
            let mut pair = [0; 2];
            let is_whole = self.input.read_exact(&mut pair).is_ok();
            let character = char::from_u32((self.unit)(pair).into()).filter(|_| is_whole);
            let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
            written += character.encode_utf8(&mut out[written..]).len();
        }
        Ok(written)
    }
}
