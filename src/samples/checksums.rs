//! Telling apart two things of one name.
//!
//! A sample names an outside program only by the name that the user gave it, and a puzzle by the
//! name of its file. So `A/p.param` and `B/p.param` are both the case `p`, and an append would pool
//! their times. Commands and paths may identify a person, so only checksums are stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::csv_text::one_line;
use super::read;

/// What the names in one workload's samples stand for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Checksums {
    /// Of each outside program's command, pattern and input, by the program's name.
    commands: BTreeMap<String, String>,
    /// Of the file that each case came from, by [`case_key`].
    puzzles: BTreeMap<String, String>,
}

impl Checksums {
    pub(super) fn is_empty(&self) -> bool {
        self.commands.is_empty() && self.puzzles.is_empty()
    }

    /// Notes what the program `name` runs, and how its output is read.
    pub(crate) fn add_command(&mut self, name: &str, identity: &str) {
        self.commands.insert(name.into(), checksum(identity));
    }

    /// Notes that `cases` came from a file with these `contents`. Its encoding, and the white space
    /// at the ends of its lines, make no difference.
    pub(crate) fn add_puzzle(&mut self, cases: &[String], contents: &[u8]) {
        let text = read::to_text(contents);
        let lines: Vec<_> = text.trim_end().lines().map(str::trim_end).collect();
        let of_file = checksum(&lines.join("\n"));
        self.puzzles.extend(cases.iter().map(|case| (case_key(case), of_file.clone())));
    }

    /// Adds the checksums of a `later` launch.
    pub(super) fn update(&mut self, later: Checksums) {
        self.commands.extend(later.commands);
        self.puzzles.extend(later.puzzles);
    }

    /// Whether the outside program `name` is another one in `other`.
    pub(super) fn has_other_command(&self, other: &Checksums, name: &str) -> bool {
        differ(self.commands.get(name), other.commands.get(name))
    }

    /// Whether `case` comes from a file with other contents in `other`.
    pub(crate) fn has_other_puzzle(&self, other: &Checksums, case: &str) -> bool {
        let case = case_key(case);
        differ(self.puzzles.get(&case), other.puzzles.get(&case))
    }
}

/// A name without a checksum, such as a puzzle from a pipe, is taken on trust.
fn differ(a: Option<&String>, b: Option<&String>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a != b)
}

/// The checksum of a case's name, since the name itself may hold a path.
fn case_key(name: &str) -> String {
    checksum(&one_line(name))
}

fn checksum(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.as_bytes()))
}
