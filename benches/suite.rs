//! `cargo bench`: every registered solver, under criterion.

use std::process::ExitCode;

use queenside::Registry;

fn main() -> ExitCode {
    queenside::run_criterion(&Registry::standard())
}
