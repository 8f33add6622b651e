//! The formats for programs: a record for each cell, as CSV or JSON.

use serde::Serialize;
use serde_json::{Value, json};

use super::document::{BLANK, Entry, Table};
use super::gains::Work;
use super::workload_results::{Cell, SetupRow, WorkloadResults};
use super::{counters, growth, ranking, scaling, task_cost};
use crate::samples::{FORMAT_VERSION, Results, Status};
use crate::samples::{csv_header, csv_rows, guard_formula, rounded};
use crate::stats::{geometric_mean, median};

/// Every figure of one cell. The fields are the columns of the CSV and the keys of the JSON, and
/// `docs/reports.md` says what each means. Counts are strings, since they may pass 2^53.
#[derive(Default, Serialize)]
struct CellRecord {
    folder: Option<String>,
    workload: Option<String>,
    case: Option<String>,
    n: Option<u32>,
    solver: Option<String>,
    scheduler: Option<String>,
    threads: usize,
    cutoff: Option<u32>,
    simd: Option<String>,
    status: &'static str,
    samples: usize,
    median_seconds: Option<f64>,
    low_seconds: Option<f64>,
    high_seconds: Option<f64>,
    cpu_seconds: Option<f64>,
    baseline: Option<String>,
    speedup: Option<f64>,
    fastest: bool,
    growth: Option<f64>,
    parallel_speedup: Option<f64>,
    efficiency: Option<f64>,
    karp_flatt: Option<f64>,
    nodes: Option<String>,
    peak_bytes: Option<String>,
    tasks: Option<String>,
    steals: Option<String>,
    busy_seconds: Value,
    label: Option<String>,
    note: Option<String>,
    ns_per_task: Option<f64>,
    ns_per_node: Option<f64>,
    work_unit: Option<String>,
    cycles_per_node: Option<f64>,
    instructions_per_node: Option<f64>,
    branch_misses_per_node: Option<f64>,
    speedup_low: Option<f64>,
    speedup_high: Option<f64>,
    builds_on: Option<String>,
    gain: Option<f64>,
}

/// The two formats, which differ in how they write text and lists.
#[derive(Clone, Copy)]
enum Syntax {
    Csv,
    Json,
}

impl Syntax {
    /// `None` for empty text.
    fn text(self, text: &str) -> Option<String> {
        (!text.is_empty()).then(|| match self {
            Syntax::Csv => guard_formula(text),
            Syntax::Json => text.into(),
        })
    }

    fn list(self, numbers: &[f64]) -> Value {
        match self {
            Syntax::Csv => {
                Vec::from_iter(numbers.iter().map(|it| json!(it).to_string())).join(" ").into()
            }
            Syntax::Json => numbers.into(),
        }
    }
}

pub(super) fn csv(workloads: &[WorkloadResults]) -> String {
    csv_header::<CellRecord>() + &csv_rows(records(workloads, Syntax::Csv))
}

/// One table, for a spreadsheet. Only a number is left without its guard against formulas.
pub(super) fn table_csv(table: &Table) -> String {
    let field = |(column, entry): (usize, &Entry)| match entry.text.as_str() {
        BLANK if column > 0 => String::new(),
        text if !table.is_prose(column) && text.parse::<f64>().is_ok() => text.into(),
        text => guard_formula(text),
    };
    let header = table.header.iter().map(|name| guard_formula(name)).collect();
    let rows = table.rows.iter().map(|row| Vec::from_iter(row.iter().enumerate().map(field)));
    csv_rows([header].into_iter().chain(rows))
}

pub(super) fn json(folders: &[Results], workloads: &[WorkloadResults]) -> String {
    // A struct keeps its keys in this order, where `json!` would sort them.
    #[derive(Serialize)]
    struct JsonReport {
        format_version: u64,
        hosts: Vec<Value>,
        workloads: Vec<Value>,
        cells: Vec<CellRecord>,
    }
    let name = |folder: &Results| (folders.len() > 1).then(|| folder.name.clone());
    let report = JsonReport {
        format_version: FORMAT_VERSION,
        hosts: folders.iter().map(|it| json!({ "folder": name(it), "host": it.host })).collect(),
        workloads: workloads.iter().map(summary).collect(),
        cells: records(workloads, Syntax::Json),
    };
    serde_json::to_string_pretty(&report).expect("all keys are strings") + "\n"
}

/// A record for each cell, in the order of the tables.
fn records(workloads: &[WorkloadResults], syntax: Syntax) -> Vec<CellRecord> {
    let mut records = Vec::new();
    for workload in workloads {
        let winners = workload.winners();
        for (index, row) in workload.rows.iter().enumerate() {
            for &case in row.cells.keys() {
                let fastest = winners[case] == Some(index);
                records.push(CellRecord { fastest, ..record(workload, row, case, syntax) });
            }
        }
    }
    records
}

