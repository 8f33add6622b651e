//! The flags that name outside programs. Their order matters, which clap's derive cannot see.

use clap::error::ErrorKind;
use clap::{ArgMatches, Command, FromArgMatches};
use regex::bytes::Regex;

use crate::measure::command::{self, OwnTime, Program};

/// Clap prints `{n}` in help as a line break. An invisible style code inside it prevents that.
const SIZE: &str = "{\x1b[0mn}";

#[derive(clap::Args)]
#[command(next_help_heading = "Outside programs")]
struct Flags {
    #[arg(long, value_name = "NAME=COMMAND", allow_hyphen_values = true)]
    #[arg(help = format!(
        "Also time a program, run with no shell: 'mine=./a.out {SIZE}'. Leading words may set its \
         environment: 'mine=OMP_NUM_THREADS={{threads}} ./a.out {SIZE}'"
    ))]
    command: Vec<Program>,
    /// A regular expression whose group is a program's answer. Give one for all commands, or one
    /// after each --command that needs it [default: its last integer]
    #[arg(long, value_name = "REGEX", value_parser = command::pattern, requires = "command")]
    pattern: Vec<Regex>,
    #[arg(long, value_name = "TEXT", requires = "command")]
    #[arg(help = format!(
        "A program's standard input, such as '{SIZE}'. Give one for all commands, or one after \
         each --command that needs it [default: none]"
    ))]
    stdin: Vec<String>,
    /// A regular expression whose group is the time that a program prints, to use in place of the
    /// whole process's. It belongs to a command as --pattern does
    #[arg(long, value_name = "REGEX", value_parser = command::pattern, requires = "command")]
    time_pattern: Vec<Regex>,
    /// The unit of such a time, unless the group holds one: ns, us, ms or s [default: s]
    #[arg(long, value_name = "UNIT", value_parser = command::seconds_in, requires = "time_pattern")]
    time_unit: Vec<f64>,
    /// Let no exit code fail a program. Its answer is still checked
    #[arg(long, requires = "command")]
    ignore_failure: bool,
}

/// Each `--command`, with the flags that belong to it.
pub(super) struct Programs(pub(super) Vec<Program>);

impl FromArgMatches for Programs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Programs, clap::Error> {
        let flags = Flags::from_arg_matches(matches)?;
        let mut programs = flags.command;
        let patterns = for_each_program("pattern", flags.pattern, &programs, matches)?;
        let inputs = for_each_program("stdin", flags.stdin, &programs, matches)?;
        let times = for_each_program("time_pattern", flags.time_pattern, &programs, matches)?;
        let units = for_each_program("time_unit", flags.time_unit, &programs, matches)?;
        // An empty pattern asks for the default, so that a lone real one need not be for all.
        let real = |pattern: &Option<Regex>| pattern.clone().filter(|it| !it.as_str().is_empty());
        for (index, program) in programs.iter_mut().enumerate() {
            let unit = units[index].unwrap_or(1.0);
            program.pattern = real(&patterns[index]);
            program.ignores_failure = flags.ignore_failure;
            program.stdin = inputs[index].clone();
            program.own_time = real(&times[index]).map(|pattern| OwnTime { pattern, unit });
        }
        Ok(Programs(programs))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Programs::from_arg_matches(matches).map(|programs| *self = programs)
    }
}

impl clap::Args for Programs {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}

/// Shares out the `values` of a flag. A lone one is for all programs. Of several, each is for the
/// program before it on the command line.
fn for_each_program<T: Clone>(
    flag: &str,
    values: Vec<T>,
    programs: &[Program],
    matches: &ArgMatches,
) -> Result<Vec<Option<T>>, clap::Error> {
    if values.len() <= 1 {
        return Ok(vec![values.into_iter().next(); programs.len()]);
    }
    let refuse = |cause: &str| {
        let rule = format!(
            "of several --{}, each belongs to the --command before it",
            flag.replace('_', "-")
        );
        clap::Error::raw(ErrorKind::ArgumentConflict, format!("{rule}, but {cause}\n"))
    };
    let places = |id| matches.indices_of(id).into_iter().flatten();
    let mut shares = vec![None; programs.len()];
    for (value, place) in values.into_iter().zip(places(flag)) {
        let commands_before = places("command").filter(|&command| command < place).count();
        let owner = commands_before.checked_sub(1).ok_or_else(|| refuse("the first has none"))?;
        if shares[owner].replace(value).is_some() {
            return Err(refuse(&format!("two follow '{}'", programs[owner].name)));
        }
    }
    Ok(shares)
}
