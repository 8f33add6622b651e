//! What a workload's results come to, in a sentence or two: who won, and by how much.

use indexmap::IndexSet;

use super::ranking::{self, Lead};
use super::workload_results::{SetupRow, WorkloadResults};
use super::{task_cost, units};

/// For example, `queens: b ranks first, with 2.00 ms on N=9. On N=9, b is 2.00 ± 0.02 times as fast
/// as a.`
pub(super) fn of(workload: &WorkloadResults) -> String {
    let mut sentences = Vec::new();
    let wrong = workload.rows.iter().filter(|row| row.is_disqualified);
    let wrong = Vec::from_iter(IndexSet::<_>::from_iter(wrong.map(|row| &row.family)));
    if !wrong.is_empty() {
        sentences.push(format!("Wrong answers came from {}.", units::some_of(&wrong)));
    }
    sentences.extend(task_cost::sentence(workload).filter(|_| workload.compares_schedulers));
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
