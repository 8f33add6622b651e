//! Keeping samples as they are taken: in memory, and in a result folder.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::csv_text::csv_rows;
use super::host::{HOST_FILE, Host};
use super::read;
use super::results::{Results, SAMPLES_FILE};
use super::sample::{CellKey, Sample};
use super::stored_row::StoredRow;
use crate::Error;
use crate::sys::{make_folder, sync_file};

/// What to do with a folder that already holds results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IfOccupied {
    Refuse,
    /// Keep its samples, and add ours as a further launch.
    Append,
    Overwrite,
}

/// Why a result folder cannot be written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FolderError {
    /// The command line adds the flags that get past this.
    #[error("{} already holds results", .0.display())]
    Occupied(PathBuf),
    #[error(transparent)]
    Other(#[from] Error),
}

/// Collects the samples of one launch, and saves them if it was given a folder.
///
/// The folder is not changed until [`commit`](Self::commit), so a benchmark that is refused before
/// then leaves it as it was. From then on, each sample is saved as soon as it is taken.
pub(crate) struct Recorder {
    results: Results,
    /// The number of this launch in the folder.
    launch: u32,
    folder: Option<PathBuf>,
    /// The folder's `samples.csv` once there is one, locked against other benchmarks. Windows
    /// allows no second handle to a locked file.
    file: Option<File>,
    /// `None` once it is done, or if there is no folder.
    pending: Option<PendingWrite>,
}

/// What [`Recorder::commit`] will do to `samples.csv`.
struct PendingWrite {
    /// The file is cut to this length...
    kept_bytes: usize,
    /// ...and then gets these lines.
    lines: String,
}

impl Recorder {
    /// A recorder that saves nothing.
    pub(crate) fn in_memory(host: Host) -> Recorder {
        let mut results = Results::default();
        results.host = Some(host);
        Recorder { results, launch: 1, folder: None, file: None, pending: None }
    }

    /// Checks that the samples of `host` may go into `folder`, and reads those that it will keep.
    pub(crate) fn open(
        mut host: Host,
        folder: &Path,
        if_occupied: IfOccupied,
        warn: &dyn Fn(&str),
    ) -> Result<Recorder, FolderError> {
        let path = folder.join(SAMPLES_FILE);
        let host_path = folder.join(HOST_FILE);
        if host_path.exists() && !Host::is_ours(&host_path) {
            return Err(foreign(&host_path).into());
        }
        if if_occupied == IfOccupied::Refuse && (path.exists() || host_path.exists()) {
            return Err(FolderError::Occupied(folder.into()));
        }
        let mut file = None;
        let mut stored = Vec::new();
        if path.exists() {
            let file = file.insert(open_locked(folder, &mut File::options())?);
            file.read_to_end(&mut stored).map_err(Error::io(path.display()))?;
        }
        if !stored.is_empty() && !read::has_header(&stored) {
            return Err(foreign(&path).into());
        }

        let mut results = Results::default();
        let mut pending =
            PendingWrite { kept_bytes: 0, lines: StoredRow::header(host.has_counters) };
        if if_occupied == IfOccupied::Append && !stored.is_empty() {
            host.has_counters =
                has_counter_columns(&stored, &host).map_err(|cause| conflict(folder, cause))?;
            let earlier_host = Host::read(folder)?;
            results = Results::parse(&stored, &path, warn)?;
            let earlier_host = check_append(earlier_host, &results, &host);
            host.inherit(earlier_host.map_err(|cause| conflict(folder, &cause))?);
            pending = keep_whole_rows(&stored, host.has_counters);
        }
        results.host = Some(host);
        let launch = results.last_launch.saturating_add(1);
        Ok(Recorder { results, launch, folder: Some(folder.into()), file, pending: Some(pending) })
    }

    /// Spares the folder's samples from being overwritten, but for the cells that `is_replaced`.
    /// Call it before recording any.
    ///
    /// # Errors
    /// If they cannot be read.
    pub(crate) fn keep_all_but(
        &mut self,
        is_replaced: impl Fn(&CellKey) -> bool,
    ) -> Result<(), Error> {
        let (Some(folder), Some(file), Some(pending), Some(host)) =
            (&self.folder, &mut self.file, &mut self.pending, &mut self.results.host)
        else {
            return Ok(());
        };
        let path = folder.join(SAMPLES_FILE);
        let mut stored = Vec::new();
        let read = file.rewind().and_then(|()| file.read_to_end(&mut stored));
        if read.map_err(Error::io(path.display()))? == 0 {
            return Ok(());
        }
        let mut kept = Vec::new();
        read::samples(&stored, |sample| kept.push(sample))
            .map_err(|cause| Error::malformed(path.display(), cause))?;
        kept.retain(|sample| !is_replaced(&sample.key));
        if let Some(earlier) = Host::read(folder)?.filter(|_| !kept.is_empty()) {
            host.inherit(earlier);
        }
        host.has_counters |= kept.iter().any(|sample| sample.effort.events.is_some());
        let rows = kept.iter().map(|sample| StoredRow::new(sample, host.has_counters));
        pending.lines = StoredRow::header(host.has_counters) + &csv_rows(rows);
        kept.into_iter().for_each(|sample| self.results.add(sample));
        self.launch = self.results.last_launch.saturating_add(1);
        Ok(())
    }

    /// Whether a [`commit`](Self::commit) is still to come, which would change earlier results.
    pub(crate) fn would_change_results(&self) -> bool {
        self.pending.is_some() && self.file.is_some()
    }

