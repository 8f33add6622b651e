//! The formats for programs: a record for each cell, as CSV or JSON.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use super::workload_results::{SetupRow, WorkloadResults};
use super::{ranking, scaling, tables};
use crate::samples::{FORMAT_VERSION, Results, Status, csv_line, guard_formula, rounded};
use crate::stats::median;

/// The fields of a record, in the order of [`record`].
const FIELDS: [&str; 29] = [
    "folder",
    "workload",
    "case",
    "n",
    "solver",
    "scheduler",
    "threads",
    "cutoff",
    "simd",
    "status",
    "samples",
    "median_seconds",
    "low_seconds",
    "high_seconds",
    "cpu_seconds",
    "baseline",
    "speedup",
    "fastest",
    "growth",
    "parallel_speedup",
    "efficiency",
    "karp_flatt",
    "nodes",
    "peak_bytes",
    "tasks",
    "steals",
    "busy_seconds",
    "label",
    "note",
];

struct Record([Value; FIELDS.len()]);

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(FIELDS.len()))?;
        FIELDS
            .iter()
            .zip(&self.0)
            .try_for_each(|(name, value)| map.serialize_entry(name, value))?;
        map.end()
    }
}

fn figure(number: Option<f64>) -> Value {
    number.map(rounded).into()
}

fn record(workload: &WorkloadResults, row: &SetupRow, case: usize, is_fastest: bool) -> Record {
    // Counts are strings, since they may pass 2^53.
    let count = |count: Option<u64>| count.map(|count| count.to_string()).into();
    let text = |text: &str| (!text.is_empty()).then_some(text).into();
    let (series, time) = (row.cells[&case].series, row.time(case));
    let interval = time.and_then(|time| time.interval);
    let scaling = scaling::at(workload, row, case);
    Record([
        row.folder.into(),
        text(workload.name),
        text(&series.key.case),
        series.size.into(),
        text(&row.setup.solver),
        text(&row.setup.scheduler),
        row.setup.threads.into(),
        row.setup.cutoff.into(),
        text(&row.setup.simd),
        text(series.status.name()),
        series.seconds.len().into(),
        figure(time.map(|time| time.median)),
        figure(interval.map(|(low, _)| low)),
        figure(interval.map(|(_, high)| high)),
        figure(time.and(median(&series.cpu_seconds))),
        text(&workload.baseline().label),
        figure(workload.speedup(row, case)),
        is_fastest.into(),
        figure(tables::growth_at(workload, row, case)),
        figure(scaling.map(|scaling| scaling.speedup)),
        figure(scaling.map(|scaling| scaling.efficiency)),
        figure(scaling.and_then(|scaling| scaling.serial_fraction)),
        count(series.effort.nodes),
        count(series.effort.peak_bytes),
        count(series.effort.tasks),
        count(series.effort.steals),
        series.effort.busy_seconds.clone().into(),
        text(&row.label),
        text(&series.note),
    ])
}

fn records<'a>(workloads: &'a [WorkloadResults]) -> impl Iterator<Item = Record> + 'a {
    workloads.iter().flat_map(|workload| {
        let winners = workload.winners();
        let rows = workload.rows.iter().enumerate();
        let cells =
            rows.flat_map(|(index, row)| row.cells.keys().map(move |&case| (index, row, case)));
        cells.map(move |(index, row, case)| {
            record(workload, row, case, winners[case] == Some(index))
        })
    })
}

pub(super) fn csv(workloads: &[WorkloadResults]) -> String {
    fn field(value: &Value) -> String {
        match value {
            Value::Null => String::new(),
            Value::String(text) => guard_formula(text).into_owned(),
            Value::Array(values) => values.iter().map(field).collect::<Vec<_>>().join(" "),
            _ => value.to_string(),
        }
    }
    let rows = records(workloads).map(|record| record.0.each_ref().map(field));
    [FIELDS.map(String::from)].into_iter().chain(rows).map(|row| csv_line(&row)).collect()
}

pub(super) fn json(folders: &[Results], workloads: &[WorkloadResults]) -> String {
    #[derive(serde::Serialize)]
    struct Whole {
        format_version: u64,
        hosts: Vec<Value>,
        workloads: Vec<Value>,
        cells: Vec<Record>,
    }
    let host = |folder: &Results| json!({ "folder": (folders.len() > 1).then_some(&folder.name), "host": folder.host });
    let whole = Whole {
        format_version: FORMAT_VERSION,
        hosts: folders.iter().map(host).collect(),
        workloads: workloads.iter().map(summary).collect(),
        cells: records(workloads).collect(),
    };
    serde_json::to_string_pretty(&whole).expect("all keys are strings") + "\n"
}

fn summary(workload: &WorkloadResults) -> Value {
    let ranking = ranking::rank(workload);
    let place = |place: &ranking::Place| {
        json!({
            "label": place.row.label,
            "solver": place.row.setup.solver,
            "rank": place.rank,
            "tied": place.is_shared,
            "geometric_mean_seconds": rounded(place.mean.median),
        })
    };
    let totals = |row: &SetupRow| {
        json!({
            "label": row.label,
            "solver": row.setup.solver,
            "solved": row.times().count(),
            "timeouts": row.count(Status::Timeout),
            "largest_n_within_a_second": tables::within_a_second(workload, row).map(|(size, _)| size),
        })
    };
    json!({
        "workload": workload.name,
        "baseline": workload.baseline().label,
        "rows": Vec::from_iter(workload.rows.iter().map(totals)),
        "ranked_cases": Vec::from_iter(ranking.cases.iter().map(|&case| workload.cases[case].name)),
        "ranking": Vec::from_iter(ranking.places.iter().map(place)),
    })
}
