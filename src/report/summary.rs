//! The gist of a whole suite, for one screen of a terminal. It ends `cargo bench`.

use super::document::{BLANK, Block, Entry, Table};
use super::ranking::{self, Lead};
use super::workload_results::WorkloadResults;
use super::{Show, task_cost, times, units};

/// The first workload across its cases, a line on each other one, and the cost of a task.
pub(super) fn blocks(workloads: &[WorkloadResults]) -> Vec<Block> {
    let costs = |it: &WorkloadResults| task_cost::table(it).filter(|_| it.compares_schedulers);
    let mut plain = workloads.iter().filter(|workload| costs(workload).is_none());
    let named = |workload: &WorkloadResults, table: Table| Table {
        title: format!("{}: {}", workload.name, table.title),
        legend: String::new(),
        ..table
    };
    let tables = [
        plain.next().and_then(|first| Some(named(first, across_cases(first)?))),
        best_of_each(plain),
        workloads.iter().find_map(|workload| Some(named(workload, costs(workload)?))),
    ];
    let faults = workloads.iter().filter_map(times::faults).map(Block::List);
    tables.into_iter().flatten().map(Block::Table).chain(faults).collect()
}

fn across_cases(workload: &WorkloadResults) -> Option<Table> {
    let mut table = times::of_figure(workload, Show::Time)?;
    // A case that only one row reaches compares nothing.
    for column in (1..table.header.len()).rev().filter(|_| workload.rows.len() > 2) {
        if table.rows.iter().filter(|row| row[column].text != BLANK).count() == 1 {
            table.remove_column(column);
        }
    }
    if workload.has_speedups() && table.rows.len() == workload.rows.len() && workload.grows() {
        let baseline = &workload.baseline;
        table.title += &format!(", and speed-up over {} on the largest shared N", baseline.label);
        table.header.push("speed-up".into());
        for (line, row) in table.rows.iter_mut().zip(&workload.rows) {
            let speedup = Lead::of(workload, row, baseline).and_then(|lead| lead.speedup);
            line.push(Entry::or_blank(speedup.map(|it| units::ratio(it.ratio))));
        }
    }
    Some(table)
}

/// Each workload's baseline against the best of its other solvers on one thread.
fn best_of_each<'a>(workloads: impl Iterator<Item = &'a WorkloadResults<'a>>) -> Option<Table> {
    let header = ["workload", "on", "baseline", "time", "best other", "its time", "speed-up"];
    let mut table = Table::new("The other workloads, on one thread", &header, "");
    for workload in workloads {
        let baseline = &workload.baseline;
        let mut rows = ranking::rank(workload).into_iter().map(|ranked| ranked.row);
        let best = rows.find(|row| row.setup.is_serial() && row.label != baseline.label);
        let best = best.unwrap_or(baseline);
        let Some(lead) = Lead::of(workload, best, baseline) else { continue };
        let [slow, fast] = [baseline, best].map(|row| {
            let times = lead.cases.iter().filter_map(|&case| Some(row.time(case)?.median));
            Entry::or_blank(crate::stats::geometric_mean(times).map(units::time))
        });
        let [place, slow_name, fast_name] =
            [&lead.place(workload), &baseline.label, &best.label].map(Entry::from);
        let speedup = Entry::or_blank(lead.speedup.map(units::speedup));
        table.push_row(workload.name, [place, slow_name, slow, fast_name, fast, speedup]);
    }
    table.pruned()
}
