//! Keeping samples as they are taken: in memory, and in a result folder.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::csv_text::{csv_header, csv_rows};
use super::host::{HOST_FILE, Host};
use super::read;
use super::results::{Results, SAMPLES_FILE};
use super::sample::Sample;
use super::stored_row::StoredRow;
use crate::Error;
use crate::sys::make_folder;

/// What to do with a folder that already holds results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IfOccupied {
    Refuse,
    /// Keep its samples, and add ours as a further launch.
    Append,
    Overwrite,
}

/// Why a result folder cannot be written. The command line adds a remedy to the first two.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FolderError {
    #[error("{} already holds results", .0.display())]
    Occupied(PathBuf),
    #[error("{} is not a report of ours, and would be replaced", .0.display())]
    ForeignPage(PathBuf),
    #[error(transparent)]
    Other(#[from] Error),
}

/// Collects the samples of one launch, and saves each at once if it was given a folder.
pub(crate) struct Recorder {
    results: Results,
    /// The number of this launch in the folder.
    launch: u32,
    store: Option<Store>,
}

/// A result folder that is open for writing.
struct Store {
    folder: PathBuf,
    /// Its `samples.csv`, locked against other benchmarks.
    file: File,
}

impl Recorder {
    /// A recorder that saves nothing.
    pub(crate) fn in_memory(host: Host) -> Recorder {
        let mut results = Results::default();
        results.host = Some(host);
        Recorder { results, launch: 1, store: None }
    }

    /// Opens a result folder, making it if need be.
    pub(crate) fn open(
        mut host: Host,
        folder: &Path,
        existing: IfOccupied,
        warn: &dyn Fn(&str),
    ) -> Result<Recorder, FolderError> {
        let path = folder.join(SAMPLES_FILE);
        let conflict = |cause: &str| Error::Conflict(format!("{} {cause}", folder.display()));
        if existing == IfOccupied::Refuse && (path.exists() || folder.join(HOST_FILE).exists()) {
            return Err(FolderError::Occupied(folder.into()));
        }
        make_folder(folder)?;
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let mut file = file.map_err(Error::io(path.display()))?;
        // Some network file systems have no locks, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(conflict("is being written by another benchmark").into());
        }

        let mut kept = Vec::new();
        if existing == IfOccupied::Append {
            file.read_to_end(&mut kept).map_err(Error::io(path.display()))?;
        }
        let mut results = Results::default();
        if !kept.is_empty() {
            if !kept.starts_with(csv_header::<StoredRow>().as_bytes()) {
                let cause = "has a samples.csv in another layout; append to a fresh folder";
                return Err(conflict(cause).into());
            }
            results = Results::open(folder, warn)?;
        }
        if let Some(earlier) = results.host.take() {
            let differences = earlier.differences(&host).join("; ");
            if !differences.is_empty() {
                let cause = format!(
                    "holds results of another host or build ({differences}); \
                     use a new folder, and give `queenside report` both"
                );
                return Err(conflict(&cause).into());
            }
            host.inherit(earlier);
        }
        resume(&mut file, &kept).map_err(Error::io(path.display()))?;
        host.write(folder)?;
        results.host = Some(host);
        let launch = results.last_launch.saturating_add(1);
        Ok(Recorder { results, launch, store: Some(Store { folder: folder.into(), file }) })
    }

    /// Keeps a sample, and appends its row to `samples.csv`.
    pub(crate) fn record(&mut self, mut sample: Sample) -> Result<(), Error> {
        sample.launch = self.launch;
        self.results.add(sample.clone());
        let Some(Store { folder, file }) = &mut self.store else { return Ok(()) };
        write_row(file, sample).map_err(Error::io(folder.join(SAMPLES_FILE).display()))
    }

    /// Notes how busy the machine was, and makes sure that everything is on the disk.
    pub(crate) fn finish(&mut self, other_load: Option<f64>) -> Result<(), Error> {
        let host = self.results.host.get_or_insert_default();
        host.other_load = host.other_load.into_iter().chain(other_load).reduce(f64::max);
        let Some(Store { folder, file }) = &self.store else { return Ok(()) };
        file.sync_data().map_err(Error::io(folder.join(SAMPLES_FILE).display()))?;
        host.write(folder)
    }

    /// The samples so far, with those of the folder's earlier launches.
    pub(crate) fn results(&self) -> &Results {
        &self.results
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.store.as_ref().map(|store| store.folder.as_path())
    }
}

/// Writes a whole row with one call and no buffer, so that killing the process loses no sample.
fn write_row(file: &mut File, sample: Sample) -> io::Result<()> {
    file.write_all(csv_rows([StoredRow::new(&sample)]).as_bytes())
}

/// Leaves the file with a header and the whole rows of `kept`, ready for the next one.
/// `kept` is either the file's contents or empty.
fn resume(file: &mut File, kept: &[u8]) -> io::Result<()> {
    let header = csv_header::<StoredRow>();
    let lines_end = kept.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
    file.set_len(lines_end as u64)?;
    file.seek(io::SeekFrom::End(0))?;
    if kept.is_empty() {
        return file.write_all(header.as_bytes());
    }
    // A last row that lacks only its line end is worth writing again. The whole file has been
    // read before, so there is no error left to report.
    let mut samples = Vec::new();
    let _ = read::samples(&[header.as_bytes(), &kept[lines_end..]].concat(), |it| samples.push(it));
    samples.into_iter().try_for_each(|sample| write_row(file, sample))
}
