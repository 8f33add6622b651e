//! Pictures: the plots of a workload, timelines and search trees.
//!
//! `workload_charts` turns results into the plain descriptions of `chart`. `lines` draws those as
//! SVG on a `canvas`, and `pgfplots` writes them for LaTeX.

mod canvas;
mod chart;
mod lines;
mod pgfplots;
mod search_trees;
#[cfg(test)]
mod tests;
mod timeline;
mod workload_charts;

use clap::ValueEnum;
pub(crate) use search_trees::draw as draw_search_trees;
pub(crate) use timeline::draw as draw_timeline;

use super::document::Plot;
use super::workload_results::WorkloadResults;
use chart::Chart;

/// The longest name of a workload that is used in a file name.
const MAX_STEM_LENGTH: usize = 60;
/// Workers that are all this busy, over the busiest, are in balance.
const EVEN_LOAD: f64 = 0.9;

/// The plots, in the order of a page. The file of one is `WORKLOAD-KIND.svg`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum PlotKind {
    Efficiency,
    Time,
    Cactus,
    Nodes,
    #[value(alias = "speed-up")]
    Speedup,
    Cutoff,
    Load,
}

impl PlotKind {
    /// `None` if the samples have no point for it.
    fn chart(self, workload: &WorkloadResults) -> Option<Chart> {
        let mut chart = match self {
            Self::Efficiency => workload_charts::efficiency(workload),
            Self::Time if !workload.has_instances => workload_charts::time(workload),
            Self::Cactus if workload.has_instances => workload_charts::cactus(workload),
            Self::Nodes if workload.grows() => workload_charts::nodes(workload),
            Self::Speedup => workload_charts::speedup(workload),
            Self::Cutoff => workload_charts::cutoff(workload),
            Self::Load => workload_charts::load(workload),
            _ => return None,
        };
        chart.lines.retain(|line| line.points().count() + line.wrong_xs().count() > 0);
        let has_points = chart.points().next().is_some();
        has_points.then_some(chart)
    }

    /// What the samples must have for it.
    pub(super) fn needs(self) -> &'static str {
        match self {
            Self::Efficiency | Self::Cutoff => "a sweep of cutoffs",
            Self::Time => "times on cases that have sizes",
            Self::Cactus => "separate instances, such as puzzles",
            Self::Nodes => "counts of nodes",
            Self::Speedup => "a solver on one thread and on more",
            Self::Load => "a built-in scheduler on several threads",
        }
    }

    /// Whether `chart` shows more than a table does: it has lines to compare, or a curve beside
    /// its ideal.
    fn says_something(self, chart: &Chart) -> bool {
        let longest = chart.lines.iter().map(|line| line.steps.len()).max().unwrap_or(0);
        match self {
            Self::Load => chart.points().any(|point| point.y < EVEN_LOAD),
            Self::Speedup => longest > 2 || chart.lines.len() > 1,
            _ => longest > 1 && chart.lines.len() > 1,
        }
    }

    /// The plot alone, as SVG or else for pgfplots.
    pub(super) fn render(self, workload: &WorkloadResults, is_latex: bool) -> Option<String> {
        let chart = self.chart(workload)?;
        Some(if is_latex { pgfplots::picture(&chart) } else { lines::draw(&chart, false) })
    }
}

/// The plots that are worth a place on a page. `index` is the workload's place in the report, which
/// names the files if the workload's own name is not safe on every file system.
pub(super) fn all(workload: &WorkloadResults, index: usize) -> Vec<Plot> {
    let is_safe = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    let stem = match workload.name {
        name if name.len() <= MAX_STEM_LENGTH && name.chars().all(is_safe) => name.into(),
        _ => format!("workload_{}", index + 1),
    };
    let plot = |(kind, file_name): (&PlotKind, String)| {
        // The table of costs has each scheduler's share of the ideal on one number of threads.
        let is_in_table = workload.compares_schedulers && !workload.sweeps_threads();
        if is_in_table && [PlotKind::Speedup, PlotKind::Load].contains(kind) {
            return None;
        }
        let chart = kind.chart(workload).filter(|chart| kind.says_something(chart))?;
        let [svg, narrow_svg] = [false, true].map(|is_narrow| lines::draw(&chart, is_narrow));
        Some(Plot { file_name, title: chart.title, svg, narrow_svg })
    };
    PlotKind::value_variants().iter().zip(file_names(&stem)).filter_map(plot).collect()
}

/// The name of the file of each kind of plot.
pub(super) fn file_names(stem: &str) -> impl Iterator<Item = String> {
    let kinds = PlotKind::value_variants().iter().filter_map(PlotKind::to_possible_value);
    kinds.map(move |kind| format!("{stem}-{}.svg", kind.get_name()))
}
