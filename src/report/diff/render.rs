//! A [`Diff`] as tables and a summary, or as JSON.

use serde_json::{Value, json};

use super::{CellPair, Diff};
use crate::report::document::{BLANK, Block, Entry, Table};
use crate::report::grouped;
use crate::report::{formats, units, warnings};
use crate::samples::{CellKey, Series, needs_simd_in_labels, rounded};

/// The formats in which a comparison can be printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum DiffFormat {
    #[default]
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
}

impl Diff<'_> {
    /// Text is wrapped to `width` columns. The summary counts every cell, even if only those that
    /// changed are shown.
    pub(crate) fn render(&self, format: DiffFormat, only_changed: bool, width: usize) -> String {
        let shown = self
            .pairs
            .iter()
            .filter(|pair| !only_changed || pair.has_changed(self.gate.threshold))
            .collect();
        match format {
            DiffFormat::Text => formats::text::render(&self.blocks(shown), width),
            DiffFormat::Markdown => formats::markdown::render(&self.blocks(shown)),
            DiffFormat::Json => self.json(shown).to_string(),
        }
    }

    /// A table for each workload, the missing cells if they count, and a summary.
    fn blocks(&self, shown: Vec<&CellPair>) -> Vec<Block> {
        let mut blocks = Vec::new();
        for (workload, pairs) in grouped(shown.into_iter().map(|it| (&it.new.key.workload, it))) {
            blocks.extend([Block::Heading(workload.clone()), Block::Table(table(pairs))]);
        }
        let missing = self.missing().filter(|_| self.gate.is_strict).map(|cell| ("missing", cell));
        let faults = self.new_faults().map(|cell| (cell.status.name(), cell));
        let lines =
            missing.chain(faults).map(|(what, it)| format!("{what}: {}", warnings::cell_name(it)));
        let answers = self.pairs.iter().filter(|pair| pair.has_other_answer()).map(|pair| {
            let (cell, old, new) =
                (warnings::cell_name(pair.new), &pair.old.answer, &pair.new.answer);
            format!("another answer: {cell} was {old}, and is {new}")
        });
        let lines = Vec::from_iter(lines.chain(answers));
        blocks.extend((!lines.is_empty()).then_some(Block::List(lines)));
        blocks.push(Block::Text(self.summary()));
        blocks
    }

    fn summary(&self) -> String {
        let mut by_verdict = grouped(self.pairs.iter().map(|pair| (pair.verdict, pair)));
        by_verdict.sort_keys();
        let of_verdicts = by_verdict.iter().map(|(verdict, pairs)| (pairs.len(), verdict.name()));
        let others = [
            (self.pairs.iter().filter(|pair| pair.has_more_nodes()).count(), "with more nodes"),
            (self.pairs.iter().filter(|pair| pair.has_fewer_nodes()).count(), "with fewer nodes"),
            (self.missing().filter(|_| self.gate.is_strict).count(), "missing"),
            (self.new_faults().count(), "new and faulty"),
        ];
        let counts = of_verdicts.chain(others).filter(|&(count, _)| count > 0);
        format!(
            "{}. A change counts if its interval leaves out zero and it is over {}%.",
            Vec::from_iter(counts.map(|(count, what)| format!("{count} {what}"))).join(", "),
            rounded(100.0 * self.gate.threshold)
        )
    }

    fn json(&self, shown: Vec<&CellPair>) -> Value {
        json!({
            "regression": self.has_regression(),
            "threshold_percent": rounded(100.0 * self.gate.threshold),
            "cells": Vec::from_iter(shown.into_iter().map(pair_json)),
            "missing": Vec::from_iter(self.missing().map(|cell| key_json(&cell.key))),
            "new_faults": Vec::from_iter(self.new_faults().map(|cell| key_json(&cell.key))),
        })
    }
}

fn key_json(CellKey { workload, case, setup }: &CellKey) -> Value {
    json!({
        "workload": workload,
        "case": case,
        "solver": setup.solver,
        "scheduler": setup.scheduler,
        "threads": setup.threads,
        "cutoff": setup.cutoff,
        "simd": (!setup.simd.is_empty()).then_some(&setup.simd),
    })
}

fn pair_json(CellPair { old, new, change, verdict, nodes }: &CellPair) -> Value {
    let figures = [
        ("old_status", json!(old.status.name())),
        ("new_status", json!(new.status.name())),
        ("old_seconds", json!(change.map(|it| rounded(it.old)))),
        ("new_seconds", json!(change.map(|it| rounded(it.new)))),
        ("ratio", json!(change.map(|it| rounded(it.ratio())))),
        ("low", json!(change.map(|it| rounded(it.low)))),
        ("high", json!(change.map(|it| rounded(it.high)))),
        ("verdict", json!(verdict.name())),
        // Counts are strings, since they may pass 2^53.
        ("old_nodes", json!(nodes.map(|(old, _)| old.to_string()))),
        ("new_nodes", json!(nodes.map(|(_, new)| new.to_string()))),
    ];
    let mut cell = key_json(&new.key);
    for (name, figure) in figures {
        cell[name] = figure;
    }
    cell
}

/// The cells of one workload, smallest case first.
fn table(mut pairs: Vec<&CellPair>) -> Table {
    let mut table = Table::new(
        "Change in time",
        &["solver", "case", "old", "new", "change", "interval", "verdict"],
        "The times are medians of the samples that were taken at the same machine speed.",
    );
    let shows_nodes = pairs.iter().any(|pair| pair.has_more_nodes() || pair.has_fewer_nodes());
    if shows_nodes {
        table.header.push("nodes".into());
    }
    let with_simd = needs_simd_in_labels(pairs.iter().map(|pair| &pair.new.key.setup));
    pairs.sort_by_cached_key(|pair| (pair.new.size, pair.new.key.setup.label(with_simd)));
    let percent = |ratio: f64, decimals| format!("{:+.decimals$}%", 100.0 * (ratio - 1.0));
    for CellPair { old, new, change, verdict, nodes } in pairs {
        let time_or_status = |it: &Series| {
            it.estimate().map_or(it.status.name().into(), |it| units::time(it.median))
        };
        let mut texts = vec![new.key.case.clone()];
        texts.extend(match change {
            Some(it) => [
                units::time(it.old),
                units::time(it.new),
                percent(it.ratio(), 1),
                format!("{} to {}", percent(it.low, 0), percent(it.high, 0)),
            ],
            None => [time_or_status(old), time_or_status(new), BLANK.into(), BLANK.into()],
        });
        texts.push(verdict.name().into());
        texts.extend(shows_nodes.then(|| match *nodes {
            Some((old, new)) if old == new => "same".into(),
            Some((old, new)) => format!("{} to {}", units::count(old), units::count(new)),
            None => BLANK.into(),
        }));
        table.push_row(&new.key.setup.label(with_simd), texts.into_iter().map(Entry::from));
    }
    table
}
