//! The `--scheduler` flags, whose choices depend on the registry.

use crate::runtime::AnyScheduler;

/// Makes every `--scheduler` of `command` and its subcommands accept the names in `known`.
pub(super) fn accept(command: clap::Command, known: &[AnyScheduler]) -> clap::Command {
    let with_parser = |arg: clap::Arg| {
        if arg.get_id() != "scheduler" {
            return arg;
        }
        let known = known.to_vec();
        arg.value_parser(move |name: &str| AnyScheduler::find(name, &known))
    };
    command.mut_args(with_parser).mut_subcommands(|subcommand| accept(subcommand, known))
}
