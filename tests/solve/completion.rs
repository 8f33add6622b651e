//! Boards with constraints.

use queenside::queens::{Answer, Completion, Placement, Puzzle};
use queenside::{Selection, Verdict, Workload};

use crate::{file, output, refused, rows, run};

const CSPLIB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/queens/csplib");

/// The `row,column` pairs of the table as squares of a chessboard.
fn squares(pairs: &str) -> String {
    let name = |pair: &str| {
        let (row, column) = pair.split_once(',')?;
        Some(format!(
            "{}{},",
            char::from(b'a' + column.parse::<u8>().ok()?),
            8 - row.parse::<u8>().ok()?
        ))
    };
    pairs.split(' ').filter_map(name).collect()
}

#[test]
fn published_puzzles_have_their_counts() {
    for row in rows(include_str!("../data/queens/puzzles.tsv")) {
        let solve =
            format!("solve 8 --queens '{}' --blocked '{}'", squares(row[2]), squares(row[3]));
        assert_eq!(output(&format!("{solve} --count"), "").trim_end(), row[4]);
        let listing = output(&format!("{solve} --all --format fen"), "");
        assert_eq!(listing.lines().count().to_string(), row[4]);
    }
}

#[test]
fn a_loose_count_is_right_on_every_scheduler() {
    // Q(12) is 14200, and 500 solutions have a queen in a given corner.
    for scheduler in ["serial", "static", "rayon", "steal"] {
        let count = format!("solve 12 --blocked a1 --count --scheduler {scheduler}");
        assert_eq!(output(&count, ""), "13700\n");
    }
    assert_eq!(output("solve 12 --queens a1 --count --simd portable", ""), "500\n");
}

#[test]
fn all_kinds_of_constraint_work_together_on_a_large_board() {
    let puzzle = file("n = 3000\ninit = [[0,1],[7,900]]\nblocks = [[2,4]]\ndiags = [[2999,0]]");
    for solver in ["auto", "backtrack", "min-conflicts"] {
        let path = puzzle.path().display();
        let solution = output(&format!("solve '{path}' --solver {solver}"), "");
        assert_eq!(output(&format!("verify - --puzzle '{path}'"), &solution), "valid: N = 3000\n");
    }
    assert!(output("solve 100000 --queens c100000 --blocked a1", "").starts_with("3 "));
}

#[test]
fn given_queens_that_break_a_rule_are_named() {
    let named = "d4 (row 5, column 4) and a1 (row 8, column 1) attack each other";
    refused("solve 8 --queens a1,d4", "", 1, named);
    refused("solve 8 --queens a1 --blocked a1", "", 1, "a1 (row 8, column 1) is on a blocked");
    refused("solve -", "letting n = 8 letting init = [[0,0],[0,5]]", 1, "f8 (row 0, column 5)");
}

#[test]
fn running_out_of_time_is_not_unsatisfiable() {
    // Too many rows for too few columns: search alone never sees it.
    let board = format!("{}{}\n", "#".repeat(30), ".".repeat(30)).repeat(31)
        + &format!("{}\n", ".".repeat(60)).repeat(29);
    for solver in ["backtrack", "sat", "first"] {
        refused(&format!("solve - --solver {solver} --timeout 200ms"), &board, 3, "out of time");
    }
    refused("solve - --solver min-conflicts", &board, 3, "unknown");
    refused("solve -", &board, 1, "unsatisfiable");
}

#[test]
fn the_workload_names_its_cases_and_judges_answers() {
    let names = |selection: &Selection| -> Vec<String> {
        Completion::default()
            .cases(selection)
            .unwrap()
            .iter()
            .map(|case| case.name().into())
            .collect()
    };
    let mut selection = Selection::default();
    (selection.sizes, selection.seed) = (Some(vec![20]), Some(5));
    assert_eq!(names(&selection)[..2], ["blocked-20-seed5", "blocked-20-seed6"]);
    let cases = Completion::default().cases(&selection).unwrap();
    assert_eq!(cases[0].load().unwrap(), cases[0].load().unwrap());

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("d.param"), "n = 4\ndiags = [[1,1],[2,1]]").unwrap();
    let mut selection = Selection::default();
    selection.puzzles = vec![folder.path().join("d.param:0..1"), folder.path().join("d.param")];
    assert_eq!(names(&selection), ["d:0", "d:1", "d"]);

    let judge = |answer| Completion::default().check(&Puzzle::new(4).unwrap(), &answer);
    assert_eq!(judge(Answer::Found(Placement::new(vec![1, 3, 0, 2]))), Verdict::Right);
    assert!(matches!(judge(Answer::Found(Placement::new(vec![1, 3, 0]))), Verdict::Wrong(_)));
    assert_eq!(judge(Answer::Unknown), Verdict::GaveUp);
}

#[test]
fn bench_counts_what_each_solver_settles() {
    let (solvable, hopeless) = (file("n = 8\nd5 b4"), file("n = 4\na1"));
    let (solvable, hopeless) = (solvable.path().display(), hopeless.path().display());
    let bench = format!("bench completion --budget 1ms --puzzles '{solvable}' '{hopeless}'");
    let report = output(&bench, "");
    for (solver, solved) in [("backtrack", "2/2"), ("sat", "2/2"), ("min-conflicts", "1/2")] {
        let is_its_row = |line: &str| line.split_whitespace().take(2).eq([solver, solved]);
        assert!(report.lines().any(is_its_row), "{report}");
    }
}

#[test]
#[ignore = "needs the CSPLib files in ../shared"]
fn csplib_files_are_settled_as_published() {
    let settles = |path: &str, flags: &str, is_satisfiable: bool| {
        let ran = run(&format!("solve '{path}' {flags}"), "");
        assert_eq!(ran.code, i32::from(!is_satisfiable), "{path} {flags}: {}", ran.err);
        if is_satisfiable {
            output(&format!("verify - --puzzle '{path}' {flags}"), &ran.out);
        }
    };
    for folder in ["blocked", "completion", "diagonals"] {
        let table = std::fs::read_to_string(format!("{CSPLIB}/{folder}/expected.tsv")).unwrap();
        for row in rows(&table) {
            let path = format!("{CSPLIB}/{folder}/{}", row[0]);
            let number_after = |words: &str| -> Option<u32> {
                row[3].split_once(words)?.1.split([' ', ';']).next()?.parse().ok()
            };
            settles(&path, "", row[2] == "sat");
            if let Some(count) = number_after("exhaustive count ") {
                assert_eq!(output(&format!("solve '{path}' --count"), ""), format!("{count}\n"));
            }
            let is_quick = row[2] == "unsat" && row[1].parse::<u32>().unwrap() <= 18;
            if let Some(prefix) = number_after("longest sat prefix ").filter(|_| is_quick) {
                settles(&path, &format!("--first-diagonals {prefix}"), true);
                settles(&path, &format!("--first-diagonals {}", prefix + 1), false);
            }
        }
    }
}

#[test]
fn an_assumed_size_is_warned_of() {
    for (title, is_assumed) in [("N = 12 queens", true), ("size = 12", true), ("n = 8", false)] {
        let ran = run("solve - --count", &format!("{title}\nd5 b4"));
        assert_eq!((ran.out.as_str(), ran.err.contains("8 is assumed")), ("2\n", is_assumed));
    }
}
