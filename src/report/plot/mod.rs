//! The plots of a workload, as SVG.
//!
//! `workload_charts` turns results into the plain descriptions of `chart`. `lines` and `bars` draw
//! those with `plotters`, on a `canvas` and along an `axis`. To add a plot, write a function in
//! `workload_charts` and list it in [`all`].

mod axis;
mod bars;
mod canvas;
mod chart;
mod lines;
#[cfg(test)]
mod tests;
mod timeline;
mod workload_charts;

pub(crate) use timeline::draw as draw_timeline;

use super::document::Plot;
use super::workload_results::WorkloadResults;
use canvas::Layout;

/// The longest name of a workload that is used in a file name.
const MAX_STEM_LENGTH: usize = 60;

/// The plots that the samples allow. `index` is the workload's place in the report, which names
/// the files if the workload's own name is not safe on every file system.
pub(super) fn all(workload: &WorkloadResults, index: usize) -> Vec<Plot> {
    let is_safe = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    let stem = match workload.name {
        name if name.len() <= MAX_STEM_LENGTH && name.chars().all(is_safe) => name.into(),
        _ => format!("workload_{}", index + 1),
    };
    let file_name = |kind| format!("{stem}-{kind}.svg");

    let line_charts = [
        if workload.has_instances {
            ("cactus", workload_charts::cactus(workload))
        } else {
            ("time", workload_charts::time(workload))
        },
        ("nodes", workload_charts::nodes(workload)),
        ("speedup", workload_charts::speedup(workload)),
        ("cutoff", workload_charts::cutoff(workload)),
        ("efficiency", workload_charts::efficiency(workload)),
    ];
    let plot = |kind, title: &str, draw: &dyn Fn(Layout) -> Option<String>| {
        let (svg, narrow_svg) = (draw(Layout::Wide)?, draw(Layout::Narrow)?);
        Some(Plot { file_name: file_name(kind), title: title.into(), svg, narrow_svg })
    };
    let mut plots = Vec::new();
    for (kind, chart) in line_charts {
        plots.extend(plot(kind, &chart.title, &|layout| lines::draw(&chart, layout)));
    }
    let load = workload_charts::load(workload);
    plots.extend(plot("load", &load.title, &|layout| bars::draw(&load, layout)));
    // With one size, time against N is a column of points: keep it only if it is the only plot.
    if workload.cases.len() == 1 && plots.len() > 1 {
        plots.retain(|plot| plot.file_name != file_name("time"));
    }
    plots
}
