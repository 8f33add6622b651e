//! Random moves and positions for the benchmarks and for matches.
//!
//! Stored results name only their seed, so what a seed gives must never change.

use oorandom::Rand32;

use super::game::Game;
use super::{BitboardChecker, Checker, Move, Position};

/// One of `items` at random, unless there is none.
pub(crate) fn pick<T: Copy>(items: &[T], random: &mut Rand32) -> Option<T> {
    (!items.is_empty()).then(|| items[random.rand_range(0..items.len() as u32) as usize])
}

/// A random legal move, if there is one.
pub(crate) fn random_move(position: &Position, random: &mut Rand32) -> Option<Move> {
    pick(&BitboardChecker::new(position).moves(), random)
}

/// The position after `plies` random moves, played on past any network.
pub(crate) fn random_position(plies: u32, random: &mut Rand32) -> Position {
    (0..plies).fold(Position::START, |position, _| {
        random_move(&position, random).map_or(position, |mv| position.after(mv))
    })
}

/// A random game, which stops when it is over or after `plies` moves.
pub(crate) fn random_game(plies: u32, random: &mut Rand32) -> Game {
    let mut game = Game::new(Position::START);
    for _ in 0..plies {
        match random_move(game.position(), random) {
            Some(mv) if game.ending().is_none() => game.play(mv),
            _ => break,
        }
    }
    game
}

/// A position after `plies` random moves, in a game that is not over.
pub(crate) fn unfinished_position(plies: u32, random: &mut Rand32) -> Position {
    loop {
        let game = random_game(plies, random);
        if game.ending().is_none() {
            return *game.position();
        }
    }
}
