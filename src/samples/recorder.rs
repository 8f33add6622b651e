//! Keeping samples as they are taken: in memory, and in a result folder.
//!
//! A refused benchmark must leave a folder's results as they were. So they are replaced only once
//! every row has shown that it can run and there is a sample to put in their place, and then by
//! renaming a whole new file over the old. From then on each sample is appended as it is taken.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use super::csv_text::csv_rows;
use super::host::{HOST_FILE, Host};
use super::read::{self, Extras};
use super::results::{Results, SAMPLES_FILE};
use super::sample::{CellKey, Sample, Status};
use super::stored_row::StoredRow;
use crate::Error;
use crate::sys::{draft_of, make_folder, open_as_sole_writer, read_file, sync_file};

/// What to do with the samples that a folder already holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IfOccupied {
    Overwrite,
    /// Keep them, and add ours as a further launch.
    Append,
    /// Keep those of the cells that we do not time. Nothing is written before the end.
    Update,
}

/// Collects the samples of one launch, and saves them if it is given a folder.
pub(crate) struct Recorder {
    host: Host,
    /// The number of this launch in the folder.
    launch: u32,
    /// Its samples, as lines of `samples.csv`.
    lines: String,
    /// The cells that they are of.
    cells: HashSet<CellKey>,
    /// Whether every row has shown that it can run.
    is_accepted: bool,
    folder: Option<Folder>,
    warn: fn(&str),
}

struct Folder {
    path: PathBuf,
    if_occupied: IfOccupied,
    /// Its `samples.csv` once there is one, locked against other benchmarks.
    file: Option<File>,
    /// Whether it has results that we have not replaced yet.
    has_old_results: bool,
    /// Whether `file` is the one that we wrote, to which samples can be appended.
    is_written: bool,
    /// What to keep of its results.
    earlier_host: Option<Host>,
    earlier: Vec<Sample>,
    extras: Extras,
}

impl Recorder {
    pub(crate) fn new(host: Host, warn: fn(&str)) -> Recorder {
        let (lines, cells) = Default::default();
        Recorder { host, launch: 1, lines, cells, is_accepted: false, folder: None, warn }
    }

    /// Checks that our samples may go to `path`, and reads those that it will keep. It changes
    /// nothing there.
    pub(crate) fn save_to(&mut self, path: &Path, if_occupied: IfOccupied) -> Result<(), Error> {
        // Its lock may be on the same file.
        self.folder = None;
        let (samples_path, host_path) = (path.join(SAMPLES_FILE), path.join(HOST_FILE));
        if host_path.exists() && !Host::is_ours(&host_path) {
            return Err(foreign(&host_path));
        }
        let file = samples_path.exists().then(|| claim(path, self.warn)).transpose()?;
        let mut stored = Vec::new();
        if let Some(file) = &file {
            stored = read_file(file).map_err(Error::io(samples_path.display()))?;
        }
        if !stored.is_empty() && !read::has_header(&stored) {
            return Err(foreign(&samples_path));
        }

        let (mut earlier_host, mut earlier, mut extras) = Default::default();
        if if_occupied != IfOccupied::Overwrite && !stored.is_empty() {
            earlier_host = Host::read(path)?;
            extras =
                read::file(&stored, &samples_path, &self.warn, |it| Vec::push(&mut earlier, it))?;
            self.check_pooling(earlier_host.as_ref(), &mut earlier, &extras)
                .map_err(|cause| conflict(path, &cause))?;
            self.host.has_counters |= earlier.iter().any(|it| it.effort.events.is_some());
            self.launch = earlier.iter().map(|it| it.launch.saturating_add(1)).max().unwrap_or(1);
        }
        let has_old_results = !stored.is_empty() || host_path.exists();
        let (path, is_written) = (path.into(), false);
        self.folder = Some(Folder {
            path,
            if_occupied,
            file,
            has_old_results,
            is_written,
            earlier_host,
            earlier,
            extras,
        });
        Ok(())
    }

