//! Finding the answer in what a program printed.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

/// Compiles the user's pattern. Its classes are ASCII, and `^` and `$` match at every line.
pub(crate) fn pattern(text: &str) -> Result<Regex, String> {
    let pattern = RegexBuilder::new(text).unicode(false).multi_line(true).crlf(true).build();
    pattern.map_err(|cause| cause.to_string())
}

/// The last integer, or the first group of the last match of `wanted`.
pub(super) fn find(output: &[u8], wanted: Option<&Regex>) -> Result<String, String> {
    static COLOR: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\x1b\[[0-9;]*[A-Za-z]").expect("a valid pattern"));
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(\B-)?\d+(\.\d+)*([eE][-+]?\d+)?").expect("a valid pattern"));

    let output = COLOR.replace_all(output, b"");
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let Some(wanted) = wanted else {
        let is_integer = |number: &&[u8]| !number.iter().any(|byte| b".eE".contains(byte));
        let last_of =
            |line| NUMBER.find_iter(line).map(|it| it.as_bytes()).filter(is_integer).last();
        let last = output.rsplit(|&byte| byte == b'\n').find_map(last_of);
        return last.map(text).ok_or_else(|| "printed no integer".into());
    };
    let groups =
        wanted.captures_iter(&output).last().ok_or("printed nothing that matches --pattern")?;
    let found = groups.get(1).map_or(&groups[0], |group| group.as_bytes());
    Ok(text(found).trim().replace([',', '_'], ""))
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
