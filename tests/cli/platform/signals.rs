//! A signal that asks to stop saves the work, unless it was ignored when the program started.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::driver::{Folder, Run, STOP_SIGNALS, signal, wait_until};

/// What `nohup` does for the first of them, and a script's `&` for the next two.
const IGNORE_ALL: &str = "trap '' HUP INT QUIT TERM";

/// A count that never finishes here. It catches signals before it starts its journal.
const LONG_COUNT: &str = "count 24 --journal j --threads 1 --timeout 10min";

fn wait_for_journal(folder: &Folder) {
    wait_until(|| folder.path("j").metadata().is_ok_and(|file| file.len() > 0));
}

fn send_all_signals(process: u32) {
    for (name, _) in STOP_SIGNALS {
        signal(process, name);
    }
}

#[test]
fn each_signal_stops_a_count_and_says_how_to_resume() {
    for (name, _) in STOP_SIGNALS {
        let folder = Folder::new();
        let count = folder.start(LONG_COUNT);
        wait_for_journal(&folder);
        signal(count.id(), name);
        Run::wait_for(count).fails(130).says("to resume");
    }
}

#[test]
fn a_count_that_ignores_signals_runs_until_its_timeout() {
    let folder = Folder::new();
    let line = LONG_COUNT.replace("10min", "3s");
    let count = folder.command_after(IGNORE_ALL, &line).spawn().unwrap();
    wait_for_journal(&folder);
    send_all_signals(count.id());
    Run::wait_for(count).fails(3).says("out of time");
}

#[test]
fn ignoring_the_hang_up_leaves_the_other_signals_caught() {
    let folder = Folder::new();
    let count = folder.command_after("trap '' HUP", LONG_COUNT).spawn().unwrap();
    wait_for_journal(&folder);
    signal(count.id(), "TERM");
    Run::wait_for(count).fails(130).says("to resume");
}

#[test]
fn a_benchmark_that_ignores_signals_finishes() {
    let folder = Folder::new();
    let script = "for name in HUP INT QUIT TERM; do kill -s $name $PPID; done; echo 92";
    folder.write("signals.sh", script);
    let line = "bench -n 8 --solver p --command 'p=sh signals.sh' --budget 50ms";
    Run::wait_for(folder.command_after(IGNORE_ALL, line).spawn().unwrap()).exits(0);
}

#[test]
fn a_game_that_ignores_signals_goes_on() {
    let folder = Folder::new();
    let mut command = folder.command_after(IGNORE_ALL, "network play --level easy");
    let mut game = command.stdin(Stdio::piped()).spawn().unwrap();
    // The greeting comes after the signals are caught.
    BufReader::new(game.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    send_all_signals(game.id());
    game.stdin.take().unwrap().write_all(b"34\n").unwrap();
    Run::wait_for(game).exits(0).shows("Black plays");
}
