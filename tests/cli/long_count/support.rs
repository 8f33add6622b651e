//! Published counts, and reading and editing journals as `docs/long-counts.md` describes them.

use std::fs;

use crate::driver::{Folder, Run};

// Q(N), the number of solutions of N-Queens, as the program prints it.
pub const Q12: &str = "14200";
pub const Q15: &str = "2279184";
pub const Q17: &str = "95815104";

/// What a journal says of one finished piece of a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Record {
    /// The piece's number.
    pub piece: usize,
    /// The piece's subtotal, in twelfths of a solution.
    pub twelfths: u128,
}

impl Record {
    /// Reads `piece 5 1200 ...`. A line that lacks its newline was cut short, and is no record.
    fn parse(line: &str) -> Option<Record> {
        let mut fields = line.strip_suffix('\n')?.strip_prefix("piece ")?.split(' ');
        let piece = fields.next()?.parse().ok()?;
        let twelfths = fields.next()?.parse().ok()?;
        Some(Record { piece, twelfths })
    }
}

/// For the journals in a folder.
impl Folder {
    /// A journal's records, sorted by piece; none if the journal is not there yet.
    pub fn records(&self, journal: &str) -> Vec<Record> {
        let text = fs::read_to_string(self.path(journal)).unwrap_or_default();
        let mut records: Vec<_> = text.split_inclusive('\n').filter_map(Record::parse).collect();
        records.sort_unstable();
        records
    }

    /// The names of all files in the folder, sorted.
    pub fn file_names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path(".")).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort_unstable();
        names
    }

    /// Edits each line of a journal, and gives the edited line a valid checksum.
    pub fn edit_journal(&self, journal: &str, edit: impl Fn(&str) -> String) {
        let mut edited = String::new();
        // A record's checksum covers the header, which is the first line, and then the record.
        let mut header = String::new();
        for line in self.read(journal).lines() {
            let (text, _old_checksum) = line.rsplit_once(' ').unwrap();
            let text = edit(text);
            let checksum = crc32fast::hash(format!("{header}{text}").as_bytes());
            edited += &format!("{text} {checksum:08x}\n");
            if header.is_empty() {
                header = text;
            }
        }
        self.write(journal, edited);
    }

    /// Makes a piece's subtotal wrong in the way that is hardest to notice: the checksum is valid,
    /// and the total keeps its remainder modulo 8, which `journal merge` checks.
    pub fn add_eight_solutions(&self, journal: &str, piece: usize) {
        let prefix = format!("piece {piece} ");
        self.edit_journal(journal, |text| match text.strip_prefix(&prefix) {
            Some(rest) => {
                let (twelfths, rest) = rest.split_once(' ').unwrap();
                let twelfths: u128 = twelfths.parse().unwrap();
                format!("{prefix}{} {rest}", twelfths + 8 * 12)
            }
            None => text.into(),
        });
    }
}

impl Run {
    /// The `count` commands that standard error suggests, each without the program's name.
    pub fn suggested_counts(&self) -> Vec<&str> {
        let commands = self.err.lines().filter_map(|line| line.strip_prefix("  "));
        commands.filter_map(|command| Some(&command[command.find(" count ")? + 1..])).collect()
    }
}
