//! Building positions, and running the program.

use std::process::Output;

use assert_cmd::Command;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use queenside::network::{BitboardChecker, Checker, Color, Move, Position, Square, SquareSet};

/// White, to move, has no square for a ninth chip.
pub const NO_MOVES: &str =
    ".B.B.B../......../.WW..WW./...B..../....B.../.WW..WW./......../.B.B.B.. w";

/// White has five chips of a network, and a chip in its right goal completes it.
pub fn white_threatens(mover: Color) -> String {
    position("02 22 24 44 43", "10 30 16 56 66", mover).to_string()
}

pub fn mv(text: &str) -> Move {
    text.parse().unwrap()
}

/// Squares by name, with spaces between.
pub fn squares(names: &str) -> SquareSet {
    names.split_whitespace().map(|name| mv(name).to()).collect()
}

pub fn position(white: &str, black: &str, mover: Color) -> Position {
    Position::new(squares(white), squares(black), mover).unwrap()
}

pub fn all_squares() -> impl Iterator<Item = Square> {
    (0..64).filter_map(|index| Square::new(index / 8, index % 8))
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, failure_persistence: None, rng_seed: RngSeed::Fixed(61), ..Config::default() }
}

/// Any valid position, reachable or not; in half of them a side has all ten chips.
pub fn any_position() -> impl Strategy<Value = Position> {
    let order = Just(all_squares().collect::<Vec<_>>()).prop_shuffle();
    (order, 0..20u32, 0..20u32, any::<bool>()).prop_map(|(order, whites, blacks, white_moves)| {
        let mover = if white_moves { Color::White } else { Color::Black };
        let (mut white, mut black) = (SquareSet::EMPTY, SquareSet::EMPTY);
        for chip in order.into_iter().map(SquareSet::from) {
            if white.len() < whites && Position::new(white | chip, black, mover).is_ok() {
                white |= chip;
            } else if black.len() < blacks && Position::new(white, black | chip, mover).is_ok() {
                black |= chip;
            }
        }
        Position::new(white, black, mover).unwrap()
    })
}

/// The moves of a random game, which goes on past any network.
pub fn any_game() -> impl Strategy<Value = Vec<Move>> {
    prop::collection::vec(any::<prop::sample::Index>(), 60).prop_map(|choices| {
        let mut board = BitboardChecker::new(&Position::START);
        let play = |choice: prop::sample::Index| {
            let moves = board.moves();
            (!moves.is_empty()).then(|| *choice.get(&moves)).inspect(|&mv| board.make(mv))
        };
        choices.into_iter().map_while(play).collect()
    })
}

/// What `queenside network` did.
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

pub fn run(args: &[&str]) -> Ran {
    feed(args, "")
}

pub fn feed(args: &[&str], input: impl Into<Vec<u8>>) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_queenside"));
    let Output { status, stdout, stderr } =
        command.arg("network").args(args).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: status.code().unwrap(), out: text(stdout), err: text(stderr) }
}
