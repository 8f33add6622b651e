//! `queenside network best`.

use std::time::{Duration, Instant};

use serde_json::json;

use super::options::{EngineOptions, SearchLimit};
use super::positions::{Flush, PositionArgs};
use crate::cli::{Globals, Outcome, catch_signals, output};
use crate::network::engine::Analysis;
use crate::network::game::Game;
use crate::{Error, Interrupt};

const DEFAULT_LIMIT: SearchLimit = SearchLimit::Time(Duration::from_secs(1));
/// A search that takes longer shows each depth as it is finished.
const PROGRESS_DELAY: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(after_help = "With neither --depth nor --timeout, the search takes one second.")]
pub(super) struct Args {
    #[command(flatten)]
    positions: PositionArgs,
    #[command(flatten)]
    engine: EngineOptions,
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let is_stream = args.positions.is_stream();
    // A stream waits for input, so there Ctrl-C should end the process at once.
    let interrupt = if is_stream { Interrupt::new() } else { catch_signals() };
    let engine = args.engine.player(DEFAULT_LIMIT, interrupt.clone(), globals)?;
    let shows_progress = !globals.quiet && !is_stream;
    let mut outcome = Outcome::Yes;
    args.positions.answer_each(Flush::EachAnswer, |position, text| {
        let game = Game::new(*position);
        if let Some(ending) = game.ending() {
            output::note(format_args!("the game is over. {ending}"));
            text.push_str(if args.positions.json { r#"{"move":null}"# } else { "-" });
            outcome = Outcome::No;
            return Ok(());
        }
        let started = Instant::now();
        let analysis = engine.analyze(&game, &|so_far| {
            if shows_progress && started.elapsed() > PROGRESS_DELAY {
                output::note(format_args!("so far: {}", describe(so_far)));
            }
        })?;
        let nodes = analysis.nodes;
        let seconds = started.elapsed().as_secs_f64();
        if args.positions.json {
            let fields = json!({
                "move": analysis.best_move().to_string(),
                "depth": analysis.depth,
                "score": analysis.score.estimate(),
                "win_in": analysis.score.plies_to_win(),
                "line": line(&analysis),
                "nodes": nodes.to_string(),
                "seconds": seconds,
            });
            text.push_str(&fields.to_string());
        } else {
            output::note(format_args!("{} ({nodes} nodes, {seconds:.3} s)", describe(&analysis)));
            analysis.best_move().write_to(text);
        }
        Ok(())
    })?;
    if interrupt.is_raised() { Err(Error::Interrupted) } else { Ok(outcome) }
}

/// The names of the moves of the principal variation, which the output calls the line.
fn line(analysis: &Analysis) -> Vec<String> {
    analysis.principal_variation.iter().map(ToString::to_string).collect()
}

fn describe(analysis: &Analysis) -> String {
    format!("depth {}, score {}, line {}", analysis.depth, analysis.score, line(analysis).join(" "))
}
