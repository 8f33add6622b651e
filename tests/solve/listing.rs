//! `solve N --all`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::{output, refused, run};

#[test]
fn the_grid_is_the_classic_listing() {
    let expected = "case1\n·  Q  ·  ·  \n·  ·  ·  Q  \nQ  ·  ·  ·  \n·  ·  Q  ·  \n\n\
                    case2\n·  ·  Q  ·  \nQ  ·  ·  ·  \n·  ·  ·  Q  \n·  Q  ·  ·  \n\n";
    assert_eq!(output("solve 4 --all", ""), expected);
    assert_eq!(output("solve 0 --all", ""), "case1\n\n");
    assert_eq!(output("verify -", "case1\n\n"), "valid: N = 0\n");
    refused("solve 3 --all", "", 1, "no solution");
}

#[test]
fn every_format_lists_all_solutions_and_reads_back() {
    for format in ["grid", "columns", "algebraic", "fen"] {
        let listing = output(&format!("solve 8 --all --format {format}"), "");
        assert_eq!(output("verify -", &listing), "valid: 92 distinct placements, N = 8\n");
    }
    assert!(output("solve 9 --all --format columns", "").lines().is_sorted());
}

#[test]
fn fundamental_keeps_one_of_each_class() {
    for (size, classes) in [(0, 1), (1, 1), (4, 1), (5, 2), (6, 1), (7, 6), (8, 12), (12, 1787)] {
        let listing = output(&format!("solve {size} --all --fundamental --format columns"), "");
        assert_eq!(listing.lines().count(), classes);
    }
    assert_eq!(output("solve 10 --count --fundamental", ""), "92\n");
    assert_eq!(output("solve 10 --count --fundamental --max 100", ""), "92\n");
}

#[test]
fn max_stops_early() {
    let two = output("solve 8 --all --max 2 --format columns", "");
    assert_eq!(two, "1 5 8 6 3 7 2 4\n1 6 8 3 7 4 2 5\n");
    assert_eq!(output("solve 26 --all --max 3 --format fen", "").lines().count(), 3);
    assert_eq!(output("solve 200 --queens a1 --count --max 5", ""), "5\n");
}

#[test]
fn a_timeout_leaves_only_whole_boards() {
    let ran = run("solve 16 --all --format columns --timeout 100ms", "");
    assert_eq!(ran.code, 3);
    assert!(ran.out.lines().all(|line| line.split(' ').count() == 16));
}

#[test]
fn a_closed_pipe_ends_an_endless_listing_quietly() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_queenside"));
    command.args(["-q", "solve", "20", "--all"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((first.as_str(), ended.status.code(), ended.stderr), ("case1", Some(0), vec![]));
}
