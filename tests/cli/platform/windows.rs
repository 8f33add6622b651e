//! Wildcards, backslashes and job objects.

use std::fs::File;

use crate::driver::{Folder, PROGRAM, Run, run, wait_until};

/// A benchmark of the batch file `wrapper.bat` alone.
const BENCH: &str = r"bench -n 8 --solver p --command 'p=cmd /c .\wrapper.bat' --out out";

/// A count that outlasts any test. While it lives, nobody else can open its journal `j` to write.
fn long_count() -> String {
    // Under wine the path begins with a slash, which `start` would take for a flag.
    let program = std::path::absolute(PROGRAM).unwrap();
    format!("\"{}\" count 24 --journal j --threads 1 --timeout 20min", program.display())
}

/// Asserts that the [`long_count`] was started, and is soon gone.
fn assert_count_ends(folder: &Folder) {
    assert!(folder.path("j").exists());
    wait_until(|| !is_counting(folder));
}

fn is_counting(folder: &Folder) -> bool {
    File::options().write(true).open(folder.path("j")).is_err()
}

fn has_count_started(folder: &Folder) -> bool {
    folder.path("j").metadata().is_ok_and(|file| file.len() > 0)
}

#[test]
fn wildcards_are_expanded() {
    let folder = Folder::new();
    folder.run("count 12 --journal a.journal --shard 1/2").exits(0);
    folder.run("count 12 --journal b.journal --shard 2/2").exits(0);
    folder.run("journal merge *.journal").prints("14200");
}

#[test]
fn a_command_keeps_its_backslashes() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("my tools")).unwrap();
    std::fs::copy(PROGRAM, folder.path("my tools/queens.exe")).unwrap();
    let command = r#"--command 'p=".\my tools\queens.exe" count {n}'"#;
    folder.run(&format!("bench -n 8 --solver p {command} --max-samples 1 --out out")).exits(0);
    assert_eq!(folder.samples("out")[0]["status"], "ok");
}

#[test]
fn a_hint_has_quotes_that_windows_reads() {
    run("network play").shows("network play \"........");
}

#[test]
fn a_timeout_ends_the_programs_children() {
    let folder = Folder::new();
    folder.write("wrapper.bat", long_count());
    folder.run(&format!("{BENCH} --timeout 10s")).exits(0);
    assert_eq!(folder.samples("out")[0]["status"], "timeout");
    assert_count_ends(&folder);
}

#[test]
fn a_child_that_is_left_running_is_ended() {
    let folder = Folder::new();
    let wait = ":wait\r\nif not exist j goto wait";
    let script = format!("@echo off\r\nstart \"\" /b {}\r\n{wait}\r\necho 92\r\n", long_count());
    folder.write("wrapper.bat", script);
    folder.run(&format!("{BENCH} --max-samples 1")).exits(0);
    assert_count_ends(&folder);
}

#[test]
fn killing_the_benchmark_ends_the_programs_children() {
    let folder = Folder::new();
    folder.write("wrapper.bat", long_count());
    let mut bench = folder.start(&format!("{BENCH} --timeout 20min"));
    wait_until(|| has_count_started(&folder));
    assert!(is_counting(&folder));
    bench.kill().unwrap();
    assert_count_ends(&folder);
    Run::wait_for(bench).exits(1);
}
