//! `queenside verify`.

use crate::{file, output, refused, run};

#[track_caller]
fn rejected(flags: &str, input: &str, reason: &str) {
    let ran = run(&format!("verify - {flags}"), input);
    assert!(ran.code == 1 && ran.out.contains(reason), "{input}: {}{}", ran.out, ran.err);
}

#[test]
fn the_faults_of_public_checkers_are_caught() {
    rejected(
        "",
        "1 2 3 4",
        "a4 (row 1, column 1) and b3 (row 2, column 2) attack each other on a diagonal",
    );
    rejected("", "4 3 2 1", "on a diagonal");
    rejected("", "1 1 1 1", "on a column");
    // No two neighboring rows conflict.
    rejected("", "1 3 6 4 2 5", "a6 (row 1, column 1) and d3 (row 4, column 4)");
    rejected("", "2 4 1", "row 2, column 4 is off the 3 by 3 board");
    rejected("--puzzle 8", "1 5 8 6 3 7 2", "row 8 (rank 1) has no queen");
    rejected("--puzzle 5", "2 4 1 3", "row 5");
    rejected("--puzzle 4", "2 4 1 3 5", "off the 4 by 4 board");
    rejected("", "2 4 1 9", "column 9 is off");
    rejected("", "2 4 0 3", "column 0 is off");
    rejected("--base 0", "2 4 1 3", "column 4 is off");
    rejected("--base 1", "1 3 0 2", "column 0 is off");
}

#[test]
fn rows_without_exactly_one_queen_are_named() {
    rejected("", ".Q..\n....\nQ...\n..Q.", "row 2 (rank 3) has no queen");
    rejected("", "Q..Q\n....\n....\n....", "on a row");
    rejected("", "b4 d3 a2", "row 4 (rank 1) has no queen");
    rejected("", "b4 b4 d3 a2", "two queens stand on b4");
}

#[test]
fn a_placement_is_held_to_its_puzzle() {
    for (puzzle, reason) in [
        (".#..\n....\n....\n....", "b4 (row 1, column 2) is on a blocked square"),
        ("..Q.\n....\n....\n....", "the given queen on c4 (row 1, column 3) is missing"),
    ] {
        let puzzle = file(puzzle);
        let flags = format!("--puzzle '{}'", puzzle.path().display());
        rejected(&flags, "2 4 1 3", reason);
        rejected(&flags, "Q", "the board is 1 by 1, not 4 by 4");
        assert_eq!(output(&format!("verify - {flags}"), "3 1 4 2"), "valid: N = 4\n");
    }
    let puzzle = file("n = 4\ndiags = [[3, 0], [1, 1]]");
    let flags = format!("--puzzle '{}'", puzzle.path().display());
    rejected(&flags, "2 4 1 3", "b4 (row 1, column 2) is on an excluded diagonal");
    output(&format!("verify - {flags} --first-diagonals 1"), "2 4 1 3");
}

#[test]
fn a_stream_reports_each_fault_and_duplicate() {
    let ran = run("verify -", "2 4 1 3\n3 1 4 2\n1 2 3 4\nc1 a2 d3 b4\n");
    let lines: Vec<_> = ran.out.lines().collect();
    assert!(ran.code == 1 && lines[0].starts_with("invalid: line 3: "));
    assert_eq!(lines[1], "duplicate: line 4 repeats the placement of line 1");
    assert_eq!(lines[2], "4 placements: 2 right, 1 invalid, 1 duplicate");
}

#[test]
fn broken_streams_are_never_valid() {
    refused("verify -", "", 2, "there is no board");
    refused("verify -", "\n", 2, "there is no board");
    refused("verify -", "2 4 1 3\nerror: out of time\n", 2, "line 2, column 1");
    refused("verify -", "case1\nQ\n\ncase2\n", 2, "line 4, column 1: this case has no board");
    refused("verify no-such-file", "", 2, "no-such-file");
}

#[test]
fn a_closed_pipe_does_not_turn_no_into_yes() {
    let wrong = file("1 2 3 4");
    for arguments in [
        &["verify", wrong.path().to_str().unwrap()][..],
        &["solve", "8", "--queens", "a1,b2", "--count"],
        &["network", "check", "start", "70"],
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_queenside"));
        let ended = command.args(arguments).stdout(closed).output().unwrap();
        assert_eq!(ended.status.code(), Some(1), "{arguments:?}");
    }
}
