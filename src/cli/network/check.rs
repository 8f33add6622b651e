//! `queenside network check`.

use serde_json::json;

use crate::Error;
use crate::cli::{Outcome, output};
use crate::network::{Move, Position};

#[derive(clap::Args)]
pub(super) struct Args {
    /// 'start', or 8 rows joined by '/', a space, and w or b
    position: Position,
    /// An add like 34, or a step like 34-52
    #[arg(value_name = "MOVE")]
    mv: Move,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<Outcome, Error> {
    let broken = args.position.check(args.mv).err();
    match broken {
        _ if args.json => output::line(json!({
            "move": args.mv.to_string(),
            "legal": broken.is_none(),
            "reason": broken.map(|rule| rule.to_string()),
        }))?,
        None => output::line("legal")?,
        Some(rule) => output::line(format_args!("illegal: {rule}"))?,
    }
    Ok(if broken.is_none() { Outcome::Yes } else { Outcome::No })
}
