//! Finding the answer in what a program printed.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

/// Each locale's thousands mark, and the ASCII one that stands for it in both patterns and output.
/// So `[\d ]+` also matches French `14 200`, whose space is a narrow one that does not break.
const ASCII_MARKS: [(char, &str); 5] =
    [('\u{a0}', " "), ('\u{2009}', " "), ('\u{202f}', " "), ('’', "'"), ('\u{66c}', ",")];
/// U+FFFD is what remains of a mark in an older encoding, such as Latin-1's no-break space.
const THOUSANDS_MARKS: [char; 6] = [',', '_', '.', ' ', '\'', '\u{fffd}'];

/// Compiles a pattern. Its classes are ASCII, and `^` and `$` match at every line.
pub(crate) fn pattern(text: &str) -> Result<Regex, String> {
    let text = with_ascii_marks(text);
    let pattern = RegexBuilder::new(&text).unicode(false).multi_line(true).crlf(true).build();
    pattern.map_err(|cause| cause.to_string())
}

fn with_ascii_marks(text: &str) -> String {
    ASCII_MARKS.iter().fold(text.into(), |text, (mark, ascii)| text.replace(*mark, ascii))
}

/// A program's output, ready to be searched.
pub(super) fn plain(output: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    for chunk in output.utf8_chunks() {
        // A terminal's escape codes, such as `\x1b[32m`, have digits in them. A backspace would go
        // with them, and join a progress figure to the answer.
        let text = anstream::adapter::strip_str(&chunk.valid().replace('\x08', " ")).to_string();
        plain.extend(with_ascii_marks(&text).bytes());
        plain.extend(chunk.invalid());
    }
    plain
}

/// The answer in a program's [`plain`] output: its last integer, or what the user's pattern picks.
/// The error says what the program did, as in "printed no integer".
pub(super) fn find(output: &[u8], user_pattern: Option<&Regex>) -> Result<String, &'static str> {
    let answer = match user_pattern {
        None => last_integer(output).ok_or("printed no integer")?,
        Some(regex) => {
            last_match(output, regex).ok_or("printed nothing that matches the pattern")?
        }
    };
    Ok(without_marks(&String::from_utf8_lossy(answer)))
}

