//! Every way to solve, list and count, against a naive search on random puzzles.

use oorandom::Rand32;

use super::backtrack::{self, Board};
use super::first::First;
use super::*;
use crate::queens::generate::Family;
use crate::queens::{Completion, Diagonal, Placement, Puzzle, Square};
use crate::{Context, Registry, Scheduler, Solver};

fn serial() -> Context {
    Context::builder().threads(1).build().unwrap()
}

/// All solutions, in lexicographic order.
fn naive(puzzle: &Puzzle) -> Vec<Placement> {
    let attack = |a: Square, b: Square| {
        let (rows, columns) = (a.row.abs_diff(b.row), a.column.abs_diff(b.column));
        a != b && (rows == 0 || columns == 0 || rows == columns)
    };
    let mut boards: Vec<Vec<Square>> = vec![Vec::new()];
    for row in 0..puzzle.size() {
        let squares: Vec<_> = (0..puzzle.size())
            .map(|column| Square { row, column })
            .filter(|&at| puzzle.allows(at) && !puzzle.queens().any(|given| attack(given, at)))
            .collect();
        let extend = |board: &Vec<Square>| -> Vec<_> {
            let safe = squares.iter().filter(|&&at| !board.iter().any(|&queen| attack(queen, at)));
            safe.map(|&at| [&board[..], &[at]].concat()).collect()
        };
        boards = boards.iter().flat_map(extend).collect();
    }
    boards.iter().map(|board| Placement::new(board.iter().map(|q| q.column).collect())).collect()
}

/// Small puzzles with all kinds of constraint, and boards wider than a word that are nearly full.
fn puzzles() -> Vec<Puzzle> {
    let mut random = Rand32::new(7);
    let mut puzzles: Vec<_> = (0..9).map(|size| Puzzle::new(size).unwrap()).collect();
    for seed in 0..300 {
        let size = random.rand_range(1..12);
        let mut puzzle = Puzzle::new(size).unwrap();
        let [queens, blocks, diagonals] =
            [3, size * size / 2 + 1, 4].map(|n| random.rand_range(0..n));
        let mut square = || Square::new(random.rand_range(0..size), random.rand_range(0..size));
        (0..queens).for_each(|_| _ = puzzle.add_queen(square()).unwrap());
        (0..blocks).for_each(|_| _ = puzzle.block(square()).unwrap());
        for index in 0..diagonals {
            puzzle.exclude(square().diagonals(size)[index as usize % 2]).unwrap();
        }
        puzzles.push(puzzle.set_seed(seed).clone());
    }
    puzzles.extend((0..6).map(|seed| Family::Given.generate(70, seed).unwrap()));
    puzzles
}

const ALL: Wanted = Wanted { one_per_class: false, max: None };
const CLASSES: Wanted = Wanted { one_per_class: true, max: None };

fn list(puzzle: &Puzzle, wanted: Wanted) -> Vec<Placement> {
    let context = serial();
    let mut listing = Listing::new(puzzle, wanted, &context).unwrap();
    let mut all = Vec::new();
    loop {
        match listing.step().unwrap() {
            Step::Found(solution) => all.push(solution),
            Step::Paused => {}
            Step::Exhausted => return all,
        }
    }
}

#[test]
fn every_method_agrees_with_naive_search() {
    let (registry, context) = (Registry::standard(), serial());
    let (mut satisfiable, mut repaired) = (0, 0);
    for puzzle in &puzzles() {
        let solutions = naive(puzzle);
        satisfiable += usize::from(!solutions.is_empty());
        for solver in registry.solvers::<Completion>() {
            let is_local = solver.name() == "min-conflicts";
            match solver.solve(puzzle, &context).unwrap() {
                Answer::Found(found) => {
                    assert!(solutions.contains(&found), "{} on {puzzle:?}", solver.name());
                    repaired += usize::from(is_local);
                }
                Answer::Unsatisfiable => assert!(solutions.is_empty() && !is_local, "{puzzle:?}"),
                Answer::Unknown => assert!(is_local),
            }
        }
        let first = solutions.first().cloned().map_or(Answer::Unsatisfiable, Answer::Found);
        assert_eq!(First.solve(puzzle, &context).unwrap(), first);
        assert_eq!(list(puzzle, ALL), solutions);
        assert_eq!(count_solutions(puzzle, ALL, &context).unwrap(), solutions.len() as u128);
    }
    assert!(
        (80..240).contains(&satisfiable) && 10 * repaired > 9 * satisfiable,
        "{repaired}/{satisfiable}"
    );
}

#[test]
fn backtracking_counts_on_every_scheduler() {
    let mut puzzle = Puzzle::new(10).unwrap();
    puzzle.block(Square::new(0, 1)).unwrap().exclude(Diagonal::Rising(9)).unwrap();
    let expected = naive(&puzzle).len() as u128;
    for scheduler in [Scheduler::Serial, Scheduler::Static, Scheduler::Rayon, Scheduler::Steal] {
        let builder = Context::builder().scheduler(scheduler).threads(2);
        for builder in [builder.clone(), builder.clone().cutoff(0), builder.cutoff(64)] {
            let context = builder.build().unwrap();
            let board = Board::new(&puzzle, &context).unwrap().unwrap();
            assert_eq!(backtrack::count(&board, &context).unwrap(), expected);
        }
    }
}

/// The union of a few solutions, with more open rows than a word has bits.
#[test]
fn a_wide_listing_has_each_solution_once() {
    let (size, context) = (70, serial());
    let mut puzzle = Puzzle::new(size).unwrap();
    let mut planted = Vec::new();
    for seed in 0..4 {
        let Answer::Found(found) = solve(puzzle.set_seed(seed), &context).unwrap() else {
            panic!()
        };
        planted.push(found);
    }
    let kept: Vec<Square> = planted.iter().flat_map(Placement::squares).collect();
    for square in (0..size * size).map(|index| Square::new(index / size, index % size)) {
        if !kept.contains(&square) {
            puzzle.block(square).unwrap();
        }
    }
    let listed = list(&puzzle, ALL);
    assert!(planted.iter().all(|solution| listed.contains(solution)));
    assert!(listed.iter().enumerate().all(|(index, solution)| !listed[..index].contains(solution)));
    assert_eq!(count_solutions(&puzzle, ALL, &context).unwrap(), listed.len() as u128);
}

#[test]
fn a_class_is_listed_if_any_of_its_members_solves_the_puzzle() {
    // Both solutions of the 4 by 4 board are one class; blocking the first leaves the second.
    let mut puzzle = Puzzle::new(4).unwrap();
    assert_eq!(list(&puzzle, CLASSES), [Placement::new(vec![1, 3, 0, 2])]);
    puzzle.block(Square::new(0, 1)).unwrap();
    assert_eq!(list(&puzzle, CLASSES), [Placement::new(vec![2, 0, 3, 1])]);
}

#[test]
fn the_race_ends_alike_on_any_number_of_threads() {
    let parallel = Context::builder().threads(3).build().unwrap();
    for seed in 0..6 {
        let puzzle = Family::Blocked.generate(44, seed).unwrap();
        assert_eq!(solve(&puzzle, &serial()).unwrap(), solve(&puzzle, &parallel).unwrap());
    }
}
