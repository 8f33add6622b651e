//! `queenside report`, and what other commands that print or save a report share with it.

use std::path::PathBuf;

use super::lists::{self, Numbers};
use super::{Outcome, output};
use crate::report::{Figure, Format, Report, TimeUnit, View};
use crate::samples::Results;
use crate::{Error, Registry};

/// The width of text that goes to a file or a pipe.
const PAGE_WIDTH: usize = 120;
/// Text is never wrapped to less than this, which leaves room for one figure.
const NARROWEST: usize = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Result folders, or their samples.csv; several are shown side by side
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Show only this workload
    #[arg(long, value_name = "NAME")]
    workload: Option<String>,
    /// Show only these sizes: 8,10 or 8..16
    #[arg(short = 'n', long, value_parser = lists::sizes, allow_negative_numbers = true)]
    sizes: Vec<Numbers<u32>>,
    /// Show only these solvers, or the rows with these labels
    #[arg(long, value_name = "NAMES")]
    solver: Vec<String>,
    /// Print only one table, with this figure alone in its cells
    #[arg(long, value_name = "FIGURE", value_enum, conflicts_with = "brief")]
    show: Option<Figure>,
    /// Write all times in this unit [default: the one that fits each]
    #[arg(long, value_enum)]
    unit: Option<TimeUnit>,
    /// Print LaTeX or HTML to paste into a document, and not a whole one
    #[arg(long)]
    fragment: bool,
    /// Also write README.md, index.html and the SVG plots to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
}

impl Args {
    /// A warning for each flag that the format takes no notice of.
    fn flags_without_effect(&self) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.report.flag_without_effect());
        let format = self.report.format();
        if matches!(format, Format::Csv | Format::Json) {
            if self.show.is_some() {
                warnings.push("--show has no effect: CSV and JSON always have every figure".into());
            }
            if self.unit.is_some() && self.out.is_none() {
                warnings
                    .push("--unit has no effect: each field of CSV and JSON has its own".into());
            }
        }
        if self.fragment && !matches!(format, Format::Latex | Format::Html) {
            warnings.push("--fragment has no effect: it needs --format latex or html".into());
        }
        warnings
    }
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
#[derive(Default, clap::Args)]
#[command(next_help_heading = "Tables")]
pub(super) struct ReportFlags {
    /// How to print the tables
    #[arg(long, value_enum, default_value_t)]
    pub(super) format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    pub(super) json: bool,
    /// The solver that speed-ups are over [default: the workload's own]
    #[arg(long, value_name = "SOLVER")]
    pub(super) baseline: Option<String>,
    /// Print only each workload's table of times
    #[arg(long)]
    pub(super) brief: bool,
}

impl ReportFlags {
    /// What these flags choose to show.
    pub(super) fn view(&self) -> View {
        View { baseline: self.baseline.clone(), brief: self.brief, ..View::default() }
    }

    /// Prints the report in the chosen format.
    pub(super) fn print(&self, report: &Report) -> Result<(), Error> {
        output::line(report.render(self.format(), text_width()).trim_end())
    }

    /// A warning, if one of these flags can do nothing.
    pub(super) fn flag_without_effect(&self) -> Option<String> {
        (self.brief && matches!(self.format(), Format::Csv | Format::Json))
            .then(|| "--brief has no effect: CSV and JSON always have every figure".into())
    }

    fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }
}

/// The width to wrap text to: `COLUMNS`, or the terminal's.
pub(super) fn text_width() -> usize {
    let terminal =
        || terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0.into());
    let stated = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    stated.filter(|&columns| columns > 0).or_else(terminal).unwrap_or(PAGE_WIDTH).max(NARROWEST)
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Outcome, Error> {
    args.flags_without_effect().iter().for_each(|text| output::warning(text));
    let mut folders = Results::open_all(&args.folders, &output::warning)?;
    // An older folder does not say what its solvers build on.
    for host in folders.iter_mut().filter_map(|it| it.host.as_mut().filter(|it| it.build.is_none()))
    {
        for entry in registry.entries() {
            let Some(info) = host.workloads.get_mut(entry.name()) else { continue };
            for solver in entry.solvers().into_iter().filter(|it| it.builds_on.is_some()) {
                let about = info.about.entry(solver.name.into()).or_default();
                about.builds_on = about.builds_on.take().or(solver.builds_on.map(Into::into));
            }
        }
    }
    let view = View {
        workload: args.workload.clone(),
        sizes: (!args.sizes.is_empty()).then(|| lists::merged(&args.sizes)),
        solvers: args.solver.iter().flat_map(|list| names(list)).collect(),
        figure: args.show.filter(|_| !matches!(args.report.format(), Format::Csv | Format::Json)),
        unit: args.unit.unwrap_or_default(),
        is_fragment: args.fragment,
        ..args.report.view()
    };
    let report = Report::new(&folders, &view)?;
    if view.sizes.is_some() && report.is_empty() {
        return Err(Error::Input("there are no samples of the sizes that -n names".into()));
    }
    if report.lacks_its_figure() {
        let cause = match args.show {
            Some(Figure::Nodes) => "no nodes were counted in these samples",
            Some(Figure::Speedup) => "none of these rows finished a case that the baseline did",
            _ => "there are no samples",
        };
        return Err(Error::Input(format!("--show has nothing to show: {cause}")));
    }
    if let Some(folder) = &args.out {
        report.write_to(folder)?;
    }
    args.report.print(&report)?;
    report.warnings().iter().for_each(|warning| output::warning(warning));
    Ok(Outcome::Yes)
}
