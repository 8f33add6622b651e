//! A report: which tables and plots it has, and in which order.

use std::path::Path;

use indexmap::IndexSet;

use super::document::{Block, Glossary, Table};
use super::formats::{html, latex, markdown, text};
use super::plot::{self, PlotKind};
use super::times::Figure;
use super::view::View;
use super::workload_results::WorkloadResults;
use super::{counters, effort, folder, gains, growth, instances, ranking, records};
use super::{scaling, summary, task_cost, times, verdicts, warnings};
use crate::Error;
use crate::samples::{EXTERNAL, Results, one_line};

/// So many outside programs are a class's, and get their verdicts unasked.
const FEWEST_PROGRAMS_FOR_VERDICTS: usize = 3;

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

/// The tables that can be printed alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Show {
    Time,
    #[value(alias = "speed-up")]
    Speedup,
    Nodes,
    Ranking,
    Gains,
    Growth,
    Scaling,
    TaskCost,
    Effort,
    Verdicts,
}

impl Show {
    /// The table, or else what the samples would need for it.
    fn table(self, workload: &WorkloadResults) -> Result<Table, &'static str> {
        match self {
            Show::Time => times::of_figure(workload, Figure::Time).ok_or("samples"),
            Show::Speedup => {
                times::of_figure(workload, Figure::Speedup).ok_or("a case that the baseline did")
            }
            Show::Nodes => times::of_figure(workload, Figure::Nodes).ok_or("counts of nodes"),
            Show::Ranking => ranking::table(workload).ok_or("two rows with right answers"),
            Show::Gains => gains::table(workload).ok_or("counts of nodes"),
            Show::Growth => growth::table(workload).ok_or("several sizes"),
            Show::Scaling => scaling::table(workload).ok_or("a solver on one thread and on more"),
            Show::TaskCost => task_cost::table(workload).ok_or("a sweep of cutoffs"),
            Show::Effort => effort::table(workload).ok_or("CPU times, memory or tasks"),
            Show::Verdicts => verdicts::table(workload).ok_or("samples"),
        }
    }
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

    /// The whole report. Text is wrapped to `width` columns; the other formats ignore it.
    pub(crate) fn render(&self, format: Format, width: usize) -> String {
        match format {
            Format::Csv => records::csv(&self.workloads),
            Format::Json => records::json(self.folders, &self.workloads),
            Format::Html => self.format(&self.blocks(Medium::Page), format, width),
            _ => self.format(&self.blocks(Medium::Tables), format, width),
        }
    }

    fn format(&self, blocks: &[Block], format: Format, width: usize) -> String {
        match format {
            Format::Markdown => markdown::render(blocks),
            Format::Latex => latex::render(blocks),
            Format::Html if self.view.is_fragment => html::fragment(blocks),
            Format::Html => html::render(blocks),
            _ => text::render(blocks, width),
        }
    }

    /// The gist of the workloads with these `names`, as text for one screen.
    pub(crate) fn summary(&self, names: &[&str], width: usize) -> String {
        let named = |&name: &&str| self.workloads.iter().find(|it| it.name == name).cloned();
        text::render(
            &summary::blocks(&Vec::from_iter(names.iter().filter_map(named)), width),
            width,
        )
    }

    /// One table, for each workload that has it. CSV and a LaTeX fragment hold only one, and have
    /// their units in the header.
    pub(crate) fn render_table(
        &self,
        show: Show,
        format: Format,
        width: usize,
        warn: fn(&str),
    ) -> Result<String, Error> {
        let mut tables = self.each(|workload| show.table(workload))?;
        if format == Format::Csv || format == Format::Latex && self.view.is_fragment {
            let mut table = first(&mut tables, warn);
            table.move_units_to_header(self.view.unit, show == Show::Time);
            return Ok(if format == Format::Csv { records::table_csv } else { latex::fragment }(
                &table,
            ));
        }
        // A lone table needs no heading.
        let heading = |name: &str| (self.workloads.len() > 1).then(|| Block::Heading(name.into()));
        let blocks = tables.into_iter().flat_map(|it| [heading(it.0), Some(Block::Table(it.1))]);
        Ok(self.format(&Vec::from_iter(blocks.flatten()), format, width))
    }

    /// One plot, as SVG or for pgfplots.
    pub(crate) fn render_plot(
        &self,
        kind: PlotKind,
        is_latex: bool,
        warn: fn(&str),
    ) -> Result<String, Error> {
        let plot = |it: &WorkloadResults| kind.render(it, is_latex).ok_or(kind.needs());
        let plot = first(&mut self.each(plot)?, warn);
        Ok(if is_latex && !self.view.is_fragment { latex::document(&plot, true) } else { plot })
    }

    /// What `make` gives for each workload, with its name. It fails if all lack what that needs.
    fn each<T>(
        &self,
        make: impl Fn(&WorkloadResults) -> Result<T, &'static str>,
    ) -> Result<Vec<(&str, T)>, Error> {
        let mut lack = "samples";
        let made = self.workloads.iter().map(|workload| Ok((workload.name, make(workload)?)));
        let made = Vec::from_iter(made.filter_map(|it| it.map_err(|need| lack = need).ok()));
        let refusal = || Error::Input(format!("there is nothing to show: that needs {lack}"));
        Some(made).filter(|made| !made.is_empty()).ok_or_else(refusal)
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
        let is_brief = self.view.brief && medium != Medium::Folder;
        let is_page = medium != Medium::Tables;

        let mut blocks = Vec::new();
        if is_page && !self.is_empty() {
            blocks.push(Block::Answers(self.workloads.iter().map(summary::answer).collect()));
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
            let faults = times::faults(workload).map(Block::List);
            let plots = if is_page && !is_brief { plot::all(workload, index) } else { Vec::new() };
            let plots = plots.into_iter().map(Block::Plot);
            let costs = task_cost::table(workload).filter(|_| workload.compares_schedulers);
            if is_brief {
                blocks.extend([Block::Table(main_table(workload))].into_iter().chain(faults));
            } else if let Some(costs) = costs {
                // The table of costs has the times too, unless a scheduler has several.
                let has_more = times::is_grid(workload) || workload.cases.len() > 1;
                blocks.extend([Block::Table(costs)].into_iter().chain(faults).chain(plots));
                let scaling = scaling::table(workload).filter(|_| workload.sweeps_threads());
                let tables = [has_more.then(|| main_table(workload)), scaling];
                blocks.extend(tables.into_iter().flatten().map(Block::Table));
                blocks.extend(counters::table(workload).map(Block::Table));
            } else {
                blocks.extend([Block::Table(main_table(workload))].into_iter().chain(faults));
                blocks.extend(solvers(workload).filter(|_| is_page).map(Block::Glossary));
                blocks.extend(plots.chain(details(workload).map(Block::Table)));
            }
        }
        // A terminal shows the end of the text, and a page its start.
        if !is_page {
            blocks.extend(self.workloads.iter().map(summary::answer).map(Block::Text));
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
            let workloads = self.workloads.iter().filter_map(|it| host.workloads.get(it.name));
            let commands: IndexSet<_> = workloads.flat_map(|info| &info.commands).collect();
            let lines = commands.iter().map(|it| one_line(&format!("Command{name}: {it}")));
            blocks.extend((!commands.is_empty()).then(|| Block::List(lines.collect())));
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

/// The further tables that the samples can fill. One of a single row would compare nothing.
fn details(workload: &WorkloadResults) -> impl Iterator<Item = Table> {
    let best = &workload.at_best_cutoffs();
    let programs = workload.families().filter(|rows| rows[0].setup.scheduler == EXTERNAL).count();
    let tables = [
        verdicts::table(workload).filter(|_| programs >= FEWEST_PROGRAMS_FOR_VERDICTS),
        instances::totals(workload),
        instances::by_case(workload),
        ranking::table(best),
        gains::table(best),
        growth::table(best),
        scaling::table(workload),
        task_cost::table(workload),
        effort::table(best),
    ];
    // Only someone who has asked for the counters gets them.
    tables.into_iter().flatten().filter(|table| table.rows.len() > 1).chain(counters::table(best))
}

/// Takes what the first workload has, and warns if others have the same.
fn first<T>(made: &mut Vec<(&str, T)>, warn: fn(&str)) -> T {
    let (name, first) = made.remove(0);
    if !made.is_empty() {
        let others = Vec::from_iter(made.iter().map(|it| it.0)).join(", ");
        warn(&format!("this is of {name}; --workload chooses among the others: {others}"));
    }
    first
}

/// What each solver is. `None` if the folder describes none of them.
fn solvers(workload: &WorkloadResults) -> Option<Glossary> {
    let rows = workload.rows.iter();
    let entries: IndexSet<_> =
        rows.filter_map(|row| Some((row.setup.solver.clone(), row.description.clone()?))).collect();
    let entries = Vec::from_iter(entries);
    (!entries.is_empty()).then(|| Glossary { title: "The solvers".into(), entries })
}
