//! `queenside network status`.

use serde::Serialize;

use super::board::{LEGEND, Picture};
use super::options::CheckerOption;
use super::positions::{Flush, PositionArgs};
use crate::Error;
use crate::cli::{Globals, Outcome};
use crate::network::status::{Ending, Status};
use crate::network::{Color, Square};

#[derive(clap::Args)]
#[command(after_help = "\
With '-', each answer is White's network, Black's network and the verdict, with tabs between.")]
pub(super) struct Args {
    #[command(flatten)]
    positions: PositionArgs,
    #[command(flatten)]
    checker: CheckerOption,
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let status_of = args.checker.find(globals)?.status;
    let show = if args.positions.json {
        json
    } else if args.positions.is_stream() {
        tab_separated
    } else {
        picture
    };
    args.positions.answer_each(Flush::BeforeWaiting, |position, text| {
        text.push_str(&show(&status_of(position)));
        Ok(())
    })?;
    Ok(Outcome::Yes)
}

/// How the game ended, or whose turn it is.
fn verdict(status: &Status) -> String {
    match status.ending {
        Some(ending) => ending.to_string(),
        None => format!("{} to move", status.position.mover()),
    }
}

fn picture(status: &Status) -> String {
    let chips = status.networks.iter().flatten().flat_map(|path| path.iter().copied());
    let picture =
        Picture { position: &status.position, last_move: None, networks: chips.collect() };
    let mut lines = vec![picture.draw(), LEGEND.into()];
    for (color, path) in Color::BOTH.into_iter().zip(status.networks) {
        lines.extend(path.map(|path| format!("{color}'s network: {path}")));
    }
    lines.push(verdict(status));
    lines.join("\n")
}

fn tab_separated(status: &Status) -> String {
    let [white, black] =
        status.networks.map(|path| path.map_or("-".into(), |path| path.to_string()));
    format!("{white}\t{black}\t{}", verdict(status))
}

/// What `--json` prints. A struct, because a stream of `json!` maps is several times slower.
#[derive(Serialize)]
struct StatusJson {
    position: String,
    to_move: &'static str,
    white_network: Option<Vec<String>>,
    black_network: Option<Vec<String>>,
    winner: Option<&'static str>,
    ending: Option<&'static str>,
}

fn json(status: &Status) -> String {
    let name = |color| if color == Color::White { "white" } else { "black" };
    let [white_network, black_network] =
        status.networks.map(|path| path.map(|path| path.iter().map(Square::to_string).collect()));
    let fields = StatusJson {
        position: status.position.to_string(),
        to_move: name(status.position.mover()),
        white_network,
        black_network,
        winner: status.ending.and_then(Ending::win).map(|(winner, _)| name(winner)),
        ending: status.ending.map(|ending| match ending {
            Ending::Completed(..) => "completed",
            Ending::Uncovered(..) => "uncovered",
            Ending::Both(..) => "both",
            Ending::NoMove(_) => "no_move",
            Ending::Repetition => "repetition",
        }),
    };
    serde_json::to_string(&fields).expect("the fields are strings and lists")
}
