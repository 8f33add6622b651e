//! Seeded games between the engine and a weaker player, to measure its strength.

use oorandom::Rand32;

use super::game::Game;
use super::{BitboardChecker, Color, Move, engine, seeded};
use crate::{Context, Error};

/// The seed chooses each side's first move, so that no two games need be alike.
const OPENING_PLIES: u32 = 2;
/// A game that is still going after this many moves is abandoned.
pub(crate) const LONGEST_GAME: usize = 300;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Opponent {
    Random,
    /// The engine itself at this depth, on one thread.
    Depth(u32),
}

/// The side that the engine takes: White for odd seeds.
pub(crate) fn engine_color(seed: u64) -> Color {
    if seed % 2 == 1 { Color::White } else { Color::Black }
}

/// Plays one game, in which `think` chooses the engine's moves.
pub(crate) fn play(
    seed: u64,
    opponent: Opponent,
    mut think: impl FnMut(&Game) -> Result<Move, Error>,
) -> Result<Game, Error> {
    let serial = Context::builder().threads(1).build()?;
    let mut random = Rand32::new(seed);
    let mut game = seeded::random_game(OPENING_PLIES, &mut random);
    while game.ending().is_none() && game.history().len() < LONGEST_GAME {
        let position = game.position();
        let mv = match opponent {
            _ if position.mover() == engine_color(seed) => think(&game)?,
            Opponent::Random => {
                seeded::random_move(position, &mut random).expect("the game is not over")
            }
            Opponent::Depth(depth) => {
                engine::search::<BitboardChecker>(&game, depth, &serial)?.best()
            }
        };
        game.play(mv);
    }
    Ok(game)
}
