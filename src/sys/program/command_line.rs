//! Splitting a command line into words, and quoting words into a command line.

/// Splits `line` as a Unix shell would, except that on Windows a backslash is part of a path and
/// escapes nothing. `None` if a quotation mark is never closed.
pub(crate) fn split_command(line: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_keeping_backslashes(line) } else { shlex::split(line) }
}

fn split_keeping_backslashes(line: &str) -> Option<Vec<String>> {
    // No argument can hold a NUL, so it can stand in for the backslash.
    let words = shlex::split(&line.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// A command line that this system's shell reads back as just these words.
pub(crate) fn quote_command(words: impl IntoIterator<Item = String>) -> String {
    let quote = if cfg!(windows) { quote_for_windows } else { quote_for_unix };
    let quoted: Vec<_> = words.into_iter().map(quote).collect();
    quoted.join(" ")
}

fn quote_for_unix(word: String) -> String {
    // This fails only for a NUL, which no argument can hold.
    shlex::try_quote(&word).map(String::from).unwrap_or(word)
}

/// Quotes for PowerShell, and where possible in a way that `cmd` reads too.
fn quote_for_windows(word: String) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || r"-_./\:=+".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        word
    } else if word.contains(['$', '`', '"', '%']) || word.ends_with('\\') {
        // Between double quotes, one shell or the other would give these a meaning.
        format!("'{}'", word.replace('\'', "''"))
    } else {
        format!("\"{word}\"")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        let words = split_keeping_backslashes(r#".\queens.exe "C:\My Files\" '\\host\a b' {n}"#);
        assert_eq!(words.unwrap(), [r".\queens.exe", r"C:\My Files\", r"\\host\a b", "{n}"]);
        assert_eq!(split_keeping_backslashes(r#""C:\My Files"#), None);
    }

    #[test]
    fn a_unix_shell_reads_the_words_back() {
        let words = ["count", "my journal", "it's", "$(date)", "*", r"a\b", ""];
        let line = words.map(|word| quote_for_unix(word.into())).join(" ");
        assert_eq!(shlex::split(&line).unwrap(), words);
    }

    #[test]
    fn windows_gets_double_quotes_unless_they_would_expand_something() {
        for (word, quoted) in [
            (r"C:\runs\q24.journal", r"C:\runs\q24.journal"),
            ("1/2", "1/2"),
            (r"C:\My Files\it's", r#""C:\My Files\it's""#),
            ("a&b", r#""a&b""#),
            ("", r#""""#),
            ("it's $(date)", "'it''s $(date)'"),
        ] {
            assert_eq!(quote_for_windows(word.into()), quoted);
        }
    }
}
