//! Random positions and games, for property tests.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use queenside::network::{BitboardChecker, Checker, Color, Move, Position, Square, SquareSet};

/// The 64 squares, in order.
pub fn all_squares() -> impl Iterator<Item = Square> {
    (0..64).filter_map(|index| Square::new(index / 8, index % 8))
}

/// Settings for trying this many cases, which are the same in every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, failure_persistence: None, rng_seed: RngSeed::Fixed(61), ..Config::default() }
}

/// Any valid position, reachable or not; each side has all ten chips about half the time.
pub fn any_position() -> impl Strategy<Value = Position> {
    let order = Just(all_squares().collect::<Vec<_>>()).prop_shuffle();
    (order, 0..20u32, 0..20u32, any::<bool>()).prop_map(|(order, whites, blacks, white_moves)| {
        let mover = if white_moves { Color::White } else { Color::Black };
        let (mut white, mut black) = (SquareSet::EMPTY, SquareSet::EMPTY);
        // Each square in turn gets a chip of the first side that wants one and may stand there.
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
        let mut game = Vec::new();
        for choice in choices {
            let moves = board.moves();
            if moves.is_empty() {
                break;
            }
            let mv = *choice.get(&moves);
            board.make(mv);
            game.push(mv);
        }
        game
    })
}
