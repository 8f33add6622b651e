//! Two runs, cell by cell: what became slower. The statistics are in [`Change`].

#[cfg(test)]
mod tests;

use serde_json::json;

use super::document::{BLANK, Block, Entry, Table};
use super::grouping::grouped;
use super::{formats, units, warnings};
use crate::Error;
use crate::samples::{Results, Series, Status, needs_simd_in_labels, rounded};
use crate::stats::Change;

/// The comparison of an old result folder with a new one.
pub(crate) struct Diff<'a> {
    old: &'a Results,
    new: &'a Results,
    /// The least slowdown that matters, as a fraction.
    threshold: f64,
    pairs: Vec<CellPair<'a>>,
}

/// A cell that both runs have.
struct CellPair<'a> {
    old: &'a Series,
    new: &'a Series,
    /// `None` unless it finished in both.
    change: Option<Change>,
    verdict: ChangeVerdict,
}

/// What became of a cell, in the order in which the summary counts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum ChangeVerdict {
    /// The change is significant, and over the threshold.
    Slower,
    /// It has become wrong or crashes, or it finished before and does not now.
    Broken,
    Faster,
    /// It finishes now, and did not before.
    Fixed,
    /// The change is over the threshold but not significant, or the machine's speed may hide one.
    Unclear,
    /// The change is within the threshold.
    Same,
}

impl ChangeVerdict {
    /// For a cell that finished in both runs.
    fn of_change(change: Change, threshold: f64) -> Self {
        let is_over_threshold = change.ratio().ln().abs() > threshold.ln_1p();
        if change.low > 1.0 && change.ratio() > 1.0 + threshold {
            Self::Slower
        } else if change.high < 1.0 && change.ratio() < 1.0 / (1.0 + threshold) {
            Self::Faster
        } else if is_over_threshold || !change.is_like_for_like {
            Self::Unclear
        } else {
            Self::Same
        }
    }

    /// For a cell that has no time in one run, or in both.
    fn of_statuses(old: Status, new: Status) -> Self {
        match new {
            _ if new == old => Self::Same,
            Status::Wrong | Status::Failed => Self::Broken,
            _ if old.is_finished() => Self::Broken,
            _ if new.is_finished() => Self::Fixed,
            _ => Self::Same,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Faster => "faster",
            Self::Slower => "slower",
            Self::Unclear => "unclear",
            Self::Broken => "broken",
            Self::Fixed => "fixed",
        }
    }
}

impl<'a> Diff<'a> {
    /// `threshold` is the least slowdown that matters, as a fraction.
    ///
    /// # Errors
    /// If the runs have no cell in common.
    pub(crate) fn new(old: &'a Results, new: &'a Results, threshold: f64) -> Result<Self, Error> {
        let mut pairs = Vec::new();
        for new in new.series() {
            let Some(old) = old.get(&new.key) else { continue };
            let change = Change::between(&old.timings, &new.timings, new.key.setup.threads)
                .filter(|_| old.status.is_finished() && new.status.is_finished());
            let verdict = match change {
                Some(change) => ChangeVerdict::of_change(change, threshold),
                None => ChangeVerdict::of_statuses(old.status, new.status),
            };
            pairs.push(CellPair { old, new, change, verdict });
        }
        if pairs.is_empty() {
            return Err(Error::Conflict(
                "the two runs have nothing in common: a cell must match in workload, case, solver, \
                 scheduler, threads, cutoff and simd"
                    .into(),
            ));
        }
        Ok(Diff { old, new, threshold, pairs })
    }

    /// Whether any cell is slower or broken.
    pub(crate) fn has_regression(&self) -> bool {
        self.has(ChangeVerdict::Slower) || self.has(ChangeVerdict::Broken)
    }

    fn has(&self, verdict: ChangeVerdict) -> bool {
        self.pairs.iter().any(|pair| pair.verdict == verdict)
    }

