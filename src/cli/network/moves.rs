//! `queenside network moves`.

use super::CheckerName;
use super::input::{Pace, Positions};
use crate::Error;
use crate::cli::Outcome;
use crate::network::{ArrayChecker, BitboardChecker, Checker, Position};

#[derive(clap::Args)]
pub(super) struct Args {
    /// 'start', or 8 rows joined by '/', a space, and w or b; '-' reads one per line
    #[arg(value_name = "POSITION")]
    positions: Positions,
    /// The checker
    #[arg(long, value_name = "NAME", default_value = "bitboard")]
    solver: CheckerName,
    /// Print a JSON array for each position
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<Outcome, Error> {
    let list = match args.solver {
        CheckerName::Array => list::<ArrayChecker>,
        CheckerName::Bitboard => list::<BitboardChecker>,
    };
    args.positions.answer_each(args.json, Pace::Quick, |position, text| {
        list(position, text);
        if args.json {
            *text = match text.as_str() {
                "-" => "[]".into(),
                moves => format!("[\"{}\"]", moves.replace(' ', "\",\"")),
            };
        }
        Ok(())
    })?;
    Ok(Outcome::Yes)
}

/// Writes the legal moves, in order and with spaces between, or `-`, to an empty `text`.
fn list<C: Checker>(position: &Position, text: &mut String) {
    C::new(position).for_each_move(|mv| {
        mv.write_to(text);
        text.push(' ');
    });
    if text.pop().is_none() {
        text.push('-');
    }
}
