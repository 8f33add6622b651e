//! Journals from the first release, which every later one must read.
//!
//! If only the test of resuming fails, the pieces or the shards have changed: give the
//! decomposition a new name, and add journals of it beside these.

use super::support::Q15;
use crate::driver::Folder;

/// Each journal, with the board size and the flags of the count that wrote it.
const STORED: [(&str, u32, &str); 3] = [
    (include_str!("../../data/journals/q14.journal"), 14, ""),
    (include_str!("../../data/journals/q15-1-of-2.journal"), 15, "--shard 1/2"),
    (include_str!("../../data/journals/q15-2-of-2.journal"), 15, "--shard 2/2"),
];

#[test]
fn stored_journals_merge() {
    let folder = Folder::new();
    for (index, (journal, ..)) in STORED.into_iter().enumerate() {
        folder.write(&index.to_string(), journal);
    }
    folder.run("journal merge 0").prints("365596");
    folder.run("journal merge 1 2").prints(Q15);
}

#[test]
fn stored_journals_resume_with_the_same_pieces_and_subtotals() {
    let folder = Folder::new();
    for (journal, n, shard) in STORED {
        folder.write("stored", journal);
        folder.write("j", journal.split_inclusive('\n').take(3).collect::<String>());
        let run = folder.run(&format!("count {n} --journal j {shard}"));
        run.exits(0);
        assert_eq!(folder.records("j"), folder.records("stored"));
    }
}
