//! The exact types of functions, methods and constants. The compiler does the checking.
//!
//! A call would still compile if, say, a `u32` became a `u64`; a function pointer does not. The
//! functions that take or return `impl Trait` are called with stated types in the other modules.

// Each type is spelled out so that it can be compared with the library's.
#![allow(clippy::type_complexity)]

mod root {
    use std::process::ExitCode;
    use std::time::{Duration, Instant};

    use queenside::queens::Queens;
    use queenside::{
        Case, Context, ContextBuilder, Error, Interrupt, Registry, Scheduler, Selection, Simd,
        Solver, Verdict, Workload, run_cli, run_criterion,
    };

    const _: fn(&Registry) -> ExitCode = run_cli;
    const _: fn(&Registry) -> ExitCode = run_criterion;

    const _: fn() -> Registry = Registry::new;
    const _: fn() -> Registry = Registry::standard;
    const _: fn(&mut Registry, Queens) -> Result<&mut Registry, Error> = Registry::add_workload;
    const _: for<'a> fn(&'a Registry, &str) -> Result<&'a dyn Solver<Queens>, Error> =
        Registry::solver::<Queens>;

    const _: fn(&Queens) -> &str = Workload::name;
    const _: fn(&Queens) -> &str = Workload::description;
    const _: fn(&Queens, &Selection) -> Result<Vec<Case<u32>>, Error> = Workload::cases;
    const _: fn(&Queens, &u32, &u128) -> Verdict = Workload::check;
    const _: fn(&Queens, &u128) -> String = Workload::summary;
    const _: fn(&Queens) -> Option<&str> = Workload::baseline;
    const _: fn(&Queens, u128) -> Option<u128> = Workload::answer_from_number;

    type Counter = dyn Solver<Queens>;
    const _: fn(&Counter) -> &str = Solver::name;
    const _: fn(&Counter) -> &str = Solver::description;
    const _: fn(&Counter, &u32, &Context) -> Result<u128, Error> = Solver::solve;
    const _: fn(&Counter, &u32) -> Result<(), Error> = Solver::admit;
    const _: fn(&Counter, &u32, &Context) -> Result<Option<u64>, Error> = Solver::nodes;
    const _: fn(&Counter) -> bool = Solver::is_parallel;
    const _: fn(&Counter) -> bool = Solver::is_vectorized;
    const _: fn(&Counter) -> &[Scheduler] = Solver::all_core_rows;
    const _: fn(&Counter) -> Option<u32> = Solver::largest_default_size;

    const _: fn(Case<u32>, u32) -> Case<u32> = Case::sized;
    const _: fn(&Case<u32>) -> &str = Case::name;
    const _: fn(&Case<u32>) -> Option<u32> = Case::size;
    const _: fn(&Case<u32>) -> Result<u32, Error> = Case::load;

    const _: fn(u128, Option<u128>) -> Verdict = Verdict::of_count;
    const _: fn(String) -> Verdict = Verdict::Wrong;
    const _: fn(String) -> Error = Error::Input;
    const _: fn(String) -> Error = Error::Failed;

    const _: fn(ContextBuilder, Scheduler) -> ContextBuilder = ContextBuilder::scheduler;
    const _: fn(ContextBuilder, usize) -> ContextBuilder = ContextBuilder::threads;
    const _: fn(ContextBuilder, u32) -> ContextBuilder = ContextBuilder::cutoff;
    const _: fn(ContextBuilder, Simd) -> ContextBuilder = ContextBuilder::simd;
    const _: fn(ContextBuilder, u64) -> ContextBuilder = ContextBuilder::memory;
    const _: fn(ContextBuilder, Duration) -> ContextBuilder = ContextBuilder::timeout;
    const _: fn(ContextBuilder, Interrupt) -> ContextBuilder = ContextBuilder::interrupt;
    const _: fn(ContextBuilder) -> Result<Context, Error> = ContextBuilder::build;

    const _: fn() -> ContextBuilder = Context::builder;
    const _: fn(&Context) -> Context = Context::restarted;
    const _: fn(&Context) -> usize = Context::threads;
    const _: fn(&Context) -> Scheduler = Context::scheduler;
    const _: fn(&Context) -> Option<u32> = Context::cutoff;
    const _: fn(&Context) -> Simd = Context::simd;
    const _: fn(&Context) -> u64 = Context::memory;
    const _: fn(&Context) -> Option<Instant> = Context::deadline;
    const _: fn(&Context) -> Result<(), Error> = Context::check;
    const _: fn(&Context, f64) = Context::advance;
    const _: fn(&Context) -> f64 = Context::progress;
    const _: fn(&Context, &str) = Context::warn;

    const _: fn() -> Interrupt = Interrupt::new;
    const _: fn(&Interrupt) = Interrupt::raise;
    const _: fn(&Interrupt) -> bool = Interrupt::is_raised;
    const _: fn(Scheduler) -> &'static str = Scheduler::name;
    const _: fn(Simd) -> &'static str = Simd::name;
    const _: fn() -> Simd = Simd::best;
}

