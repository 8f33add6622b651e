//! Two runs, cell by cell: what became slower.

mod change;
#[cfg(test)]
mod tests;

use serde_json::json;

use super::document::{BLANK, Block, Entry, Table};
use super::grouping::grouped;
use super::{formats, units};
use crate::Error;
use crate::samples::{Results, Series, Status, rounded};
use change::Change;

pub(crate) struct Diff<'a> {
    old: &'a Results,
    new: &'a Results,
    /// The least slowdown that matters, as a fraction.
    threshold: f64,
    pairs: Vec<Pair<'a>>,
}

/// A cell that both runs have.
struct Pair<'a> {
    old: &'a Series,
    new: &'a Series,
    change: Option<Change>,
    finding: Finding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Finding {
    /// The change is within the threshold.
    Same,
    Faster,
    Slower,
    /// The change is over the threshold but not significant, or the machine's speed may hide one.
    Unclear,
    /// It has become wrong or crashes, or it finished before and does not now.
    Broken,
    Fixed,
}

impl Finding {
    fn of(old: &Series, new: &Series, change: Option<Change>, threshold: f64) -> Finding {
        match change {
            Some(it) if it.low > 1.0 && it.ratio() > 1.0 + threshold => Finding::Slower,
            Some(it) if it.high < 1.0 && it.ratio() < 1.0 / (1.0 + threshold) => Finding::Faster,
            Some(it) if !it.is_like_for_like || it.ratio().ln().abs() > threshold.ln_1p() => {
                Finding::Unclear
            }
            None if new.status == old.status => Finding::Same,
            None if matches!(new.status, Status::Wrong | Status::Failed) => Finding::Broken,
            None if old.status.is_finished() => Finding::Broken,
            None if new.status.is_finished() => Finding::Fixed,
            _ => Finding::Same,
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

    fn is_regression(self) -> bool {
        matches!(self, Self::Slower | Self::Broken)
    }
}

impl<'a> Diff<'a> {
    /// # Errors
    /// If the runs have no cell in common.
    pub(crate) fn new(old: &'a Results, new: &'a Results, threshold: f64) -> Result<Self, Error> {
        let pair = |new: &'a Series| {
            let old = old.get(&new.key)?;
            let change = Change::between(old, new);
            Some(Pair { old, new, change, finding: Finding::of(old, new, change, threshold) })
        };
        let pairs: Vec<_> = new.series().iter().filter_map(pair).collect();
        if pairs.is_empty() {
            return Err(Error::Input(
                "the two runs have nothing in common: a cell must match in workload, case, solver, \
                 scheduler, threads, cutoff and simd"
                    .into(),
            ));
        }
        Ok(Diff { old, new, threshold, pairs })
    }

    pub(crate) fn has_regression(&self) -> bool {
        self.pairs.iter().any(|pair| pair.finding.is_regression())
    }

    fn count(&self, finding: Finding) -> usize {
        self.pairs.iter().filter(|pair| pair.finding == finding).count()
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        match self
            .old
            .host
            .as_ref()
            .zip(self.new.host.as_ref())
            .map(|(old, new)| old.differences(new))
        {
            Some(differences) if differences.is_empty() => {}
            Some(differences) => warnings.push(format!(
                "the hosts differ, so a change need not be the code's ({})",
                differences.join("; ")
            )),
            None => warnings.push("a host.json is missing, so the hosts may differ".into()),
        }
        for (name, ours, theirs) in [("old", self.old, self.new), ("new", self.new, self.old)] {
            let busy = super::warnings::of_load(ours);
            warnings.extend(busy.map(|warning| format!("in the {name} run, {warning}")));
            let alone = ours.series().iter().filter(|series| theirs.get(&series.key).is_none());
            let alone: Vec<_> = alone.map(super::warnings::cell_name).collect();
            if !alone.is_empty() {
                warnings.push(format!("only the {name} run has {}", units::some_of(&alone)));
            }
        }
        if self.count(Finding::Unclear) > 0 {
            warnings.push(
                "some changes are unclear, because of noise or the machine's own speed; \
                 add launches to both runs with `bench --append`"
                    .into(),
            );
        }
        warnings
    }

    pub(crate) fn text(&self, width: usize) -> String {
        let mut blocks = Vec::new();
        for (workload, pairs) in grouped(self.pairs.iter().map(|it| (&it.new.key.workload, it))) {
            blocks.extend([Block::Heading(workload.clone()), Block::Table(table(pairs))]);
        }
        let findings = [
            Finding::Slower,
            Finding::Broken,
            Finding::Faster,
            Finding::Fixed,
            Finding::Unclear,
            Finding::Same,
        ];
        let counts = findings.into_iter().filter(|&finding| self.count(finding) > 0);
        let counts: Vec<_> = counts.map(|it| format!("{} {}", self.count(it), it.name())).collect();
        blocks.push(Block::Text(format!(
            "{}. A change counts if its interval leaves out zero and it is over {}%.",
            counts.join(", "),
            rounded(100.0 * self.threshold)
        )));
        formats::text(&blocks, width)
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        let cell = |Pair { old, new, change, finding }: &Pair| {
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
                "verdict": finding.name(),
            })
        };
        json!({
            "regression": self.has_regression(),
            "threshold_percent": rounded(100.0 * self.threshold),
            "cells": Vec::from_iter(self.pairs.iter().map(cell)),
        })
    }
}

fn table(mut pairs: Vec<&Pair>) -> Table {
    let mut table = Table::new(
        "Change in time",
        &["solver", "case", "old", "new", "change", "interval", "verdict"],
        "The times are medians of the samples that were taken at the same machine speed.",
    );
    let simds = grouped(pairs.iter().map(|pair| (&pair.new.key.setup.simd, ())));
    let with_simd = simds.iter().filter(|(simd, _)| !simd.is_empty()).count() > 1;
    pairs.sort_by_cached_key(|pair| (pair.new.size, pair.new.key.setup.label(with_simd)));
    let percent = |ratio: f64, decimals| format!("{:+.decimals$}%", 100.0 * (ratio - 1.0));
    for Pair { old, new, change, finding } in pairs {
        let whole = |it: &Series| {
            it.estimate().map_or(it.status.name().into(), |it| units::time(it.median))
        };
        let figures = match change {
            Some(it) => [
                units::time(it.old),
                units::time(it.new),
                percent(it.ratio(), 1),
                format!("{} to {}", percent(it.low, 0), percent(it.high, 0)),
            ],
            None => [whole(old), whole(new), BLANK.into(), BLANK.into()],
        };
        let names = [new.key.setup.label(with_simd), new.key.case.clone()];
        let row = names.into_iter().chain(figures).map(Entry::from);
        table.rows.push(row.chain([finding.name().into()]).collect());
    }
    table
}
