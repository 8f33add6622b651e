//! Bytes to lines of text without their comments. A line ends with LF, CRLF or CR.
//!
//! Finding the comment of a line.
//!
//! A comment begins with `#`, `$`, `%` or `//`, unless that mark is part of something else:
//!
//! ```text
//! # my board              a comment
//! # . Q .  # top          a row with a blocked square, and a comment
//! Solution #2: 2 4 1 3    a label
//! #DIV/0!,4,1,3           a spreadsheet's cell
//! ```

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use super::error::{ParseError, Place};
use super::pattern::Pattern;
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
    pub(super) fn append(&mut self, next: &Line) {
        self.text.extend(["\n", &next.text]);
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
                    return Err(ParseError::LongLine(start));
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

/// A row of a grid, with any label, up to the end of the line or the first mark of its comment.
static ROW: Pattern = Pattern::new(
    r"^ (SEP* \d+ (SEP* CELL){4,} | (SEP* CELL){3,} SEP* ([._] | · | QUEEN)) SEP+ \d+ SEP* $
    | ^ ([^\#$%:=]* [:=] | SEP* (\d+\.? | [a-z]) SEP)? (SEP* CELL)+ SEP* ($ | \s\# | [$%] | \s/)",
);

/// A label or a cell with a mark in it, or else a mark alone.
static MARK: Pattern = Pattern::new(
    r#"[a-z.] \s* \# (\s*\d | \w*:)                            # Solution #2
    | \#\d+ \s* [:.)\[] | \d%:                                 # a numbered line
    | (\#\#+ | \#[a-z][^\s,;]* | \$\d+ | \d%) "?[,;]"? [\d\#$] # a cell, and then the next
    | (?-i: \#N/[AD] | \#NV\b | \#[^\sa-z,;]{3,}[!?] )         # a spreadsheet's error
    | [\#$%] | (^|\s)//"#,
);

/// The byte at which the comment of `line` starts, or else its length.
pub(super) fn comment_start(line: &str) -> usize {
    // The fence of a Markdown code block.
    if line.starts_with("```") && !line[3..].contains('`') {
        return 0;
    }
    if !["#", "$", "%", "//"].iter().any(|mark| line.contains(mark)) {
        return line.len();
    }
    match ROW.find_all(line).next() {
        Some(row) if row.end == line.len() && !line.ends_with(['$', '%']) => line.len(),
        Some(row) => row.end - 1,
        None => {
            let is_alone =
                |mark: &Range<usize>| mark.len() == 1 || line[..mark.end].ends_with("//");
            MARK.find_all(line).find(is_alone).map_or(line.len(), |mark| mark.start)
        }
    }
}
