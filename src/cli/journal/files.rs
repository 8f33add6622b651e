//! The arguments that every `journal` command has.

use std::path::PathBuf;

use crate::Error;
use crate::cli::output;
use crate::queens::long_count::JournalSet;

#[derive(clap::Args)]
pub(super) struct Files {
    /// Journals of one count, in any order; they may overlap, and be in use
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
}

impl Files {
    /// Reads the journals, with a warning for each line that has to be ignored.
    pub(super) fn read(&self) -> Result<JournalSet, Error> {
        JournalSet::read(&self.paths, &output::warning)
    }
}
