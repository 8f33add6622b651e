//! A row of `samples.csv`, and how a [`Sample`] becomes one and comes back.

use serde::{Deserialize, Serialize};

use super::csv_text::{csv_header_of, guard_formula};
use super::fields::{
    self, count, name, read_name, text, tidy_case, tidy_scheduler, time, whole, write_name,
};
use super::sample::{CellKey, CpuEvents, Effort, Sample, Setup};

/// A file must have this many of the columns, counted from the first: those up to `status`.
pub(super) const REQUIRED_COLUMNS: usize = 9;
/// A shorter time is a zero, as when a spreadsheet saves too few digits.
const LEAST_SECONDS: f64 = 1e-15;

/// The columns of `samples.csv`, in their order. [`Sample`] says what each means.
///
/// Each field is text: a `String` to write, or a `&str` that was read, which is empty if the file
/// lacks the column. The free text comes last, where it does no harm if a crash cuts the row short.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct StoredRow<Text: Default = String> {
    workload: Text,
    case: Text,
    solver: Text,
    scheduler: Text,
    threads: Text,
    cutoff: Text,
    simd: Text,
    seconds: Text,
    status: Text,
    n: Text,
    cpu_seconds: Text,
    gauge_seconds: Text,
    batch: Text,
    launch: Text,
    nodes: Text,
    peak_bytes: Text,
    tasks: Text,
    steals: Text,
    busy_seconds: Text,
    // Only a file that is written with hardware counters has these three.
    #[serde(skip_serializing_if = "Option::is_none")]
    cycles: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instructions: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    branch_misses: Option<Text>,
    round: Text,
    answer: Text,
    note: Text,
}

impl StoredRow {
    pub(super) fn header(has_counters: bool) -> String {
        csv_header_of(StoredRow::new(&Sample::default(), has_counters))
    }

    /// `to_string` writes a time without an exponent, which `sort -n` would misread.
    pub(super) fn new(sample: &Sample, has_counters: bool) -> StoredRow {
        let Sample { key, effort, .. } = sample;
        let event =
            |field: fn(CpuEvents) -> u64| has_counters.then(|| or_empty(effort.events.map(field)));
        let busy_seconds: Vec<_> = effort.busy_seconds.iter().map(f64::to_string).collect();
        StoredRow {
            workload: guard_formula(&key.workload),
            case: write_name(&key.case, |name| tidy_case(name, sample.size)),
            solver: guard_formula(&key.setup.solver),
            scheduler: write_name(&key.setup.scheduler, tidy_scheduler),
            threads: key.setup.threads.to_string(),
            cutoff: or_empty(key.setup.cutoff),
            simd: guard_formula(&key.setup.simd),
            seconds: sample.seconds.to_string(),
            status: sample.status.name().into(),
            n: or_empty(sample.size),
            cpu_seconds: or_empty(sample.cpu_seconds),
            gauge_seconds: or_empty(sample.gauge_seconds),
            batch: sample.batch.to_string(),
            launch: sample.launch.to_string(),
            nodes: or_empty(effort.nodes),
            peak_bytes: or_empty(effort.peak_bytes),
            tasks: or_empty(effort.tasks),
            steals: or_empty(effort.steals),
            busy_seconds: busy_seconds.join(" "),
            cycles: event(|events| events.cycles),
            instructions: event(|events| events.instructions),
            branch_misses: event(|events| events.branch_misses),
            round: or_empty(sample.round),
            answer: guard_formula(&sample.answer),
            note: guard_formula(&sample.note),
        }
    }
}

fn or_empty(number: Option<impl ToString>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

impl StoredRow<&str> {
    /// The sample, with defaults for what the file leaves out. An error names the column.
    /// Unless the file `has_sizes`, a case that is a number is its own size.
    pub(super) fn parse(&self, has_sizes: bool) -> Result<Sample, String> {
        let status = fields::status(self.status)?;
        let seconds = match time("seconds", self.seconds)? {
            Some(seconds) if seconds >= LEAST_SECONDS => seconds,
            _ if !status.is_finished() => 0.0,
            Some(_) => return Err("seconds is 0; save the column with all its digits".into()),
            None => return Err("seconds is empty".into()),
        };
        let setup = Setup {
            solver: name("solver", text(self.solver))?,
            scheduler: read_name(self.scheduler, tidy_scheduler),
            threads: match count("threads", self.threads)? {
                Some(0) => return Err("threads is 0".into()),
                threads => threads.unwrap_or(1),
            },
            cutoff: match self.cutoff.trim() {
                "auto" | "default" => None,
                depth => count("cutoff", depth)?,
            },
            simd: text(self.simd).to_lowercase(),
        };
        let size = if has_sizes { count("n", self.n)? } else { whole(&text(self.case)) };
        let case = name("case", read_name(self.case, |name| tidy_case(name, size)))?;
        Ok(Sample {
            key: CellKey { workload: name("workload", text(self.workload))?, case, setup },
            size,
            status,
            seconds,
            cpu_seconds: time("cpu_seconds", self.cpu_seconds)?,
            gauge_seconds: time("gauge_seconds", self.gauge_seconds)?.filter(|&it| it > 0.0),
            batch: count("batch", self.batch)?.unwrap_or(1),
            launch: count("launch", self.launch)?.unwrap_or(1),
            round: count("round", self.round)?,
            effort: Effort {
                nodes: count("nodes", self.nodes)?,
                peak_bytes: count("peak_bytes", self.peak_bytes)?,
                tasks: count("tasks", self.tasks)?,
                steals: count("steals", self.steals)?,
                busy_seconds: fields::times("busy_seconds", self.busy_seconds)?,
                events: self.events()?,
            },
            answer: text(self.answer),
            note: text(self.note),
        })
    }

    fn events(&self) -> Result<Option<CpuEvents>, String> {
        let event = |column, field: Option<&str>| count(column, field.unwrap_or_default());
        let cycles = event("cycles", self.cycles)?;
        let instructions = event("instructions", self.instructions)?;
        let branch_misses = event("branch_misses", self.branch_misses)?;
        Ok(cycles.zip(instructions).zip(branch_misses).map(
            |((cycles, instructions), branch_misses)| CpuEvents {
                cycles,
                instructions,
                branch_misses,
            },
        ))
    }
}
