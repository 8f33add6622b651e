use std::collections::BTreeSet;
use std::process::Stdio;

use serde_json::Value;

use crate::{Place, eventually};

const QUICK: &str = "bench -n 6,8 --solver array,bitboard --budget 5ms";

#[test]
fn list_names_every_solver() {
    let place = Place::new();
    let solvers: Vec<Value> = serde_json::from_str(&place.output("list --json")).unwrap();
    assert!(solvers.iter().any(|it| it["workload"] == "queens" && it["name"] == "bitboard"));
    let text = place.output("list");
    assert!(solvers.iter().all(|it| text.contains(it["description"].as_str().unwrap())));
}

#[test]
fn bench_stores_checked_samples_that_report_prints_alike() {
    let place = Place::new();
    let printed = place.output(&format!("{QUICK} --out out"));
    assert_eq!(printed, place.output("report out"));
    for sample in place.samples("out") {
        let expected =
            if sample["case"] == "6" { ["ok", "4", "153"] } else { ["ok", "92", "2057"] };
        assert_eq!(["status", "answer", "nodes"].map(|column| &sample[column]), expected);
    }
    assert!(place.read("out/README.md").contains("](queens-time.svg)"));
    assert!(place.read("out/queens-time.svg").contains("bitboard"));
    assert!(!place.read("out/host.json").contains(['/', '\\']), "it may hold no path");
}

#[test]
fn without_out_nothing_is_written() {
    let place = Place::new();
    assert!(place.output(QUICK).contains("speed-up over array"));
    assert_eq!(place.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn results_are_replaced_or_added_to_only_when_asked() {
    let place = Place::new();
    let launches =
        || BTreeSet::from_iter(place.samples("out").iter().map(|it| it["launch"].clone()));
    place.output(&format!("{QUICK} --out out/. --threads 1,2"));
    place.write("out/mine.svg", "<svg/>");
    place.refuses(&format!("{QUICK} --out out"), "--append or --overwrite");
    place.output(&format!("{QUICK} --out out --append"));
    assert_eq!(launches().len(), 2);
    assert!(place.path("out/queens-speedup.svg").exists());
    place.output(&format!("{QUICK} --out out --overwrite"));
    assert_eq!(launches().len(), 1);
    assert!(place.path("out/mine.svg").exists() && !place.path("out/queens-speedup.svg").exists());

    place.write("README.md", "My project");
    place.refuses(&format!("{QUICK} --out ."), "README.md is not a report of ours");
    place.refuses("report out --out .", "README.md is not a report of ours");
    assert_eq!(place.read("README.md"), "My project");
}

#[test]
fn sweeps_record_tasks_and_loads() {
    let place = Place::new();
    let text = place.output(
        "bench -n 8 --solver bitboard --scheduler static,steal --threads 1,2 --cutoff 1..2 \
         --budget 2ms --out out",
    );
    assert!(text.contains("Karp-Flatt") && text.contains("Time against task count"));
    for sample in place.samples("out") {
        // The empty board, then 8 boards with one queen and 42 with two.
        assert_eq!(sample["tasks"], if sample["cutoff"] == "1" { "9" } else { "51" });
        assert_eq!(sample["busy_seconds"].split(' ').count().to_string(), sample["threads"]);
    }
    for plot in ["speedup", "cutoff", "load"] {
        assert!(place.read(&format!("out/queens-{plot}.svg")).contains("bitboard"));
    }
}

#[test]
fn a_timeout_marks_its_cell_and_spares_larger_sizes() {
    let place = Place::new();
    let text = place.output("bench -n 20,21 --solver array --timeout 50ms --out out");
    assert!(text.contains("timeout: array on N=20"));
    assert_eq!(place.samples("out").len(), 1);
}

#[test]
fn a_killed_benchmark_leaves_its_samples() {
    let place = Place::new();
    let mut command = place.command("bench -n 6,20 --solver array --budget 5ms --out out");
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let stored = || std::fs::read_to_string(place.path("out/samples.csv")).unwrap_or_default();
    eventually("a sample is stored", || stored().lines().count() > 2);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(place.output("report out").contains("N=6"));
}

#[test]
fn bad_requests_are_refused_at_once() {
    let place = Place::new();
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
        place.refuses(&format!("bench {flags}"), cause);
    }
}

#[test]
fn completions_offer_commands_and_solvers() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Place::new().output(&format!("completions {shell}"));
        assert!(script.contains("diff") && script.contains("bitboard"), "{shell}");
    }
}

#[test]
fn flags_that_cannot_apply_are_refused() {
    let place = Place::new();
    for workload in ["queens", "network-check", "network-perft", "network-win", "network-search"] {
        place.refuses(&format!("bench {workload} --puzzles board"), "takes no --puzzles");
    }
    if num_cpus::get() < 1024 {
        place.refuses("count 8 --threads 4096", "too many for this machine");
    }
}

#[test]
fn a_brief_report_keeps_the_folders_plots() {
    let place = Place::new();
    place.output("bench -n 5,6 --solver array --budget 10ms --out run");
    place.output("report run --brief --out run");
    assert!(place.read("run/queens-time.svg").contains("<svg"));
}

#[test]
fn a_baseline_without_samples_is_replaced_with_a_warning() {
    let place = Place::new();
    place.output("bench -n 5 --solver array --budget 10ms --out run");
    let ran = place
        .run("bench -n 5 --solver bitboard --budget 10ms --out run --append --baseline bitbord");
    assert!(
        ran.err.contains("using the default baseline") && ran.err.contains("bitbord"),
        "{}",
        ran.err
    );
}

#[test]
fn replay_simulates_workers_from_one_threads_tasks() {
    let output =
        Place::new().output("replay 11 --solver bitboard --cutoff 1 --workers 1,64 --json");
    let json: serde_json::Value = serde_json::from_str(&output).unwrap();
    assert_eq!(json["tasks"], 1 + 11);
    let speedup = |row: usize| json["simulated"][row]["speedup"].as_f64().unwrap();
    assert!((speedup(0) - 1.0).abs() < 1e-6 && (1.0..=12.0).contains(&speedup(1)), "{json}");
}
