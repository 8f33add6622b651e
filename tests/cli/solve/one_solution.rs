//! One solution of a board without constraints.

use crate::driver::{feed, run};
use crate::support::tsv_rows;

#[test]
fn a_small_board_is_drawn_and_a_large_one_listed() {
    assert_eq!(run("solve 4").output(), "·  Q  ·  ·  \n·  ·  ·  Q  \nQ  ·  ·  ·  \n·  ·  Q  ·  \n");
    let large = run("solve 100000").output();
    assert!(large.starts_with("2 4 6 ") && large.lines().count() == 1);
    assert_eq!(feed("verify -", &large).output(), "valid: N = 100000\n");
}

#[test]
fn a_solution_prints_in_each_format() {
    assert_eq!(run("solve 4 --format columns").output(), "2 4 1 3\n");
    assert_eq!(run("solve 4 --format columns --base 0").output(), "1 3 0 2\n");
    assert_eq!(run("solve 4 --format algebraic").output(), "b4 d3 a2 c1\n");
    assert_eq!(run("solve 4 --format fen").output(), "1Q2/3Q/Q3/2Q1\n");
    run("solve 28 --format algebraic").exits(0).shows(" z16 ab15 a14 ");
    let svg = run("solve 8 --queens d5 --blocked a1 --format svg").output();
    assert!(svg.starts_with("<svg ") && svg.ends_with("</svg>\n"));
    assert!(svg.contains("M0 7h1"), "the blocked square is drawn");
    // There are eight queens, and the given one is red.
    assert_eq!((svg.matches("<use ").count(), svg.matches("#b3141c").count()), (8, 1));
}

#[test]
fn boards_of_two_and_three_have_no_solution() {
    for solver in ["auto", "construct", "first", "backtrack", "sat"] {
        for size in [2, 3] {
            run(&format!("solve {size} --solver {solver}")).fails(1).says("there is no solution");
        }
    }
    run("solve 3 --solver min-conflicts").fails(3).says("unknown");
}

#[test]
fn each_seed_gives_its_own_solution_every_time() {
    for solver in ["min-conflicts", "auto", "backtrack", "sat"] {
        let solve = |seed| run(&format!("solve 70 --solver {solver} --seed {seed}")).output();
        assert!(solve(1) == solve(1) && solve(1) != solve(2), "{solver}");
    }
    let large = run("solve 200000 --solver min-conflicts").output();
    assert_eq!(feed("verify -", &large).output(), "valid: N = 200000\n");
}

/// Asserts that `--solver first` finds the published first solution of each of these sizes.
fn assert_first_solutions(sizes: std::ops::RangeInclusive<u32>) {
    for row in tsv_rows("tests/data/queens/first.tsv") {
        let (size, first) = (&row[0], &row[1]);
        if sizes.contains(&size.parse().unwrap()) && first != "-" {
            run(&format!("solve {size} --solver first --format columns")).prints(first);
        }
    }
}

#[test]
fn first_is_lexicographically_first() {
    assert_first_solutions(1..=27);
}

#[test]
#[ignore = "takes some seconds"]
fn first_is_lexicographically_first_to_33() {
    assert_first_solutions(28..=33);
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    for (arguments, cause) in [
        ("100000001", "from 0 to 100000000"),
        ("-4", "from 0 to 100000000"),
        ("eight", "is no file and no size"),
        ("8 --solver min-conflict", "did you mean 'min-conflicts'"),
        ("8 --solver construct --queens a1", "only boards without constraints"),
        ("8 --solver sat --count", "--solver backtrack"),
        ("8 --all --format svg", "one solution"),
        ("8 --queens a1,i9", "--queens, column 4: i9 is off the 8 by 8 board"),
        ("8 --blocked 3,4", "expected a square like d5"),
        ("8 --first-diagonals 2", "the puzzle lists 0"),
        ("33 --count", "the limit is 32"),
        ("5000 --format svg", "the limit is 2000"),
        ("30000 --solver backtrack", "20000"),
        ("1000 --solver sat", "250000 free squares"),
    ] {
        run(&format!("solve {arguments}")).fails(2).says(cause);
    }
}
