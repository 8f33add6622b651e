//! Bytes into text.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// What to tell the user of a name or a square in which [`is_undecodable`] holds.
pub(crate) const SAVE_AS_UTF8: &str = "this is not UTF-8 text; save the file as UTF-8";
/// UTF-8's byte order mark.
pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Turns `input` into valid UTF-8. It is read as UTF-8 unless a byte order mark says UTF-16.
///
/// A byte that does not decode becomes U+FFFD, which does no harm in a title or a comment. This
/// call waits for the first byte; after that, a read waits for no more input than it returns.
pub(crate) fn decode(input: impl Read) -> impl Read {
    // A terminal reports its end (Ctrl-D) only once, and the decoder reads it twice. A chain
    // remembers that its first part has ended.
    let mut input = BufReader::new(input.chain(io::empty()));
    // The decoder first waits for three bytes, to look for a byte order mark, and would stall on a
    // first line such as "q". So input that cannot begin with a mark is given UTF-8's. A read error
    // is left for the caller to meet.
    let mark = match input.fill_buf() {
        Ok([0xff | 0xfe | 0xef, ..]) => &[],
        _ => BYTE_ORDER_MARK,
    };
    DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(mark.chain(input))
}

/// Whether `text`, which came from [`decode`], held a byte that did not decode.
pub(crate) fn is_undecodable(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8]) -> String {
        std::io::read_to_string(decode(bytes)).unwrap()
    }

    #[test]
    fn a_byte_order_mark_chooses_the_encoding() {
        let text = "\u{feff}é♛\n";
        let utf16 = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), Vec::from(text)] {
            assert_eq!(decoded(&bytes), "é♛\n");
        }
    }

    /// Gives one of its texts to each read, as a terminal does. A read past the last would wait.
    struct Terminal(Vec<&'static str>);

    impl Read for Terminal {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.remove(0).as_bytes().read(buffer)
        }
    }

    #[test]
    fn a_terminal_is_not_read_ahead() {
        let mut line = String::new();
        BufReader::new(decode(Terminal(vec!["q\n"]))).read_line(&mut line).unwrap();
        assert_eq!(line, "q\n");
        assert_eq!(io::read_to_string(decode(Terminal(vec!["q\n", ""]))).unwrap(), "q\n");
        assert_eq!(io::read_to_string(decode(Terminal(vec![""]))).unwrap(), "");
    }

    #[test]
    fn other_encodings_are_not_guessed() {
        assert!(is_undecodable(&decoded(b"caf\xe9\n")));
        assert!(!is_undecodable(&decoded("café\n".as_bytes())));
    }
}