/// `14200` for `14,200`, `14.200` or `14 200`. A point or a space goes only where it marks
/// thousands, or `9.2` and `9 2` would pass for 92.
fn without_marks(number: &str) -> String {
    // A full stop may follow the number.
    let number = number.trim().trim_end_matches(THOUSANDS_MARKS);
    let groups: Vec<_> = number.split(THOUSANDS_MARKS).collect();
    // India groups all but the last three digits in pairs: 3,65,596.
    let marks_thousands = matches!(&groups[..], [first, middle @ .., last]
        if (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && middle.iter().all(|group| (2..=3).contains(&group.len()))
            && last.len() == 3
            && number.matches(THOUSANDS_MARKS).all(|mark| number[first.len()..].starts_with(mark)));
    if marks_thousands { groups.concat() } else { number.replace([',', '_'], "") }
}

/// Every count that a pattern could find in the [`plain`] output, with the text that stands for it.
/// `8 14 200` might hold 8, 14, 200, 14200 or 814200.
pub(super) fn candidates(output: &[u8]) -> impl Iterator<Item = (u128, String)> {
    static DIGITS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d+").expect("a valid pattern"));
    /// The 39 digits of the largest count, and their marks.
    const LONGEST: usize = 60;

    DIGITS.find_iter(output).flat_map(move |first| {
        let rest = &output[first.start()..output.len().min(first.start() + LONGEST)];
        DIGITS.find_iter(rest).filter_map(move |last| {
            let text = String::from_utf8_lossy(&rest[..last.end()]);
            Some((without_marks(&text).parse().ok()?, text.into()))
        })
    })
}

/// The last number that is an integer: the `92` of `92 solutions in 0.35 s`.
fn last_integer(output: &[u8]) -> Option<&[u8]> {
    // This matches all of `0.35` and `3e-1`, lest a part be taken for an integer. `\B` tells a
    // minus sign from the hyphen in `queens-92`.
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(\B-)?\d+(\.\d+)*([eE][-+]?\d+)?").expect("a valid pattern"));

    let is_integer = |number: &&[u8]| !number.iter().any(|byte| b".eE".contains(byte));
    // From the last line back, since the output may be long.
    let mut lines = output.rsplit(|&byte| byte == b'\n');
    lines.find_map(|line| NUMBER.find_iter(line).map(|it| it.as_bytes()).filter(is_integer).last())
}

/// In the last match, the first group that took part, or the whole match if none did.
fn last_match<'a>(output: &'a [u8], regex: &Regex) -> Option<&'a [u8]> {
    let groups = regex.captures_iter(output).last()?;
    Some(groups.iter().skip(1).flatten().next().or(groups.get(0))?.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(output: &[u8], pattern: Option<&Regex>) -> Result<String, &'static str> {
        super::find(&plain(output), pattern)
    }

    #[test]
    fn the_answer_is_the_last_integer() {
        for output in [
            "92",
            "N = 8: 92 solutions.\r\n",
            "8,92\n\n",
            "92 solutions\nin 0.35 s (3e-1)\n",
            "\x1b[32m92\x1b[0m",
            "\x1b[?25l92\n\x1b[?25h\x1b]0;job 7\x07",
            "50\x08\x0892",
            "queens-92",
        ] {
            assert_eq!(find(output.as_bytes(), None).as_deref(), Ok("92"), "{output:?}");
        }
        assert_eq!(find(b"\xff -92", None).as_deref(), Ok("-92"));
        assert!(find(b"done in 1.5 s", None).is_err());
    }

    #[test]
    fn a_pattern_picks_its_group() {
        let total = pattern(r"^total: ([\d,]+)$").unwrap();
        assert_eq!(find(b"total: 14,200\r\n12 ms\n", Some(&total)).as_deref(), Ok("14200"));
        assert!(find(b"14200", Some(&total)).is_err());
        let either = pattern(r"total: (\d+)|(\d+) solutions").unwrap();
        assert_eq!(find(b"92 solutions in 3 ms", Some(&either)).as_deref(), Ok("92"));
    }

    #[test]
    fn a_pattern_drops_the_thousands_marks_of_any_locale() {
        for group in [r"([\d,._' ]+)", "([\\d,._’\u{a0}]+)", "(.+) in"] {
            let regex = pattern(&format!("Q = {group}")).unwrap();
            for mark in [",", ".", "_", " ", "'", "’", "\u{a0}", "\u{2009}", "\u{202f}", "٬"] {
                let output = format!("Q = 2{mark}279{mark}184. in 12 ms");
                let answer = find(output.as_bytes(), Some(&regex));
                assert_eq!(answer.as_deref(), Ok("2279184"), "{group} on {output}");
            }
        }
        let line = pattern("^(.+)$").unwrap();
        assert_eq!(find(b"14\xa0200", Some(&line)).as_deref(), Ok("14200"));
        assert_eq!(find(b"3,65,596", Some(&line)).as_deref(), Ok("365596"));
    }

    #[test]
    fn a_fraction_or_two_numbers_are_no_count() {
        for text in ["9.2", "9 2", "0.092", "142.00", "1420.000", "14,200.000", "8 14.200"] {
            assert!(without_marks(text).parse::<u128>().is_err(), "{text}");
        }
    }

    #[test]
    fn candidates_are_the_numbers_with_and_without_their_neighbors() {
        let found = candidates(b"N=8: 14 200 in 3.5 s").map(|(count, _)| count);
        assert_eq!(Vec::from_iter(found), [8, 14, 14200, 200, 3, 5]);
    }
}
