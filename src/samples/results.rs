//! Samples gathered by cell.

use std::collections::HashMap;
use std::path::Path;

use super::{Effort, Host, Key, SAMPLES_FILE, Sample, Status, one_line, read};
use crate::Error;
use crate::stats::Estimate;

/// The contents of one result folder.
#[derive(Clone, Debug, Default)]
pub(crate) struct Results {
    /// What to call it beside other folders.
    pub(crate) name: String,
    pub(crate) host: Option<Host>,
    series: Vec<Series>,
    places: HashMap<Key, usize>,
    pub(super) last_launch: u32,
}

/// The samples of one cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Series {
    pub(crate) key: Key,
    pub(crate) size: Option<u32>,
    pub(crate) status: Status,
    /// The times of the runs that finished.
    pub(crate) seconds: Vec<f64>,
    /// For each of those.
    pub(crate) conditions: Vec<Conditions>,
    pub(crate) cpu_seconds: Vec<f64>,
    pub(crate) effort: Effort,
    pub(crate) answer: String,
    pub(crate) note: String,
    last_launch: u32,
}

/// The circumstances of a sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Conditions {
    pub(crate) launch: u32,
    pub(crate) gauge_seconds: Option<f64>,
}

impl Series {
    /// `None` unless the cell finished: a wrong answer has no time.
    pub(crate) fn estimate(&self) -> Option<Estimate> {
        Estimate::of(&self.seconds).filter(|_| self.status.is_finished())
    }

    fn add(&mut self, sample: Sample) {
        // A later launch may mend a timeout or a failure, but a wrong answer stays wrong.
        let weight = |status, launch| (status == Status::Wrong, launch, status);
        if weight(sample.status, sample.launch) >= weight(self.status, self.last_launch) {
            (self.status, self.last_launch) = (sample.status, sample.launch);
            (self.answer, self.note) = (sample.answer, sample.note);
        }
        self.size = self.size.or(sample.size);
        if sample.status.is_finished() {
            self.seconds.push(sample.seconds);
            self.conditions
                .push(Conditions { launch: sample.launch, gauge_seconds: sample.gauge_seconds });
            self.cpu_seconds.extend(sample.cpu_seconds);
            if sample.effort != Effort::default() {
                let nodes = sample.effort.nodes.or(self.effort.nodes);
                self.effort = Effort { nodes, ..sample.effort };
            }
        }
    }
}

impl Results {
    /// Reads a result folder, or a CSV file and the `host.json` beside it.
    pub(crate) fn open(path: &Path, warn: &dyn Fn(&str)) -> Result<Results, Error> {
        let metadata = path.metadata().map_err(Error::io(path.display()))?;
        let (folder, file) = if metadata.is_dir() {
            (path, path.join(SAMPLES_FILE))
        } else {
            (path.parent().unwrap_or(path), path.to_owned())
        };
        // Only the last part of the path, which does not name the user's home.
        let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let name = one_line(&whole.file_name().unwrap_or_default().to_string_lossy());
        let mut results = Results { name, host: Host::read(folder)?, ..Results::default() };
        let bytes = std::fs::read(&file).map_err(Error::io(file.display()))?;
        let torn = read::samples(bytes, |sample| results.add(sample))
            .map_err(|cause| Error::Input(format!("{}: {cause}", file.display())))?;
        if let Some(line) = torn {
            warn(&format!("{}: line {line} is cut short, and is left out", file.display()));
        }
        Ok(results)
    }

    pub(crate) fn add(&mut self, sample: Sample) {
        self.last_launch = self.last_launch.max(sample.launch);
        let place = self.places.get(&sample.key).copied().unwrap_or_else(|| {
            self.places.insert(sample.key.clone(), self.series.len());
            self.series.push(Series { key: sample.key.clone(), ..Series::default() });
            self.series.len() - 1
        });
        self.series[place].add(sample);
    }

    pub(crate) fn get(&self, key: &Key) -> Option<&Series> {
        self.places.get(key).map(|&place| &self.series[place])
    }

    /// In the order of their first samples.
    pub(crate) fn series(&self) -> &[Series] {
        &self.series
    }
}
