//! Taking samples in, and onto the disk at once.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::read::COLUMNS;
use super::{HOST_FILE, Host, Results, SAMPLES_FILE, Sample, csv_line, guard_formula};
use crate::Error;
use crate::sys::make_folder;

/// What to do with a folder that already holds results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Existing {
    Refuse,
    Append,
    Overwrite,
}

/// The results so far and, if they are to be kept, their folder.
pub(crate) struct Recorder {
    results: Results,
    launch: u32,
    store: Option<(PathBuf, File)>,
}

impl Recorder {
    pub(crate) fn in_memory(host: Host) -> Recorder {
        let mut results = Results::default();
        results.host = Some(host);
        Recorder { results, launch: 1, store: None }
    }

    /// Opens a result folder, making it if need be.
    pub(crate) fn in_folder(
        mut host: Host,
        folder: &Path,
        existing: Existing,
        warn: &dyn Fn(&str),
    ) -> Result<Recorder, Error> {
        let path = folder.join(SAMPLES_FILE);
        let refuse = |cause: &str| Err(Error::Input(format!("{} {cause}", folder.display())));
        if existing == Existing::Refuse && (path.exists() || folder.join(HOST_FILE).exists()) {
            return refuse("already holds results; add --append or --overwrite");
        }
        make_folder(folder)?;
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let mut file = file.map_err(Error::io(path.display()))?;
        // Some network file systems have no locks, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return refuse("is being written by another benchmark");
        }

        let header = COLUMNS.join(",") + "\n";
        let mut kept = Vec::new();
        if existing == Existing::Append {
            file.read_to_end(&mut kept).map_err(Error::io(path.display()))?;
        }
        let mut results = Results::default();
        if !kept.is_empty() {
            if !kept.starts_with(header.as_bytes()) {
                return refuse("has a samples.csv in another layout; append to a fresh folder");
            }
            results = Results::open(folder, warn)?;
            if let Some(earlier) = results.host.take() {
                let differences = earlier.differences(&host).join("; ");
                if !differences.is_empty() {
                    return refuse(&format!(
                        "holds results of another host or build ({differences}); \
                         use a new folder, and give `queenside report` both"
                    ));
                }
                host.inherit(earlier);
            }
        }
        resume(&mut file, &kept, &header).map_err(Error::io(path.display()))?;
        host.write(folder)?;
        results.host = Some(host);
        let launch = results.last_launch.saturating_add(1);
        Ok(Recorder { results, launch, store: Some((folder.to_owned(), file)) })
    }

    /// Writes a whole row with one call, so that killing the process loses no earlier one.
    pub(crate) fn record(&mut self, mut sample: Sample) -> Result<(), Error> {
        sample.launch = self.launch;
        let written = self.store.as_mut().map_or(Ok(()), |(folder, file)| {
            let written = file.write_all(row(&sample).as_bytes());
            written.map_err(Error::io(folder.join(SAMPLES_FILE).display()))
        });
        self.results.add(sample);
        written
    }

    /// Notes how busy the machine was, and makes sure that everything is on the disk.
    pub(crate) fn finish(&mut self, other_load: Option<f64>) -> Result<(), Error> {
        let host = self.results.host.get_or_insert_default();
        host.other_load = host.other_load.into_iter().chain(other_load).reduce(f64::max);
        let Some((folder, file)) = &self.store else { return Ok(()) };
        file.sync_data().map_err(Error::io(folder.join(SAMPLES_FILE).display()))?;
        host.write(folder)
    }

    pub(crate) fn results(&self) -> &Results {
        &self.results
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.store.as_ref().map(|(folder, _)| folder.as_path())
    }
}

/// Leaves the file with a header and the whole rows of `kept`, ready for the next one.
fn resume(file: &mut File, kept: &[u8], header: &str) -> io::Result<()> {
    let lines_end = kept.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
    file.set_len(lines_end as u64)?;
    file.seek(io::SeekFrom::End(0))?;
    if kept.is_empty() {
        return file.write_all(header.as_bytes());
    }
    // A last row that lacks only its line end is worth keeping.
    let mut last = None;
    let _ = super::read::samples([header.as_bytes(), &kept[lines_end..]].concat(), |sample| {
        last = Some(sample);
    });
    last.map_or(Ok(()), |sample| file.write_all(row(&sample).as_bytes()))
}

/// The fields in the order of [`COLUMNS`].
fn row(sample: &Sample) -> String {
    fn optional(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let text = |text: &str| guard_formula(text).into_owned();
    let Sample { key, effort, .. } = sample;
    let busy: Vec<_> = effort.busy_seconds.iter().map(f64::to_string).collect();
    let fields: [String; COLUMNS.len()] = [
        text(&key.workload),
        text(&key.case),
        text(&key.setup.solver),
        text(&key.setup.scheduler),
        key.setup.threads.to_string(),
        optional(key.setup.cutoff),
        text(&key.setup.simd),
        sample.seconds.to_string(),
        sample.status.name().into(),
        optional(sample.size),
        optional(sample.cpu_seconds),
        optional(sample.gauge_seconds),
        sample.batch.to_string(),
        sample.launch.to_string(),
        optional(effort.nodes),
        optional(effort.peak_bytes),
        optional(effort.tasks),
        optional(effort.steals),
        busy.join(" "),
        text(&sample.answer),
        text(&sample.note),
    ];
    csv_line(&fields)
}
