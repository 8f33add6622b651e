//! Which variant of `Error` each failure is, since callers match on it.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use queenside::network::{ArrayChecker, Position, add_checker};
use queenside::queens::{self, Completion, Diagonal, Puzzle, Queens, Square};
use queenside::{Context, Error, Interrupt, Registry, Scheduler, Selection, Simd, Workload};

/// Asserts that `result` is an `Error::Input` whose text holds `cause`.
#[track_caller]
fn assert_input<T>(result: Result<T, Error>, cause: &str) {
    match result {
        Err(Error::Input(text)) => assert!(text.contains(cause), "no '{cause}' in: {text}"),
        Err(other) => panic!("expected Error::Input, but got {other:?}"),
        Ok(_) => panic!("expected Error::Input, but got no error"),
    }
}

fn sizes(sizes: &[u32]) -> Selection {
    let mut selection = Selection::default();
    selection.sizes = Some(sizes.to_vec());
    selection
}

fn puzzle_file(path: impl Into<PathBuf>) -> Selection {
    let mut selection = Selection::default();
    selection.puzzles = vec![path.into()];
    selection
}

/// A board with one given queen, so that no formula solves it.
fn constrained(size: u32) -> Puzzle {
    let mut puzzle = Puzzle::new(size).unwrap();
    puzzle.add_queen(Square::new(0, 0)).unwrap();
    puzzle
}

#[test]
fn bad_settings_are_input_errors() {
    assert_input(Context::builder().threads(0).build(), "from 1 to 4096");
    assert_input(Context::builder().threads(4097).build(), "from 1 to 4096");
    if num_cpus::get() < 1024 {
        assert_input(Context::builder().threads(4096).build(), "too many");
    }
    let foreign = if cfg!(target_arch = "aarch64") { Simd::Avx2 } else { Simd::Neon };
    assert_input(Context::builder().simd(foreign).build(), "cannot run");
    assert_input("stael".parse::<Scheduler>(), "did you mean 'steal'");
    assert_input("mmx".parse::<Simd>(), "'mmx'");

    let context = Context::builder().threads(2).build().unwrap();
    assert_input(context.run_tasks(vec![()], &mut [()], |_, _, _| Ok(())), "each of 2 threads");
}

#[test]
fn missing_and_repeated_names_are_input_errors() {
    let mut standard = Registry::standard();
    assert_input(standard.add_workload(Queens::default()), "twice");
    assert_input(standard.solver::<Queens>("bitbord"), "did you mean 'bitboard'");
    assert_input(add_checker::<ArrayChecker>(&mut standard), "already has");

    let mut empty = Registry::new();
    assert_input(empty.solver::<Queens>("array"), "no workload");
    assert_input(add_checker::<ArrayChecker>(&mut empty), "no workload");
}

#[test]
fn impossible_boards_and_moves_are_input_errors() {
    assert_input(Puzzle::new(queens::MAX_BOARD_SIZE + 1), "the limit is 100000000");
    let mut puzzle = Puzzle::new(8).unwrap();
    assert_input(puzzle.add_queen(Square::new(8, 0)), "off the 8 by 8 board");
    assert_input(puzzle.block(Square::new(0, 8)), "off the 8 by 8 board");
    assert_input(puzzle.exclude(Diagonal::Rising(15)), "no diagonal 15");

    let mut position = Position::START;
    assert_input(position.undo("34".parse().unwrap()), "last move");
}

#[test]
fn the_limits_of_solvers_are_input_errors() {
    let registry = Registry::standard();
    let context = Context::builder().threads(1).build().unwrap();
    let too_large = queens::MAX_COUNT_SIZE + 1;
    assert_input(queens::count(too_large, &context), "the limit is 32");
    for solver in registry.solvers::<Queens>() {
        assert_input(solver.solve(&too_large, &context), "the limit is 32");
    }
    for name in ["backtrack", "sat"] {
        let solver = registry.solver::<Completion>(name).unwrap();
        assert_input(solver.admit(&constrained(30_000)), "limit");
        assert_input(solver.solve(&constrained(30_000), &context), "limit");
    }
}

#[test]
fn too_little_memory_is_an_input_error() {
    let context = Context::builder().threads(1).memory(1).build().unwrap();
    assert_input(queens::count(20, &context), "memory");
    assert_input(queens::solve(&constrained(100), &context), "memory");
    for solver in Registry::standard().solvers::<Completion>() {
        assert_input(solver.solve(&constrained(100), &context), "memory");
    }
}

#[test]
fn selections_that_make_no_sense_are_input_errors() {
    assert_input(Queens::default().cases(&sizes(&[33])), "the limit is 32");
    assert_input(Queens::default().cases(&puzzle_file("board")), "puzzle");
    assert_input(Completion::default().cases(&sizes(&[0])), "not 0");
}

#[test]
fn a_bad_puzzle_file_is_malformed_and_a_missing_one_an_io_error() {
    let folder = tempfile::tempdir().unwrap();
    let cases = |name| Completion::default().cases(&puzzle_file(folder.path().join(name)));
    let bad_files: [&[u8]; 7] = [
        b"",
        b"n = 4\na9",
        b"n = 4\ninit = [[0,",
        b"n = 4\ninit = [[0,7]]",
        b"n = 100000001\na1",
        b"Q...\n..\n....\n....",
        b"n = 4\na1 \xff\x007",
    ];
    for contents in bad_files {
        std::fs::write(folder.path().join("bad"), contents).unwrap();
        let error = cases("bad").and_then(|cases| cases[0].load()).unwrap_err();
        assert!(
            matches!(&error, Error::Malformed { place, .. } if place.ends_with("bad")),
            "{error}"
        );
    }

    std::fs::write(folder.path().join("good"), "n = 4\ndiags = [[1,1]]").unwrap();
    assert_input(cases("good:2"), "lists 1");
    assert_input(cases("good:1..0"), "the range is empty");
    assert!(matches!(cases("lost"), Err(Error::Io { place, .. }) if place.ends_with("lost")));
}

#[test]
fn stopped_work_says_why() {
    let late = Context::builder().threads(1).timeout(Duration::ZERO).build().unwrap();
    assert!(matches!(queens::count(20, &late), Err(Error::Timeout)));

    let interrupt = Interrupt::default();
    interrupt.raise();
    let interrupted = Context::builder().threads(1).interrupt(interrupt).build().unwrap();
    assert!(matches!(queens::count(20, &interrupted), Err(Error::Interrupted)));
}

#[test]
fn each_variant_has_its_text() {
    assert_eq!(Error::Input("bad".into()).to_string(), "bad");
    assert_eq!(Error::Failed("broken".into()).to_string(), "broken");
    assert_eq!(Error::Timeout.to_string(), "out of time");
    assert_eq!(Error::Interrupted.to_string(), "interrupted");

    let error = Error::io("a.txt")(io::Error::other("lost"));
    assert_eq!(error.to_string(), "a.txt: lost");
    assert!(std::error::Error::source(&error).is_some());
    let Error::Io { place, source, .. } = error else { panic!("{error:?}") };
    let (place, source): (String, io::Error) = (place, source);
    assert_eq!((place.as_str(), source.kind()), ("a.txt", io::ErrorKind::Other));
}
