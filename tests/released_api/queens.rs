//! `queenside::queens`, and its solvers in the standard registry.

use queenside::queens::{
    self, Answer, Completion, Diagonal, Fault, Placement, Puzzle, Queens, Square,
};
use queenside::{Context, Error, Registry, Selection, Solver, Verdict, Workload};

fn context() -> Context {
    Context::builder().threads(2).build().unwrap()
}

/// The items of an iterator, which must know its length and be `Clone`.
fn listed<T>(items: impl ExactSizeIterator<Item = T> + Clone) -> Vec<T> {
    items.collect()
}

/// The names of the cases of `Completion`.
fn case_names(selection: &Selection) -> Vec<String> {
    let cases = Completion::default().cases(selection).unwrap();
    cases.iter().map(|case| case.name().into()).collect()
}

#[test]
fn every_counter_finds_92_on_a_chessboard() -> Result<(), Error> {
    assert_eq!((queens::MAX_COUNT_SIZE, queens::MAX_BOARD_SIZE), (32, 100_000_000));
    assert_eq!(queens::count(8, &context())?, 92);

    let registry = Registry::standard();
    for name in ["matrix", "array", "bitboard", "symmetry", "frontier", "color-split"] {
        assert_eq!(registry.solver::<Queens>(name)?.solve(&8, &context())?, 92, "{name}");
    }
    let bitboard: &dyn Solver<Queens> = registry.solver("bitboard")?;
    assert_eq!(bitboard.nodes(&8, &context())?, Some(2057));
    assert!(bitboard.is_parallel() && !bitboard.is_vectorized());
    Ok(())
}

#[test]
fn the_queens_workload_names_its_cases_and_judges_answers() -> Result<(), Error> {
    let workload = Queens::default();
    assert_eq!((workload.name(), workload.baseline()), ("queens", Some("array")));
    let case = &workload.cases(&Selection::default())?[0];
    assert_eq!((case.name(), case.size(), case.load()?), ("8", Some(8), 8));
    assert_eq!(workload.check(&8, &92), Verdict::Right);
    assert!(matches!(workload.check(&8, &91), Verdict::Wrong(_)));
    assert_eq!(workload.check(&32, &1), Verdict::Unchecked);
    assert_eq!(workload.summary(&92), "92");
    assert_eq!(workload.answer_from_number(92), Some(92));
    Ok(())
}

#[test]
fn a_puzzle_keeps_its_constraints_and_every_solver_obeys_them() -> Result<(), Error> {
    const GIVEN: Square = Square::new(3, 3);
    let mut puzzle = Puzzle::new(8)?;
    assert_eq!(puzzle.seed(), None);
    puzzle.add_queen(GIVEN)?.block(Square { row: 0, column: 1 })?;
    puzzle.exclude(Diagonal::Rising(14))?.exclude(Diagonal::Falling(0))?.set_seed(7);

    assert_eq!((puzzle.size(), puzzle.seed()), (8, Some(7)));
    assert_eq!(listed(puzzle.queens()), [GIVEN]);
    assert!(puzzle.allows(Square::new(0, 0)));
    for (row, column) in [(0, 1), (7, 7), (0, 7), (8, 0)] {
        assert!(!puzzle.allows(Square::new(row, column)), "{row}, {column}");
    }

    let registry = Registry::standard();
    let mut answers = vec![queens::solve(&puzzle, &context())?];
    for name in ["backtrack", "sat", "min-conflicts", "auto"] {
        answers.push(registry.solver::<Completion>(name)?.solve(&puzzle, &context())?);
    }
    for answer in answers {
        let Answer::Found(placement) = answer else { panic!("{answer:?}") };
        assert_eq!(queens::verify(&puzzle, &placement), Ok(()));
    }
    assert_eq!(queens::solve(&Puzzle::new(3)?, &context())?, Answer::Unsatisfiable);
    Ok(())
}

#[test]
fn a_placement_lists_its_queens_and_a_fault_names_them() -> Result<(), Error> {
    let placement = Placement::new(vec![0, 1]);
    assert_eq!(placement.size(), 2);
    assert_eq!(listed::<u32>(placement.columns()), [0, 1]);
    let squares = placement.squares();
    assert_eq!(Vec::from_iter(squares.clone()), [Square::new(0, 0), Square::new(1, 1)]);
    let Square { row, column } = squares.last().unwrap();
    assert_eq!([row, column], [1_u32; 2]);

    let fault: Fault = queens::verify(&Puzzle::new(2)?, &placement).unwrap_err();
    let expected = "the queens on a2 (row 1, column 1) and b1 (row 2, column 2) attack each other \
                    on a diagonal";
    assert_eq!(fault.to_string(), expected);
    Ok(())
}

#[test]
fn squares_are_ordered_by_row_and_diagonals_by_direction() {
    assert!(Square::new(0, 7) < Square::new(1, 0));
    let first = Diagonal::Falling(0).min(Diagonal::Rising(9));
    // This compiles only while `Diagonal` has just these variants.
    let (Diagonal::Rising(number) | Diagonal::Falling(number)) = first;
    assert_eq!(number, 9);
}

#[test]
fn a_seed_gives_the_board_that_it_always_gave() -> Result<(), Error> {
    let mut selection = Selection::default();
    selection.sizes = Some(vec![20]);
    selection.seed = Some(5);
    assert_eq!(case_names(&selection)[..2], ["blocked-20-seed5", "blocked-20-seed6"]);

    let cases = Completion::default().cases(&selection)?;
    let blocked = cases[0].load()?;
    assert_eq!(blocked, cases[0].load()?);
    let top_row = Vec::from_iter((0..20).filter(|&column| blocked.allows(Square::new(0, column))));
    assert_eq!(top_row, [3, 4, 6, 8, 10, 12, 15, 19]);
    let given = cases.last().unwrap().load()?;
    assert_eq!(listed(given.queens())[..2], [Square::new(2, 0), Square::new(3, 3)]);
    Ok(())
}

#[test]
fn the_completion_workload_names_its_files_and_judges_answers() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("d.param"), "n = 4\ndiags = [[1,1],[2,1]]").unwrap();
    let mut selection = Selection::default();
    selection.puzzles = vec![folder.path().join("d.param:0..1"), folder.path().join("d.param")];
    assert_eq!(case_names(&selection), ["d:0", "d:1", "d"]);

    let workload = Completion::default();
    assert_eq!(workload.name(), "completion");
    assert_eq!(workload.summary(&Answer::Unsatisfiable), "unsatisfiable");
    let puzzle = Puzzle::new(4)?;
    let judge = |answer| workload.check(&puzzle, &answer);
    assert_eq!(judge(Answer::Found(Placement::new(vec![1, 3, 0, 2]))), Verdict::Right);
    assert!(matches!(judge(Answer::Found(Placement::new(vec![1, 3, 0]))), Verdict::Wrong(_)));
    assert_eq!(judge(Answer::Unsatisfiable), Verdict::Unchecked);
    assert_eq!(judge(Answer::Unknown), Verdict::GaveUp);
    Ok(())
}
