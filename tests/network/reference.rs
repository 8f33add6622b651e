//! Both checkers against tables that independent implementations agree on.

use std::path::Path;

use queenside::network::{ArrayChecker, BitboardChecker, Checker, Color, Position};

use crate::support::run;

fn rows(file: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

fn agrees<C: Checker>(row: &[String]) {
    let position: Position = row[0].parse().unwrap();
    let board = C::new(&position);
    let moves: Vec<_> = board.moves().iter().map(ToString::to_string).collect();
    assert_eq!(moves.join(" "), row[1].trim_matches('-'), "{}: {position}", C::NAME);
    for (color, expected) in [(Color::White, &row[2]), (Color::Black, &row[3])] {
        let network = board.network(color);
        assert_eq!(network.is_some(), expected == "yes", "{}: {color} in {position}", C::NAME);
        assert!(network.is_none_or(|path| position.is_network(color, &path)));
    }
}

fn check_positions(file: &str, expected_rows: usize) {
    let rows = rows(file);
    assert_eq!(rows.len(), expected_rows);
    for row in rows {
        agrees::<ArrayChecker>(&row);
        agrees::<BitboardChecker>(&row);
    }
}

#[test]
fn positions() {
    check_positions("tests/data/network/positions.tsv", 80);
}

#[test]
#[ignore = "needs ../shared"]
fn all_shared_positions() {
    check_positions("../shared/data/network/positions.tsv", 400);
    check_positions("../shared/data/network/published.tsv", 48);
}

#[test]
fn perft() {
    let rows = rows("tests/data/network/perft.tsv");
    assert_eq!(rows.len(), 29);
    for row in rows {
        for solver in ["array", "bitboard"] {
            let ran = run(&["perft", &row[1], &row[0], "--solver", solver]);
            assert_eq!(ran.out.trim(), row[2], "{solver}: {row:?}: {}", ran.err);
        }
    }
}