/// All but `fastest`, which depends on the other rows.
fn record(workload: &WorkloadResults, row: &SetupRow, case: usize, syntax: Syntax) -> CellRecord {
    let Cell { series, time } = row.cells[&case];
    let interval = time.and_then(|time| time.interval);
    let speedup = workload.speedup(row, case);
    let gain = workload.predecessor(row, case).and_then(|earlier| row.speedup_over(earlier, case));
    let scaling = scaling::at(workload, row, case);
    let task_cost = task_cost::cost(workload, &task_cost::grains(workload, row, case), case);
    let [cycles_per_node, instructions_per_node, branch_misses_per_node] =
        counters::per_node(row, case).map(|figure| figure.map(rounded));
    CellRecord {
        folder: row.folder.and_then(|name| syntax.text(name)),
        workload: syntax.text(workload.name),
        case: syntax.text(&series.key.case),
        n: series.size,
        solver: syntax.text(&row.setup.solver),
        scheduler: syntax.text(&row.setup.scheduler),
        threads: row.setup.threads,
        cutoff: row.setup.cutoff,
        simd: syntax.text(&row.setup.simd),
        status: series.status.name(),
        samples: series.timings.seconds.len(),
        median_seconds: time.map(|time| rounded(time.median)),
        low_seconds: interval.map(|(low, _)| rounded(low)),
        high_seconds: interval.map(|(_, high)| rounded(high)),
        cpu_seconds: time.and(median(&series.timings.cpu_seconds)).map(rounded),
        baseline: syntax.text(&workload.baseline.label),
        speedup: speedup.map(|speedup| rounded(speedup.ratio)),
        fastest: false,
        growth: growth::per_step(workload, row, case).map(rounded),
        parallel_speedup: scaling.map(|scaling| rounded(scaling.speedup.ratio)),
        efficiency: scaling.map(|scaling| rounded(scaling.efficiency)),
        karp_flatt: scaling.and_then(|scaling| scaling.serial_fraction).map(rounded),
        nodes: series.effort.nodes.map(|count| count.to_string()),
        peak_bytes: series.effort.peak_bytes.map(|count| count.to_string()),
        tasks: series.effort.tasks.map(|count| count.to_string()),
        steals: series.effort.steals.map(|count| count.to_string()),
        busy_seconds: syntax.list(&series.effort.busy_seconds),
        label: syntax.text(&row.label),
        note: syntax.text(&series.note),
        ns_per_task: task_cost.filter(|cost| cost.is_clear).map(|cost| rounded(cost.seconds * 1e9)),
        ns_per_node: Work::of(row, case).map(|work| rounded(work.seconds_per_node() * 1e9)),
        work_unit: series.effort.nodes.and_then(|_| syntax.text(&row.work_unit)),
        cycles_per_node,
        instructions_per_node,
        branch_misses_per_node,
        speedup_low: speedup.and_then(|it| it.interval()).map(|(low, _)| rounded(low)),
        speedup_high: speedup.and_then(|it| it.interval()).map(|(_, high)| rounded(high)),
        builds_on: row.builds_on.as_ref().and_then(|(solver, _)| syntax.text(solver)),
        gain: gain.map(|gain| rounded(gain.ratio)),
    }
}

/// What the JSON says of a workload as a whole: each row's totals, and the ranking.
fn summary(workload: &WorkloadResults) -> Value {
    let ranking = ranking::rank(workload);
    // The ranking does not rest on these cases, but programs compare rows by their mean on them.
    let all_finished = |&case: &usize| ranking.iter().all(|it| it.row.time(case).is_some());
    let shared_cases = Vec::from_iter((0..workload.cases.len()).filter(all_finished));
    let ranked = ranking.iter().map(|ranked| {
        let mean_on = |cases: &[usize]| {
            let times = cases.iter().filter_map(|&case| ranked.row.time(case));
            geometric_mean(times.map(|time| time.median)).map(rounded)
        };
        let mut cases = Vec::from_iter(ranked.row.times().map(|(case, _)| case));
        if workload.grows() {
            cases.drain(..cases.len() - 1);
        }
        json!({
            "label": ranked.row.label,
            "solver": ranked.row.setup.solver,
            "rank": ranked.rank,
            "tied": ranked.is_tied,
            "geometric_mean_seconds": mean_on(&shared_cases),
            "cases": Vec::from_iter(cases.iter().map(|&it| workload.cases[it].name)),
            "seconds": mean_on(&cases),
        })
    });
    let totals = workload.rows.iter().map(|row| {
        json!({
            "label": row.label,
            "solver": row.setup.solver,
            "description": row.description,
            "solved": row.times().count(),
            "timeouts": row.count(Status::Timeout),
            "largest_n_within_a_second": growth::within_a_second(workload, row).map(|it| it.size),
        })
    });
    json!({
        "workload": workload.name,
        "baseline": workload.baseline.label,
        "rows": Vec::from_iter(totals),
        "ranked_cases": Vec::from_iter(shared_cases.iter().map(|&it| workload.cases[it].name)),
        "ranking": Vec::from_iter(ranked),
    })
}
