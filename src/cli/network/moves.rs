//! `queenside network moves`.

use super::options::CheckerOption;
use super::positions::{Flush, PositionArgs};
use crate::Error;
use crate::cli::{Globals, Outcome};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    positions: PositionArgs,
    #[command(flatten)]
    checker: CheckerOption,
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let list_moves = args.checker.find(globals)?.list_moves;
    args.positions.answer_each(Flush::BeforeWaiting, |position, text| {
        list_moves(position, text);
        if text.pop().is_none() {
            text.push('-');
        }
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
