//! `count` without a journal.

use super::support::Q12;
use crate::driver::{Folder, run};

#[test]
fn prints_the_bare_number() {
    assert_eq!(run("count 12").prints(Q12).err, "");
}

#[test]
fn json_has_counts_as_strings() {
    let json = run("count 12 --json --classes --threads 2").json();
    let counts = ["total", "fundamental", "half_turn", "quarter_turn"].map(|name| &json[name]);
    assert_eq!(counts, [Q12, "1787", "80", "8"]);
    assert_eq!([&json["n"], &json["threads"]], [12, 2]);
}

#[test]
fn classes_are_a_table() {
    let table = "total        92\nfundamental  12\nhalf_turn    4\nquarter_turn 0";
    run("count 8 --classes").prints(table);
}

#[test]
fn bad_usage_names_its_cause() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("33", "from 0 to 32"),
        ("-1", "from 0 to 32"),
        ("eight", "from 0 to 32"),
        ("8 --threads 0", "thread count"),
        ("8 --solver bitbord", "did you mean 'bitboard'"),
        ("20 --memory 1M", "the least that would do"),
        ("8 --shard 1/2", "--journal"),
        ("8 --journal j --shard 0/2", "I from 1 to K"),
        ("8 --journal j --shard 3/2", "I from 1 to K"),
        ("8 --journal j --shard 2", "I from 1 to K"),
        ("8 --journal j --shard 1/2 --classes", "--classes"),
        ("8 --journal j --solver bitboard", "only color-split"),
        ("8 --journal .", "regular file"),
        ("8 --journal nowhere/j", "nowhere/j"),
    ] {
        folder.run(&format!("count {arguments}")).fails(2).says(cause);
    }
    assert!(!folder.path("j").exists());
}

#[cfg(not(feature = "mpi"))]
#[test]
fn a_build_without_mpi_says_how_to_get_it() {
    let folder = Folder::new();
    folder.run("count 8 --journal j --mpi").fails(2).says("--features mpi");
    assert!(!folder.path("j").exists());
}

#[test]
fn a_timeout_exits_with_3() {
    run("count 26 --timeout 100ms").fails(3).says("out of time");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_exits_with_130() {
    use crate::driver::{Run, signal, wait_until};

    let folder = Folder::new();
    let child = folder.start("count 26 --threads 2 --timeout 10min");
    // The handler is in place before any worker starts.
    let threads = format!("/proc/{}/task", child.id());
    wait_until(|| std::fs::read_dir(&threads).unwrap().count() > 3);
    signal(child.id(), "INT");
    Run::wait_for(child).fails(130).says("interrupted");
}
