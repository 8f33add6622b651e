//! Solving puzzles through the public library.

use queenside::queens::{Answer, Completion, Placement, Puzzle, Square, solve, verify};
use queenside::{Context, Error, Registry};

fn serial() -> Context {
    Context::builder().threads(1).build().unwrap()
}

#[test]
fn the_formula_solves_every_size_that_has_a_solution() {
    let context = serial();
    for size in (0..600).chain(100_000..100_012) {
        let puzzle = Puzzle::new(size).unwrap();
        match solve(&puzzle, &context).unwrap() {
            Answer::Found(found) => assert_eq!(verify(&puzzle, &found), Ok(())),
            answer => assert!(answer == Answer::Unsatisfiable && matches!(size, 2 | 3)),
        }
    }
}

#[test]
fn too_many_rows_for_too_few_columns_are_refuted_without_search() {
    let mut puzzle = Puzzle::new(100).unwrap();
    for index in 0..51 * 50 {
        puzzle.block(Square::new(index / 50, index % 50)).unwrap();
    }
    assert_eq!(solve(&puzzle, &serial()).unwrap(), Answer::Unsatisfiable);
}

#[test]
fn a_memory_bound_is_kept() {
    let registry = Registry::standard();
    let context = Context::builder().memory(1 << 20).build().unwrap();
    let empty = |size| Puzzle::new(size).unwrap();
    for (solver, puzzle, work) in [
        ("backtrack", empty(5000), "backtracking"),
        ("sat", empty(100), "sat"),
        ("min-conflicts", empty(1 << 20), "min-conflicts"),
        ("auto", empty(1 << 20).set_seed(1).clone(), "min-conflicts"),
        ("auto", empty(10_000_000), "verifying"),
        ("auto", empty(10_000_000).add_queen(Square::new(0, 0)).unwrap().clone(), "verifying"),
    ] {
        let result = registry.solver::<Completion>(solver).unwrap().solve(&puzzle, &context);
        let Err(Error::Input(message)) = result else { panic!("{solver} kept no bound") };
        assert!(message.starts_with(work) && message.ends_with("the limit is 1M"), "{message}");
    }
}

#[test]
fn a_placement_must_have_the_size_of_its_puzzle() {
    let placement = Placement::new(vec![1, 3, 0, 2]);
    let fault = |size| verify(&Puzzle::new(size).unwrap(), &placement).unwrap_err().to_string();
    assert_eq!(fault(5), "row 5 (rank 1) has no queen");
    assert_eq!(fault(3), "the queen in row 2, column 4 is off the 3 by 3 board");
}
