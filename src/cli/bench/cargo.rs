//! `cargo bench`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::shared::{self, Ending};
use crate::cli::progress::Bar;
use crate::cli::{Outcome, catch_signals, exit_code, output};
use crate::measure::benchmark::{Benchmark, Measured};
use crate::measure::clock::SystemClock;
use crate::measure::criterion::{self, Analysis, Flags, Mode};
use crate::measure::machine;
use crate::measure::plan::Plan;
use crate::measure::rows::Request;
use crate::report::{Diff, DiffFormat, Gate, Report, View, warnings};
use crate::samples::{CellKey, IfOccupied, Recorder, Results, Status};
use crate::{Context, Error, Registry};

const LATEST: &str = "results/latest";
const SCREEN_WIDTH: usize = 100;

/// Times every solver of `registry`, with [criterion](https://docs.rs/criterion)'s flags from this
/// process's arguments: the `main` of a benchmark with `harness = false`.
///
/// Benchmarks are named `workload/solver/case`. It ends by printing a summary, and
/// saves the samples and their report in `results/latest/`, where a filtered run replaces only the
/// cells that it timed. Criterion writes its own HTML report too. A wrong answer makes it fail.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     queenside::run_criterion(&queenside::Registry::standard())
/// }
/// ```
pub fn run_criterion(registry: &Registry) -> ExitCode {
    crate::sys::address_space::limit_arenas();
    exit_code(run(registry))
}

fn run(registry: &Registry) -> Result<Outcome, Error> {
    let flags = Flags::read(std::env::args_os(), || drop(criterion::configure()))?;
    let request = Request::default();
    let filter = |cell: &CellKey| flags.selects(&criterion::name(cell));
    let mut plans = Vec::new();
    for entry in registry.entries() {
        let mut plan = Plan::new(entry, &registry.schedulers(), &request)?;
        plan.filter = &filter;
        plans.push(plan);
    }
    plans.retain(|plan| plan.cells().next().is_some());
    if let Some(filter) = flags.filter.as_ref().filter(|_| plans.is_empty() && !flags.ignored) {
        output::warning(&format!(
            "no benchmark matches the filter '{filter}'; `cargo bench -- --list` names them"
        ));
    }
    match flags.mode() {
        _ if plans.is_empty() => {}
        Mode::List => {
            let mut names = plans.iter().flat_map(Plan::cells).map(|cell| criterion::name(&cell));
            names.try_for_each(|name| output::line(format_args!("{name}: benchmark")))?;
        }
        Mode::Load => {
            let mut analysis = Analysis::new()?;
            let saved = |key| Measured { key, status: Status::Ok, seconds: Vec::new() };
            for plan in &plans {
                let cells = plan.cells().map(saved);
                analysis.group(plan.entry.name(), &flags, |take| {
                    cells.into_iter().try_for_each(take)
                })?;
            }
            analysis.finish()?;
            output::line(analysis.printed.trim_end())?;
        }
        Mode::Test | Mode::Profile => return exercise(&plans, &flags),
        Mode::Measure => return measure(&plans, &flags),
    }
    Ok(Outcome::Yes)
}

/// The benchmark of `plans`, with no folder yet.
fn benchmark(plans: &[Plan], flags: &Flags) -> Benchmark<'static> {
    let host = machine::host(plans, "cargo bench");
    warnings::before_measuring(&host, None).iter().for_each(|text| output::warning(text));
    plans.iter().flat_map(|plan| &plan.skipped).for_each(|text| output::warning(text));
    let settings = Context::builder().interrupt(catch_signals()).on_warning(output::warning);
    Benchmark::new(flags.policy(), settings, &SystemClock, Recorder::new(host, output::warning))
}

/// Renders the gist of the workloads that `plans` time.
fn summary<'a>(plans: &[Plan<'a>]) -> impl Fn(&Report) -> String + Sync + use<'a> {
    let names = Vec::from_iter(plans.iter().map(|plan| plan.entry.name()));
    move |report| report.summary(&names, output::text_width().min(SCREEN_WIDTH))
}

