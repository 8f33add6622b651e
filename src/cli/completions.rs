//! `queenside completions`.

use clap::builder::PossibleValuesParser;

use super::{Globals, Outcome, output};
use crate::{Error, Simd};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The shell to print a script for
    shell: clap_complete::Shell,
}

/// `cli` describes the whole command line.
pub(super) fn run(args: &Args, cli: clap::Command, globals: &Globals) -> Result<Outcome, Error> {
    let entries = || globals.registry.entries();
    let names = Names {
        workloads: entries().map(|entry| entry.name().into()).collect(),
        solvers: entries().flat_map(|entry| entry.solvers()).map(|it| it.name.into()).collect(),
        schedulers: globals.registry.schedulers().iter().map(|it| it.name().into()).collect(),
    };
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut names.offer(cli), "queenside", &mut script);
    output::line(String::from_utf8_lossy(&script).trim_end())?;
    Ok(Outcome::Yes)
}

/// The names that clap cannot know, since they depend on the registry.
struct Names {
    workloads: Vec<String>,
    solvers: Vec<String>,
    schedulers: Vec<String>,
}

impl Names {
    /// Lists the choices of the flags that take a name.
    fn offer(&self, command: clap::Command) -> clap::Command {
        let takes_registry_names = ["bench", "report"].contains(&command.get_name());
        let offer = |arg: clap::Arg| {
            let mut choices: Vec<String> = match arg.get_id().as_str() {
                "workload" if takes_registry_names => self.workloads.clone(),
                "solver" | "baseline" if takes_registry_names => self.solvers.clone(),
                "scheduler" => self.schedulers.clone(),
                "simd" => {
                    ["auto"].into_iter().chain(Simd::ALL.map(Simd::name)).map(Into::into).collect()
                }
                _ => return arg,
            };
            // The names go into a script, so only those that need no quoting.
            choices.retain(|name| {
                name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
            });
            choices.sort();
            choices.dedup();
            // Clap wants names that last for ever, and the process is about to end.
            arg.value_parser(PossibleValuesParser::new(
                choices.into_iter().map(|name| &*name.leak()),
            ))
        };
        command.mut_args(offer).mut_subcommands(|subcommand| self.offer(subcommand))
    }
}
