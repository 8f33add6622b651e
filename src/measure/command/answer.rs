//! Finding the answer in what a program printed.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

/// Compiles the user's pattern. Its classes are ASCII, and `^` and `$` match at every line.
pub(crate) fn pattern(text: &str) -> Result<Regex, String> {
    let pattern = RegexBuilder::new(text).unicode(false).multi_line(true).crlf(true).build();
    pattern.map_err(|cause| cause.to_string())
}

/// The answer in a program's `output`: its last integer, or what the user's pattern picks.
/// The error says what the program did, as in "printed no integer".
pub(super) fn find(output: &[u8], user_pattern: Option<&Regex>) -> Result<String, String> {
    // A terminal's color codes, such as `\x1b[32m`, have digits in them.
    static COLOR_CODE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\x1b\[[0-9;]*[A-Za-z]").expect("a valid pattern"));

    let output = COLOR_CODE.replace_all(output, b"");
    let answer = match user_pattern {
        None => last_integer(&output).ok_or("printed no integer")?,
        Some(regex) => {
            last_match(&output, regex).ok_or("printed nothing that matches the pattern")?
        }
    };
    // A count may be printed as 14,200 or 14_200.
    Ok(String::from_utf8_lossy(answer).trim().replace([',', '_'], ""))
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

/// The first group of the last match, or the whole match if it has no group.
fn last_match<'a>(output: &'a [u8], regex: &Regex) -> Option<&'a [u8]> {
    let groups = regex.captures_iter(output).last()?;
    Some(groups.get(1).or(groups.get(0))?.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_the_last_integer() {
        for output in [
            "92",
            "N = 8: 92 solutions.\r\n",
            "8,92\n\n",
            "92 solutions\nin 0.35 s (3e-1)\n",
            "\x1b[32m92\x1b[0m",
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
    }
}