/// Runs the solvers and checks their answers, but keeps no times.
fn exercise(plans: &[Plan], flags: &Flags) -> Result<Outcome, Error> {
    let mut benchmark = benchmark(plans, flags);
    benchmark.counts_nodes = false;
    let verb = if flags.mode() == Mode::Test { "Testing" } else { "Profiling" };
    let mut is_faulty = false;
    let mut take = |cell: Measured| {
        is_faulty |= cell.status.is_faulty();
        let result = if cell.status.is_finished() { "Success" } else { cell.status.name() };
        output::verdict(format_args!("{verb} {}: {result}", criterion::name(&cell.key))).map(drop)
    };
    let ending = Ending { view: View::default(), render: &summary(plans) };
    let ran = ending.supervise(&benchmark, &Bar::Hidden, || {
        plans.iter().try_for_each(|plan| benchmark.run(plan, 1, &mut take))
    });
    // The report gives the cause of each fault.
    if is_faulty { ending.conclude(&benchmark, ran) } else { ran.map(|()| Outcome::Yes) }
}

fn measure(plans: &[Plan], flags: &Flags) -> Result<Outcome, Error> {
    if flags.warm_up_time.is_some() {
        output::warning("--warm-up-time has no effect: each cell warms up by one run");
    }
    let mut analysis = Analysis::new()?;
    let benchmark = benchmark(plans, flags);
    let latest = Path::new(LATEST);
    choose_folder(&mut benchmark.recorder())?;

    let ending = Ending { view: View::default(), render: &summary(plans) };
    let cells = plans.iter().flat_map(Plan::cells).count();
    let interrupt = catch_signals();
    let mut measured = ending.supervise(&benchmark, &Bar::new(false), || {
        plans.iter().try_for_each(|plan| {
            analysis.group(plan.entry.name(), flags, |analyze| {
                // After Ctrl-C the process has under a second left, and our results come first.
                let take = |cell| if interrupt.is_raised() { Ok(()) } else { analyze(cell) };
                benchmark.run(plan, cells, take)
            })
        })
    });
    if measured.is_ok() && flags.filter.is_none() && !interrupt.is_raised() {
        measured = shared::save_to(&mut benchmark.recorder(), latest, IfOccupied::Overwrite);
    }
    // Cargo adds `--bench`. Whoever adds more is after criterion's own lines.
    if std::env::args_os().count() > 2 {
        output::verdict(analysis.printed.trim_end())?;
    }
    let outcome = ending.conclude(&benchmark, measured)?;
    analysis.finish()?;

    let folder = benchmark.recorder().folder().unwrap_or(latest).to_owned();
    if folder != latest {
        compare(latest, &folder)?;
    }
    output::verdict(format_args!("\nThe full report is {}.", folder.join("index.html").display()))?;
    if let Some(page) = criterion_page().filter(|_| !flags.noplot) {
        output::note(format_args!("Criterion's report is {}.", page.display()));
    }
    Ok(outcome)
}

/// The samples join the latest results, unless those are another build's. Then they go beside them.
fn choose_folder(recorder: &mut Recorder) -> Result<(), Error> {
    // A whole run will replace them in either case.
    shared::save_to(recorder, Path::new(LATEST), IfOccupied::Overwrite)?;
    let build = recorder.results()?.host.and_then(|host| host.build).unwrap_or_default();
    shared::save_to(recorder, Path::new(LATEST), IfOccupied::Update).or_else(|_| {
        shared::save_to(recorder, Path::new(&format!("results/build-{build}")), IfOccupied::Update)
    })
}

/// Prints the `diff` command for two folders, and what it shows.
fn compare(old: &Path, new: &Path) -> Result<(), Error> {
    output::verdict(format_args!("\n$ queenside diff {} {}", old.display(), new.display()))?;
    let text = Results::open(old, &|_| ()).and_then(|old| {
        let new = Results::open(new, &|_| ())?;
        Ok(Diff::new(&old, &new, Gate::default())?.render(
            DiffFormat::Text,
            false,
            output::text_width(),
        ))
    });
    output::verdict(text.unwrap_or_else(|error| error.to_string()).trim_end()).map(drop)
}

/// The first page of criterion's report. Criterion does not tell where that is, but it is under
/// `CRITERION_HOME` or else in Cargo's target folder, as this program is.
fn criterion_page() -> Option<PathBuf> {
    const PAGE: &str = "report/index.html";
    let home = std::env::var_os("CRITERION_HOME").map(PathBuf::from).or_else(|| {
        let program = std::env::current_exe().ok()?;
        let mut homes = program.ancestors().map(|folder| folder.join("criterion"));
        homes.find(|home| home.join(PAGE).exists())
    })?;
    let page = home.join(PAGE);
    let here = std::env::current_dir().unwrap_or_default();
    page.exists().then(|| page.strip_prefix(here).unwrap_or(&page).into())
}
