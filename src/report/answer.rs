//! What a workload's results come to, in a sentence or two: who won, and by how much.

use super::ranking::{self, RankedRow};
use super::units;
use super::workload_results::WorkloadResults;
use crate::samples::Status;

/// For example, `queens: b ranks first, with 2.00 ms on N=9. There it is 2.00× as fast as a.`
pub(super) fn of(workload: &WorkloadResults) -> String {
    let ranked = ranking::rank(workload);
    let mut sentences = Vec::new();
    match ranked.first() {
        Some(first) => {
            sentences.push(winner(workload, &ranked, first));
            sentences.extend(lead_over_baseline(workload, first));
            sentences.extend(ranking::untried_note(workload, &ranked, &ranked[..1]));
        }
        None => sentences.push("No row can be ranked.".into()),
    }
    let wrong = workload.rows.iter().filter(|row| row.count(Status::Wrong) > 0);
    let wrong = Vec::from_iter(wrong.map(|row| &row.label));
    if !wrong.is_empty() {
        sentences.push(format!("Wrong answers came from {}.", units::some_of(&wrong)));
    }
    format!("{}: {}", workload.name, sentences.join(" "))
}

fn winner(workload: &WorkloadResults, ranked: &[RankedRow], first: &RankedRow) -> String {
    let result = match first.cases[..] {
        [case] if workload.grows() || workload.cases.len() == 1 => {
            format!("{} on {}", workload.unit.time(first.time.median), workload.case_label(case))
        }
        _ => format!("{} of {} cases solved", first.cases.len(), workload.cases.len()),
    };
    let label = &first.row.label;
    let tied = Vec::from_iter(ranked[1..].iter().filter(|it| it.rank == 1).map(|it| &it.row.label));
    let level = match tied[..] {
        _ if workload.rows.len() == 1 => return format!("{label} is the only row, with {result}."),
        [] => String::new(),
        [other] => format!(" The samples cannot tell it from {other}."),
        _ => format!(" The samples cannot tell it from {} other rows.", tied.len()),
    };
    format!("{label} ranks first, with {result}.{level}")
}

/// The winner's speed-up on the largest case where neither time is from a lone sample.
fn lead_over_baseline(workload: &WorkloadResults, first: &RankedRow) -> Option<String> {
    let baseline = &workload.baseline;
    if first.row.label == baseline.label || !(workload.grows() || workload.cases.len() == 1) {
        return None;
    }
    let (case, _) = first.row.times().rfind(|&(case, time)| {
        let other = workload.baseline_time(case);
        time.interval.is_some() && other.is_some_and(|other| other.interval.is_some())
    })?;
    let speedup = units::ratio(workload.speedup(first.row, case)?);
    let place = if first.cases == [case] {
        "There".into()
    } else {
        format!("On {}", workload.case_label(case))
    };
    Some(format!("{place} it is {speedup} as fast as {}.", baseline.label))
}
