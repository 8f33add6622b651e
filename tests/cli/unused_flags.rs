//! A flag that has no effect gets a warning, and the exit code stays.

use crate::driver::{Folder, run};

#[test]
fn each_unused_flag_is_named() {
    let folder = Folder::new();
    folder.run("count 8 --journal j").exits(0);
    for (line, flag) in [
        ("count 8 --solver bitboard", "--simd portable"),
        ("count 8 --solver bitboard", "--simd auto"),
        ("replay 8 --solver bitboard", "--simd portable"),
        ("solve 8", "--simd portable"),
        ("solve 8", "--cutoff 2"),
        ("solve 8 --solver construct", "--threads 2"),
        ("solve 8 --solver sat", "--scheduler steal"),
        ("solve 8 --all", "--threads 2"),
        ("solve 8 --count --max 5", "--cutoff 2"),
        ("journal merge j", "--threads 2"),
        ("journal merge j", "--timeout 1min"),
        ("network best start --depth 1", "--cutoff 2"),
        ("network play", "--cutoff 2"),
        ("network match random --depth 1 --games 1", "--cutoff 2"),
    ] {
        let name = flag.split(' ').next().unwrap();
        folder.run(line).exits(0).never_says("no effect");
        let warned = folder.run(&format!("{line} {flag}"));
        warned.exits(0).says(&format!("{name} has no effect"));
        assert_eq!(warned.err.matches(name).count(), 1, "{warned:?}");
    }
}

#[test]
fn a_no_stays_a_no() {
    run("solve 3 --cutoff 2").fails(1).says("warning: --cutoff has no effect");
}

#[test]
fn flags_that_are_used_get_no_warning() {
    const ALL: &str = "--threads 2 --scheduler steal --cutoff 2 --simd portable --timeout 10min";
    let folder = Folder::new();
    for line in [
        &format!("count 8 --journal j {ALL}"),
        "journal merge j --classes --threads 2 --scheduler steal --timeout 10min",
        &format!("solve 8 --count --solver backtrack {ALL}"),
        &format!("network perft 2 {ALL}"),
        "network best start --depth 1 --threads 2 --scheduler steal --simd portable",
        "solve 8 --solver construct --threads 1 --scheduler serial",
    ] {
        folder.run(line).exits(0).never_says("warning");
    }
}
