//! Both checkers against tables that independent implementations agree on.

use queenside::network::{ArrayChecker, BitboardChecker, Checker, Color, Position};

use crate::support::tsv_rows;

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
    let rows = tsv_rows(file);
    assert_eq!(rows.len(), expected_rows);
    for row in rows {
        agrees::<ArrayChecker>(&row);
        agrees::<BitboardChecker>(&row);
    }
}

#[test]
fn stored_positions_match() {
    check_positions("tests/data/network/positions.tsv", 80);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_positions_match() {
    check_positions("../shared/data/network/positions.tsv", 400);
    check_positions("../shared/data/network/published.tsv", 48);
}
