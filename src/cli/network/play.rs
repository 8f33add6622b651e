//! `queenside network play`.

use std::time::Duration;

use clap::ValueEnum;

use super::options::{EngineOptions, SearchLimit};
use super::session::Session;
use crate::Error;
use crate::cli::{Globals, Outcome, catch_signals};
use crate::network::{Color, Position};

#[derive(clap::Args)]
#[command(
    after_help = "--depth and --timeout bound each of the computer's moves, in place of --level."
)]
pub(super) struct Args {
    /// 'start', or 8 rows joined by '/', a space, and w or b
    #[arg(default_value = "start")]
    position: Position,
    /// Your side [default: the side to move]
    #[arg(long = "as", value_name = "SIDE", ignore_case = true)]
    side: Option<Side>,
    /// The computer's strength
    #[arg(long, default_value = "medium", conflicts_with_all = ["depth", "timeout"])]
    level: Level,
    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    White,
    Black,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    /// Looks one move ahead, and so never blocks on purpose
    Easy,
    /// Looks three moves ahead
    Medium,
    /// Thinks for two seconds
    Hard,
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let limit = match args.level {
        Level::Easy => SearchLimit::Depth(1),
        Level::Medium => SearchLimit::Depth(3),
        Level::Hard => SearchLimit::Time(Duration::from_secs(2)),
    };
    let person = match args.side {
        Some(Side::White) => Color::White,
        Some(Side::Black) => Color::Black,
        None => args.position.mover(),
    };
    let interrupt = catch_signals();
    let computer = args.engine.player(limit, interrupt.clone(), globals)?;
    Session::new(args.position, person, computer, interrupt)?.run()?;
    Ok(Outcome::Yes)
}
