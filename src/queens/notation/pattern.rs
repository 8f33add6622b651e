//! Regular expressions, in which the grammars of comments, labels and prose are written.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

/// The names that a pattern may use, and what they stand for.
const NAMES: [(&str, &str); 6] = [
    // Something that may be one entry of a board: a number, a square, or a missing value.
    ("ENTRY", r"([$-]?\d+(\.\d*)? | q?[a-z]\d+ | [_.?] | · | QUEEN | nan? | none | null | \#\S+)"),
    ("CELL", r"([._x*\#-] | (?u-i:[·•□]) | QUEEN)"),
    ("QUEEN", r"(q | (?u-i:[♛♕]))"),
    // A geometric shape, a chess piece or an emoji.
    ("PICTURE", r"(?u-i:[\u{25a0}-\u{2bff}\u{1f300}-\u{1faff}] \u{fe0f}?)"),
    ("SEP", r#"([\s,;|"'`()\[\]{}] | (?u-i:[│┃║\u{a0}]))"#),
    // What a byte that did not decode has become.
    ("UNDECODED", r"(?u-i:\u{fffd})"),
];

/// A regular expression that ignores letter case and its own spaces. It is compiled when first
/// used, so that plain boards never wait for it.
pub(super) struct Pattern(&'static str, OnceLock<Regex>);

impl Pattern {
    pub(super) const fn new(source: &'static str) -> Pattern {
        Pattern(source, OnceLock::new())
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        self.regex().is_match(text.as_bytes())
    }

    /// Whether this matches `text` once each match of `ignored` has become a space.
    pub(super) fn matches_without(&self, ignored: &Pattern, text: &str) -> bool {
        self.regex().is_match(&ignored.regex().replace_all(text.as_bytes(), b" "))
    }

    /// The bytes of each match in `text`.
    pub(super) fn find_all(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        self.regex().find_iter(text.as_bytes()).map(|found| found.range())
    }

    fn regex(&self) -> &Regex {
        self.1.get_or_init(|| {
            let expand =
                |source: String, (name, meaning): (&str, &str)| source.replace(name, meaning);
            let source = NAMES.into_iter().fold(format!("(?ix){}", self.0), expand);
            RegexBuilder::new(&source).unicode(false).build().expect("the pattern is valid")
        })
    }
}
