//! Stored journals of each decomposition, which every later release must read.
//!
//! If only the test of resuming fails, the pieces or the shards have changed: give the
//! decomposition a new name, and add journals of it beside these.

use super::support::Q15;
use crate::driver::Folder;

const Q19: &str = "4968057848";
/// Half of a count of Q(19) by `color-split-1`.
const HALF_FINISHED: &str = include_str!("../../data/journals/q19-half.journal");

/// The same by `color-split-2`.
const HALF_FINISHED_2: &str = include_str!("../../data/journals/q19-half-2.journal");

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

#[test]
fn a_half_finished_journal_keeps_its_decomposition() {
    for (journal, name) in [(HALF_FINISHED, "color-split-1"), (HALF_FINISHED_2, "color-split-2")] {
        let folder = Folder::new();
        folder.write("j", journal);
        folder.run("journal audit j --sample 4 --seed 1").exits(0);
        folder.run("count 19 --journal j --decomposition color-split-3").fails(2).says("leave out");
        assert_eq!(folder.read("j"), journal);

        // One shard resumes the journal itself, and the other gets a new one.
        let json = folder.run("count 19 --journal j --shard 1/2 --json").json();
        assert_eq!(json["decomposition"], name);
        folder.run(&format!("count 19 --journal k --shard 2/2 --decomposition {name}")).exits(0);
        folder.run("journal merge j k").prints(Q19);
    }
}

#[test]
fn journals_of_two_decompositions_are_not_merged() {
    let folder = Folder::new();
    folder.write("old", STORED[1].0);
    let other = folder.run("count 15 --journal new --shard 2/2 --decomposition color-split-2");
    other.exits(0).says("old is a shard by color-split-1, so it cannot be merged");
    let merge = folder.run("journal merge old new");
    merge.fails(2).says("color-split-1").says("color-split-2").says("different pieces");
}

#[test]
fn each_decomposition_can_be_asked_for() {
    let folder = Folder::new();
    for name in ["color-split-1", "color-split-2", "color-split-3"] {
        folder.run(&format!("count 15 --decomposition {name}")).prints(Q15);
        let estimate = folder.run(&format!("estimate 12 --decomposition {name} --json"));
        assert_eq!(estimate.json()["decomposition"], name);
    }
    folder.run("count 8 --decomposition color-split-4").fails(2).says("color-split-3");
    folder.run("count 8 --solver array --decomposition color-split-1").prints("92").says("warning");
}

#[test]
fn pieces_by_necklaces_and_by_enumeration_keep_their_subtotals() {
    let folder = Folder::new();
    folder.write("j", include_str!("../../data/journals/q22-three-pieces.journal"));
    let findings = folder.run("journal audit j --sample all --other-join");
    findings.exits(0);
    assert!(findings.out.contains("3 by the other join: all agree"), "{}", findings.out);
}

#[test]
fn a_new_shard_takes_the_decomposition_of_the_one_beside_it() {
    let folder = Folder::new();
    folder.write("first", STORED[1].0);
    folder.run("count 15 --journal second --shard 2/2").exits(0).says("takes the same");
    folder.run("journal merge first second").prints(Q15);
}

#[test]
fn the_advice_for_a_damaged_header_saves_the_records() {
    let folder = Folder::new();
    let (header, records) = HALF_FINISHED.split_once('\n').unwrap();
    folder.write("j", format!("{}\n{records}", header.replace("solver", "solvxr")));
    folder.run("journal status j").fails(2).says(&format!("replace line 1 with\n  {header}"));
}

#[test]
fn pieces_by_the_uneven_join_keep_their_subtotals() {
    let folder = Folder::new();
    folder.write("j", include_str!("../../data/journals/q23-three-pieces.journal"));
    folder.run("journal audit j --sample all").exits(0).shows("counted 3 of 3").shows("all agree");
}