    /// Begins to write: makes the folder if need be, and saves the samples so far. Later calls do
    /// nothing.
    pub(crate) fn commit(&mut self) -> Result<(), Error> {
        let (Some(folder), Some(pending)) = (&self.folder, &self.pending) else { return Ok(()) };
        make_folder(folder)?;
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(open_locked(folder, File::options().create_new(true))?),
        };
        // This comes first, so that a folder which cannot be written keeps its samples.
        self.results.host.get_or_insert_default().write(folder)?;
        pending.write(file).map_err(Error::io(folder.join(SAMPLES_FILE).display()))?;
        self.pending = None;
        Ok(())
    }

    /// Keeps a sample, and appends its row to `samples.csv`.
    pub(crate) fn record(&mut self, mut sample: Sample) -> Result<(), Error> {
        sample.launch = self.launch;
        let has_counters = self.results.host.as_ref().is_some_and(|host| host.has_counters);
        let row = csv_rows([StoredRow::new(&sample, has_counters)]);
        self.results.add(sample);
        if let Some(pending) = &mut self.pending {
            pending.lines += &row;
        } else if let (Some(folder), Some(file)) = (&self.folder, &mut self.file) {
            // One call and no buffer, so that killing the process loses no sample.
            file.write_all(row.as_bytes())
                .map_err(Error::io(folder.join(SAMPLES_FILE).display()))?;
        }
        Ok(())
    }

    /// Notes how busy the machine was, and makes sure that everything is on the disk.
    pub(crate) fn finish(
        &mut self,
        other_load: Option<f64>,
        warn: &dyn Fn(&str),
    ) -> Result<(), Error> {
        self.commit()?;
        let host = self.results.host.get_or_insert_default();
        host.other_load = host.other_load.into_iter().chain(other_load).reduce(f64::max);
        let (Some(folder), Some(file)) = (&self.folder, &self.file) else { return Ok(()) };
        let path = folder.join(SAMPLES_FILE);
        sync_file(file, &path, warn).map_err(Error::io(path.display()))?;
        host.write(folder)
    }

    /// The samples so far, with those of the folder's earlier launches.
    pub(crate) fn results(&self) -> &Results {
        &self.results
    }

    /// Whether this launch has taken a sample.
    pub(crate) fn has_new_samples(&self) -> bool {
        self.results.last_launch == self.launch
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }
}

impl PendingWrite {
    fn write(&self, file: &mut File) -> io::Result<()> {
        file.set_len(self.kept_bytes as u64)?;
        file.seek(io::SeekFrom::End(0))?;
        file.write_all(self.lines.as_bytes())
    }
}

/// Whether the file that holds `stored` has the columns for hardware counters. Fails, with the
/// cause, if the rows of `host` do not fit under its header.
fn has_counter_columns(stored: &[u8], host: &Host) -> Result<bool, &'static str> {
    let fits =
        |&has_counters: &bool| stored.starts_with(StoredRow::header(has_counters).as_bytes());
    match [true, false].into_iter().find(fits) {
        None => Err("has a samples.csv in another layout; append to a fresh folder"),
        Some(false) if host.has_counters => {
            Err("has a samples.csv without columns for hardware counters; use a new folder")
        }
        Some(has_counters) => Ok(has_counters),
    }
}

/// Readies the file that holds `stored` for a further row, in case a crash has cut its last one.
fn keep_whole_rows(stored: &[u8], has_counters: bool) -> PendingWrite {
    let kept_bytes = stored.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
    // A last row that lacks only its line end is worth writing again. The whole file has been
    // read before, so there is no error left to report.
    let last_row = [StoredRow::header(has_counters).as_bytes(), &stored[kept_bytes..]].concat();
    let mut lines = String::new();
    let _ = read::samples(&last_row, |sample| {
        lines = csv_rows([StoredRow::new(&sample, has_counters)])
    });
    PendingWrite { kept_bytes, lines }
}

/// Fails, with the cause, if the samples of `host` do not belong with the `earlier` ones.
fn check_append(
    earlier_host: Option<Host>,
    earlier: &Results,
    host: &Host,
) -> Result<Host, String> {
    let remedy = "use a new folder, and give `queenside report` both";
    let earlier_host = earlier_host
        .ok_or(format!("has no {HOST_FILE} to say which build took its samples; {remedy}"))?;
    if !earlier_host.is_same_as(host) {
        let differences = earlier_host.differences(host).join("; ");
        let how = if differences.is_empty() { "the program has changed" } else { &differences };
        return Err(format!("holds results of another host or build ({how}); {remedy}"));
    }
    for series in earlier.series().iter().filter(|series| !series.has_only_failed()) {
        if let Some(old) = earlier_host.workloads.get(&series.key.workload)
            && let Some(new) = host.workloads.get(&series.key.workload)
            && let Some(other) = old.checksums.difference(&new.checksums, &series.key)
        {
            return Err(format!("holds results of {other}; use another name, or a new folder"));
        }
    }
    Ok(earlier_host)
}

/// Opens the folder's `samples.csv`, unless another benchmark has it open.
fn open_locked(folder: &Path, options: &mut OpenOptions) -> Result<File, Error> {
    let path = folder.join(SAMPLES_FILE);
    let file = options.read(true).write(true).open(&path).map_err(Error::io(path.display()))?;
    // Some network file systems have no locks, which is no reason to stop.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(conflict(folder, "is being written by another benchmark"));
    }
    Ok(file)
}

fn foreign(file: &Path) -> Error {
    conflict(file, "is not a result file of ours; move it, or choose another folder")
}

fn conflict(path: &Path, cause: &str) -> Error {
    Error::Conflict(format!("{} {cause}", path.display()))
}