    /// Every reason to doubt the comparison.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let hosts = self.old.host.as_ref().zip(self.new.host.as_ref());
        match hosts.map(|(old, new)| old.differences(new).join("; ")) {
            Some(differences) if differences.is_empty() => {}
            Some(differences) => warnings.push(format!(
                "the hosts differ, so a change need not be the code's ({differences})"
            )),
            None => warnings.push("a host.json is missing, so the hosts may differ".into()),
        }
        for (name, ours, theirs) in [("old", self.old, self.new), ("new", self.new, self.old)] {
            let busy = warnings::of_load(ours);
            warnings.extend(busy.map(|warning| format!("in the {name} run, {warning}")));
            let alone = ours.series().iter().filter(|series| theirs.get(&series.key).is_none());
            let alone: Vec<_> = alone.map(warnings::cell_name).collect();
            if !alone.is_empty() {
                warnings.push(format!("only the {name} run has {}", units::some_of(&alone)));
            }
        }
        if self.has(ChangeVerdict::Unclear) {
            warnings.push(
                "some changes are unclear, because of noise or the machine's own speed; \
                 add launches to both runs with `bench --append`"
                    .into(),
            );
        }
        warnings
    }

    /// A table for each workload and a summary, wrapped to `width` columns.
    pub(crate) fn text(&self, width: usize) -> String {
        let mut blocks = Vec::new();
        for (workload, pairs) in grouped(self.pairs.iter().map(|it| (&it.new.key.workload, it))) {
            blocks.extend([Block::Heading(workload.clone()), Block::Table(table(pairs))]);
        }
        let mut by_verdict = grouped(self.pairs.iter().map(|pair| (pair.verdict, pair)));
        by_verdict.sort_keys();
        let counts: Vec<_> =
            by_verdict.iter().map(|(it, pairs)| format!("{} {}", pairs.len(), it.name())).collect();
        blocks.push(Block::Text(format!(
            "{}. A change counts if its interval leaves out zero and it is over {}%.",
            counts.join(", "),
            rounded(100.0 * self.threshold)
        )));
        formats::text(&blocks, width)
    }

    /// The same for programs.
    pub(crate) fn json(&self) -> serde_json::Value {
        let cell = |CellPair { old, new, change, verdict }: &CellPair| {
            let setup = &new.key.setup;
            json!({
                "workload": new.key.workload,
                "case": new.key.case,
                "solver": setup.solver,
                "scheduler": setup.scheduler,
                "threads": setup.threads,
                "cutoff": setup.cutoff,
                "simd": (!setup.simd.is_empty()).then_some(&setup.simd),
                "old_status": old.status.name(),
                "new_status": new.status.name(),
                "old_seconds": change.map(|it| rounded(it.old)),
                "new_seconds": change.map(|it| rounded(it.new)),
                "ratio": change.map(|it| rounded(it.ratio())),
                "low": change.map(|it| rounded(it.low)),
                "high": change.map(|it| rounded(it.high)),
                "verdict": verdict.name(),
            })
        };
        json!({
            "regression": self.has_regression(),
            "threshold_percent": rounded(100.0 * self.threshold),
            "cells": Vec::from_iter(self.pairs.iter().map(cell)),
        })
    }
}

/// The cells of one workload, smallest case first.
fn table(mut pairs: Vec<&CellPair>) -> Table {
    let mut table = Table::new(
        "Change in time",
        &["solver", "case", "old", "new", "change", "interval", "verdict"],
        "The times are medians of the samples that were taken at the same machine speed.",
    );
    let with_simd = needs_simd_in_labels(pairs.iter().map(|pair| &pair.new.key.setup));
    pairs.sort_by_cached_key(|pair| (pair.new.size, pair.new.key.setup.label(with_simd)));
    let percent = |ratio: f64, decimals| format!("{:+.decimals$}%", 100.0 * (ratio - 1.0));
    for CellPair { old, new, change, verdict } in pairs {
        let time_or_status = |it: &Series| {
            it.estimate().map_or(it.status.name().into(), |it| units::time(it.median))
        };
        let figures = match change {
            Some(it) => [
                units::time(it.old),
                units::time(it.new),
                percent(it.ratio(), 1),
                format!("{} to {}", percent(it.low, 0), percent(it.high, 0)),
            ],
            None => [time_or_status(old), time_or_status(new), BLANK.into(), BLANK.into()],
        };
        let texts =
            [new.key.case.clone()].into_iter().chain(figures).chain([verdict.name().into()]);
        table.push_row(&new.key.setup.label(with_simd), texts.map(Entry::from));
    }
    table
}
