//! Timing the built-in solvers, and storing their samples.

use std::collections::BTreeSet;

use crate::driver::{Folder, run, wait_until};

/// A benchmark that takes a moment.
const QUICK: &str = "bench -n 6,8 --solver array,bitboard --budget 5ms";

#[test]
fn bench_stores_checked_samples_that_report_prints_alike() {
    let folder = Folder::new();
    let printed = folder.run(&format!("{QUICK} --out out")).output();
    assert_eq!(printed, folder.run("report out").output());
    for sample in folder.samples("out") {
        let expected =
            if sample["case"] == "6" { ["ok", "4", "153"] } else { ["ok", "92", "2057"] };
        assert_eq!(["status", "answer", "nodes"].map(|column| &sample[column]), expected);
    }
    assert!(folder.read("out/README.md").contains("](queens-time.svg)"));
    assert!(folder.read("out/queens-time.svg").contains("bitboard"));
    assert!(!folder.read("out/host.json").contains(['/', '\\']), "it may hold no path");
}

#[test]
fn without_out_nothing_is_written() {
    let folder = Folder::new();
    folder.run(QUICK).exits(0).shows("speed-up over array");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn results_are_replaced_or_added_to_only_when_asked() {
    let folder = Folder::new();
    // Each run of `bench` marks its samples with a launch number of its own.
    let launches =
        || BTreeSet::from_iter(folder.samples("out").iter().map(|sample| sample["launch"].clone()));
    folder.run(&format!("{QUICK} --out out/. --threads 1,2")).exits(0);
    folder.write("out/mine.svg", "<svg/>");
    folder.run(&format!("{QUICK} --out out")).fails(2).says("--append or --overwrite");
    folder.run(&format!("{QUICK} --out out --append")).exits(0);
    assert_eq!(launches().len(), 2);
    assert!(folder.path("out/queens-speedup.svg").exists());
    folder.run(&format!("{QUICK} --out out --overwrite")).exits(0);
    assert_eq!(launches().len(), 1);
    assert!(folder.path("out/mine.svg").exists(), "a file of the user stays");
    assert!(!folder.path("out/queens-speedup.svg").exists(), "an outdated plot goes");

    folder.write("README.md", "My project");
    folder.run(&format!("{QUICK} --out .")).fails(2).says("README.md is not a report of ours");
    folder.run("report out --out .").fails(2).says("README.md is not a report of ours");
    assert_eq!(folder.read("README.md"), "My project");
}

#[test]
fn sweeps_record_tasks_and_loads() {
    let folder = Folder::new();
    let sweep = "--scheduler static,steal --threads 1,2 --cutoff 1..2";
    let bench = folder.run(&format!("bench -n 8 --solver bitboard {sweep} --budget 2ms --out out"));
    bench.exits(0).shows("Karp-Flatt").shows("cutoff 1  cutoff 2");
    let (plain, swept): (Vec<_>, Vec<_>) =
        folder.samples("out").into_iter().partition(|sample| sample["cutoff"].is_empty());
    assert!(!plain.is_empty() && plain.iter().all(|sample| sample["scheduler"] == "serial"));
    for sample in swept {
        // The empty board, then 8 boards with one queen and 42 with two.
        assert_eq!(sample["tasks"], if sample["cutoff"] == "1" { "9" } else { "51" });
        assert_eq!(sample["busy_seconds"].split(' ').count().to_string(), sample["threads"]);
    }
    for plot in ["speedup", "cutoff", "load"] {
        assert!(folder.read(&format!("out/queens-{plot}.svg")).contains("bitboard"));
    }
}

#[test]
fn a_timeout_marks_its_cell_and_skips_larger_sizes() {
    let folder = Folder::new();
    let text = folder.run("bench -n 20,21 --solver array --timeout 50ms --out out").output();
    assert!(text.contains("timeout: array on N=20"));
    assert_eq!(folder.samples("out").len(), 1);
}

#[test]
fn a_killed_benchmark_leaves_its_samples() {
    let folder = Folder::new();
    let mut child = folder.start("bench -n 6,20 --solver array --budget 5ms --out out");
    let stored = || std::fs::read_to_string(folder.path("out/samples.csv")).unwrap_or_default();
    wait_until(|| stored().lines().count() > 2);
    child.kill().unwrap();
    child.wait().unwrap();
    folder.run("report out").exits(0).shows("N=6");
}

#[test]
fn bad_requests_are_refused_at_once() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("queen", "did you mean 'queens'"),
        ("--solver bitbord", "did you mean 'bitboard'"),
        ("--baseline aray", "did you mean 'array'"),
        ("-n -1", "a size must be a whole number"),
        ("-n 33", "the limit is 32"),
        ("-n 9..8", "runs backwards"),
        ("--threads 0", "from 1 to 4096"),
        ("--threads 1..4096", "the sweep is too wide"),
        ("--budget 0s", "more than zero"),
        ("--command ./a.out", "NAME=COMMAND"),
        ("--command array=true", "two solvers are named 'array'"),
        ("--command a=true --pattern '('", "unclosed group"),
        ("--append", "--out"),
    ] {
        folder.run(&format!("bench {flags}")).fails(2).says(cause);
    }
}

