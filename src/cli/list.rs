//! `queenside list`.

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::{Globals, Outcome, output};
use crate::Error;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print a JSON array, with an object for each solver
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    if args.json {
        let solvers = globals.registry.entries().flat_map(|entry| {
            entry.solvers().into_iter().map(|solver| {
                json!({
                    "workload": entry.name(),
                    "name": solver.name,
                    "description": solver.description,
                    "baseline": entry.baseline() == Some(solver.name),
                    "parallel": solver.is_parallel,
                    "vectorized": solver.is_vectorized,
                })
            })
        });
        output::line(serde_json::Value::from_iter(solvers))?;
        return Ok(Outcome::Yes);
    }
    let solvers = globals.registry.entries().flat_map(|entry| entry.solvers());
    let widest = solvers.map(|solver| solver.name.width()).max().unwrap_or(0);
    for (index, entry) in globals.registry.entries().enumerate() {
        let gap = if index > 0 { "\n" } else { "" };
        output::line(format_args!("{gap}{}: {}", entry.name(), entry.description()))?;
        for solver in entry.solvers() {
            let padding = " ".repeat(widest - solver.name.width());
            let role = if entry.baseline() == Some(solver.name) { " (baseline)" } else { "" };
            output::line(
                format!("  {}{padding}  {}{role}", solver.name, solver.description).trim_end(),
            )?;
        }
    }
    Ok(Outcome::Yes)
}
