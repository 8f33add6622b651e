//! `verify`.

use crate::driver::{Folder, feed, run};

#[test]
fn faults_that_simple_checkers_miss_are_named() {
    let attack = "a4 (row 1, column 1) and b3 (row 2, column 2) attack each other on a diagonal";
    for (flags, placement, fault) in [
        ("", "1 2 3 4", attack),
        ("", "4 3 2 1", "on a diagonal"),
        ("", "1 1 1 1", "on a column"),
        // No two neighboring rows conflict.
        ("", "1 3 6 4 2 5", "a6 (row 1, column 1) and d3 (row 4, column 4)"),
        ("", "2 4 1", "row 2, column 4 is off the 3 by 3 board"),
        ("--puzzle 8", "1 5 8 6 3 7 2", "row 8 (rank 1) has no queen"),
        ("--puzzle 5", "2 4 1 3", "row 5"),
        ("--puzzle 4", "2 4 1 3 5", "off the 4 by 4 board"),
        ("", "2 4 1 9", "column 9 is off"),
        ("", "2 4 0 3", "column 0 is off"),
        ("--base 0", "2 4 1 3", "column 4 is off"),
        ("--base 1", "1 3 0 2", "column 0 is off"),
    ] {
        feed(&format!("verify - {flags}"), placement).exits(1).shows(fault);
    }
}

#[test]
fn rows_without_exactly_one_queen_are_named() {
    feed("verify -", ".Q..\n....\nQ...\n..Q.").exits(1).shows("row 2 (rank 3) has no queen");
    feed("verify -", "Q..Q\n....\n....\n....").exits(1).shows("on a row");
    feed("verify -", "b4 d3 a2").exits(1).shows("row 4 (rank 1) has no queen");
    feed("verify -", "b4 b4 d3 a2").exits(1).shows("two queens stand on b4");
}

#[test]
fn a_placement_is_held_to_its_puzzle() {
    let folder = Folder::new();
    let verify = |placement| folder.feed("verify - --puzzle puzzle", placement);
    for (puzzle, reason) in [
        (".#..\n....\n....\n....", "b4 (row 1, column 2) is on a blocked square"),
        ("..Q.\n....\n....\n....", "the given queen on c4 (row 1, column 3) is missing"),
    ] {
        folder.write("puzzle", puzzle);
        verify("2 4 1 3").exits(1).shows(reason);
        verify("Q").exits(1).shows("the board is 1 by 1, not 4 by 4");
        assert_eq!(verify("3 1 4 2").output(), "valid: N = 4\n");
    }
    folder.write("puzzle", "n = 4\ndiags = [[3, 0], [1, 1]]");
    verify("2 4 1 3").exits(1).shows("b4 (row 1, column 2) is on an excluded diagonal");
    folder.feed("verify - --puzzle puzzle --first-diagonals 1", "2 4 1 3").exits(0);
}

#[test]
fn a_stream_reports_each_fault_and_duplicate() {
    let run = feed("verify -", "2 4 1 3\n3 1 4 2\n1 2 3 4\nc1 a2 d3 b4\n");
    let lines: Vec<_> = run.exits(1).out.lines().collect();
    assert!(lines[0].starts_with("invalid: line 3: "));
    assert_eq!(lines[1], "duplicate: line 4 repeats the placement of line 1");
    assert_eq!(lines[2], "4 placements: 2 right, 1 invalid, 1 duplicate");
}

#[test]
fn broken_streams_are_never_valid() {
    run("verify -").fails(2).says("there is no board");
    feed("verify -", "\n").fails(2).says("there is no board");
    feed("verify -", "2 4 1 3\nerror: out of time\n").fails(2).says("line 2, column 1");
    feed("verify -", "case1\nQ\n\ncase2\n")
        .fails(2)
        .says("line 4, column 1: this case has no board");
    run("verify no-such-file").fails(2).says("no-such-file");
}

#[test]
fn a_closed_pipe_does_not_change_exit_code_1() {
    let folder = Folder::new();
    folder.write("wrong", "1 2 3 4");
    for line in ["verify wrong", "solve 8 --queens a1,b2 --count", "network check start 70"] {
        folder.run_into_closed_pipe(line).exits(1);
    }
}

#[test]
fn a_right_board_in_an_unusual_dress_is_valid_or_refused_but_never_invalid() {
    let folder = Folder::with_faults(&["digit-queens.txt", "shown-twice.txt", "colored.txt"]);
    folder.run("verify digit-queens.txt").fails(2).says("--from");
    folder.run("verify shown-twice.txt").exits(1).shows("--from");
    folder.run("verify shown-twice.txt --from grid").prints("valid: N = 5");
    folder.run("verify colored.txt").prints("valid: N = 4");
}
