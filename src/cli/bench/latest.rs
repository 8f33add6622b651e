//! `results/latest/`, which has the newest samples of each cell that `cargo bench` has timed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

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
/// cells that it timed. If the rest are of another build, it gets a folder of its own.
pub(super) fn save(host: &Host, samples: &[Sample], is_whole: bool) -> Result<(), Error> {
    let latest = Path::new(FOLDER);
    let is_other_build = Host::read(latest)?.is_some_and(|earlier| !earlier.is_same_as(host));
    let beside = PathBuf::from(format!("results/build-{}", host.build.as_deref().unwrap_or("new")));
    let path = if is_other_build && !is_whole { &beside } else { latest };

    let mut recorder = folder::open(host, path, IfOccupied::Overwrite)?;
    let timed: HashSet<_> = samples.iter().map(|sample| &sample.key).collect();
    if !is_whole {
        recorder.keep_all_but(|cell| timed.contains(cell))?;
    }
    samples.iter().try_for_each(|sample| recorder.record(sample.clone()))?;
    recorder.finish(None, &output::warning)?;
    Report::new(std::slice::from_ref(recorder.results()), &View::default())?.write_to(path)?;
    let name = path.display();
    output::note(format_args!(
        "\nThe samples, plots and full report are in {name}/; open index.html."
    ));
    if path != latest {
        output::note(format_args!("To compare the two builds: queenside diff {FOLDER} {name}"));
    }
    Ok(())
}
