//! The ranking. Two rows are compared only on cases that both were run on.
//!
//! Of one problem at growing sizes, the largest such case decides, since fixed costs rule the small
//! ones. A row that finished it beats one that did not. Where it has too few samples to tell, the
//! sizes below may settle the tie. Of separate instances, solving more wins, and then speed.

use std::cmp::Ordering;

use super::document::{BLANK, Entry, Table};
use super::units;
use super::workload_results::{SetupRow, WorkloadResults};
use crate::stats::Speedup;

pub(super) struct RankedRow<'a> {
    pub(super) row: &'a SetupRow<'a>,
    /// From 1. Rows that the samples cannot tell apart share the first one's.
    pub(super) rank: usize,
    /// Whether it shares its rank.
    pub(super) is_tied: bool,
}

/// How one row did against another.
pub(super) struct Lead {
    /// The cases that decide.
    pub(super) cases: Vec<usize>,
    /// `None` if one of the two finished more of them.
    pub(super) speedup: Option<Speedup>,
    is_ahead: bool,
}

impl Lead {
    /// `None` if the rows have no case to be compared on.
    pub(super) fn of(workload: &WorkloadResults, row: &SetupRow, other: &SetupRow) -> Option<Lead> {
        // A timeout says nothing against a time that is longer than its limit.
        let is_fair = |a: &SetupRow, b: &SetupRow, case| {
            let Some(cell) = a.cells.get(&case) else { return false };
            let limit = cell.series.timeout_seconds;
            cell.time.is_some() || limit == 0.0 || b.time(case).is_none_or(|it| it.median <= limit)
        };
        let shared =
            row.cells.keys().filter(|&&it| is_fair(row, other, it) && is_fair(other, row, it));
        if !workload.grows() {
            return Lead::on(shared.copied().collect(), row, other);
        }
        let mut leads = shared.rev().filter_map(|&case| Lead::on(vec![case], row, other));
        let is_open =
            |it: &Lead| !it.is_clear() && it.speedup.is_some_and(|it| it.has_few_samples());
        let largest = leads.next()?;
        let smaller = is_open(&largest).then(|| leads.find(|lead| !is_open(lead))).flatten();
        // One that points the other way may only show that the rows' times cross.
        Some(
            smaller
                .filter(|it| it.is_clear() && it.is_ahead == largest.is_ahead)
                .unwrap_or(largest),
        )
    }

    fn on(mut cases: Vec<usize>, row: &SetupRow, other: &SetupRow) -> Option<Lead> {
        let solved = |row: &SetupRow| cases.iter().filter_map(|&case| row.time(case)).count();
        let order = solved(row).cmp(&solved(other));
        if order != Ordering::Equal {
            return Some(Lead { cases, speedup: None, is_ahead: order.is_gt() });
        }
        cases.retain(|&case| row.time(case).and(other.time(case)).is_some());
        let speedups = cases.iter().filter_map(|&case| row.speedup_over(other, case));
        let speedup = Speedup::mean(&Vec::from_iter(speedups))?;
        Some(Lead { cases, speedup: Some(speedup), is_ahead: speedup.ratio > 1.0 })
    }

    pub(super) fn is_clear(&self) -> bool {
        self.speedup.is_none_or(|speedup| speedup.is_clear())
    }

    /// `N=12`, or `8 cases`.
    pub(super) fn place(&self, workload: &WorkloadResults) -> String {
        match self.cases[..] {
            [case] => workload.case_label(case),
            _ => format!("{} cases", self.cases.len()),
        }
    }
}

/// The rows that can be ranked, best first.
pub(super) fn rank<'a>(workload: &'a WorkloadResults) -> Vec<RankedRow<'a>> {
    let mut rows = Vec::from_iter(workload.rows.iter().filter(|row| row.can_be_ranked()));
    // Leads need not be transitive, which a library's sort would not allow. So this is an insertion
    // sort, after a first guess that leaves it little to do.
    rows.sort_by_key(|row| row.rough_rank());
    for index in 1..rows.len() {
        let leads = (0..index)
            .rev()
            .filter_map(|it| Some((it, Lead::of(workload, rows[index], rows[it])?)));
        let place = leads.take_while(|(_, lead)| lead.is_ahead).last().map_or(index, |it| it.0);
        rows[place..=index].rotate_right(1);
    }

    // Each row joins the tie before it, unless a row of that tie is clearly ahead.
    let mut ranked: Vec<RankedRow> = Vec::new();
    let mut tie = 0;
    for (index, &row) in rows.iter().enumerate() {
        let beats = |earlier: &&SetupRow| {
            Lead::of(workload, earlier, row).is_some_and(|lead| lead.is_ahead && lead.is_clear())
        };
        if rows[tie..index].iter().any(beats) {
            tie = index;
        }
        ranked.push(RankedRow { row, rank: tie + 1, is_tied: index > tie });
        ranked[tie].is_tied = index > tie;
    }
    ranked
}

/// `None` unless there are two rows to rank.
pub(super) fn table(workload: &WorkloadResults) -> Option<Table> {
    let rows = rank(workload);
    if rows.len() < 2 {
        return None;
    }
    let legend = "Two rows are compared only on cases that both were run on.";
    let mut table = Table::new("Ranking", &["solver", "rank", "lead over the next", "on"], legend);
    for (index, ranked) in rows.iter().enumerate() {
        let rank = format!("{}{}", ranked.rank, if ranked.is_tied { "=" } else { "" });
        let lead = rows.get(index + 1).and_then(|next| Lead::of(workload, ranked.row, next.row));
        let [lead, place] = lead.map_or([BLANK.into(), BLANK.into()], |lead| {
            let by_count = if lead.is_ahead { "solved more" } else { "solved fewer" };
            [lead.speedup.map_or(by_count.into(), units::speedup), lead.place(workload)]
        });
        table.push_row(&ranked.row.label, [rank, lead, place].map(Entry::from));
    }

    if rows.iter().any(|row| row.is_tied) {
        table.add_note("= marks rows that the samples cannot tell apart.");
    }
    let unranked = workload.rows.iter().filter(|row| !row.can_be_ranked());
    let unranked = units::some_of(&Vec::from_iter(unranked.map(|row| &row.label)));
    if !unranked.is_empty() {
        table.add_note(&format!("Not ranked, for a wrong answer or none: {unranked}."));
    }
    Some(table)
}
