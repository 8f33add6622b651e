//! `queenside network moves`.

use super::options::CheckerName;
use super::positions::{Flush, PositionArgs};
use crate::Error;
use crate::cli::Outcome;
use crate::network::{ArrayChecker, BitboardChecker, Checker, Position};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    positions: PositionArgs,
    /// The checker
    #[arg(long, value_name = "NAME", default_value = "bitboard")]
    solver: CheckerName,
}

pub(super) fn run(args: &Args) -> Result<Outcome, Error> {
    let list = match args.solver {
        CheckerName::Array => list::<ArrayChecker>,
        CheckerName::Bitboard => list::<BitboardChecker>,
    };
    args.positions.answer_each(Flush::BeforeWaiting, |position, text| {
        list(position, text);
        if args.positions.json {
            // Move names need no escaping, and this is much faster than serializing a list.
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
