//! `queenside solve`.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::{Path, PathBuf};

use super::options::RunOptions;
use super::{Globals, Outcome, output, progress, values};
use crate::queens::count::Symmetric;
use crate::queens::notation::{Format, PuzzleFile, Writer, parse_squares, read_puzzle};
use crate::queens::solve::{Construct, First, Listing, Step, count_completions};
use crate::queens::verify::verify_givens;
use crate::queens::{Answer, Completion, MAX_BOARD_SIZE, Placement, Puzzle, verify};
use crate::{Context, Error, Solver};

/// The solvers that can also list and count.
const EXHAUSTIVE: [&str; 2] = ["auto", "backtrack"];
/// A timeout or Ctrl-C never cuts short the text of a board up to this size.
const WHOLE_BOARD_SIZE: u32 = 2000;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The side of an empty board, up to 100000000; or a puzzle's file; or - for standard input
    #[arg(value_name = "N|FILE", allow_negative_numbers = true)]
    board: PathBuf,
    /// List every solution, in lexicographic order
    #[arg(long)]
    all: bool,
    /// List or count one solution of each class under turning and mirroring
    #[arg(long)]
    fundamental: bool,
    /// List or count at most this many solutions
    #[arg(long, value_name = "K", value_parser = limit, allow_negative_numbers = true)]
    max: Option<u64>,
    /// Print the number of solutions
    #[arg(long, conflicts_with = "format")]
    count: bool,
    /// construct, first, backtrack, sat, min-conflicts or auto
    #[arg(long, value_name = "NAME", default_value = "auto")]
    solver: String,
    /// Give a varied solution, which the same seed repeats
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Queens that must stand: d5,b4, with rank 1 at the bottom
    #[arg(long, value_name = "SQUARES")]
    queens: Vec<String>,
    /// Squares that must stay empty
    #[arg(long, value_name = "SQUARES")]
    blocked: Vec<String>,
    /// Exclude only the first K diagonals that the file lists
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    first_diagonals: Option<usize>,
    /// How to print solutions [default: grid, or columns beyond N = 40]
    #[arg(long)]
    format: Option<Format>,
    /// The first column's number in lists, read or written [default: as evident; written from 1]
    #[arg(long, value_name = "0|1", value_parser = base, allow_negative_numbers = true)]
    base: Option<u32>,
    #[command(flatten)]
    run: RunOptions,
}

fn limit(text: &str) -> Result<u64, String> {
    values::number_in(text, "K", 1..=u64::MAX)
}

pub(super) fn base(text: &str) -> Result<u32, String> {
    values::number_in(text, "the base", 0..=1).map(|base| base as u32)
}

/// The puzzle that `N|FILE` names.
pub(super) fn load(board: &Path, base: Option<u32>) -> Result<PuzzleFile, Error> {
    let text = board.to_str().unwrap_or_default();
    let is_digits = text.bytes().all(|byte| byte.is_ascii_digit()) && !text.is_empty();
    if !is_digits && (text == "-" || board.exists()) {
        let file = read_puzzle(board, base)?;
        if file.is_size_assumed {
            output::warning(
                "the puzzle gives no size, so 8 is assumed; to give one, begin with a line like n = 12",
            );
        }
        return Ok(file);
    }
    let size = values::number_in(text, "N", 0..=MAX_BOARD_SIZE.into()).map_err(|cause| {
        let nor_file = if is_digits { "is too large" } else { "is no file and no size" };
        Error::Input(format!("'{}' {nor_file}: {cause}", board.display()))
    })?;
    PuzzleFile::empty(size as u32)
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let solver = find_solver(&args.solver, globals)?;
    let is_listing = args.all || args.fundamental || args.max.is_some();
    if (is_listing || args.count) && !EXHAUSTIVE.contains(&solver.name()) {
        let name = solver.name();
        return Err(Error::Input(format!(
            "{name} finds one solution; listing and counting need --solver backtrack or auto"
        )));
    }
    if is_listing && args.format == Some(Format::Svg) {
        return Err(Error::Input("svg shows one solution; a listing needs a text format".into()));
    }

    let context = args.run.context()?;
    let silent = Globals { quiet: true, ..*globals };
    let (puzzle, base) = progress::watch(&silent, "reading", &context, || puzzle(args))?;
    let format = args.format.unwrap_or(Format::default_for(puzzle.size()));
    format.admit(puzzle.size())?;
    if let Err(fault) = verify_givens(&puzzle) {
        output::note(format_args!("unsatisfiable as given: {}", fault.counting_from(base)));
        return args.count.then(|| output::verdict(0)).transpose().map(|_| Outcome::No);
    }

    let stop = (puzzle.size() > WHOLE_BOARD_SIZE).then_some(&context);
    let out = BufWriter::with_capacity(1 << 16, Stoppable { out: io::stdout().lock(), stop });
    let mut writer = Writer { puzzle: &puzzle, out, format, base: args.base.unwrap_or(1) };
    let outcome = if args.count {
        let total =
            progress::watch(globals, "counting", &context, || count(args, &puzzle, &context))?;
        writeln!(writer.out, "{total}").map_err(write_error).map(|()| Outcome::Yes)
    } else if is_listing {
        // A bar would be drawn in among the boards.
        let globals = if io::stdout().is_terminal() { &silent } else { globals };
        progress::watch(globals, "listing", &context, || list(args, &mut writer, &context))
    } else {
        let solve = || Error::catch_panic(|| solver.solve(&puzzle, &context));
        solver.admit(&puzzle)?;
        let answer = progress::watch(globals, solver.name(), &context, solve)?;
        let print = || print_answer(&answer, solver.name(), &mut writer);
        progress::watch(&silent, "printing", &context, print)
    }?;
    output::allow_closed(writer.out.flush().map_err(write_error)).map(|_| outcome)
}

