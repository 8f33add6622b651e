//! `bench --command`, which times a program beside the built-in solvers.

use std::collections::BTreeSet;

use crate::driver::{Folder, Run, STOP_SIGNALS, signal, wait_until};

/// A benchmark that takes a moment, to which each test adds its programs.
const BENCH: &str = "bench -n 8 --solver bitboard --budget 5ms --out out";

/// A line of shell that starts a child, and writes its process id to the file `child`.
const START_CHILD: &str = "sleep 600 & echo $! > child.new; mv child.new child\n";

/// The status and the note of a solver's last sample.
fn outcome(folder: &Folder, solver: &str) -> String {
    let last =
        folder.samples("out").into_iter().rfind(|sample| sample["solver"] == solver).unwrap();
    format!("{}: {}", last["status"], last["note"])
}

/// Asserts that the process which [`START_CHILD`] started is soon gone.
fn assert_child_ends(folder: &Folder) {
    let id = folder.read("child").trim().parse().unwrap();
    // SAFETY: signal 0 only asks whether the process exists.
    wait_until(|| unsafe { libc::kill(id, 0) } != 0);
}

#[test]
fn each_fault_marks_its_cell_and_the_rest_go_on() {
    let folder = Folder::new();
    folder.write("crash.sh", "echo 92; echo out of queens >&2; exit 7");
    folder.write("killed.sh", "echo 92; kill -9 $$");
    let cases = [
        ("wrong", "echo 91", "wrong: answered 91, expected 92"),
        ("negative", "echo -92", "wrong: answered -92"),
        ("silent", "true", "failed: printed no integer"),
        ("crash", "sh crash.sh", "failed: exit status: 7: out of queens"),
        ("killed", "sh killed.sh", "failed: signal: 9"),
        ("missing", "./no-such-program {n}", "failed: cannot run no-such-program"),
        ("endless", "yes 92", "failed: printed more than 16 MiB"),
        ("no-shell", "echo 1 > file; echo {n} has 92", "ok: "),
    ];
    let flags = cases.map(|(name, command, _)| format!("--command '{name}={command}'")).join(" ");
    folder.run(&format!("{BENCH} {flags}")).exits(1).shows("Process start-up: ");
    for (name, _, expected) in cases {
        assert!(outcome(&folder, name).starts_with(expected), "{}", outcome(&folder, name));
    }
    assert_eq!(outcome(&folder, "bitboard"), "ok: ");
    assert!(!folder.path("file").exists() && !folder.path("file;").exists(), "no shell ran");
}

#[test]
fn a_hang_is_ended_with_its_children() {
    let folder = Folder::new();
    folder.write("hang.sh", format!("{START_CHILD}wait"));
    folder.run(&format!("{BENCH} --timeout 1s --command 'hang=sh hang.sh'")).exits(0);
    assert_eq!(outcome(&folder, "hang"), "timeout: stopped after 1s");
    assert_child_ends(&folder);
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_that_leaves_the_group_is_ended_too() {
    let folder = Folder::new();
    folder.write("detach.sh", format!("setsid {START_CHILD}sleep 0.1; echo 92"));
    folder.run(&format!("{BENCH} --command 'detach=sh detach.sh'")).exits(0);
    assert_eq!(outcome(&folder, "detach"), "ok: ");
    assert_child_ends(&folder);
}

#[test]
fn a_signal_ends_the_program_and_saves_the_report() {
    for (name, _) in STOP_SIGNALS {
        let folder = Folder::new();
        // It answers N = 8, so that there is a sample to report, and hangs on N = 9.
        folder.write("hang.sh", format!("[ $1 = 8 ] && echo 92 && exit\n{START_CHILD}wait"));
        let bench = folder.start(&format!("{BENCH} -n 9 --command 'hang=sh hang.sh {{n}}'"));
        wait_until(|| folder.path("child").exists());
        signal(bench.id(), name);
        Run::wait_for(bench).exits(130);
        assert_child_ends(&folder);
        assert!(folder.read("out/README.md").contains("| hang |"), "{name}");
    }
}

#[test]
fn threads_are_swept_and_a_pattern_finds_the_answer() {
    let folder = Folder::new();
    let command = "--command 'mine=echo Q=92 on {threads}'";
    folder.run(&format!(r"{BENCH} --threads 1,3 {command} --pattern 'Q=(\d+)'")).exits(0);
    let samples = folder.samples("out");
    assert!(samples.iter().any(|sample| sample["solver"] == "mine" && sample["threads"] == "3"));
    assert!(samples.iter().all(|sample| sample["status"] == "ok"));
}

#[test]
fn the_c_example_joins_the_table() {
    let folder = Folder::new();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/queens.c");
    let mut compiler = folder.program("cc");
    compiler.args(["-O2", "-Wall", "-Werror", source, "-o", "queens"]);
    Run::wait_for(compiler.spawn().unwrap()).exits(0);
    folder.run(&format!("{BENCH} -n 0,1 --command 'c=./queens {{n}}'")).exits(0);
    assert_eq!(outcome(&folder, "c"), "ok: ");
}

#[test]
fn a_program_can_be_timed_alone_and_its_sweep_starts_at_one_thread() {
    let folder = Folder::new();
    let only_p = "--command 'p=echo {threads} 92' --solver p";
    folder.run(&format!("bench -n 8 {only_p} --threads 2,3 --budget 10ms --out run")).exits(0);
    let mut timed = BTreeSet::new();
    for sample in folder.samples("run") {
        timed.insert(format!("{} {}", sample["solver"], sample["threads"]));
    }
    assert_eq!(Vec::from_iter(timed), ["p 1", "p 2", "p 3"]);
}