#[test]
fn flags_that_cannot_apply_are_refused() {
    for workload in ["queens", "network-check", "network-perft", "network-win", "network-search"] {
        run(&format!("bench {workload} --puzzles board")).fails(2).says("takes no puzzle files");
    }
    // The limit is four threads for each CPU.
    if num_cpus::get() < 1024 {
        run("count 8 --threads 4096").fails(2).says("too many for this machine");
    }
}

#[test]
fn a_flag_without_effect_gets_a_warning() {
    let bench = |flags: &str| run(&format!("bench -n 4 --budget 1ms {flags}"));
    for (flag, others) in [
        ("--seed 4", "--solver array"),
        ("--simd portable", "--solver array"),
        ("--scheduler steal", "completion --solver sat"),
        ("--threads 2", "completion --solver sat"),
        ("--threads 2", "--solver array --scheduler serial"),
        ("--cutoff 2", "completion --solver sat"),
        ("--brief", "--solver array --json"),
    ] {
        let name = flag.split(' ').next().unwrap();
        bench(&format!("{others} {flag}")).exits(0).says(&format!("warning: {name} has no effect"));
    }
    for flags in [
        "--solver array,frontier --simd portable --scheduler steal --threads 2 --cutoff 2 --brief",
        "completion --solver sat --seed 1 --threads 1 --scheduler serial --memory 1G --no-nodes",
    ] {
        bench(flags).exits(0).never_says("has no effect");
    }
    let stored = Folder::with_stored_results();
    stored.run("report v1 --brief --format csv").exits(0).says("--brief has no effect");
}

#[test]
#[cfg(unix)]
fn flags_that_do_not_reach_a_program_get_a_warning() {
    let flags = "--threads 2 --memory 1G --no-nodes";
    let bench = run(&format!("bench -n 8 --budget 1ms --command 'p=echo 92' --solver p {flags}"));
    for flag in ["--threads", "--memory", "--no-nodes"] {
        bench.exits(0).says(&format!("{flag} has no effect"));
    }
}

#[test]
fn a_brief_report_keeps_the_folders_plots() {
    let folder = Folder::new();
    folder.run("bench -n 5,6 --solver array,bitboard --budget 10ms --out run").exits(0);
    folder.run("report run --brief --out run").exits(0);
    assert!(folder.read("run/queens-time.svg").contains("<svg"));
}

#[test]
fn a_baseline_without_samples_is_replaced_with_a_warning() {
    let folder = Folder::new();
    let bench = "bench -n 5 --budget 10ms --out run";
    folder.run(&format!("{bench} --solver array")).exits(0);
    let appended = folder.run(&format!("{bench} --solver bitboard --append --baseline bitbord"));
    appended.says("using the default baseline").says("bitbord");
}

#[test]
fn counters_are_shown_or_their_absence_is_explained() {
    let bench = "bench -n 6 --solver bitboard --budget 1ms --counters";
    let folder = Folder::new();
    let run = folder.run(&format!("{bench} --out out"));
    run.exits(0);
    if run.err.contains("warning: going on without hardware counters: ") {
        assert!(!folder.samples("out")[0].contains_key("cycles"));
        assert!(!run.out.contains("Hardware counters"));
    } else {
        assert!(folder.samples("out")[0].contains_key("cycles"));
    }
    folder.run(&format!("{bench} --threads 2")).exits(0).says("--counters has no effect");
}
