//! Under `ulimit`, a command does its work or says why it cannot. It never panics or aborts.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

use crate::driver::{Folder, PROGRAM, Run};

/// 293 MiB of address space, and as much data.
const MEMORY_LIMITS: [&str; 2] = ["ulimit -v 300000", "ulimit -d 300000"];

/// Runs a command under `limit`.
fn run_under(limit: &str, line: &str) -> Run {
    Run::wait_for(Folder::new().command_after(limit, line).spawn().unwrap())
}

#[test]
fn a_count_keeps_within_a_memory_limit() {
    for limit in MEMORY_LIMITS {
        for flags in ["--threads 2", "--threads 16", "--threads 2 --memory 8G"] {
            run_under(limit, &format!("count 26 --timeout 2s {flags}"))
                .fails(3)
                .says("ulimit -v or -d lowers the memory bound");
        }
    }
}

#[test]
fn a_board_is_solved_if_it_fits_and_refused_if_not() {
    for limit in MEMORY_LIMITS {
        let solve = |size| run_under(limit, &format!("solve {size} --seed 1 --threads 2"));
        solve(10_000_000).exits(0);
        solve(30_000_000).fails(2).says("min-conflicts needs").says("ulimit");
    }
}

#[test]
fn a_generous_limit_is_not_mentioned() {
    run_under("ulimit -v 4000000", "count 8 --threads 2").prints("92").never_says("warning");
}

#[test]
fn threads_whose_stacks_do_not_fit_are_refused() {
    for limit in MEMORY_LIMITS {
        run_under(limit, "count 8 --threads 256").fails(2).says("their stacks need");
    }
}

#[test]
fn work_that_no_bound_covers_ends_with_an_error() {
    // A replay records every task, and here each of a billion nodes is one.
    let line = "replay 16 --solver bitboard --cutoff 16";
    run_under("ulimit -d 20000", line).fails(2).says("error: out of memory");
}

/// Runs a command with room for `limit` threads and processes, its own first thread included.
///
/// The limit is on all that a user runs, and does not bind root. So root becomes a user who runs
/// nothing else. Any other user is over the limit from the start, and can start no thread at all.
fn run_with_process_limit(folder: &Folder, limit: u64, line: &str) -> Run {
    /// Ids from here up belong to no one on a usual system.
    const FIRST_UNUSED_USER: u32 = 50_000;

    let mut command = folder.program(folder.path("queenside").to_str().unwrap());
    command.args(shlex::split(line).unwrap());
    if rustix::process::geteuid().is_root() {
        command.uid(FIRST_UNUSED_USER + std::process::id() % 10_000);
    }
    let limit = rustix::process::Rlimit { current: Some(limit), maximum: Some(limit) };
    // SAFETY: the closure makes one system call, and neither allocates nor takes a lock.
    unsafe {
        command.pre_exec(move || {
            Ok(rustix::process::setrlimit(rustix::process::Resource::Nproc, limit)?)
        });
    }
    Run::wait_for(command.spawn().unwrap())
}

#[test]
fn a_command_does_without_a_thread_or_says_that_it_cannot() {
    // The other user needs a program that it may run, and a folder that it may write to.
    let folder = Folder::new();
    fs::set_permissions(folder.path(""), Permissions::from_mode(0o777)).unwrap();
    Run::wait_for(folder.program("cp").args([PROGRAM, "queenside"]).spawn().unwrap()).exits(0);

    for limit in 1..=8 {
        let run = |line: &str| run_with_process_limit(&folder, limit, line);
        run("count 8 --threads 1").prints("92");
        run(&format!("count 8 --threads 1 --journal j{limit}")).prints("92");
        run("solve 8 --threads 1").exits(0);
        for line in [
            "count 8 --threads 2 --timeout 1min",
            "count 8 --threads 2 --solver bitboard --scheduler chili",
            "count 8 --threads 2 --solver bitboard --scheduler rayon-join",
            "bench -n 6 --solver bitboard --threads 2 --budget 1ms",
            "bench -n 6 --solver p --command 'p=echo 4' --budget 1ms",
            "network perft 2 --threads 2",
            "network play --threads 1",
        ] {
            let ended = run(line);
            ended.never_says("panicked");
            let has_cause =
                [&ended.out, &ended.err].iter().any(|text| text.contains("os error 11"));
            assert!(ended.code == Some(0) || has_cause, "{line}, limit {limit}: {ended:?}");
        }
    }
}

#[test]
fn a_huge_board_is_refused_before_it_is_checked() {
    let limit = "ulimit -d 40000";
    run_under(limit, "solve 100000000 --queens a1 --threads 1").fails(2).says("verifying needs");

    let folder = Folder::new();
    folder.write("short", "2 4 1 3");
    folder.write("long", "1 ".repeat(20_000_000));
    for line in ["verify short --puzzle 100000000", "verify long", "solve long --threads 1"] {
        Run::wait_for(folder.command_after(limit, line).spawn().unwrap()).fails(2).says("memory");
    }
}
