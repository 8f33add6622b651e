//! Text and numbers on their way into a spreadsheet and out again.

use std::borrow::Cow;

/// A spreadsheet runs a field that starts with one of the first four; the last is our escape.
const FORMULA_STARTS: [char; 5] = ['=', '+', '-', '@', '\''];
/// What Windows-1252 has at 0x80 to 0x9F, where it differs from Latin-1.
const WINDOWS_1252: &str = "€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
pub(crate) fn guard_formula(text: &str) -> Cow<'_, str> {
    if text.starts_with(FORMULA_STARTS) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`guard_formula`], whether or not a spreadsheet has already dropped the apostrophe.
pub(super) fn unguard_formula(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(text)
}

/// A row of CSV. Semicolons and tabs are quoted too: a spreadsheet that splits at them would
/// otherwise find a formula in the middle of a field.
pub(crate) fn csv_line(fields: &[String]) -> String {
    let quoted = |field: &String| match field.contains([',', ';', '\t', '"', '\n']) {
        true => format!("\"{}\"", field.replace('"', "\"\"")),
        false => field.clone(),
    };
    fields.iter().map(quoted).collect::<Vec<_>>().join(",") + "\n"
}

/// Without control characters, which would break a row in two or command a terminal.
pub(crate) fn one_line(text: &str) -> String {
    let is_control = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.trim_matches(|c: char| c.is_whitespace() || is_control(c)).replace(is_control, " ")
}

/// UTF-8, UTF-16 or Windows-1252, with any line ends, as text whose lines end in `\n`.
pub(super) fn decode(bytes: Vec<u8>) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let mut text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => utf16(u16::from_be_bytes),
        _ => {
            String::from_utf8(bytes).unwrap_or_else(|error| match error.utf8_error().error_len() {
                // The file was cut in the middle of a character.
                None => String::from_utf8_lossy(error.as_bytes()).into_owned(),
                Some(_) => error.as_bytes().iter().map(|&byte| windows_1252(byte)).collect(),
            })
        }
    };
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    text
}

fn windows_1252(byte: u8) -> char {
    let special = byte.checked_sub(0x80).and_then(|index| WINDOWS_1252.chars().nth(index.into()));
    special.unwrap_or(byte.into())
}

/// A time, with a decimal point or comma. A lone mark is the decimal one, since times that reach
/// a thousand still have a fraction.
pub(super) fn decimal(text: &str) -> Option<f64> {
    let number = text.parse().ok().or_else(|| {
        let (whole, fraction) = text.rsplit_once(['.', ','])?;
        if whole.contains(&text[whole.len()..][..1]) {
            return None;
        }
        format!("{}.{fraction}", ungrouped(whole)?).parse().ok()
    });
    number.filter(|number: &f64| (0.0..1e15).contains(number))
}

/// A count: `1200`, or as spreadsheets show it, `1,200`, `1 200`, `1200.00` or `1.2E+03`.
pub(super) fn whole(text: &str) -> Option<u64> {
    text.parse().ok().or_else(|| ungrouped(text)?.parse().ok()).or_else(|| {
        decimal(text).filter(|number| number.fract() == 0.0).map(|number| number as u64)
    })
}

/// The digits of a number whose thousands are marked off, or of a plain one.
fn ungrouped(text: &str) -> Option<String> {
    let groups: Vec<_> = text.split([',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}']).collect();
    let is_grouped = groups.len() == 1
        || (groups[0].len() <= 3
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3));
    is_grouped.then(|| groups.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_in_any_locale() {
        for text in ["1234.5", "1234,5", "1,234.5", "1.234,5", "1 234,5", "1,2345E+03"] {
            assert_eq!(decimal(text), Some(1234.5), "{text}");
        }
        for text in ["1200", "1,200", "1.200", "1\u{a0}200", "1200.00", "1200,0", "1.2E+03"] {
            assert_eq!(whole(text), Some(1200), "{text}");
        }
        for text in ["", "-1", "NaN", "inf", "1e999", "1.2.3", "1.234.567", "#VALUE!", "3 ms"] {
            assert_eq!(decimal(text), None, "{text}");
        }
        assert_eq!(["1.5", "0.001", "-2"].map(whole), [None; 3]);
    }

    #[test]
    fn formulas_are_guarded_and_come_back() {
        for text in ["=1+1", "+x", "-x", "@x", "'x", "'=x", "plain"] {
            let guarded = guard_formula(text);
            assert!(!guarded.starts_with(['=', '+', '-', '@']));
            assert_eq!(unguard_formula(&guarded), text);
        }
        assert_eq!(unguard_formula("=1+1"), "=1+1");
    }

    #[test]
    fn encodings_are_recognized() {
        let utf16 = "\u{feff}é€\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [utf16, b"\xe9\x80\r".to_vec(), "\u{feff}é€\n".into()] {
            assert_eq!(decode(bytes), "é€\n");
        }
    }
}
