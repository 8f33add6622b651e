//! The folder that a benchmark saves to.

use std::path::Path;

use indexmap::IndexSet;

use crate::cli::output;
use crate::samples::{FolderError, Host, IfOccupied, Recorder};
use crate::{Error, report};

/// Checks that `folder` can take both the samples of `host` and their report. It changes nothing.
pub(super) fn open(host: &Host, folder: &Path, if_occupied: IfOccupied) -> Result<Recorder, Error> {
    let recorder = match Recorder::open(host.clone(), folder, if_occupied, &output::warning) {
        Ok(recorder) => recorder,
        Err(error @ FolderError::Occupied(_)) => {
            return Err(Error::Conflict(format!("{error}; add --append or --overwrite")));
        }
        Err(FolderError::Other(error)) => return Err(error),
    };
    let earlier = recorder.results().series().iter().map(|series| &series.key.workload);
    let workloads: IndexSet<_> = earlier.chain(host.workloads.keys()).map(String::as_str).collect();
    report::refuse_foreign_pages(folder, &Vec::from_iter(workloads))?;
    Ok(recorder)
}
