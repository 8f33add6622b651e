//! The arguments that every `journal` command has.

use std::path::PathBuf;

use crate::cli::output;
use crate::queens::long_count::JournalSet;
use crate::{Error, sys};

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
        self.read_within(sys::memory::usable())
    }

    /// The same, for a command that has a memory bound.
    pub(super) fn read_within(&self, bound: u64) -> Result<JournalSet, Error> {
        JournalSet::read(&self.paths, bound, &output::warning)
    }
}
