//! `results/latest/`, which has the newest samples of each cell that `cargo bench` has timed.

use std::collections::HashSet;
use std::path::Path;

use super::folder;
use crate::Error;
use crate::cli::output;
use crate::report::{Report, View};
use crate::samples::{Host, IfOccupied, Sample};

const FOLDER: &str = "results/latest";

/// Fails if the folder could not take the results of `host`. It changes nothing.
pub(super) fn check(host: &Host) -> Result<(), Error> {
    folder::open(host, Path::new(FOLDER), IfOccupied::Overwrite).map(drop)
}

/// Saves `samples` with their report. A whole run replaces everything, and any other only the
/// cells that it timed.
pub(super) fn save(host: &Host, samples: &[Sample], is_whole: bool) -> Result<(), Error> {
    let mut recorder = folder::open(host, Path::new(FOLDER), IfOccupied::Overwrite)?;
    let timed: HashSet<_> = samples.iter().map(|sample| &sample.key).collect();
    if !is_whole && let Err(cause) = recorder.keep_all_but(|cell| timed.contains(cell)) {
        output::warning(&format!(
            "these samples are not saved: {cause}; run the whole suite, or move that folder"
        ));
        return Ok(());
    }
    samples.iter().try_for_each(|sample| recorder.record(sample.clone()))?;
    recorder.finish(None, &output::warning)?;
    Report::new(std::slice::from_ref(recorder.results()), &View::default())?
        .write_to(Path::new(FOLDER))?;
    output::note(format_args!(
        "\nThe samples, plots and full report are in {FOLDER}/; open index.html."
    ));
    Ok(())
}
