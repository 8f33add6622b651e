//! Shards, and `journal merge`, `status` and `audit`.

use serde_json::json;

use super::support::{Q12, Q15};
use crate::driver::Folder;

/// Counts each shard `I/K` of N = 15 into the file `I-K`.
fn with_shards(shards: &[&str]) -> Folder {
    let folder = Folder::new();
    for shard in shards {
        let name = shard.replace('/', "-");
        folder.run(&format!("count 15 --journal {name} --shard {shard}")).prints("");
    }
    folder
}

#[test]
fn shards_take_each_piece_once() {
    let folder = with_shards(&["1/1", "1/3", "2/3", "3/3"]);
    let mut records = ["1-3", "2-3", "3-3"].map(|name| folder.records(name)).concat();
    records.sort_unstable();
    assert_eq!(records, folder.records("1-1"));
    folder.run("journal merge 3-3 1-3 2-3").prints(Q15).says("published").says("weak");
    let json = folder.run("count 15 --journal 1-3 --shard 1/3 --json").json();
    assert_eq!((&json["shard"], json.get("total")), (&json!("1/3"), None));
}

#[test]
fn there_may_be_more_shards_than_pieces() {
    let folder = Folder::new();
    folder.run("count 12 --journal j --shard 1000/1000").prints("");
    assert_eq!(folder.records("j"), []);
    folder.run("journal audit j").fails(1).says("no record");
}

#[test]
fn files_may_overlap_and_be_joined_or_copied() {
    let folder = with_shards(&["1/2", "2/2", "2/5"]);
    folder.run("journal merge 2-5 2-2 1-2 2-2").prints(Q15);
    folder.write("joined", (folder.read("2-2") + &folder.read("1-2")).replace('\n', "\r\n"));
    folder.write("empty", "");
    folder.run("journal merge empty joined").prints(Q15).never_says("damaged");
    let json = folder.run("journal merge joined --classes --json").json();
    assert_eq!([&json["total"], &json["fundamental"]], [Q15, "285053"]);
}

#[test]
fn merge_suggests_the_counts_that_are_missing() {
    let folder = with_shards(&["1/4", "2/4", "3/4", "1/7"]);
    let cut: String = folder.read("2-4").split_inclusive('\n').take(3).collect();
    folder.write("it's cut", cut);
    let merge = "journal merge 1-4 \"it's cut\" 3-4 1-7";
    assert_eq!(folder.run(&format!("{merge} --json")).json().get("total"), None);
    let run = folder.run(merge);
    let commands = run.fails(1).says("unfinished shards of 4: 2,4").suggested_counts();
    assert_eq!(commands.len(), 2);
    for command in commands {
        folder.run(command).prints("");
    }
    folder.run(&format!("{merge} q15-4-of-4.journal")).prints(Q15);
}

#[test]
fn a_merged_journal_resumes_with_no_piece_repeated() {
    let folder = with_shards(&["1/2", "2/3", "1/1"]);
    folder.run("journal merge 1-2 2-3 --out all").fails(1);
    folder.run("count 15 --journal all").prints(Q15).says("resuming");
    assert_eq!(folder.records("all"), folder.records("1-1"));
    folder.run("journal merge 1-2 --out all").fails(2).says("all");
    assert_eq!(folder.records("all"), folder.records("1-1"));
}

#[test]
fn journals_of_different_boards_do_not_merge() {
    let folder = with_shards(&["1/2"]);
    folder.run("count 12 --journal j").prints(Q12);
    folder.run("journal merge 1-2 j").fails(2).says("Q(12)").says("Q(15)");
    folder.run("journal merge 1-2 lost").fails(2).says("lost");
}

#[test]
fn records_that_disagree_stop_a_merge_until_an_audit_settles_them() {
    let folder = with_shards(&["1/1"]);
    folder.write("bad", folder.read("1-1"));
    folder.add_eight_solutions("bad", 5);
    folder.run("journal merge 1-1 bad").fails(1).says("piece 5 disagree").says("bad:");
    folder.run("journal status 1-1 bad").exits(1);
    let audit = folder.run("journal audit bad 1-1 --piece 0");
    assert!(audit.exits(1).out.starts_with("bad:"), "{audit:?}");
    assert!(!audit.out.contains("1-1:"));
    folder.write("both", folder.read("1-1") + &folder.read("bad"));
    folder.run("count 15 --journal both").fails(2).says("disagree");
}

#[test]
fn an_audit_catches_a_wrong_subtotal_with_a_valid_checksum() {
    let folder = with_shards(&["1/1"]);
    let pieces = folder.records("1-1").len();
    let json = folder.run("journal audit 1-1 --sample all --json").json();
    assert_eq!([&json["audited"], &json["wrong"]], [pieces, 0]);
    let has_other_simd = queenside::Simd::available().count() > 1;
    let findings = json["findings"].as_array().unwrap();
    assert!(findings.iter().all(|finding| finding["other_simd"] == has_other_simd));
    assert!(findings.iter().any(|finding| finding["other_join"] == true));

    folder.add_eight_solutions("1-1", 9);
    folder.run("journal merge 1-1").fails(1).says("but Q(15) is");
    folder.run("count 15 --journal 1-1").fails(1).says("but Q(15) is");
    folder.run("journal audit 1-1 --sample 1000").exits(1).shows("wrong: piece 9 ");

    // Deleting the wrong record mends the journal.
    let kept: String = (folder.read("1-1").split_inclusive('\n'))
        .filter(|line| !line.starts_with("piece 9 "))
        .collect();
    folder.write("1-1", kept);
    folder.run("count 15 --journal 1-1").prints(Q15);
}

#[test]
fn a_seed_chooses_the_sample() {
    let folder = with_shards(&["1/1"]);
    let audit = |seed| {
        let json = folder.run(&format!("journal audit 1-1 --sample 4 --seed {seed} --json")).json();
        assert_eq!(json["audited"], 4);
        json["findings"].clone()
    };
    assert_eq!(audit(1), audit(1));
    assert_ne!(audit(1), audit(2));
    folder.run("journal audit 1-1 --piece 999").fails(2).says("piece 999");
}

#[test]
fn status_shows_what_each_host_did() {
    let folder = with_shards(&["1/3", "2/3"]);
    // The rest of a record: CPU microseconds, host, back end and release.
    for (name, rest) in [("1-3", "2000000 node1 avx2 0.1.0"), ("2-3", "1000000 node2 neon 0.1.0")] {
        folder.edit_journal(name, |text| match text.split(' ').collect::<Vec<_>>()[..] {
            ["piece", piece, twelfths, ..] => format!("piece {piece} {twelfths} {rest}"),
            _ => text.into(),
        });
    }
    let [node1, node2] = ["1-3", "2-3"].map(|name| folder.records(name).len());
    let json = folder.run("journal status 2-3 1-3 1-3 --json").json();
    assert_eq!(json["pieces_done"], node1 + node2);
    assert_eq!(json["cpu_seconds"], (2 * node1 + node2) as f64);
    assert_eq!([&json["workers"][0]["host"], &json["workers"][1]["simd"]], ["node1", "neon"]);
    assert!((0.55..0.8).contains(&json["work_done"].as_f64().unwrap()));
    folder.run("journal status 1-3 2-3").shows("node1").shows("--shard 3/3");
}
