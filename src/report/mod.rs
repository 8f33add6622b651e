//! Samples in; tables, plots and pages out. Nothing here runs a solver.

mod diff;
mod document;
mod folder;
mod formats;
mod grouping;
mod instances;
mod plot;
mod ranking;
mod records;
mod scaling;
mod tables;
#[cfg(test)]
mod tests;
mod units;
pub(crate) mod warnings;
mod workload_results;

pub(crate) use diff::Diff;
pub(crate) use folder::refuse_foreign_pages;

use crate::Error;
use crate::samples::Results;
use document::Block;
use workload_results::WorkloadResults;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    #[value(alias = "md")]
    Markdown,
    Csv,
    Json,
    #[value(alias = "tex")]
    Latex,
    Html,
}

/// What to show of the samples.
#[derive(Clone, Debug, Default)]
pub(crate) struct View {
    /// A solver, or the label of a row; by default each workload's own.
    pub(crate) baseline: Option<String>,
    pub(crate) workload: Option<String>,
    pub(crate) sizes: Option<Vec<u32>>,
    /// Only each workload's table of times.
    pub(crate) brief: bool,
}

/// One or more result folders, side by side.
pub(crate) struct Report<'a> {
    folders: &'a [Results],
    workloads: Vec<WorkloadResults<'a>>,
    brief: bool,
}

impl<'a> Report<'a> {
    /// # Errors
    /// If `view` names what the samples do not have.
    pub(crate) fn new(folders: &'a [Results], view: &View) -> Result<Report<'a>, Error> {
        Ok(Report { folders, workloads: workload_results::all(folders, view)?, brief: view.brief })
    }

    /// `width` is the terminal's, for text.
    pub(crate) fn render(&self, format: Format, width: usize) -> String {
        match format {
            Format::Text => formats::text(&self.blocks(), width),
            Format::Markdown => formats::markdown(&self.blocks()),
            Format::Latex => formats::latex(&self.blocks()),
            Format::Html => formats::html(&self.illustrated()),
            Format::Csv => records::csv(&self.workloads),
            Format::Json => records::json(self.folders, &self.workloads),
        }
    }

    fn blocks(&self) -> Vec<Block> {
        self.compose(false)
    }

    fn illustrated(&self) -> Vec<Block> {
        self.compose(true)
    }

    fn compose(&self, with_plots: bool) -> Vec<Block> {
        let mut blocks: Vec<_> = self.folders.iter().flat_map(|folder| self.head(folder)).collect();
        if with_plots {
            let warnings = self.warnings().into_iter();
            blocks.extend(warnings.map(|warning| Block::Text(format!("Warning: {warning}."))));
        }
        if self.workloads.is_empty() {
            blocks.push(Block::Text("There are no samples.".into()));
        }
        for (index, workload) in self.workloads.iter().enumerate() {
            blocks.push(Block::Heading(workload.name.into()));
            let times = if workload.has_instances { instances::by_size } else { tables::times };
            blocks.push(Block::Table(times(workload)));
            blocks.extend(tables::faults(workload).map(Block::List));
            if self.brief {
                continue;
            }
            if with_plots {
                blocks.extend(plot::all(workload, index).into_iter().map(Block::Plot));
            }
            let details = [
                instances::totals,
                instances::by_case,
                ranking::table,
                tables::growth,
                scaling::threads,
                scaling::cutoffs,
                tables::effort,
            ];
            blocks.extend(details.iter().filter_map(|table| table(workload)).map(Block::Table));
        }
        blocks
    }

    /// Where a folder's samples were taken.
    fn head(&self, folder: &Results) -> Vec<Block> {
        let Some(host) = &folder.host else { return Vec::new() };
        let name =
            if self.folders.len() > 1 { format!(" [{}]", folder.name) } else { String::new() };
        let start_up = host.process_start_seconds.map(|seconds| {
            format!(
                "Process start-up{name}: {} for a program that does nothing. The times of outside \
                 programs include it, and their interpreter's own.",
                units::time(seconds)
            )
        });
        let lines = [format!("Host{name}: {}", host.describe())].into_iter().chain(start_up);
        lines.map(Block::Text).collect()
    }

    /// Every reason to doubt the figures.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let of_folder = |folder: &Results| {
            let threads = folder.series().iter().map(|series| series.key.setup.threads).max();
            let set_up = folder.host.iter().flat_map(|host| warnings::of_set_up(host, threads));
            let name =
                if self.folders.len() > 1 { format!("[{}] ", folder.name) } else { String::new() };
            let all = set_up.chain(warnings::of_noise(folder));
            all.map(|warning| format!("{name}{warning}")).collect::<Vec<_>>()
        };
        self.folders.iter().flat_map(of_folder).collect()
    }
}
