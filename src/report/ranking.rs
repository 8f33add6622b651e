//! The ranking: by how far a row gets, and then by how fast it is there.
//!
//! A row that finished N=20 in 4 s comes before one that finished only N=16, however quickly. So
//! no row's place depends on the small cases, where fixed costs rule, nor on a slow third row.
//! Where cases are separate instances, getting far means solving many.

use std::cmp::Reverse;

use super::document::{Entry, Table};
use super::units;
use super::workload_results::{SetupRow, WorkloadResults};
use crate::stats::{Estimate, geometric_mean};

pub(super) struct RankedRow<'a> {
    pub(super) row: &'a SetupRow<'a>,
    /// The cases that it is judged on: its largest or, of instances, all that it solved.
    pub(super) cases: Vec<usize>,
    /// Its time on those: a geometric mean, if they are several.
    pub(super) time: Estimate,
    /// How far it got: the index of its largest case, or how many instances it solved.
    reach: usize,
    /// From 1. Rows that got as far, and whose intervals all overlap, share the first one's.
    pub(super) rank: usize,
    /// Whether it shares its rank.
    pub(super) is_tied: bool,
}

impl<'a> RankedRow<'a> {
    /// `None` for a row with no time, or with a wrong answer.
    fn new(workload: &WorkloadResults, row: &'a SetupRow<'a>) -> Option<RankedRow<'a>> {
        let (largest, _) = row.times().next_back().filter(|_| row.can_be_ranked())?;
        let (reach, cases) = if workload.grows() {
            (largest, vec![largest])
        } else {
            (row.times().count(), row.times().map(|(case, _)| case).collect())
        };
        let time = mean_time(row, &cases)?;
        Some(RankedRow { row, cases, time, reach, rank: 0, is_tied: false })
    }

    fn is_clearly_ahead_of(&self, later: &RankedRow) -> bool {
        self.reach > later.reach || self.time.bounds().1 < later.time.bounds().0
    }
}

/// The rows that can be ranked, best first.
pub(super) fn rank<'a>(workload: &'a WorkloadResults) -> Vec<RankedRow<'a>> {
    let mut rows =
        Vec::from_iter(workload.rows.iter().filter_map(|it| RankedRow::new(workload, it)));
    rows.sort_by(|a, b| a.time.median.total_cmp(&b.time.median));
    rows.sort_by_key(|row| Reverse(row.reach));

    // Each row joins the tie before it, unless a row of that tie is clearly ahead. The one whose
    // interval ends first is the likeliest to be.
    let (mut first_of_tie, mut tightest) = (0, 0);
    for index in 0..rows.len() {
        if rows[tightest].is_clearly_ahead_of(&rows[index]) {
            (first_of_tie, tightest) = (index, index);
        } else if rows[index].time.bounds().1 < rows[tightest].time.bounds().1 {
            tightest = index;
        }
        rows[index].rank = first_of_tie + 1;
        let is_tied = index > first_of_tie;
        rows[index].is_tied = is_tied;
        rows[first_of_tie].is_tied = is_tied;
    }
    rows
}

/// The row's time on one case, or the geometric means of its times and their intervals on several.
pub(super) fn mean_time(row: &SetupRow, cases: &[usize]) -> Option<Estimate> {
    if let [only] = cases {
        return row.time(*only);
    }
    let times = || cases.iter().filter_map(|&case| row.time(case));
    let median = geometric_mean(times().map(|time| time.median))?;
    let low = geometric_mean(times().map(|time| time.bounds().0))?;
    let high = geometric_mean(times().map(|time| time.bounds().1))?;
    Some(Estimate { median, interval: Some((low, high)) })
}

/// A sentence on the rows that may rank too low: they were never tried beyond their largest case,
/// and on it they clearly beat one of the `rivals` that got further.
pub(super) fn untried_note(
    workload: &WorkloadResults,
    rows: &[RankedRow],
    rivals: &[RankedRow],
) -> Option<String> {
    let is_untried = |it: &&RankedRow| {
        let beats = |other: &RankedRow| {
            other.row.time(it.reach).is_some_and(|time| it.time.bounds().1 < time.bounds().0)
        };
        let mut further = rivals.iter().take_while(|other| other.reach > it.reach);
        it.row.cells.range(it.reach + 1..).next().is_none() && further.any(beats)
    };
    let labels = Vec::from_iter(rows.iter().filter(is_untried).map(|it| &it.row.label));
    (workload.grows() && !labels.is_empty()).then(|| {
        format!(
            "These may rank too low, as they were not run on larger cases: {}.",
            units::some_of(&labels)
        )
    })
}

/// `None` unless there are two rows to rank, and two cases: one column of times ranks itself.
pub(super) fn table(workload: &WorkloadResults) -> Option<Table> {
    let rows = rank(workload);
    if rows.len() < 2 || workload.cases.len() < 2 {
        return None;
    }
    let (header, legend) = if workload.grows() {
        let legend = "By the largest case that a row finished, and then by its time there.";
        (["solver", "rank", "largest case", "time there"], legend)
    } else {
        let legend = "By how many cases a row solved, and then by its time on those.";
        (["solver", "rank", "solved", "geometric mean"], legend)
    };
    let mut table = Table::new("Ranking", &header, legend);
    for ranked in &rows {
        let reach = if workload.grows() {
            workload.case_label(ranked.reach)
        } else {
            format!("{}/{}", ranked.reach, workload.cases.len())
        };
        let rank = format!("{}{}", ranked.rank, if ranked.is_tied { "=" } else { "" });
        let figures = [rank, reach, workload.unit.time(ranked.time.median)];
        table.push_row(&ranked.row.label, figures.map(Entry::from));
    }

    if rows.iter().any(|row| row.is_tied) {
        table.add_note("= marks rows whose intervals overlap.");
    }
    if let Some(note) = untried_note(workload, &rows, &rows) {
        table.add_note(&note);
    }
    let unranked = workload.rows.iter().filter(|row| !row.can_be_ranked());
    let unranked = units::some_of(&Vec::from_iter(unranked.map(|row| &row.label)));
    if !unranked.is_empty() {
        table.add_note(&format!("Not ranked, for a wrong answer or none: {unranked}."));
    }
    Some(table)
}
