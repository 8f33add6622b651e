//! `queenside network check`.

use serde_json::json;

use super::options::CheckerOption;
use crate::Error;
use crate::cli::{Globals, Outcome, output};
use crate::network::{Move, Position};

#[derive(clap::Args)]
pub(super) struct Args {
    /// 'start', or 8 rows joined by '/', a space, and w or b
    position: Position,
    /// An add like 34, or a step like 34-52
    #[arg(value_name = "MOVE")]
    mv: Move,
    #[command(flatten)]
    checker: CheckerOption,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let is_legal = (args.checker.find(globals)?.is_legal)(&args.position, args.mv);
    // A checker only says yes or no, so the reason comes from the plain rules.
    let broken = args.position.check(args.mv).err();
    if is_legal != broken.is_none() {
        return Err(Error::Failed(format!("the checker and the rules disagree on {}", args.mv)));
    }
    match broken {
        _ if args.json => output::verdict(json!({
            "move": args.mv.to_string(),
            "legal": is_legal,
            "reason": broken.map(|rule| rule.to_string()),
        }))?,
        None => output::verdict("legal")?,
        Some(rule) => output::verdict(format_args!("illegal: {rule}"))?,
    };
    Ok(if is_legal { Outcome::Yes } else { Outcome::No })
}