    /// Fails, with the cause, unless our samples belong with the `earlier` ones. It drops those of
    /// a program that was wrong or failed, if its command has been changed since.
    fn check_pooling(
        &self,
        earlier_host: Option<&Host>,
        earlier: &mut Vec<Sample>,
        extras: &Extras,
    ) -> Result<(), String> {
        let remedy = "use a new folder, and give `queenside report` both";
        let earlier_host = earlier_host
            .ok_or(format!("has no {HOST_FILE} to say which build took its samples; {remedy}"))?;
        if !earlier_host.is_same_as(&self.host) {
            let differences = earlier_host.differences(&self.host).join("; ");
            let how = if differences.is_empty() { "the program has changed" } else { &differences };
            return Err(format!("holds results of another host or build ({how}); {remedy}"));
        }
        if let Some(column) = &extras.other_column {
            return Err(format!("has a column '{column}' that would be lost; {remedy}"));
        }

        let checksums = |cell: &CellKey| {
            let (old, new) = (&earlier_host.workloads, &self.host.workloads);
            Some((&old.get(&cell.workload)?.checksums, &new.get(&cell.workload)?.checksums))
        };
        let has_other_command = |cell: &CellKey| {
            checksums(cell).is_some_and(|(old, new)| old.has_other_command(new, &cell.setup.solver))
        };
        let faulty =
            earlier.iter().filter(|it| it.status.is_faulty() && has_other_command(&it.key));
        let corrected: HashSet<_> = faulty.map(|it| it.key.setup.solver.clone()).collect();
        earlier
            .retain(|it| !(corrected.contains(&it.key.setup.solver) && has_other_command(&it.key)));
        for Sample { key, .. } in earlier {
            let other = if has_other_command(key) {
                format!("command or pattern under the name '{}'", key.setup.solver)
            } else if checksums(key).is_some_and(|(old, new)| old.has_other_puzzle(new, &key.case))
            {
                format!("puzzle file under the name '{}'", key.case)
            } else {
                continue;
            };
            return Err(format!("holds results of another {other}; use another name or folder"));
        }
        Ok(())
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.folder.as_ref().map(|folder| folder.path.as_path())
    }

    /// Whether the folder holds results that are still as they were.
    pub(crate) fn has_old_results(&self) -> bool {
        self.folder.as_ref().is_some_and(|folder| folder.has_old_results)
    }

    /// Whether this launch has taken a sample of `cell`.
    pub(crate) fn has_timed(&self, cell: &CellKey) -> bool {
        self.cells.contains(cell)
    }

