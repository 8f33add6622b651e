//! The name of every command and flag, read from the help. The help's wording is free to change.

use super::support::assert_snapshot;
use crate::driver::run;

/// The flags that a help text lists, like `--sizes -n`, in alphabetical order.
fn flags(help: &str) -> Vec<String> {
    let mut flags = Vec::new();
    for line in help.lines() {
        // A flag's line starts `  -n, --sizes` or `      --seed`. Wrapped text is indented more.
        let mut words = line.split_whitespace();
        if line.starts_with("      --") {
            flags.push(words.next().unwrap().to_string());
        } else if line.starts_with("  -") {
            let short = words.next().unwrap().trim_end_matches(',');
            let long = words.next().unwrap();
            flags.push(format!("{long} {short}"));
        }
    }
    flags.sort();
    flags
}

/// The subcommands that a help text lists, apart from `help`, in alphabetical order.
fn subcommands(help: &str) -> Vec<&str> {
    let Some((_, list)) = help.split_once("Commands:\n") else { return Vec::new() };
    let lines = list.lines().take_while(|line| !line.is_empty());
    let mut names: Vec<_> = lines.filter_map(|line| line.split_whitespace().next()).collect();
    names.retain(|&name| name != "help");
    names.sort_unstable();
    names
}

/// The flags of `command`, like ` journal`, and then those of each of its subcommands.
fn describe(command: &str) -> String {
    let help = run(&format!("{command} -h")).output();
    let mut text = format!("queenside{command}\n");
    for flag in flags(&help) {
        text += &format!("  {flag}\n");
    }
    for subcommand in subcommands(&help) {
        text += "\n";
        text += &describe(&format!("{command} {subcommand}"));
    }
    text
}

#[test]
fn every_command() {
    assert_snapshot("flags.txt", &describe(""));
}
