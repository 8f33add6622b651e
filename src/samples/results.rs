//! The samples of a result folder, gathered by cell: by workload, case and setup.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::csv_text::one_line;
use super::fields::whole;
use super::host::Host;
use super::read;
use super::sample::{CellKey, Effort, Sample, Status};
use crate::Error;
use crate::stats::{Conditions, Estimate, Timings};
use crate::sys::read_file;

pub(super) const SAMPLES_FILE: &str = "samples.csv";

/// The contents of one result folder.
#[derive(Clone, Debug, Default)]
pub(crate) struct Results {
    /// What to call it beside other folders.
    pub(crate) name: String,
    /// `None` if the folder has no `host.json`.
    pub(crate) host: Option<Host>,
    series: Vec<Series>,
    /// The key of each series, at the same index.
    keys: IndexSet<CellKey>,
    /// The workload and the name of each solver that gave a wrong answer.
    wrong_solvers: HashSet<(String, String)>,
}

/// The samples of one cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Series {
    pub(crate) key: CellKey,
    pub(crate) size: Option<u32>,
    /// The status, answer and note are those of the sample that outweighs the others.
    pub(crate) status: Status,
    pub(crate) answer: String,
    pub(crate) note: String,
    /// The launch of that sample.
    status_launch: u32,
    /// The longest time limit at which it was stopped.
    pub(crate) timeout_seconds: f64,
    /// The times of the samples that finished.
    pub(crate) timings: Timings,
    /// From the latest finished sample that has any.
    pub(crate) effort: Effort,
}

impl Series {
    /// The median time. `None` unless the cell finished: a wrong answer has no time.
    pub(crate) fn estimate(&self) -> Option<Estimate> {
        Estimate::of(&self.timings.seconds).filter(|_| self.status.is_finished())
    }

    /// Whether it finished with an answer that cannot be right if `other` is.
    pub(crate) fn contradicts(&self, other: &str) -> bool {
        // A spreadsheet may have written a count in another way, or rounded it to `2.3E+15`.
        let is_known = |answer: &str| !answer.is_empty() && !answer.contains("E+");
        let counts = whole::<u64>(&self.answer).zip(whole::<u64>(other));
        let differs = counts.map_or(self.answer != other, |(ours, theirs)| ours != theirs);
        self.status.is_finished() && is_known(&self.answer) && is_known(other) && differs
    }

    fn add(&mut self, mut sample: Sample) {
        if sample.status.is_finished()
            && self.answer != sample.answer
            && self.contradicts(&sample.answer)
        {
            sample.status = Status::Wrong;
            sample.note = format!("answered {}, and earlier {}", sample.answer, self.answer);
        }
        let Sample { status, launch, round, gauge_seconds, .. } = sample;
        // A later launch may mend a timeout or a failure, but a wrong answer stays wrong.
        let weight = |status, launch| (status == Status::Wrong, launch, status);
        if weight(status, launch) >= weight(self.status, self.status_launch) {
            self.status = status;
            self.status_launch = launch;
            self.answer = sample.answer;
            self.note = sample.note;
        }
        self.size = self.size.or(sample.size);
        if status == Status::Timeout {
            self.timeout_seconds = self.timeout_seconds.max(sample.seconds);
        }
        if status.is_finished() {
            self.timings.seconds.push(sample.seconds);
            self.timings.conditions.push(Conditions { launch, round, gauge_seconds });
            self.timings.cpu_seconds.extend(sample.cpu_seconds);
            if sample.effort != Effort::default() {
                // Nodes and events are counted in runs of their own, which a later launch may skip.
                let nodes = sample.effort.nodes.or(self.effort.nodes);
                let events = sample.effort.events.or(self.effort.events);
                self.effort = Effort { nodes, events, ..sample.effort };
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
        let full_path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let name = one_line(&full_path.file_name().unwrap_or_default().to_string_lossy());
        let host = Host::read(folder)?;
        let bytes =
            File::open(&file).and_then(|it| read_file(&it)).map_err(Error::io(file.display()))?;
        Ok(Results { name, host, ..Results::parse(&bytes, &file, warn)? })
    }

    /// The samples in `bytes`, which were read from `file`.
    pub(super) fn parse(bytes: &[u8], file: &Path, warn: &dyn Fn(&str)) -> Result<Results, Error> {
        let mut results = Results::default();
        read::file(bytes, file, warn, |sample| results.add(sample))?;
        Ok(results)
    }

    /// Reads several folders. Those that share a name are numbered: `run 1`, `run 2`.
    pub(crate) fn open_all(paths: &[PathBuf], warn: &dyn Fn(&str)) -> Result<Vec<Results>, Error> {
        let folders = paths.iter().map(|path| Results::open(path, warn));
        let mut folders: Vec<_> = folders.collect::<Result<_, _>>()?;
        let names: Vec<_> = folders.iter().map(|folder| folder.name.clone()).collect();
        for (index, folder) in folders.iter_mut().enumerate() {
            if names.iter().filter(|name| **name == folder.name).count() > 1 {
                folder.name = format!("{} {}", folder.name, index + 1);
            }
        }
        for later in 1..folders.len() {
            let (earlier, [later, ..]) = folders.split_at_mut(later) else { break };
            later.set_other_puzzles_apart(earlier, warn);
        }
        Ok(folders)
    }

    /// Renames each case whose name stands for another puzzle in one of the `earlier` folders.
    fn set_other_puzzles_apart(&mut self, earlier: &[Results], warn: &dyn Fn(&str)) {
        let mut warned = HashSet::new();
        for Series { key, .. } in &mut self.series {
            let differs = |other: &&Results| {
                let [ours, theirs] = [&self.host, &other.host]
                    .map(|host| Some(&host.as_ref()?.workloads.get(&key.workload)?.checksums));
                ours.zip(theirs)
                    .is_some_and(|(ours, theirs)| ours.has_other_puzzle(theirs, &key.case))
            };
            let Some(other) = earlier.iter().find(differs) else { continue };
            let (case, ours, theirs) = (&key.case, &self.name, &other.name);
            if warned.insert(case.clone()) {
                warn(&format!(
                    "the puzzles named {case} in {theirs} and {ours} differ, and are not compared"
                ));
            }
            key.case = format!("{case} [{ours}]");
        }
        self.keys = self.series.iter().map(|series| series.key.clone()).collect();
    }

    /// Adds a sample to the series of its cell.
    pub(crate) fn add(&mut self, sample: Sample) {
        // Not `entry`, which would copy the key of every row.
        let index = self.keys.get_index_of(&sample.key).unwrap_or_else(|| {
            self.series.push(Series { key: sample.key.clone(), ..Series::default() });
            self.keys.insert_full(sample.key.clone()).0
        });
        let series = &mut self.series[index];
        series.add(sample);
        if series.status == Status::Wrong {
            self.wrong_solvers.insert(solver_of(&series.key));
        }
    }

    /// Whether the solver of `cell` gave a wrong answer on any case, with any settings. None of its
    /// times may then be compared with another's: what is fast but wrong has not won.
    pub(crate) fn is_disqualified(&self, cell: &CellKey) -> bool {
        self.wrong_solvers.contains(&solver_of(cell))
    }

    pub(crate) fn get(&self, key: &CellKey) -> Option<&Series> {
        self.keys.get_index_of(key).map(|index| &self.series[index])
    }

    /// In the order of their first samples.
    pub(crate) fn series(&self) -> &[Series] {
        &self.series
    }
}

fn solver_of(cell: &CellKey) -> (String, String) {
    (cell.workload.clone(), cell.setup.solver.clone())
}
