//! Telling apart two things of one name.
//!
//! A sample names an outside program only by the name that the user gave it, and a puzzle by the
//! name of its file. So `A/p.param` and `B/p.param` are both the case `p`, and an append would pool
//! their times. Commands and paths may identify a person, so only checksums are stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::csv_text::one_line;
use super::fields::whole;
use super::read;
use super::sample::CellKey;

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

    /// Notes the command that the program `name` runs, the pattern that finds its answer, and its
    /// standard input.
    pub(crate) fn add_command(
        &mut self,
        name: &str,
        words: &[String],
        pattern: Option<&str>,
        stdin: Option<&str>,
    ) {
        let json = match stdin {
            // As in the folders that were stored before a program could have input.
            None => serde_json::json!([words, pattern]),
            Some(stdin) => serde_json::json!([words, pattern, stdin]),
        };
        self.commands.insert(name.into(), checksum(&json.to_string()));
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

    /// Describes the name in `cell` that stands for something else in `other`, if one does. A name
    /// without a checksum, as in older folders, is taken on trust.
    pub(super) fn difference(&self, other: &Checksums, cell: &CellKey) -> Option<String> {
        let differ = |a: Option<&String>, b| a.zip(b).is_some_and(|(a, b): (_, &String)| a != b);
        let solver = &cell.setup.solver;
        if differ(self.commands.get(solver), other.commands.get(solver)) {
            return Some(format!("another command or pattern under the name '{solver}'"));
        }
        let case = case_key(&cell.case);
        if differ(self.puzzles.get(&case), other.puzzles.get(&case)) {
            return Some(format!("another puzzle file under the name '{}'", cell.case));
        }
        None
    }
}

/// The checksum of a case's name, since the name itself may hold a path.
fn case_key(name: &str) -> String {
    // The case `01` is read back as `1`.
    checksum(&whole::<u32>(name).map_or_else(|| one_line(name), |number| number.to_string()))
}

fn checksum(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.as_bytes()))
}