    /// The solvers of this launch that an earlier one has found to be wrong.
    pub(crate) fn earlier_wrong_solvers(&self) -> BTreeSet<&str> {
        let folder = self.folder.iter().filter(|folder| folder.if_occupied == IfOccupied::Append);
        let wrong = folder.flat_map(|it| &it.earlier).filter(|it| it.status == Status::Wrong);
        let is_timed = |solver: &&str| self.cells.iter().any(|cell| cell.setup.solver == *solver);
        wrong.map(|it| it.key.setup.solver.as_str()).filter(is_timed).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// A row could not even begin, for this `cause`. That refuses the benchmark if results are at
    /// stake. Otherwise the cell has only failed.
    pub(crate) fn refuse(&self, cause: &str) -> Result<(), Error> {
        let is_at_stake = |it: &&Folder| it.has_old_results && it.if_occupied != IfOccupied::Update;
        let Some(folder) = self.folder.as_ref().filter(|it| is_at_stake(it) && !self.is_accepted)
        else {
            return Ok(());
        };
        let folder = folder.path.display();
        Err(Error::Input(format!("{cause}; the results in {folder} are left as they were")))
    }

    /// Every row has shown that it can run.
    pub(crate) fn accept(&mut self) -> Result<(), Error> {
        self.is_accepted = true;
        self.begin()
    }

    /// Writes the folder, if it is time to. A new one is written before the first run, so that a
    /// folder which cannot be made costs no work.
    pub(crate) fn begin(&mut self) -> Result<(), Error> {
        let is_waiting = |it: &Folder| !it.is_written && it.if_occupied != IfOccupied::Update;
        let may_write = !self.has_old_results() || (self.is_accepted && !self.is_empty());
        if self.folder.as_ref().is_some_and(is_waiting) && may_write {
            self.write()
        } else {
            Ok(())
        }
    }

    pub(crate) fn record(&mut self, sample: Sample) -> Result<(), Error> {
        let sample = Sample { launch: self.launch, ..sample };
        let line = csv_rows([StoredRow::new(&sample, self.host.has_counters)]);
        self.lines += &line;
        self.cells.insert(sample.key);
        match &mut self.folder {
            // One call and no buffer, so that killing the process loses no sample.
            Some(Folder { is_written: true, file: Some(file), path, .. }) => file
                .write_all(line.as_bytes())
                .map_err(Error::io(path.join(SAMPLES_FILE).display())),
            _ => self.begin(),
        }
    }

    /// Notes how busy the machine was, and writes everything once more. That also mends a file that
    /// an editor or a sync tool has replaced under us.
    pub(crate) fn finish(&mut self, other_load: Option<f64>) -> Result<(), Error> {
        self.host.other_load = other_load;
        self.write()
    }

    /// Our samples with those that the folder keeps, as a report will read them.
    pub(crate) fn results(&self) -> Result<Results, Error> {
        let (host, text) = self.contents();
        let mut results = Results::parse(text.as_bytes(), Path::new(SAMPLES_FILE), &|_| ())?;
        results.host = Some(host);
        Ok(results)
    }

    #[cfg(test)]
    pub(crate) fn samples(&self) -> Vec<Sample> {
        let mut samples = Vec::new();
        read::samples(self.contents().1.as_bytes(), |sample| samples.push(sample)).unwrap();
        samples
    }

    /// What `host.json` and `samples.csv` should hold.
    fn contents(&self) -> (Host, String) {
        let mut host = self.host.clone();
        let header = StoredRow::header(host.has_counters);
        let Some(folder) = &self.folder else { return (host, header + &self.lines) };
        if let Some(earlier) = &folder.earlier_host {
            host.inherit(earlier.clone());
        }
        let is_kept =
            |it: &&Sample| folder.if_occupied == IfOccupied::Append || !self.has_timed(&it.key);
        let kept = folder.earlier.iter().filter(is_kept);
        let kept = csv_rows(kept.map(|sample| StoredRow::new(sample, host.has_counters)));
        let Extras { title, comments, .. } = &folder.extras;
        (host, format!("{title}{header}{comments}{kept}{}", self.lines))
    }

    fn write(&mut self) -> Result<(), Error> {
        let (host, text) = self.contents();
        let Some(folder) = &mut self.folder else { return Ok(()) };
        let path = folder.path.join(SAMPLES_FILE);
        let at_path = || Error::io(path.display());
        make_folder(&folder.path)?;
        if folder.file.is_none() {
            let file = folder.file.insert(claim(&folder.path, self.warn)?);
            if file.metadata().map_err(at_path())?.len() > 0 {
                return Err(conflict(&folder.path, "has just been written by another benchmark"));
            }
        }
        // A full disk fails here, while both old files are whole.
        let mut draft = draft_of(&path).map_err(at_path())?;
        draft.as_file_mut().write_all(text.as_bytes()).map_err(at_path())?;
        sync_file(draft.as_file(), &path, &self.warn).map_err(at_path())?;
        host.write(&folder.path)?;
        // Windows cannot rename over a file that is open.
        folder.file = None;
        draft.persist(&path).map_err(|cause| at_path()(cause.error))?;
        let file = folder.file.insert(claim(&folder.path, |_| ())?);
        file.seek(io::SeekFrom::End(0)).map_err(at_path())?;
        (folder.is_written, folder.has_old_results) = (true, false);
        Ok(())
    }
}

/// Opens the folder's `samples.csv`, unless another benchmark has it open.
fn claim(folder: &Path, warn: fn(&str)) -> Result<File, Error> {
    let path = folder.join(SAMPLES_FILE);
    open_as_sole_writer(&path, &warn).map_err(|cause| match cause.kind() {
        io::ErrorKind::WouldBlock => conflict(folder, "is being written by another benchmark"),
        _ => Error::io(path.display())(cause),
    })
}

fn foreign(file: &Path) -> Error {
    conflict(file, "is not a result file of ours; move it, or choose another folder")
}

fn conflict(path: &Path, cause: &str) -> Error {
    Error::Conflict(format!("{} {cause}", path.display()))
}
