//! `queenside report`, and what other commands that print or save a report share with it.

use std::path::PathBuf;

use super::values::{self, Numbers};
use super::{Globals, Outcome, output};
use crate::Error;
use crate::report::{Format, PlotKind, Report, Show, TimeUnit, View};
use crate::samples::Results;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Result folders, or their samples.csv; several are shown side by side
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Show only this workload
    #[arg(long, value_name = "NAME")]
    workload: Option<String>,
    /// Show only these sizes: 8,10 or 8..16
    #[arg(short = 'n', long, value_parser = values::sizes, allow_negative_numbers = true)]
    sizes: Vec<Numbers<u32>>,
    /// Show only these solvers, or the rows with these labels
    #[arg(long, value_name = "NAMES")]
    solver: Vec<String>,
    /// Show only the rows on these schedulers
    #[arg(long = "scheduler", value_name = "NAMES", value_delimiter = ',')]
    schedulers: Vec<String>,
    /// Show only the rows with these numbers of threads: 1,2,4 or 1..8
    #[arg(long, value_name = "COUNTS", value_parser = values::thread_counts)]
    threads: Vec<Numbers<usize>>,
    /// Print only this table
    #[arg(long, value_name = "TABLE", value_enum, conflicts_with = "brief")]
    show: Option<Show>,
    /// Print only this plot: as SVG, or for pgfplots with --format latex
    #[arg(long, value_name = "PLOT", value_enum, conflicts_with_all = ["brief", "show", "json"])]
    plot: Option<PlotKind>,
    /// Write all times in this unit [default: the one that fits each]
    #[arg(long, value_enum)]
    unit: Option<TimeUnit>,
    /// Print HTML, or one table or plot of LaTeX, to paste into a document
    #[arg(long)]
    fragment: bool,
    /// Also write README.md, index.html and the SVG plots to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
}

/// The names in a list. A comma in brackets belongs to a label: `a,b (steal×2, cutoff 1)` is two.
fn names(list: &str) -> Vec<String> {
    let mut depth = 0;
    let is_separator = |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth <= 0
    };
    list.split(is_separator).map(|name| name.trim().into()).collect()
}

/// The flags of every command that prints a report.
#[derive(clap::Args)]
#[command(next_help_heading = "Tables")]
pub(super) struct ReportFlags {
    /// How to print the tables
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// The solver that speed-ups are over [default: the workload's own]
    #[arg(long, value_name = "SOLVER")]
    pub(super) baseline: Option<String>,
    /// Print only each workload's table of times
    #[arg(long)]
    brief: bool,
}

impl ReportFlags {
    /// What these flags choose to show.
    pub(super) fn view(&self) -> View {
        View { baseline: self.baseline.clone(), brief: self.brief, ..View::default() }
    }

    pub(super) fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    pub(super) fn warn_if_unused(&self, globals: &Globals) {
        let has_all = matches!(self.format(), Format::Csv | Format::Json);
        globals.unused_if(has_all, "--brief", "CSV and JSON have every figure");
    }
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let format = args.report.format();
    // The records of CSV have a column for each of these.
    let is_column = matches!(args.show, None | Some(Show::Time | Show::Speedup | Show::Nodes));
    let prints_records = format == Format::Json || format == Format::Csv && is_column;
    args.report.warn_if_unused(globals);
    globals.unused_if(prints_records, "--show", "CSV and JSON have every figure");
    let has_units = args.out.is_some() || !prints_records && args.plot.is_none();
    globals.unused_if(!has_units, "--unit", "it is for tables");
    let has_fragments = matches!(format, Format::Latex | Format::Html);
    globals.unused_if(!has_fragments, "--fragment", "it needs --format latex or html");
    let is_svg = args.plot.is_some() && format != Format::Latex;
    globals.unused_if(is_svg, "--format", "a plot is SVG, unless the format is latex");

    let mut folders = Results::open_all(&args.folders, &output::warning)?;
    // An older folder does not say what its solvers build on.
    for host in folders.iter_mut().filter_map(|it| it.host.as_mut().filter(|it| it.build.is_none()))
    {
        for entry in globals.registry.entries() {
            let Some(info) = host.workloads.get_mut(entry.name()) else { continue };
            for solver in entry.solvers().into_iter().filter(|it| it.builds_on.is_some()) {
                let about = info.about.entry(solver.name.into()).or_default();
                about.builds_on = about.builds_on.take().or(solver.builds_on.map(Into::into));
            }
        }
    }
    let view = View {
        workload: args.workload.clone(),
        sizes: (!args.sizes.is_empty()).then(|| values::merged(&args.sizes)),
        solvers: args.solver.iter().flat_map(|list| names(list)).collect(),
        schedulers: args.schedulers.clone(),
        threads: values::merged(&args.threads),
        unit: args.unit.unwrap_or_default(),
        is_fragment: args.fragment,
        ..args.report.view()
    };
    let report = Report::new(&folders, &view)?;
    if view.sizes.is_some() && report.is_empty() {
        return Err(Error::Input("there are no samples of the sizes that -n names".into()));
    }
    let is_one_table = args.fragment && format == Format::Latex;
    let show = args.show.or(is_one_table.then_some(Show::Time)).filter(|_| !prints_records);
    let text = match (args.plot, show) {
        (Some(kind), _) => report.render_plot(kind, !is_svg, output::warning)?,
        (_, Some(show)) => {
            report.render_table(show, format, output::text_width(), output::warning)?
        }
        _ => report.render(format, output::text_width()),
    };
    if let Some(folder) = &args.out {
        report.write_to(folder)?;
    }
    output::line(text.trim_end())?;
    report.warnings().iter().for_each(|warning| output::warning(warning));
    Ok(Outcome::Yes)
}
