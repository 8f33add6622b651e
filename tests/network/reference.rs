//! Both checkers against tables that independent implementations agree on.

use queenside::network::{ArrayChecker, BitboardChecker, Checker, Color, Position};

use crate::support::tsv_rows;

/// Asserts that `C` finds the moves and the networks that a row of `positions.tsv` lists.
fn assert_row<C: Checker>(row: &[String]) {
    let [position, legal_moves, white_network, black_network, ..] = row else { panic!("{row:?}") };
    let position: Position = position.parse().unwrap();
    let board = C::new(&position);
    let moves: Vec<_> = board.moves().iter().map(ToString::to_string).collect();
    assert_eq!(moves.join(" "), legal_moves.trim_matches('-'), "{}: {position}", C::NAME);
    for (color, expected) in [(Color::White, white_network), (Color::Black, black_network)] {
        let network = board.network(color);
        assert_eq!(network.is_some(), expected == "yes", "{}: {color} in {position}", C::NAME);
        assert!(network.is_none_or(|path| position.is_network(color, &path)));
    }
}

/// Holds both checkers to every row of a table.
fn assert_table(file: &str, expected_rows: usize) {
    let rows = tsv_rows(file);
    assert_eq!(rows.len(), expected_rows);
    for row in rows {
        assert_row::<ArrayChecker>(&row);
        assert_row::<BitboardChecker>(&row);
    }
}

#[test]
fn stored_positions_match() {
    assert_table("tests/data/network/positions.tsv", 80);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_positions_match() {
    assert_table("../shared/data/network/positions.tsv", 400);
    assert_table("../shared/data/network/published.tsv", 48);
}
