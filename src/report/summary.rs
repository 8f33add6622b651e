//! The gist: who won a workload, in a sentence or two; and a whole suite on one screen.

use indexmap::IndexSet;

use super::document::{BLANK, Block, Entry, Table, fitting_parts};
use super::ranking::{self, Lead};
use super::workload_results::{SetupRow, WorkloadResults};
use super::{task_cost, times, units};

/// The first workload across its cases, a line on each other one, and the cost of a task.
pub(super) fn blocks(workloads: &[WorkloadResults], width: usize) -> Vec<Block> {
    let costs = |it: &WorkloadResults| task_cost::table(it).filter(|_| it.compares_schedulers);
    let mut plain = workloads.iter().filter(|workload| costs(workload).is_none());
    let named = |workload: &WorkloadResults, table: Table| Table {
        title: format!("{}: {}", workload.name, table.title),
        legend: String::new(),
        ..table
    };
    let tables = [
        plain.next().and_then(|first| Some(named(first, across_cases(first, width)?))),
        best_of_each(plain),
        workloads.iter().find_map(|workload| Some(named(workload, costs(workload)?))),
    ];
    let faults = workloads.iter().filter_map(times::faults).map(Block::List);
    tables.into_iter().flatten().map(Block::Table).chain(faults).collect()
}

fn across_cases(workload: &WorkloadResults, width: usize) -> Option<Table> {
    let mut table = times::of_figure(workload, times::Figure::Time)?;
    // A case that few rows reach would be a column of dashes.
    for column in (2..table.header.len()).rev() {
        if 2 * table.rows.iter().filter(|row| row[column].text != BLANK).count() < table.rows.len()
        {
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
    // The smallest cases make room. A third space between columns allows for a winner's star.
    while table.header.len() > 3
        && fitting_parts(&table.widths(|it| it.chars().count()), 3, width).len() > 1
    {
        table.remove_column(1);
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

/// For example, `queens: b ranks first, with 2.00 ms on N=9. On N=9, b is 2.00 ± 0.02 times as fast
/// as a.`
pub(super) fn answer(workload: &WorkloadResults) -> String {
    let mut sentences = Vec::new();
    let wrong = workload.rows.iter().filter(|row| row.is_disqualified);
    let wrong = Vec::from_iter(IndexSet::<_>::from_iter(wrong.map(|row| &row.family)));
    if !wrong.is_empty() {
        sentences.push(format!("Wrong answers came from {}.", units::some_of(&wrong)));
    }
    // That is the question where schedulers are compared, and not which cutoff was fastest.
    if let Some(costs) = task_cost::sentence(workload).filter(|_| workload.compares_schedulers) {
        sentences.push(costs);
        return format!("{}: {}", workload.name, sentences.join(" "));
    }
    let workload = &workload.at_best_cutoffs();
    let ranked = ranking::rank(workload);
    match &ranked[..] {
        [] => sentences.push("No row can be ranked.".into()),
        [only] => sentences.push(format!("{} has {}.", only.row.label, result(workload, only.row))),
        [first, second, ..] if Lead::of(workload, first.row, second.row).is_none() => {
            let (first, second) = (&first.row.label, &second.row.label);
            sentences.push(format!("{first} and {second} have no case in common."));
        }
        [first, second, ..] => {
            let place = if first.is_tied { "shares first place" } else { "ranks first" };
            let (first, second) = (first.row, second.row);
            sentences.push(format!("{} {place}, with {}.", first.label, result(workload, first)));
            sentences.extend(lead(workload, first, second));
            if ![&first.label, &second.label].contains(&&workload.baseline.label) {
                sentences.extend(lead(workload, first, &workload.baseline));
            }
        }
    }
    format!("{}: {}", workload.name, sentences.join(" "))
}

/// `2.00 ms on N=9`, or how many instances it solved.
fn result(workload: &WorkloadResults, row: &SetupRow) -> String {
    match row.times().next_back() {
        Some((case, time)) if workload.grows() || workload.cases.len() == 1 => {
            format!("{} on {}", workload.unit.time(time.median), workload.case_label(case))
        }
        _ => format!("{} of {} cases solved", row.times().count(), workload.cases.len()),
    }
}

fn lead(workload: &WorkloadResults, row: &SetupRow, other: &SetupRow) -> Option<String> {
    let lead = Lead::of(workload, row, other)?;
    let (place, times) = (lead.place(workload), units::times(lead.speedup?));
    let doubt = if lead.is_clear() { "" } else { ", so the samples cannot tell them apart" };
    Some(format!("On {place}, {} is {times} as fast as {}{doubt}.", row.label, other.label))
}
