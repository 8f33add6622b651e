//! Boards with constraints.

use crate::driver::{Folder, feed, run};
use crate::support::tsv_rows;

/// Benchmark instances from CSPLib, which are not in the repository.
const CSPLIB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/queens/csplib");

/// The table's squares as a chessboard names them: `3,3 4,1` gives `d5,b4,`, and `-` gives none.
fn chess_names(pairs: &str) -> String {
    let mut names = String::new();
    for (row, column) in pairs.split(' ').filter_map(|pair| pair.split_once(',')) {
        let file = char::from(b'a' + column.parse::<u8>().unwrap());
        let rank = 8 - row.parse::<u8>().unwrap();
        names += &format!("{file}{rank},");
    }
    names
}

#[test]
fn published_puzzles_have_their_counts() {
    for row in tsv_rows("tests/data/queens/puzzles.tsv") {
        let [_name, _n, queens, blocked, count, ..] = &row[..] else { panic!("{row:?}") };
        let (queens, blocked) = (chess_names(queens), chess_names(blocked));
        let solve = format!("solve 8 --queens '{queens}' --blocked '{blocked}'");
        run(&format!("{solve} --count")).prints(count);
        let listing = run(&format!("{solve} --all --format fen")).output();
        assert_eq!(&listing.lines().count().to_string(), count);
    }
}

#[test]
fn a_count_with_few_constraints_is_right_on_every_scheduler() {
    // Q(12) is 14200, and 500 solutions have a queen in a given corner.
    for scheduler in ["serial", "static", "rayon", "steal"] {
        let count = format!("solve 12 --blocked a1 --count --scheduler {scheduler}");
        assert_eq!(run(&count).output(), "13700\n");
    }
    assert_eq!(run("solve 12 --queens a1 --count --simd portable").output(), "500\n");
}

#[test]
fn all_kinds_of_constraint_work_together_on_a_large_board() {
    let folder = Folder::new();
    let puzzle = "n = 3000\ninit = [[0,1],[7,900]]\nblocks = [[2,4]]\ndiags = [[2999,0]]";
    folder.write("puzzle", puzzle);
    for solver in ["auto", "backtrack", "min-conflicts"] {
        let solution = folder.run(&format!("solve puzzle --solver {solver}")).output();
        assert_eq!(folder.feed("verify - --puzzle puzzle", solution).output(), "valid: N = 3000\n");
    }
    assert!(run("solve 100000 --queens c100000 --blocked a1").output().starts_with("3 "));
}

#[test]
fn given_queens_that_break_a_rule_are_named() {
    let named = "d4 (row 5, column 4) and a1 (row 8, column 1) attack each other";
    run("solve 8 --queens a1,d4").fails(1).says(named);
    run("solve 8 --queens a1 --blocked a1").fails(1).says("a1 (row 8, column 1) is on a blocked");
    let from_csplib = "letting n = 8 letting init = [[0,0],[0,5]]";
    feed("solve -", from_csplib).fails(1).says("f8 (row 0, column 5)");
}

#[test]
fn running_out_of_time_is_not_unsatisfiable() {
    // 31 rows share 30 free columns. Counting shows that there is no solution, as `auto` does,
    // but a search would take far too long to find that out.
    let board = format!("{}{}\n", "#".repeat(30), ".".repeat(30)).repeat(31)
        + &format!("{}\n", ".".repeat(60)).repeat(29);
    for solver in ["backtrack", "sat", "first"] {
        let solve = format!("solve - --solver {solver} --timeout 200ms");
        feed(&solve, &board).fails(3).says("out of time");
    }
    feed("solve - --solver min-conflicts", &board).fails(3).says("unknown");
    feed("solve -", &board).fails(1).says("unsatisfiable");
}

#[test]
fn bench_counts_the_puzzles_that_each_solver_decides() {
    let folder = Folder::new();
    folder.write("solvable", "n = 8\nd5 b4");
    folder.write("unsolvable", "n = 4\na1");
    let report = folder.run("bench completion --budget 1ms --puzzles solvable unsolvable").output();
    for (solver, solved) in [("backtrack", "2/2"), ("sat", "2/2"), ("min-conflicts", "1/2")] {
        let is_its_row = |line: &str| line.split_whitespace().take(2).eq([solver, solved]);
        assert!(report.lines().any(is_its_row), "{report}");
    }
}

#[test]
#[ignore = "needs the CSPLib files in ../shared"]
fn shared_csplib_files_have_their_published_answers() {
    let assert_answer = |path: &str, flags: &str, is_satisfiable: bool| {
        let solved = run(&format!("solve '{path}' {flags}"));
        solved.exits(if is_satisfiable { 0 } else { 1 });
        if is_satisfiable {
            feed(&format!("verify - --puzzle '{path}' {flags}"), &solved.out).exits(0);
        }
    };
    for folder in ["blocked", "completion", "diagonals"] {
        for row in tsv_rows(&format!("{CSPLIB}/{folder}/expected.tsv")) {
            let [file, n, result, notes, ..] = &row[..] else { panic!("{row:?}") };
            let path = format!("{CSPLIB}/{folder}/{file}");
            assert_answer(&path, "", result == "sat");

            // The notes read like `...; exhaustive count 3; longest sat prefix 9 of 12`.
            let number_after = |words: &str| -> Option<u32> {
                notes.split_once(words)?.1.split([' ', ';']).next()?.parse().ok()
            };
            if let Some(count) = number_after("exhaustive count ") {
                assert_eq!(run(&format!("solve '{path}' --count")).output(), format!("{count}\n"));
            }
            // One more excluded diagonal than the longest prefix leaves no solution.
            let is_quick = result == "unsat" && n.parse::<u32>().unwrap() <= 18;
            if is_quick && let Some(prefix) = number_after("longest sat prefix ") {
                assert_answer(&path, &format!("--first-diagonals {prefix}"), true);
                assert_answer(&path, &format!("--first-diagonals {}", prefix + 1), false);
            }
        }
    }
}

#[test]
fn an_assumed_size_is_warned_of() {
    for (title, is_assumed) in [("N = 12 queens", true), ("size = 12", true), ("n = 8", false)] {
        let run = feed("solve - --count", format!("{title}\nd5 b4"));
        assert_eq!((run.out.as_str(), run.err.contains("8 is assumed")), ("2\n", is_assumed));
    }
}

#[test]
fn each_puzzle_file_is_a_case_with_a_name_of_its_own() {
    let folder = Folder::new();
    for file in ["p", "p.param", "a/q.param", "b/q.param", "r.param"] {
        folder.write(file, "n = 4");
    }
    let bench = "bench completion --solver backtrack --max-samples 1 --out out";
    folder.run(&format!("{bench} --puzzles p p.param a/q.param b/q.param r.param p")).exits(0);
    let mut cases: Vec<_> = folder.samples("out").iter().map(|row| row["case"].clone()).collect();
    cases.sort();
    assert_eq!(cases, ["a/q", "b/q", "p", "p.param", "r"]);
}
