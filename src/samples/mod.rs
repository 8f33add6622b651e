//! The stored results: what `measure` writes and `report` reads.
//!
//! A result folder holds `samples.csv`, with a row for each timing, and `host.json`.
//!
//! ```text
//! writing:  Sample -> Recorder -> StoredRow -> samples.csv
//! reading:  samples.csv -> StoredRow -> Sample -> Results
//! ```
//!
//! | File | Job |
//! | --- | --- |
//! | `sample` | One timing, and what it is a timing of |
//! | `stored_row` | The columns of `samples.csv`: **a `Sample` becomes a row here**, and back |
//! | `fields` | Reads a field, as we spell it or as a spreadsheet does |
//! | `csv_text` | Rows into CSV text that no spreadsheet runs as a formula |
//! | `recorder` | Checks a folder, and appends each sample as it is taken |
//! | `read` | Finds the header, and tells whole rows from cut and damaged ones |
//! | `results` | The samples of a folder, gathered by cell |
//! | `host` | `host.json` |
//! | `checksums` | Keeps an append from pooling two commands or two puzzles under one name |

mod checksums;
mod csv_text;
mod fields;
mod host;
mod read;
mod recorder;
mod results;
mod sample;
mod stored_row;
#[cfg(test)]
mod tests;

pub(crate) use crate::harness::{EXTERNAL, NODES, OWN_THREADS};
pub(crate) use checksums::Checksums;
pub(crate) use csv_text::{csv_header, csv_rows, guard_formula, one_line};
pub(crate) use host::{AboutSolver, FORMAT_VERSION, Host, WorkloadInfo};
pub(crate) use recorder::{IfOccupied, Recorder};
pub(crate) use results::{Results, Series};
pub(crate) use sample::{
    CellKey, CpuEvents, Effort, Sample, Setup, Status, needs_simd_in_labels, rounded,
    without_folders,
};
