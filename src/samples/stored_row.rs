//! A row of `samples.csv`, and how a [`Sample`] becomes one and comes back.

use serde::{Deserialize, Serialize};

use super::fields::{count, cutoff, status, text, time, times, whole};
use super::sample::{CellKey, Effort, Sample, Setup, Status};

/// A file must have this many of the columns, counted from the first: those up to `status`.
pub(super) const REQUIRED_COLUMNS: usize = 9;
/// A shorter time is a zero, as when a spreadsheet saves too few digits.
const LEAST_SECONDS: f64 = 1e-15;

/// The columns of `samples.csv`, in their order. [`Sample`] says what each means.
///
/// The free text comes last, where it does no harm if a crash cuts the row short.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct StoredRow {
    #[serde(with = "text")]
    workload: String,
    #[serde(with = "text")]
    case: String,
    #[serde(with = "text")]
    solver: String,
    #[serde(with = "text")]
    scheduler: String,
    #[serde(deserialize_with = "count")]
    threads: Option<usize>,
    #[serde(deserialize_with = "cutoff")]
    cutoff: Option<u32>,
    #[serde(with = "text")]
    simd: String,
    #[serde(with = "time")]
    seconds: Option<f64>,
    #[serde(with = "status")]
    status: Status,
    #[serde(deserialize_with = "count")]
    n: Option<u32>,
    #[serde(with = "time")]
    cpu_seconds: Option<f64>,
    #[serde(with = "time")]
    gauge_seconds: Option<f64>,
    #[serde(deserialize_with = "count")]
    batch: Option<u64>,
    #[serde(deserialize_with = "count")]
    launch: Option<u32>,
    #[serde(deserialize_with = "count")]
    nodes: Option<u64>,
    #[serde(deserialize_with = "count")]
    peak_bytes: Option<u64>,
    #[serde(deserialize_with = "count")]
    tasks: Option<u64>,
    #[serde(deserialize_with = "count")]
    steals: Option<u64>,
    #[serde(with = "times")]
    busy_seconds: Vec<f64>,
    #[serde(with = "text")]
    answer: String,
    #[serde(with = "text")]
    note: String,
}

impl From<Sample> for StoredRow {
    fn from(sample: Sample) -> StoredRow {
        let Sample { key, effort, .. } = sample;
        StoredRow {
            workload: key.workload,
            case: key.case,
            solver: key.setup.solver,
            scheduler: key.setup.scheduler,
            threads: Some(key.setup.threads),
            cutoff: key.setup.cutoff,
            simd: key.setup.simd,
            seconds: Some(sample.seconds),
            status: sample.status,
            n: sample.size,
            cpu_seconds: sample.cpu_seconds,
            gauge_seconds: sample.gauge_seconds,
            batch: Some(sample.batch),
            launch: Some(sample.launch),
            nodes: effort.nodes,
            peak_bytes: effort.peak_bytes,
            tasks: effort.tasks,
            steals: effort.steals,
            busy_seconds: effort.busy_seconds,
            answer: sample.answer,
            note: sample.note,
        }
    }
}

impl TryFrom<StoredRow> for Sample {
    type Error = String;

    /// Checks what the type of a field cannot, and fills in what the file leaves out.
    fn try_from(mut row: StoredRow) -> Result<Sample, String> {
        let names = [("solver", &row.solver), ("case", &row.case), ("workload", &row.workload)];
        if let Some((column, _)) = names.iter().find(|(_, name)| name.is_empty()) {
            return Err(format!("{column} is empty"));
        }
        if row.threads == Some(0) {
            return Err("threads is 0".into());
        }
        let seconds = match row.seconds {
            Some(seconds) if seconds >= LEAST_SECONDS => seconds,
            _ if !row.status.is_finished() => 0.0,
            Some(_) => return Err("seconds is 0; save the column with all its digits".into()),
            None => return Err("seconds is empty".into()),
        };
        let case_number = whole(&row.case);
        let size = row.n.or(case_number);
        // A spreadsheet may have turned the case `8` into `8.00`, like any number.
        if let Some(size) = size.filter(|_| size == case_number) {
            row.case = size.to_string();
        }
        let setup = Setup {
            solver: row.solver,
            scheduler: row.scheduler.to_lowercase(),
            threads: row.threads.unwrap_or(1),
            cutoff: row.cutoff,
            simd: row.simd.to_lowercase(),
        };
        let StoredRow { workload, case, nodes, peak_bytes, tasks, steals, busy_seconds, .. } = row;
        Ok(Sample {
            key: CellKey { workload, case, setup },
            size,
            status: row.status,
            seconds,
            cpu_seconds: row.cpu_seconds,
            gauge_seconds: row.gauge_seconds.filter(|&seconds| seconds > 0.0),
            batch: row.batch.unwrap_or(1),
            launch: row.launch.unwrap_or(1),
            effort: Effort { nodes, peak_bytes, tasks, steals, busy_seconds },
            answer: row.answer,
            note: row.note,
        })
    }
}
