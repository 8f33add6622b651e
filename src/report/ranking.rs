//! The ranking by geometric mean, over the cases that all rows finished.

use super::document::{Entry, Table, Tone};
use super::workload_results::{SetupRow, WorkloadResults, geometric_mean};
use super::{tables, units};
use crate::samples::Status;
use crate::stats::{Estimate, sorted};

pub(super) struct Ranking<'a> {
    pub(super) cases: Vec<usize>,
    /// Fastest first.
    pub(super) places: Vec<Place<'a>>,
}

pub(super) struct Place<'a> {
    pub(super) row: &'a SetupRow<'a>,
    /// One more than the number of rows whose intervals lie wholly below its own.
    pub(super) rank: usize,
    /// Whether another interval overlaps its own.
    pub(super) is_shared: bool,
    /// The geometric means of the medians, and of their bounds.
    pub(super) mean: Estimate,
}

pub(super) fn rank<'a>(workload: &'a WorkloadResults) -> Ranking<'a> {
    let rows = workload.trusted_rows().map(|(_, row)| row);
    let rows: Vec<_> = rows.filter(|row| row.times().next().is_some()).collect();
    let all_finished = |&case: &usize| rows.iter().all(|row| row.time(case).is_some());
    let cases: Vec<_> = (0..workload.cases.len()).filter(all_finished).collect();
    let place = |&row: &&'a SetupRow| {
        let mean = |part: fn(Estimate) -> f64| {
            geometric_mean(cases.iter().filter_map(|&case| row.time(case)).map(part))
        };
        let interval = mean(|time| time.bounds().0).zip(mean(|time| time.bounds().1));
        let mean = Estimate { median: mean(|time| time.median)?, interval };
        Some(Place { row, rank: 1, is_shared: false, mean })
    };
    let mut places: Vec<_> = rows.iter().filter_map(place).collect();
    places.sort_by(|a, b| a.mean.median.total_cmp(&b.mean.median));

    let lows = sorted(&Vec::from_iter(places.iter().map(|place| place.mean.bounds().0)));
    let highs = sorted(&Vec::from_iter(places.iter().map(|place| place.mean.bounds().1)));
    for place in &mut places {
        let (low, high) = place.mean.bounds();
        let faster = highs.partition_point(|&other| other < low);
        let not_slower = lows.partition_point(|&other| other <= high);
        (place.rank, place.is_shared) = (faster + 1, not_slower > faster + 1);
    }
    Ranking { cases, places }
}

pub(super) fn table(workload: &WorkloadResults) -> Option<Table> {
    let Ranking { cases, places } = rank(workload);
    let fastest = places.first().filter(|_| places.len() > 1)?;
    let names: Vec<_> = cases.iter().map(|&case| workload.case_label(case)).collect();
    let mut legend = format!("Over the cases that all finished: {}.", units::some_of(&names));
    if places.iter().any(|place| place.is_shared) {
        legend +=
            " A rank counts only the rows that are clearly faster; = marks overlapping intervals.";
    }
    let is_out = |row: &&SetupRow| row.count(Status::Wrong) > 0 || row.times().next().is_none();
    let unranked: Vec<_> = workload.rows.iter().filter(is_out).map(|row| &row.label).collect();
    if !unranked.is_empty() {
        legend +=
            &format!(" Not ranked, for a wrong answer or none: {}.", units::some_of(&unranked));
    }
    let header = ["solver", "rank", "geometric mean", "over the least"];
    let mut table = Table::new("Ranking by geometric mean", &header, legend);
    for Place { row, rank, is_shared, mean } in &places {
        let tone = if *rank == 1 && !is_shared { Tone::Best } else { Tone::Plain };
        let figures = [
            format!("{rank}{}", if *is_shared { "=" } else { "" }).into(),
            Entry { tone, ..units::time(mean.median).into() },
            units::ratio(mean.median / fastest.mean.median).into(),
        ];
        table.rows.push(tables::labeled(row, figures));
    }
    Some(table)
}
