//! A report: which tables and plots it has, and in which order.

use std::path::Path;

use indexmap::IndexSet;

use super::document::{Block, Glossary};
use super::figure::{self, Figure};
use super::view::View;
use super::workload_results::WorkloadResults;
use super::{
    answer, counters, effort, gains, growth, instances, ranking, scaling, task_cost, times,
};
use super::{folder, formats, plot, records, warnings};
use crate::Error;
use crate::samples::{Results, one_line};

/// The formats in which a report can be printed.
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

/// Where a report will be read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Medium {
    /// Only text and tables. The caller prints the warnings beside them.
    Tables,
    /// A page that stands alone, with its warnings and plots.
    Page,
    /// The same in a result folder, where it has every table.
    Folder,
}

/// The report on one result folder, or on several side by side.
pub(crate) struct Report<'a> {
    folders: &'a [Results],
    workloads: Vec<WorkloadResults<'a>>,
    view: View,
}

impl<'a> Report<'a> {
    /// # Errors
    /// If `view` names a workload, a solver or a baseline that the samples do not have.
    pub(crate) fn new(folders: &'a [Results], view: &View) -> Result<Report<'a>, Error> {
        Ok(Report { folders, workloads: view.select(folders)?, view: view.clone() })
    }

    /// Whether it shows no samples.
    pub(crate) fn is_empty(&self) -> bool {
        self.workloads.is_empty()
    }

    /// Whether no workload has the one figure that the view asks for.
    pub(crate) fn lacks_its_figure(&self) -> bool {
        self.view.figure.is_some_and(|figure| !self.workloads.iter().any(|it| figure.is_in(it)))
    }

    /// The whole report. Text is wrapped to `width` columns; the other formats ignore it.
    pub(crate) fn render(&self, format: Format, width: usize) -> String {
        match format {
            Format::Text => formats::text(&self.blocks(Medium::Tables), width),
            Format::Markdown => formats::markdown(&self.blocks(Medium::Tables)),
            Format::Latex if self.view.is_fragment => {
                formats::latex_fragment(&self.blocks(Medium::Tables))
            }
            Format::Latex => formats::latex(&self.blocks(Medium::Tables)),
            Format::Html if self.view.is_fragment => {
                formats::html_fragment(&self.blocks(Medium::Page))
            }
            Format::Html => formats::html(&self.blocks(Medium::Page)),
            Format::Csv => records::csv(&self.workloads),
            Format::Json => records::json(self.folders, &self.workloads),
        }
    }

    /// Writes `README.md`, `index.html` and the plots. They have every table, even if the view is brief.
    pub(crate) fn write_to(&self, path: &Path) -> Result<(), Error> {
        folder::write_pages(path, &self.blocks(Medium::Folder))
    }

    /// Every reason to doubt the figures.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for folder in self.folders {
            let threads = folder.series().iter().map(|series| series.key.setup.threads).max();
            let set_up =
                folder.host.iter().flat_map(|host| warnings::before_measuring(host, threads));
            for warning in set_up.chain(warnings::after_measuring(folder)) {
                lines.push(match self.folders {
                    [_] => warning,
                    _ => format!("[{}] {warning}", folder.name),
                });
            }
        }
        lines
    }

    fn blocks(&self, medium: Medium) -> Vec<Block> {
        if let Some(figure) = self.view.figure.filter(|_| medium != Medium::Folder) {
            return self.figure_blocks(figure);
        }
        let is_brief = self.view.brief && medium != Medium::Folder;
        let is_page = medium != Medium::Tables;

        let mut blocks = Vec::new();
        if is_page && !self.is_empty() {
            blocks.push(Block::Answers(self.workloads.iter().map(answer::of).collect()));
        }
        blocks.extend(self.host_blocks());
        if is_page {
            let warnings = self.warnings().into_iter();
            blocks.extend(warnings.map(|warning| Block::Text(format!("Warning: {warning}."))));
        }
        if self.is_empty() {
            blocks.push(Block::Text("There are no samples.".into()));
        } else if is_page && !is_brief {
            blocks.push(Block::Contents);
        }
        for (index, workload) in self.workloads.iter().enumerate() {
            blocks.push(Block::Heading(workload.name.into()));
            let main_table = if workload.has_instances { instances::by_size } else { times::table };
            blocks.push(Block::Table(main_table(workload)));
            blocks.extend(times::faults(workload).map(Block::List));
            if is_brief {
                continue;
            }
            if is_page {
                blocks.extend(solvers(workload).map(Block::Glossary));
                blocks.extend(plot::all(workload, index).into_iter().map(Block::Plot));
            }
            // Each is `None` unless the samples have something for it to show.
            let details = [
                instances::totals(workload),
                instances::by_case(workload),
                ranking::table(workload),
                gains::table(workload),
                counters::table(workload),
                growth::table(workload),
                scaling::thread_table(workload),
                task_cost::table(workload),
                task_cost::cutoff_table(workload),
                effort::table(workload),
            ];
            blocks.extend(details.into_iter().flatten().map(Block::Table));
        }
        // A terminal shows the end of the text, and a page its start.
        if !is_page {
            blocks.extend(self.workloads.iter().map(answer::of).map(Block::Text));
        }
        blocks
    }

    /// The one table of each workload that has the figure. A lone table needs no heading.
    fn figure_blocks(&self, figure: Figure) -> Vec<Block> {
        let mut blocks = Vec::new();
        for workload in self.workloads.iter().filter(|workload| figure.is_in(workload)) {
            if self.workloads.len() > 1 {
                blocks.push(Block::Heading(workload.name.into()));
            }
            blocks.extend(figure::table(workload, figure).map(Block::Table));
        }
        blocks
    }

    /// Says where each folder's samples were taken.
    fn host_blocks(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        for folder in self.folders {
            let Some(host) = &folder.host else { continue };
            let name =
                if self.folders.len() > 1 { format!(" [{}]", folder.name) } else { String::new() };
            blocks.push(Block::Text(format!("Host{name}: {}", host.describe())));
            let libraries =
                host.libraries.iter().map(|(library, version)| format!("{library} {version}"));
            if let libraries @ [_, ..] = &Vec::from_iter(libraries)[..] {
                blocks.push(Block::Text(one_line(&format!(
                    "Libraries{name}: {}",
                    libraries.join(", ")
                ))));
            }
            if let Some(start_up) = host.process_start_seconds.map(|it| self.view.unit.time(it)) {
                blocks.push(Block::Text(format!(
                    "Process start-up{name}: {start_up} for a program that does nothing. The \
                     times of outside programs include it, unless they report their own."
                )));
            }
        }
        blocks
    }
}

/// What each solver is. `None` if the folder describes none of them.
fn solvers(workload: &WorkloadResults) -> Option<Glossary> {
    let rows = workload.rows.iter();
    let entries: IndexSet<_> =
        rows.filter_map(|row| Some((row.setup.solver.clone(), row.description.clone()?))).collect();
    let entries = Vec::from_iter(entries);
    (!entries.is_empty()).then(|| Glossary { title: "The solvers".into(), entries })
}
