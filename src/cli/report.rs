//! `queenside report`, and what other commands that print or save a report share with it.

use std::path::PathBuf;

use super::lists::{self, Numbers};
use super::{Outcome, output};
use crate::Error;
use crate::report::{self, Format, Report, View};
use crate::samples::{FolderError, Results};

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
    /// Also write README.md, index.html and the SVG plots to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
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
        let format = if self.json { Format::Json } else { self.format };
        output::line(report.render(format, text_width()).trim_end())
    }
}

/// The width to wrap text to: `COLUMNS`, or the terminal's.
pub(super) fn text_width() -> usize {
    let terminal =
        || terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0.into());
    let stated = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    stated.filter(|&columns| columns > 0).or_else(terminal).unwrap_or(PAGE_WIDTH).max(NARROWEST)
}

/// Adds the flags that get past a refusal to write to a result folder.
pub(super) fn with_hint(error: FolderError) -> Error {
    let hint = match error {
        FolderError::Occupied(_) => "add --append or --overwrite",
        FolderError::ForeignPage(_) => "give --out another folder",
        FolderError::Other(error) => return error,
    };
    Error::Conflict(format!("{error}; {hint}"))
}

pub(super) fn run(args: &Args) -> Result<Outcome, Error> {
    let folders = Results::open_all(&args.folders, &output::warning)?;
    let view = View {
        workload: args.workload.clone(),
        sizes: (!args.sizes.is_empty()).then(|| lists::merged(&args.sizes)),
        ..args.report.view()
    };
    let report = Report::new(&folders, &view)?;
    if view.sizes.is_some() && report.is_empty() {
        return Err(Error::Input("there are no samples of the sizes that -n names".into()));
    }
    if let Some(folder) = &args.out {
        report::refuse_foreign_pages(folder).map_err(with_hint)?;
        report.write_to(folder)?;
    }
    args.report.print(&report)?;
    report.warnings().iter().for_each(|warning| output::warning(warning));
    Ok(Outcome::Yes)
}
