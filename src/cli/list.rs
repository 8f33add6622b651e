//! `queenside list`.

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::{Globals, Outcome, output};
use crate::Error;
use crate::runtime::AnyScheduler;

#[derive(clap::Args)]
pub(super) struct Args {
    /// List the schedulers instead
    #[arg(long)]
    schedulers: bool,
    /// Print a JSON array, with an object for each solver or scheduler
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    if args.schedulers {
        return list_schedulers(args, &globals.registry.schedulers());
    }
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

fn list_schedulers(args: &Args, schedulers: &[AnyScheduler]) -> Result<Outcome, Error> {
    if args.json {
        let object =
            |it: &AnyScheduler| json!({"name": it.name(), "description": it.description()});
        output::line(serde_json::Value::from_iter(schedulers.iter().map(object)))?;
        return Ok(Outcome::Yes);
    }
    let widest = schedulers.iter().map(|scheduler| scheduler.name().len()).max().unwrap_or(0);
    for scheduler in schedulers {
        let line = format!("{:widest$}  {}", scheduler.name(), scheduler.description());
        output::line(line.trim_end())?;
    }
    Ok(Outcome::Yes)
}
