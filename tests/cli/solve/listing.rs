//! `solve N --all`.

use std::io::{BufRead, BufReader};

use crate::driver::{Folder, Run, feed, run};

#[test]
fn each_solution_is_a_numbered_grid() {
    let expected = "case1\n·  Q  ·  ·  \n·  ·  ·  Q  \nQ  ·  ·  ·  \n·  ·  Q  ·  \n\n\
                    case2\n·  ·  Q  ·  \nQ  ·  ·  ·  \n·  ·  ·  Q  \n·  Q  ·  ·  \n\n";
    assert_eq!(run("solve 4 --all").output(), expected);
    assert_eq!(run("solve 0 --all").output(), "case1\n\n");
    assert_eq!(feed("verify -", "case1\n\n").output(), "valid: N = 0\n");
    run("solve 3 --all").fails(1).says("no solution");
}

#[test]
fn every_format_lists_all_solutions_and_reads_back() {
    for format in ["grid", "columns", "algebraic", "fen"] {
        let listing = run(&format!("solve 8 --all --format {format}")).output();
        assert_eq!(feed("verify -", &listing).output(), "valid: 92 distinct placements, N = 8\n");
    }
    assert!(run("solve 9 --all --format columns").output().lines().is_sorted());
}

#[test]
fn fundamental_keeps_one_of_each_class() {
    for (size, classes) in [(0, 1), (1, 1), (4, 1), (5, 2), (6, 1), (7, 6), (8, 12), (12, 1787)] {
        let listing = run(&format!("solve {size} --all --fundamental --format columns")).output();
        assert_eq!(listing.lines().count(), classes);
    }
    assert_eq!(run("solve 10 --count --fundamental").output(), "92\n");
    assert_eq!(run("solve 10 --count --fundamental --max 100").output(), "92\n");
}

#[test]
fn max_stops_early() {
    let two = run("solve 8 --all --max 2 --format columns").output();
    assert_eq!(two, "1 5 8 6 3 7 2 4\n1 6 8 3 7 4 2 5\n");
    assert_eq!(run("solve 26 --all --max 3 --format fen").output().lines().count(), 3);
    assert_eq!(run("solve 200 --queens a1 --count --max 5").output(), "5\n");
}

#[test]
fn a_timeout_leaves_only_whole_boards() {
    let listing = run("solve 16 --all --format columns --timeout 100ms");
    assert!(listing.exits(3).out.lines().all(|line| line.split(' ').count() == 16));
}

#[test]
fn a_closed_pipe_ends_an_endless_listing_quietly() {
    let folder = Folder::new();
    let mut child = folder.start("-q solve 20 --all");
    // The reader is dropped after one line, which closes the pipe as `head -1` does.
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first, "case1");
    assert_eq!(Run::wait_for(child).exits(0).err, "");
}
