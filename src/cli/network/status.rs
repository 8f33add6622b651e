//! `queenside network status`.

use std::fmt::Display;

use serde::{Serialize, Serializer};

use super::CheckerName;
use super::board::{LEGEND, Picture};
use super::input::{Pace, Positions};
use crate::Error;
use crate::cli::Outcome;
use crate::network::game::Ending;
use crate::network::{ArrayChecker, BitboardChecker, Checker, Color, Path, Position, Square};

#[derive(clap::Args)]
pub(super) struct Args {
    /// 'start', or 8 rows joined by '/', a space, and w or b; '-' reads one per line, and prints
    /// White's network, Black's network and the verdict on one line, with tabs between
    #[arg(value_name = "POSITION")]
    positions: Positions,
    /// The checker
    #[arg(long, value_name = "NAME", default_value = "bitboard")]
    solver: CheckerName,
    /// Print a JSON object for each position
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<Outcome, Error> {
    let status_of = match args.solver {
        CheckerName::Array => Status::of::<ArrayChecker>,
        CheckerName::Bitboard => Status::of::<BitboardChecker>,
    };
    let show = match args.positions {
        _ if args.json => Status::json,
        Positions::One(_) => Status::picture,
        Positions::Stream => Status::row,
    };
    args.positions.answer_each(args.json, Pace::Quick, |position, text| {
        text.push_str(&show(&status_of(position)));
        Ok(())
    })?;
    Ok(Outcome::Yes)
}

struct Status {
    position: Position,
    networks: [Option<Path>; 2],
    ending: Option<Ending>,
}

impl Status {
    fn of<C: Checker>(position: &Position) -> Status {
        let board = C::new(position);
        let networks = Color::BOTH.map(|color| board.network(color));
        Status {
            position: *position,
            networks,
            ending: Ending::of(&board, position.mover(), networks),
        }
    }

    fn verdict(&self) -> String {
        match self.ending {
            Some(ending) => ending.to_string(),
            None => format!("{} to move", self.position.mover()),
        }
    }

    fn picture(&self) -> String {
        let chips = self.networks.iter().flatten().flat_map(|path| path.iter().copied());
        let picture =
            Picture { position: &self.position, last_move: None, networks: chips.collect() };
        let mut lines = vec![picture.draw(), LEGEND.into()];
        for (color, path) in Color::BOTH.into_iter().zip(self.networks) {
            lines.extend(path.map(|path| format!("{color}'s network: {path}")));
        }
        lines.push(self.verdict());
        lines.join("\n")
    }

    fn row(&self) -> String {
        let [white, black] =
            self.networks.map(|path| path.map_or("-".into(), |path| path.to_string()));
        format!("{white}\t{black}\t{}", self.verdict())
    }

    fn json(&self) -> String {
        let name = |color| if color == Color::White { "white" } else { "black" };
        let [white_network, black_network] =
            self.networks.map(|path| path.map(|path| path.iter().copied().map(Text).collect()));
        let fields = Fields {
            position: Text(self.position),
            to_move: name(self.position.mover()),
            white_network,
            black_network,
            winner: self.ending.and_then(Ending::win).map(|(winner, _)| name(winner)),
            ending: self.ending.map(|ending| match ending {
                Ending::Completed(..) => "completed",
                Ending::Uncovered(..) => "uncovered",
                Ending::Both(..) => "both",
                Ending::NoMove(_) => "no_move",
                Ending::Repetition => "repetition",
            }),
        };
        serde_json::to_string(&fields).expect("the fields are strings and lists")
    }
}

/// A struct, because a stream of a million `json!` maps is several times slower.
#[derive(Serialize)]
struct Fields {
    position: Text<Position>,
    to_move: &'static str,
    white_network: Option<Vec<Text<Square>>>,
    black_network: Option<Vec<Text<Square>>>,
    winner: Option<&'static str>,
    ending: Option<&'static str>,
}

struct Text<T>(T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_string())
    }
}
