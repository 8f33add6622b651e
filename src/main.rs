//! The `queenside` command.

use std::process::ExitCode;

use queenside::Registry;

fn main() -> ExitCode {
    queenside::run_cli(&Registry::standard())
}
