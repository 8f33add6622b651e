//! Samples in; tables, plots and pages out. Nothing here runs a solver.
//!
//! ```text
//! Results -> View -> WorkloadResults -> tables and plots -> Blocks -> text, Markdown, LaTeX, HTML
//!                                    -> records -> CSV, JSON
//! ```
//!
//! | File | Job |
//! | --- | --- |
//! | `compose` | [`Report`]: which tables it has, in which order. Start here. |
//! | `view` | Picks the workloads, the rows, the sizes and the baseline |
//! | `workload_results` | One workload's samples, with setups down and cases across |
//! | `times`, `instances`, `ranking`, `gains`, `counters`, `growth`, `scaling`, `task_cost`, `effort`, `verdicts` | Figures, and their tables |
//! | `summary` | Who won, in a sentence; and a whole suite on one screen |
//! | `plot` | The pictures, as SVG or pgfplots |
//! | `document` | Headings, text and tables, before they have a format |
//! | `formats` | The formats for people |
//! | `records` | The formats for programs |
//! | `folder` | Writes the pages and plots of a result folder |
//! | `warnings` | Reasons to doubt the timings |
//! | `trace_events` | A timeline of tasks for Perfetto; `plot` draws the same as SVG |
//! | `diff` | [`Diff`]: two runs, cell by cell |
//! | `units` | Figures as people read them |

mod compose;
mod counters;
mod diff;
mod document;
mod effort;
mod folder;
/// The formats for people, a file each. Each escapes all the text that it is given.
mod formats {
    pub(super) mod html;
    pub(super) mod latex;
    pub(super) mod markdown;
    pub(super) mod text;
}
mod gains;
mod growth;
mod instances;
mod plot;
mod ranking;
mod records;
mod scaling;
mod summary;
mod task_cost;
#[cfg(test)]
mod tests;
mod times;
mod trace_events;
mod units;
mod verdicts;
mod view;
pub(crate) mod warnings;
mod workload_results;

use std::hash::Hash;

use indexmap::IndexMap;

use crate::runtime::WalkedTree;
use crate::samples::one_line;
use document::{Block, Entry, Table};

pub(crate) use compose::{Format, Report, Show};
pub(crate) use diff::{Diff, DiffFormat, Gate};
pub(crate) use folder::refuse_foreign_pages;
pub(crate) use plot::{PlotKind, draw_search_trees, draw_timeline};
pub(crate) use trace_events::trace_events;
pub(crate) use units::TimeUnit;
pub(crate) use view::View;

/// The nodes at each depth of some search trees, side by side, as text.
pub(crate) fn depth_table(n: u32, trees: &[(&str, WalkedTree)], width: usize) -> String {
    let mut table = Table::new(format!("Nodes at each depth, N={n}"), &["queens placed"], "");
    table.header.extend(trees.iter().map(|(name, _)| one_line(name)));
    let counts = || trees.iter().map(|(_, tree)| &tree.nodes_by_depth);
    for depth in 0..counts().map(Vec::len).max().unwrap_or(0) {
        let entries = counts().map(|it| Entry::or_blank(it.get(depth).copied().map(units::count)));
        table.push_row(&depth.to_string(), entries);
    }
    table.push_row("all", counts().map(|it| units::count(it.iter().sum()).into()));
    formats::text::render(&[Block::Table(table)], width)
}

/// The values of each key, with the keys in the order in which they first come. So tables list things
/// as they were measured.
fn grouped<K: Eq + Hash, V>(pairs: impl IntoIterator<Item = (K, V)>) -> IndexMap<K, Vec<V>> {
    let mut groups = IndexMap::<K, Vec<V>>::new();
    pairs.into_iter().for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}
