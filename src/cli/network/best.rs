//! `queenside network best`.

use std::time::{Duration, Instant};

use serde_json::json;

use super::input::{Pace, Positions};
use super::thinking::{EngineOptions, Limits};
use crate::cli::{Globals, Outcome, catch_signals, output};
use crate::network::engine::Analysis;
use crate::network::game::Game;
use crate::{Error, Interrupt};

const USUAL: Limits = Limits::millis(1000);
/// A search that takes longer shows each depth as it is finished.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(after_help = "With neither --depth nor --timeout, the search takes one second.")]
pub(super) struct Args {
    /// 'start', or 8 rows joined by '/', a space, and w or b; '-' reads one per line
    #[arg(value_name = "POSITION")]
    positions: Positions,
    /// Print a JSON object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineOptions,
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let is_stream = matches!(args.positions, Positions::Stream);
    // A stream waits for input, so there Ctrl-C should end the process at once.
    let interrupt = if is_stream { Interrupt::new() } else { catch_signals() };
    let engine = args.engine.engine(USUAL, interrupt.clone())?;
    let mut outcome = Outcome::Yes;
    let printed = args.positions.answer_each(args.json, Pace::Slow, |position, text| {
        let game = Game::new(*position);
        if let Some(ending) = game.ending() {
            output::note(format_args!("the game is over. {ending}"));
            text.push_str(if args.json { r#"{"move":null}"# } else { "-" });
            outcome = Outcome::No;
            return Ok(());
        }
        let (started, is_quiet) = (Instant::now(), globals.quiet);
        let analysis = engine.analyze_watching(&game, &|so_far| {
            if !is_quiet && !is_stream && started.elapsed() > PATIENCE {
                output::note(format_args!("so far: {}", describe(so_far)));
            }
        })?;
        let (nodes, seconds) = (analysis.nodes, started.elapsed().as_secs_f64());
        if args.json {
            let fields = json!({
                "move": analysis.best().to_string(),
                "depth": analysis.depth,
                "score": analysis.score.estimate(),
                "win_in": analysis.score.forced(),
                "line": line(&analysis),
                "nodes": nodes.to_string(),
                "seconds": seconds,
            });
            text.push_str(&fields.to_string());
        } else {
            output::note(format_args!("{} ({nodes} nodes, {seconds:.3} s)", describe(&analysis)));
            analysis.best().write_to(text);
        }
        Ok(())
    });
    output::allow_closed(printed)?;
    if interrupt.is_raised() { Err(Error::Interrupted) } else { Ok(outcome) }
}

fn line(analysis: &Analysis) -> Vec<String> {
    analysis.line.iter().map(ToString::to_string).collect()
}

fn describe(analysis: &Analysis) -> String {
    format!("depth {}, score {}, line {}", analysis.depth, analysis.score, line(analysis).join(" "))
}
