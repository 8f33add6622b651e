//! The ranking by geometric mean, over the cases that all rows finished.

use super::document::{Entry, Table};
use super::units;
use super::workload_results::{SetupRow, WorkloadResults};
use crate::stats::{Estimate, geometric_mean, sorted};

/// The order of those rows of a workload that can be ranked.
pub(super) struct Ranking<'a> {
    /// The cases that all of them finished.
    pub(super) cases: Vec<usize>,
    /// Fastest first. Empty if there is no such case.
    pub(super) rows: Vec<RankedRow<'a>>,
}

pub(super) struct RankedRow<'a> {
    pub(super) row: &'a SetupRow<'a>,
    /// One more than the number of rows whose intervals lie wholly below its own.
    pub(super) rank: usize,
    /// Whether another row's interval overlaps its own.
    pub(super) is_tied: bool,
    /// The geometric means of its medians, and of the ends of their intervals.
    pub(super) mean: Estimate,
}

pub(super) fn rank<'a>(workload: &'a WorkloadResults) -> Ranking<'a> {
    let rows: Vec<_> = workload.rows.iter().filter(|row| row.can_be_ranked()).collect();
    let all_finished = |&case: &usize| rows.iter().all(|row| row.time(case).is_some());
    let cases: Vec<_> = (0..workload.cases.len()).filter(all_finished).collect();
    let mut means: Vec<_> = rows.iter().filter_map(|&it| Some((it, mean(it, &cases)?))).collect();
    means.sort_by(|(_, a), (_, b)| a.median.total_cmp(&b.median));

    let (lows, highs): (Vec<_>, Vec<_>) = means.iter().map(|(_, mean)| mean.bounds()).unzip();
    let (lows, highs) = (sorted(&lows), sorted(&highs));
    let ranked = means.into_iter().map(|(row, mean)| {
        let (low, high) = mean.bounds();
        let faster = highs.partition_point(|&other| other < low);
        // This counts the row itself too.
        let not_slower = lows.partition_point(|&other| other <= high);
        RankedRow { row, rank: faster + 1, is_tied: not_slower > faster + 1, mean }
    });
    Ranking { cases, rows: ranked.collect() }
}

/// The geometric mean of the row's times on `cases`; `None` if there are none.
fn mean(row: &SetupRow, cases: &[usize]) -> Option<Estimate> {
    let times = || cases.iter().filter_map(|&case| row.time(case));
    let median = geometric_mean(times().map(|time| time.median))?;
    let low = geometric_mean(times().map(|time| time.bounds().0))?;
    let high = geometric_mean(times().map(|time| time.bounds().1))?;
    Some(Estimate { median, interval: Some((low, high)) })
}

/// `None` unless there are two rows to rank.
pub(super) fn table(workload: &WorkloadResults) -> Option<Table> {
    let Ranking { cases, rows } = rank(workload);
    let [fastest, _, ..] = &rows[..] else { return None };
    let names: Vec<_> = cases.iter().map(|&case| workload.case_label(case)).collect();
    let mut legend = format!("Over the cases that all finished: {}.", units::some_of(&names));
    if rows.iter().any(|row| row.is_tied) {
        legend +=
            " A rank counts only the rows that are clearly faster; = marks overlapping intervals.";
    }
    let unranked = workload.rows.iter().filter(|row| !row.can_be_ranked());
    let unranked = units::some_of(&Vec::from_iter(unranked.map(|row| &row.label)));
    if !unranked.is_empty() {
        legend += &format!(" Not ranked, for a wrong answer or none: {unranked}.");
    }
    let header = ["solver", "rank", "geometric mean", "over the least"];
    let mut table = Table::new("Ranking by geometric mean", &header, legend);
    for &RankedRow { row, rank, is_tied, mean } in &rows {
        let figures = [
            format!("{rank}{}", if is_tied { "=" } else { "" }).into(),
            Entry::from(units::time(mean.median)).best_if(rank == 1 && !is_tied),
            units::ratio(mean.median / fastest.mean.median).into(),
        ];
        table.push_row(&row.label, figures);
    }
    Some(table)
}