mod queens {
    use queenside::queens::{
        Answer, Diagonal, Fault, MAX_BOARD_SIZE, MAX_COUNT_SIZE, Placement, Puzzle, Square, count,
        solve, verify,
    };
    use queenside::{Context, Error};

    const _: [u32; 2] = [MAX_BOARD_SIZE, MAX_COUNT_SIZE];
    const _: fn(u32, &Context) -> Result<u128, Error> = count;
    const _: fn(&Puzzle, &Context) -> Result<Answer, Error> = solve;
    const _: fn(&Puzzle, &Placement) -> Result<(), Fault> = verify;

    const _: fn(u32, u32) -> Square = Square::new;
    const _: [fn(u32) -> Diagonal; 2] = [Diagonal::Rising, Diagonal::Falling];
    const _: fn(Placement) -> Answer = Answer::Found;
    const _: fn(Vec<u32>) -> Placement = Placement::new;
    const _: fn(&Placement) -> u32 = Placement::size;

    const _: fn(u32) -> Result<Puzzle, Error> = Puzzle::new;
    const _: fn(&mut Puzzle, Square) -> Result<&mut Puzzle, Error> = Puzzle::add_queen;
    const _: fn(&mut Puzzle, Square) -> Result<&mut Puzzle, Error> = Puzzle::block;
    const _: fn(&mut Puzzle, Diagonal) -> Result<&mut Puzzle, Error> = Puzzle::exclude;
    const _: fn(&mut Puzzle, u64) -> &mut Puzzle = Puzzle::set_seed;
    const _: fn(&Puzzle) -> u32 = Puzzle::size;
    const _: fn(&Puzzle, Square) -> bool = Puzzle::allows;
    const _: fn(&Puzzle) -> Option<u64> = Puzzle::seed;
}

mod network {
    use queenside::network::{
        ArrayChecker, Checker, Color, IllegalMove, Move, ParseMoveError, Path, Position,
        PositionError, Square, SquareSet, add_checker,
    };
    use queenside::{Error, Registry};

    const _: fn(&mut Registry) -> Result<(), Error> = add_checker::<ArrayChecker>;
    const _: [&str; 2] = [ArrayChecker::NAME, ArrayChecker::DESCRIPTION];
    const _: fn(&Position) -> ArrayChecker = Checker::new;
    const _: fn(&ArrayChecker, Move) -> bool = Checker::is_legal;
    const _: fn(&mut ArrayChecker, Move) = Checker::make;
    const _: fn(&mut ArrayChecker, Move) = Checker::undo;
    const _: fn(&ArrayChecker, Color) -> Option<Path> = Checker::network;
    const _: fn(&ArrayChecker) -> u32 = Checker::count_moves;
    const _: fn(&ArrayChecker) -> Vec<Move> = Checker::moves;

    const _: fn(Color) -> Color = Color::opponent;
    const _: fn(Color) -> [SquareSet; 2] = Color::goals;
    const _: fn(u8, u8) -> Option<Square> = Square::new;
    const _: [fn(Square) -> u8; 2] = [Square::x, Square::y];
    const _: fn(SquareSet, Square) -> bool = SquareSet::contains;
    const _: fn(SquareSet) -> u32 = SquareSet::len;
    const _: fn(SquareSet) -> bool = SquareSet::is_empty;
    const _: fn(Square) -> Move = Move::add;
    const _: fn(Square, Square) -> Move = Move::step;
    const _: fn(Move) -> Option<Square> = Move::from;
    const _: fn(Move) -> Square = Move::to;
    const _: fn(&[Square]) -> Option<Path> = Path::new;

    const _: fn(SquareSet, SquareSet, Color) -> Result<Position, PositionError> = Position::new;
    const _: fn(&Position) -> Color = Position::mover;
    const _: fn(&Position, Color) -> SquareSet = Position::chips;
    const _: fn(&Position, Square) -> Option<Color> = Position::chip_at;
    const _: fn(&Position) -> bool = Position::must_step;
    const _: fn(&Position, Move) -> Result<(), IllegalMove> = Position::check;
    const _: fn(&mut Position, Move) -> Result<(), IllegalMove> = Position::make;
    const _: fn(&mut Position, Move) -> Result<(), Error> = Position::undo;
    const _: fn(&Position, Color, &[Square]) -> bool = Position::is_network;

    const _: fn(u8, u8) -> ParseMoveError = ParseMoveError::OffBoard;
    const _: fn(usize) -> PositionError = PositionError::RowCount;
    const _: fn(u8, usize) -> PositionError = PositionError::RowLength;
    const _: fn(Square, char) -> PositionError = PositionError::UnknownChip;
    const _: fn(Square) -> PositionError = PositionError::Corner;
    const _: fn(Color, Square) -> PositionError = PositionError::WrongGoal;
    const _: fn(Square) -> PositionError = PositionError::SharedSquare;
    const _: fn(Color, u32) -> PositionError = PositionError::TooManyChips;
}
