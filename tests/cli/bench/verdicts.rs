//! What `diff` and `report` must not conclude.

use crate::driver::{Folder, Run};

/// Compares the two stored runs of one of `tests/data/faults`.
fn diff(fault: &str, flags: &str) -> Run {
    let (old, new) = (format!("{fault}/old.csv"), format!("{fault}/new.csv"));
    Folder::with_faults(&[&old, &new]).run(&format!("diff {old} {new} {flags}"))
}

#[test]
fn a_changed_answer_is_broken_however_fast() {
    let run = diff("answer-changed", "");
    run.exits(1).shows("broken").shows("was satisfiable, and is unsatisfiable");
    assert!(!run.out.contains("faster"), "{}", run.out);
}

#[test]
fn a_new_wrong_cell_fails_a_strict_diff() {
    diff("new-wrong", "--strict").exits(1).shows("wrong: ").shows("new and faulty");
    diff("new-wrong", "").exits(0);
}

#[test]
fn one_outlier_hides_no_slowdown() {
    diff("one-outlier", "--threshold 100").exits(1).shows("1 slower");
}

#[test]
fn two_back_ends_are_named_and_fail_no_gate() {
    for flags in ["", "--strict"] {
        diff("other-simd", flags).exits(0).says("avx512").says("avx2").never_says("only the");
    }
}

#[test]
fn two_puzzles_of_one_name_are_not_compared() {
    let folder =
        Folder::with_faults(&["other-puzzle/old/week3.param", "other-puzzle/new/week3.param"]);
    for run in ["old", "new"] {
        let puzzle = format!("--puzzles other-puzzle/{run}/week3.param");
        folder.run(&format!("bench completion {puzzle} --solver sat --budget 1ms --out {run}"));
    }
    folder.run("diff old new").fails(2).says("week3 in old and new differ");
    let cells = folder.run("report old new --json").says("differ").json()["cells"].clone();
    assert!(cells[1]["speedup"].is_null(), "{cells}");
}

#[test]
#[cfg(unix)]
fn a_program_that_is_wrong_on_two_threads_wins_nothing() {
    let folder = Folder::new();
    folder.write("racy.sh", "echo $((91 + $1)) in 1 ns");
    let racy = "--command 'racy=sh racy.sh {threads} {n}' --time-pattern 'in (.*)'";
    let flags = "-n 8 --solver array --threads 1,2 --budget 5ms --out out";
    let run = folder.run(&format!("bench {flags} {racy}"));
    run.exits(1).shows("Wrong answers came from racy.");
    let report = folder.run("report out --json").json();
    for cell in report["cells"].as_array().unwrap().iter().filter(|it| it["solver"] == "racy") {
        assert!(cell["speedup"].is_null() && cell["fastest"] == false, "{cell}");
    }
    assert!(!report["workloads"][0]["ranking"].to_string().contains("racy"));
}

#[test]
fn more_threads_than_a_row_says_get_a_warning() {
    let folder = Folder::new();
    let header = "workload,case,solver,scheduler,threads,cutoff,simd,seconds,status,cpu_seconds";
    folder.write("run.csv", format!("{header}\nqueens,12,mine,external,1,,,0.5,ok,0.98\n"));
    folder.run("report run.csv").exits(0).says("mine (2.0 CPUs, not 1)");
}

#[test]
#[cfg(unix)]
fn an_endless_file_is_refused() {
    Folder::new().run("report /dev/zero").fails(2).says("past the limit of 256 MiB");
}
