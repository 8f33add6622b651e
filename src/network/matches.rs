//! The games of a match: the engine against a weaker player, to measure its strength.

use oorandom::Rand32;

use super::engine::{self, Player};
use super::status::Ending;
use super::{BitboardChecker, Color, seeded};
use crate::{Context, Error};

/// The seed chooses each side's first move, so that the games differ.
const OPENING_PLIES: u32 = 2;
/// A game that is still going after this many moves is abandoned, and counts as a draw.
pub(crate) const LONGEST_GAME: usize = 300;

/// Who plays against the engine.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Opponent {
    /// Plays any legal move.
    Random,
    /// The engine itself at this depth, on one thread.
    Depth(u32),
}

/// How a game went for the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GameResult {
    Won,
    Drew,
    Lost,
}

/// One game of a match, after it has been played.
pub(crate) struct MatchGame {
    /// The side that the engine took: White for odd seeds.
    pub(crate) color: Color,
    pub(crate) result: GameResult,
    /// `None` if the game was abandoned.
    pub(crate) ending: Option<Ending>,
    /// The moves of both sides.
    pub(crate) moves: usize,
}

/// Plays the game with this seed.
pub(crate) fn play_game(
    seed: u64,
    engine: &Player,
    opponent: Opponent,
) -> Result<MatchGame, Error> {
    let color = if seed % 2 == 1 { Color::White } else { Color::Black };
    let serial = Context::builder().threads(1).build()?;
    let mut random = Rand32::new(seed);
    let mut game = seeded::random_game(OPENING_PLIES, &mut random);
    while game.ending().is_none() && game.history().len() < LONGEST_GAME {
        let position = game.position();
        let mv = match opponent {
            _ if position.mover() == color => engine.choose_move(&game)?,
            Opponent::Random => {
                seeded::random_move(position, &mut random).expect("the game is not over")
            }
            Opponent::Depth(depth) => {
                engine::search::<BitboardChecker>(&game, depth, &serial)?.best_move()
            }
        };
        game.play(mv);
    }
    let result = match game.ending().and_then(Ending::win) {
        Some((winner, _)) if winner == color => GameResult::Won,
        Some(_) => GameResult::Lost,
        None => GameResult::Drew,
    };
    Ok(MatchGame { color, result, ending: game.ending(), moves: game.history().len() })
}