fn find_solver<'a>(name: &str, globals: &Globals<'a>) -> Result<&'a dyn Solver<Completion>, Error> {
    // These two are not registered, as they would not compete on the workload's boards.
    let own: [&dyn Solver<Completion>; 2] = [&Construct, &First];
    let all: Vec<_> = globals.registry.solvers::<Completion>().chain(own).collect();
    all.iter().copied().find(|solver| solver.name() == name).ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|solver| solver.name()).collect();
        Error::unknown_name("solver", name, &names)
    })
}

/// The puzzle, and the number by which its source calls the first row and column.
fn puzzle(args: &Args) -> Result<(Puzzle, u32), Error> {
    let file = load(&args.board, args.base)?;
    let mut puzzle = file.puzzle(args.first_diagonals)?;
    for square in parse_squares("--queens", &args.queens.join(","), puzzle.size())? {
        puzzle.add_queen(square)?;
    }
    for square in parse_squares("--blocked", &args.blocked.join(","), puzzle.size())? {
        puzzle.block(square)?;
    }
    if let Some(seed) = args.seed {
        puzzle.set_seed(seed);
    }
    Ok((puzzle, file.base))
}

fn print_answer(
    answer: &Answer,
    solver: &str,
    writer: &mut Writer<impl Write>,
) -> Result<Outcome, Error> {
    match answer {
        Answer::Found(solution) if is_right(solver, writer.puzzle, solution) => {
            writer.board(solution).map_err(write_error).map(|()| Outcome::Yes)
        }
        Answer::Found(_) => Ok(Outcome::No),
        Answer::Unsatisfiable => Ok(unsatisfiable()),
        Answer::Unknown => {
            output::note(format_args!("unknown: {solver} gave up; there may still be a solution"));
            Ok(Outcome::Unknown)
        }
    }
}

fn list(args: &Args, writer: &mut Writer<impl Write>, context: &Context) -> Result<Outcome, Error> {
    let mut listing = Listing::new(writer.puzzle, args.fundamental, context)?;
    let mut listed = 0;
    while args.max != Some(listed) {
        match listing.step()? {
            Step::Found(solution) if is_right(&args.solver, writer.puzzle, &solution) => {
                listed += 1;
                writer.case(listed, &solution).map_err(write_error)?;
            }
            Step::Found(_) => return Ok(Outcome::No),
            Step::Paused => writer.out.flush().map_err(write_error)?,
            Step::Exhausted if listed == 0 => return Ok(unsatisfiable()),
            Step::Exhausted => break,
        }
    }
    Ok(Outcome::Yes)
}

fn count(args: &Args, puzzle: &Puzzle, context: &Context) -> Result<u128, Error> {
    if !args.fundamental && args.max.is_none() {
        return count_completions(puzzle, context);
    }
    if args.max.is_none() && puzzle.is_plain() {
        let (size, total) = (puzzle.size(), count_completions(puzzle, context)?);
        let classes = Symmetric::count(size, context)?.fundamental(size, total);
        return classes
            .ok_or_else(|| Error::Failed(format!("{total} solutions make no whole classes")));
    }
    let (mut listing, mut found) = (Listing::new(puzzle, args.fundamental, context)?, 0);
    while args.max != Some(found) {
        match listing.step()? {
            Step::Found(_) => found += 1,
            Step::Paused => {}
            Step::Exhausted => break,
        }
    }
    Ok(found.into())
}

fn is_right(solver: &str, puzzle: &Puzzle, solution: &Placement) -> bool {
    let report = |fault| output::note(format_args!("error: wrong answer from {solver}: {fault}"));
    verify(puzzle, solution).map_err(report).is_ok()
}

fn unsatisfiable() -> Outcome {
    output::note("unsatisfiable: there is no solution");
    Outcome::No
}

/// Standard output that fails once the work must stop, since one board can take hours to print.
struct Stoppable<'a> {
    out: StdoutLock<'static>,
    stop: Option<&'a Context>,
}

impl Write for Stoppable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stop.map_or(Ok(()), Context::check).map_err(io::Error::other)?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn write_error(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(Error::io("standard output"))
}
