//! What both the command-line tests and the tests of the Network library use.

use std::fs;
use std::path::Path;

use queenside::network::{Color, Move, Position, SquareSet};

/// The rows of a tab-separated table, without its header. `file` is relative to the repository.
pub fn tsv_rows(file: &str) -> Vec<Vec<String>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{file}: {error}"));
    text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

/// The Network move with this name, like `34` or `34-52`.
pub fn mv(name: &str) -> Move {
    name.parse().unwrap()
}

/// The Network squares with these names, like `02 22 24`.
pub fn squares(names: &str) -> SquareSet {
    names.split_whitespace().map(|name| mv(name).to()).collect()
}

/// The Network position with each side's chips on the named [`squares`].
pub fn position(white: &str, black: &str, mover: Color) -> Position {
    Position::new(squares(white), squares(black), mover).unwrap()
}
