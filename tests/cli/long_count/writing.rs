//! Which files `count --journal` and `merge --out` write, and which they leave alone.

use super::support::Q12;
use crate::driver::{Folder, wait_until};

#[test]
fn a_second_process_is_refused_but_may_read() {
    let folder = Folder::new();
    let mut first = folder.start("count 26 --journal j --threads 1 --timeout 10min");
    wait_until(|| std::fs::read(folder.path("j")).is_ok_and(|bytes| !bytes.is_empty()));
    let second = folder.run("count 26 --journal j --timeout 5s");
    let status = folder.run("journal status j");
    first.kill().unwrap();
    first.wait().unwrap();
    second.fails(2).says("in use by another process");
    status.exits(0);
}

#[test]
fn a_refused_count_creates_and_changes_no_file() {
    let folder = Folder::new();
    folder.run("count 15 --journal old.json --shard 1/2").prints("");
    // A count that began would cut off this line, and add one for its shard.
    let torn = folder.read("old.json") + "piece 1";
    folder.write("old.json", &torn);
    for journal in ["old.json", "new.json"] {
        for flags in [
            "--memory 1M --trace t.svg",
            "--scheduler queue",
            "--threads 4097",
            "--solver bitboard",
            &format!("--trace {journal}"),
            &format!("--trace ./{journal}"),
        ] {
            folder.run(&format!("count 15 --journal {journal} {flags}")).fails(2);
            assert_eq!(folder.file_names(), ["old.json"], "{flags}");
            assert_eq!(folder.read("old.json"), torn, "{flags}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_trace_does_not_replace_a_journal_behind_a_link() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("t.json", folder.path("j")).unwrap();
    // The link leads nowhere until the count has begun.
    let first = folder.run("count 12 --journal j --trace t.json");
    first.exits(2).shows(Q12).says("j is the journal");
    folder.run("count 12 --journal j --trace t.json").fails(2).says("j is the journal");
    folder.run("journal merge t.json").prints(Q12);
}

#[test]
fn a_refused_merge_creates_and_replaces_no_file() {
    let folder = Folder::new();
    folder.run("count 12 --journal j").prints(Q12);
    folder.write("notes", "my thesis");
    let journal = folder.read("j");
    for flags in ["notes", "j", ".", "nowhere/all", "all --classes --threads 4097"] {
        folder.run(&format!("journal merge j --out {flags}")).fails(2);
        assert_eq!(folder.file_names(), ["j", "notes"], "{flags}");
    }
    assert_eq!([folder.read("j"), folder.read("notes")], [journal.as_str(), "my thesis"]);
}

#[cfg(unix)]
#[test]
fn a_merge_that_cannot_write_leaves_no_file() {
    use super::support::Q15;

    let folder = Folder::new();
    folder.run("count 15 --journal j").prints(Q15);
    // A limit on file size fails a write halfway, as a full disk does.
    folder
        .run_with_file_limit(512, "journal merge j --out all")
        .fails(2)
        .says("all: File too large");
    assert_eq!(folder.file_names(), ["j"]);
    folder.run("journal merge j --out all").prints(Q15);
    assert_eq!(folder.file_names(), ["all", "j"]);
}
