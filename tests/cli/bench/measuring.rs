//! Timing the built-in solvers, and storing their samples.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::driver::{Folder, run, wait_until};

const QUICK: &str = "bench -n 6,8 --solver array,bitboard --budget 5ms";

#[test]
fn list_names_every_solver() {
    let folder = Folder::new();
    let solvers: Vec<Value> = serde_json::from_str(&folder.run("list --json").output()).unwrap();
    assert!(solvers.iter().any(|it| it["workload"] == "queens" && it["name"] == "bitboard"));
    let text = folder.run("list").output();
    assert!(solvers.iter().all(|it| text.contains(it["description"].as_str().unwrap())));
}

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
    assert!(folder.run(QUICK).output().contains("speed-up over array"));
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn results_are_replaced_or_added_to_only_when_asked() {
    let folder = Folder::new();
    let launches =
        || BTreeSet::from_iter(folder.samples("out").iter().map(|it| it["launch"].clone()));
    folder.run(&format!("{QUICK} --out out/. --threads 1,2")).exits(0);
    folder.write("out/mine.svg", "<svg/>");
    folder.run(&format!("{QUICK} --out out")).fails(2).says("--append or --overwrite");
    folder.run(&format!("{QUICK} --out out --append")).exits(0);
    assert_eq!(launches().len(), 2);
    assert!(folder.path("out/queens-speedup.svg").exists());
    folder.run(&format!("{QUICK} --out out --overwrite")).exits(0);
    assert_eq!(launches().len(), 1);
    assert!(
        folder.path("out/mine.svg").exists() && !folder.path("out/queens-speedup.svg").exists()
    );

    folder.write("README.md", "My project");
    folder.run(&format!("{QUICK} --out .")).fails(2).says("README.md is not a report of ours");
    folder.run("report out --out .").fails(2).says("README.md is not a report of ours");
    assert_eq!(folder.read("README.md"), "My project");
}

#[test]
fn sweeps_record_tasks_and_loads() {
    let folder = Folder::new();
    let text = folder
        .run(
            "bench -n 8 --solver bitboard --scheduler static,steal --threads 1,2 --cutoff 1..2 \
         --budget 2ms --out out",
        )
        .output();
    assert!(text.contains("Karp-Flatt") && text.contains("Time against task count"));
    for sample in folder.samples("out") {
        // The empty board, then 8 boards with one queen and 42 with two.
        assert_eq!(sample["tasks"], if sample["cutoff"] == "1" { "9" } else { "51" });
        assert_eq!(sample["busy_seconds"].split(' ').count().to_string(), sample["threads"]);
    }
    for plot in ["speedup", "cutoff", "load"] {
        assert!(folder.read(&format!("out/queens-{plot}.svg")).contains("bitboard"));
    }
}

#[test]
fn a_timeout_marks_its_cell_and_spares_larger_sizes() {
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
    assert!(folder.run("report out").output().contains("N=6"));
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
        ("--command array=true", "'array' is taken"),
        ("--command a=true --pattern '('", "unclosed group"),
        ("--append", "--out"),
    ] {
        folder.run(&format!("bench {flags}")).fails(2).says(cause);
    }
}

#[test]
fn completions_offer_commands_and_solvers() {
    for shell in ["bash", "zsh", "fish"] {
        let script = run(&format!("completions {shell}")).output();
        assert!(script.contains("diff") && script.contains("bitboard"), "{shell}");
    }
}

#[test]
fn flags_that_cannot_apply_are_refused() {
    let folder = Folder::new();
    for workload in ["queens", "network-check", "network-perft", "network-win", "network-search"] {
        folder
            .run(&format!("bench {workload} --puzzles board"))
            .fails(2)
            .says("takes no --puzzles");
    }
    if num_cpus::get() < 1024 {
        folder.run("count 8 --threads 4096").fails(2).says("too many for this machine");
    }
}

#[test]
fn a_brief_report_keeps_the_folders_plots() {
    let folder = Folder::new();
    folder.run("bench -n 5,6 --solver array --budget 10ms --out run").exits(0);
    folder.run("report run --brief --out run").exits(0);
    assert!(folder.read("run/queens-time.svg").contains("<svg"));
}

#[test]
fn a_baseline_without_samples_is_replaced_with_a_warning() {
    let folder = Folder::new();
    folder.run("bench -n 5 --solver array --budget 10ms --out run").exits(0);
    let run = folder
        .run("bench -n 5 --solver bitboard --budget 10ms --out run --append --baseline bitbord");
    assert!(
        run.err.contains("using the default baseline") && run.err.contains("bitbord"),
        "{}",
        run.err
    );
}

#[test]
fn replay_simulates_workers_from_one_threads_tasks() {
    let json = run("replay 11 --solver bitboard --cutoff 1 --workers 1,64 --json").exits(0).json();
    assert_eq!(json["tasks"], 1 + 11);
    let speedup = |row: usize| json["simulated"][row]["speedup"].as_f64().unwrap();
    assert!((speedup(0) - 1.0).abs() < 1e-6 && (1.0..=12.0).contains(&speedup(1)), "{json}");
}
