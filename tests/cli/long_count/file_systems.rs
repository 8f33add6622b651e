//! File systems that lock or sync badly, which a preloaded library imitates.

use std::process::Command;

use super::support::Q15;
use crate::driver::{Folder, Run, signal, wait_until};

/// A folder in which `library.so` replaces some functions of the C library by those of `source`.
fn with_library(source: &str) -> Folder {
    let folder = Folder::new();
    folder.write("library.c", format!("#include <errno.h>\n{source}"));
    let mut compile = folder.program("cc");
    compile.args(["-shared", "-fPIC", "-o", "library.so", "library.c"]);
    Run::wait_for(compile.spawn().unwrap()).exits(0);
    folder
}

fn preloaded(folder: &Folder, line: &str) -> Command {
    let mut command = folder.command(line);
    command.env("LD_PRELOAD", folder.path("library.so"));
    command
}

fn run_preloaded(folder: &Folder, line: &str) -> Run {
    Run::wait_for(preloaded(folder, line).spawn().unwrap())
}

#[test]
fn writers_that_the_lock_does_not_keep_apart_lose_no_record() {
    // Every lock succeeds, as on two machines that each have locks of their own. The first process
    // stops at its first sync, which follows the header.
    let folder = with_library(
        "#include <signal.h>
         #include <stdlib.h>
         int flock(int file, int how) { return 0; }
         int fdatasync(int file) {
             static int syncs;
             return getenv(\"PAUSE\") && !syncs++ ? raise(SIGSTOP) : 0;
         }",
    );
    let mut first = preloaded(&folder, "count 15 --journal j --shard 1/2");
    let first = first.env("PAUSE", "1").spawn().unwrap();
    let status = format!("/proc/{}/status", first.id());
    wait_until(|| std::fs::read_to_string(&status).unwrap().contains("(stopped)"));
    let second = run_preloaded(&folder, "count 15 --journal j --shard 2/2");
    signal(first.id(), "CONT");
    Run::wait_for(first).exits(0);
    second.exits(0);
    folder.run("journal merge j").prints(Q15).never_says("warning");
}

#[test]
fn a_file_system_without_locks_gets_a_warning() {
    let folder = with_library("int flock(int file, int how) { errno = ENOLCK; return -1; }");
    run_preloaded(&folder, "count 15 --journal j").prints(Q15).says("warning: cannot lock j");
}

#[test]
fn a_file_system_that_cannot_sync_gets_one_warning() {
    let folder = with_library("int fdatasync(int file) { errno = EINVAL; return -1; }");
    for (line, file) in [("count 15 --journal j", "j"), ("journal merge j --out all", "all")] {
        let run = run_preloaded(&folder, line);
        assert_eq!(run.prints(Q15).err.matches(&format!("warning: cannot sync {file}")).count(), 1);
    }
    assert_eq!(folder.records("all"), folder.records("j"));
}

#[test]
fn a_sync_that_fails_is_an_error() {
    let folder = with_library("int fdatasync(int file) { errno = EIO; return -1; }");
    folder.run("count 15 --journal j --shard 1/2").prints("");
    run_preloaded(&folder, "count 15 --journal j").fails(2).says("j: Input/output error");
    run_preloaded(&folder, "journal merge j --out all").fails(2).says("all: Input/output error");
    assert_eq!(folder.file_names(), ["j", "library.c", "library.so"]);
}
