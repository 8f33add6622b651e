//! `queenside network match`.

use std::time::Duration;

use super::options::{self, EngineOptions, SearchLimit};
use crate::cli::{Globals, Outcome, output, values};
use crate::network::matches::{self, GameResult, LONGEST_GAME, MatchGame, Opponent};
use crate::{Error, Interrupt};

const DEFAULT_LIMIT: SearchLimit = SearchLimit::Time(Duration::from_millis(50));

#[derive(clap::Args)]
#[command(after_help = "--depth and --timeout bound each move; with neither, a move takes 50ms.")]
pub(super) struct Args {
    /// 'random', or the depth to which the same engine searches for the other side
    #[arg(value_parser = opponent)]
    opponent: Opponent,
    /// How many games to play
    #[arg(long, value_name = "K", default_value = "100", value_parser = games)]
    games: u64,
    /// The first game's seed; each game takes the next, and the engine is White if it is odd
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    #[command(flatten)]
    engine: EngineOptions,
}

fn opponent(text: &str) -> Result<Opponent, String> {
    if text == "random" {
        return Ok(Opponent::Random);
    }
    options::depth(text).map(Opponent::Depth).map_err(|rule| format!("{rule}; or write 'random'"))
}

fn games(text: &str) -> Result<u64, String> {
    values::number_in(text, "the number of games", 1..=1_000_000)
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    // Each game is printed as it ends, so Ctrl-C has nothing to save.
    let engine = args.engine.player(DEFAULT_LIMIT, Interrupt::new(), globals)?;
    let (mut won, mut drawn, mut lost) = (0, 0, 0);
    for seed in (0..args.games).map(|game| args.seed.wrapping_add(game)) {
        let MatchGame { color, result, ending, moves } =
            matches::play_game(seed, &engine, args.opponent)?;
        let (result, count) = match result {
            GameResult::Won => ("won", &mut won),
            GameResult::Drew => ("drew", &mut drawn),
            GameResult::Lost => ("lost", &mut lost),
        };
        *count += 1;
        let how = ending
            .map_or(format!("Draw: abandoned at {LONGEST_GAME} moves"), |end| end.to_string());
        output::line(format_args!("seed {seed}: {result} as {color} in {moves} moves. {how}"))?;
    }
    output::line(format_args!("won {won}, drew {drawn}, lost {lost}"))?;
    Ok(Outcome::Yes)
}
