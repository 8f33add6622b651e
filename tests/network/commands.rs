//! `network check`, `moves` and `perft`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use queenside::Simd;
use serde_json::{Value, json};

use crate::support::{NO_MOVES, feed, run};

#[test]
fn check_answers_with_its_exit_code() {
    let legal = run(&["check", "start", "34"]);
    assert_eq!((legal.code, legal.out.as_str()), (0, "legal\n"));
    let illegal = run(&["check", "start", "70", "--solver", "array"]);
    assert_eq!(
        (illegal.code, illegal.out.as_str()),
        (1, "illegal: a chip may not go on a corner\n")
    );
}

#[test]
fn bad_arguments_name_their_fault() {
    let corner = NO_MOVES.replacen('.', "W", 1);
    for (args, fault) in [
        (&["check", "start", "48"][..], "square 48 is off the board"),
        (&["check", "strat", "34"], "found 1 row"),
        (&["moves", &corner], "the chip on 00 is on a corner"),
        (&["perft", "-1"], "from 0 to 20"),
        (&["perft", "21"], "from 0 to 20"),
        (&["perft", "0", "--divide"], "at least 1"),
        (&["perft", "2", "--solver", "bitbord"], "did you mean 'bitboard'"),
    ] {
        let ran = run(args);
        assert_eq!((ran.code, ran.out.as_str()), (2, ""), "{args:?}");
        assert!(ran.err.contains(fault), "{args:?}: {}", ran.err);
    }
}

#[test]
fn moves_come_on_one_line() {
    let ran = run(&["moves", "start"]);
    assert!(ran.out.starts_with("01 02 03 04 05 06 11 ") && ran.out.ends_with(" 75 76\n"));
    assert_eq!(run(&["moves", "start", "--solver", "array"]).out, ran.out);
    let listed: Vec<String> =
        serde_json::from_str(&run(&["moves", "start", "--json"]).out).unwrap();
    assert_eq!(listed.join(" "), ran.out.trim());
    assert_eq!(run(&["moves", NO_MOVES]).out, "-\n");
    assert_eq!(run(&["moves", NO_MOVES, "--json"]).out, "[]\n");
}

#[test]
fn a_stream_reports_bad_lines_by_number_and_stays_level() {
    let long = format!("start{}x", " ".repeat(100_000));
    let mut input = format!("{NO_MOVES}\r\n\n{long}\n").into_bytes();
    input.extend(b"\xff\xfe\n");
    input.extend(NO_MOVES.bytes());
    let ran = feed(&["moves", "-"], input);
    assert_eq!((ran.code, ran.out.as_str()), (2, "-\nerror\nerror\nerror\n-\n"));
    assert!(["line 2:", "line 3:", "line 4:", "3 of 5"].iter().all(|part| ran.err.contains(part)));
}

#[test]
fn a_stream_answers_before_its_input_ends() {
    let mut child = Command::new(env!("CARGO_BIN_EXE_queenside"))
        .args(["network", "moves", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "{NO_MOVES}").unwrap();
    let mut answer = String::new();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut answer).unwrap();
    assert_eq!(answer, "-\n");
    assert!(child.wait().unwrap().success());
}

#[test]
fn perft_is_the_same_on_every_scheduler_cutoff_and_back_end() {
    for scheduler in ["serial", "static", "rayon", "steal"] {
        for cutoff in ["0", "2", "9"] {
            let flags = ["--scheduler", scheduler, "--cutoff", cutoff, "--threads", "3"];
            assert_eq!(run(&[&["perft", "4"], &flags[..]].concat()).out, "4773960\n");
        }
    }
    for simd in Simd::available() {
        assert_eq!(run(&["perft", "4", "--simd", simd.name()]).out, "4773960\n");
    }
    assert_eq!(run(&["perft", "0"]).out, "1\n");
    assert_eq!(run(&["perft", "9", NO_MOVES]).out, "0\n");
}

#[test]
fn divide_has_a_line_for_each_first_move() {
    let ran = run(&["perft", "2", "--divide"]);
    assert_eq!(ran.out.lines().count(), 48);
    assert!(ran.out.starts_with("01 48\n") && ran.out.contains("\n34 47\n"));
    let value: Value =
        serde_json::from_str(&run(&["perft", "2", "--divide", "--json"]).out).unwrap();
    assert_eq!((&value["total"], &value["moves"]["34"]), (&json!("2268"), &json!("47")));
}

#[test]
fn perft_runs_out_of_time() {
    for extra in ["--quiet", "--divide"] {
        let ran = run(&["perft", "20", "--timeout", "50ms", extra]);
        assert_eq!((ran.code, ran.out.as_str()), (3, ""));
    }
}
