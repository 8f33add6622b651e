//! `queenside solve`.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::PathBuf;

use super::options::RunOptions;
use super::{Globals, Outcome, output, progress, puzzle, values};
use crate::queens::notation::{Format, Hints, Notation, PuzzleFile, Writer, parse_squares};
use crate::queens::solve::{
    Listing, Step, Wanted, can_list, count_solutions, find_solver, lists_in_order,
    require_memory_to_verify,
};
use crate::queens::verify::verify_givens;
use crate::queens::{Answer, Completion, Placement, Puzzle, verify};
use crate::{Context, Error, Solver};

/// A timeout or Ctrl-C never cuts short the text of a board up to this size.
const WHOLE_BOARD_SIZE: u32 = 2000;
/// The size of a pipe's buffer on Linux.
const OUTPUT_BUFFER_BYTES: usize = 1 << 16;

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
    /// The notation of the file [default: as evident]
    #[arg(long, value_name = "NOTATION")]
    from: Option<Notation>,
    /// How to print solutions [default: grid, or columns beyond N = 40]
    #[arg(long)]
    format: Option<Format>,
    /// The first column's number in lists, read or written [default: as evident; written from 1]
    #[arg(long, value_name = "0|1", value_parser = puzzle::base, allow_negative_numbers = true)]
    base: Option<u32>,
    #[command(flatten)]
    run: RunOptions,
}

fn limit(text: &str) -> Result<u64, String> {
    values::number_in(text, "K", 1..=u64::MAX)
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let solver = find_solver(globals.registry, &args.solver)?;
    let name = solver.name();
    let is_listing = args.all || args.fundamental || args.max.is_some();
    if (is_listing || args.count) && !can_list(solver) {
        return Err(Error::Conflict(format!(
            "{name} finds one solution; listing and counting need --solver backtrack or auto"
        )));
    }
    if is_listing && args.format == Some(Format::Svg) {
        return Err(Error::Conflict(
            "svg shows one solution; a listing needs a text format".into(),
        ));
    }

    let context = args.run.context()?;
    args.run.admit(solver, &context)?;
    // Steps without a progress bar are still watched, so that the time limit holds.
    let (puzzle, file) = progress::watch(true, "reading", &context, || read_puzzle(args))?;
    let format = args.format.unwrap_or(Format::default_for(puzzle.size()));
    format.admit(puzzle.size())?;
    require_memory_to_verify(&puzzle, &context)?;
    warn_if_unused(args, solver, &puzzle, globals);
    let uses_base = file.has_base || format == Format::Columns && !args.count;
    globals.unused_if(!uses_base, "--base", "no list of numbers is read or written");
    if let Err(fault) = verify_givens(&puzzle) {
        output::note(format_args!("unsatisfiable as given: {}", fault.counting_from(file.base)));
        if args.count {
            output::verdict(0)?;
        }
        return Ok(Outcome::No);
    }

    let stop = (puzzle.size() > WHOLE_BOARD_SIZE).then_some(&context);
    let stdout = StoppableStdout { out: io::stdout().lock(), stop };
    let out = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, stdout);
    let mut writer = Writer { puzzle: &puzzle, out, format, base: args.base.unwrap_or(1) };
    let wanted = Wanted { one_per_class: args.fundamental, max: args.max };
    let outcome = if args.count {
        let count = || count_solutions(&puzzle, wanted, &context);
        let total = progress::watch(globals.quiet, "counting", &context, count)?;
        writeln!(writer.out, "{total}").map_err(write_error).map(|()| Outcome::Yes)
    } else if is_listing {
        // A bar would be drawn in among the boards.
        let is_quiet = globals.quiet || io::stdout().is_terminal();
        let list = || print_listing(Listing::new(&puzzle, wanted, &context)?, name, &mut writer);
        progress::watch(is_quiet, "listing", &context, list)
    } else {
        solver.admit(&puzzle)?;
        let solve = || Error::catch_panic(|| solver.solve(&puzzle, &context));
        let answer = progress::watch(globals.quiet, name, &context, solve)?;
        progress::watch(true, "printing", &context, || print_answer(&answer, name, &mut writer))
    }?;
    output::allow_closed(writer.out.flush().map_err(write_error)).map(|_| outcome)
}

/// Warns of each flag that changes nothing for this puzzle.
fn warn_if_unused(
    args: &Args,
    solver: &dyn Solver<Completion>,
    puzzle: &Puzzle,
    globals: &Globals,
) {
    let name = solver.name();
    let is_listing = args.all || args.fundamental || args.max.is_some();
    globals.unused_if(!puzzle::is_file(&args.board), "--from", "no file is read");
    globals.unused_if(args.count, "--seed --all", "a count is one number, and always the same");
    let is_ordered = is_listing && lists_in_order(puzzle);
    globals.unused_if(is_ordered, "--seed", "solutions are listed in lexicographic order");
    // Only a count to the end chooses its own method, and even that lists the classes of a puzzle.
    let is_listed = match args.count {
        true => args.max.is_some() || args.fundamental && !puzzle.is_unconstrained(),
        false => is_listing,
    };
    let flags = "--threads --scheduler --cutoff --simd";
    globals.unused_if(is_listed, flags, "a listing is plain code on one thread");
    if !args.count && !is_listing {
        globals.unused_by(solver);
        let is_fixed = ["construct", "first"].contains(&name);
        globals.unused_if(is_fixed, "--seed", &format!("{name} always gives the same solution"));
        globals.unused_if(name == "auto", "--cutoff", "the tasks of auto are whole searches");
        let has_formula = name == "auto" && puzzle.is_unconstrained() && args.seed.is_none();
        globals.unused_if(has_formula, flags, "a formula gives this solution");
    }
}

/// The puzzle, and the file that it came from.
fn read_puzzle(args: &Args) -> Result<(Puzzle, PuzzleFile), Error> {
    let file = puzzle::load(&args.board, Hints { notation: args.from, base: args.base })?;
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
    Ok((puzzle, file))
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

fn print_listing(
    mut listing: Listing,
    solver: &str,
    writer: &mut Writer<impl Write>,
) -> Result<Outcome, Error> {
    loop {
        match listing.step()? {
            Step::Found(solution) if is_right(solver, writer.puzzle, &solution) => {
                writer.case(listing.found(), &solution).map_err(write_error)?;
            }
            Step::Found(_) => return Ok(Outcome::No),
            Step::Paused => writer.out.flush().map_err(write_error)?,
            Step::Exhausted if listing.found() == 0 => return Ok(unsatisfiable()),
            Step::Exhausted => return Ok(Outcome::Yes),
        }
    }
}

/// Verifies a solver's solution, and says what is wrong with it if it fails.
fn is_right(solver: &str, puzzle: &Puzzle, solution: &Placement) -> bool {
    let report = |fault| output::note(format_args!("error: wrong answer from {solver}: {fault}"));
    verify(puzzle, solution).map_err(report).is_ok()
}

fn unsatisfiable() -> Outcome {
    output::note("unsatisfiable: there is no solution");
    Outcome::No
}

/// Standard output that fails once the work must stop, since one board can take hours to print.
struct StoppableStdout<'a> {
    out: StdoutLock<'static>,
    /// `None` if writing is never cut short.
    stop: Option<&'a Context>,
}

impl Write for StoppableStdout<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stop.map_or(Ok(()), Context::check).map_err(io::Error::other)?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// The reason to stop that [`StoppableStdout`] wrapped in `error`, or else the failure to write.
fn write_error(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(Error::io("standard output"))
}
