//! Every strategy against the published counts.

use std::sync::Arc;
use std::time::Duration;

use super::*;
use crate::queens::{Queens, known};
use crate::runtime::LoadRecorder;
use crate::{Registry, Scheduler, Selection, Simd, Workload};

fn serial() -> Context {
    Context::builder().threads(1).build().unwrap()
}

fn assert_all_count(sizes: std::ops::RangeInclusive<u32>, context: &Context) {
    for solver in Registry::standard().solvers::<Queens>() {
        if solver.admit_scheduler(context.scheduler()).is_err() {
            // Only this one may refuse, and it must then refuse to count too.
            assert_eq!(solver.name(), DEFAULT_SOLVER);
            assert!(matches!(solver.solve(&8, context), Err(Error::Input(_))));
            continue;
        }
        // Beyond 9, `permutations` is too slow for a test.
        let largest = if solver.name() == Permutations.name() { 9 } else { MAX_COUNT_SIZE };
        for n in sizes.clone().filter(|&n| n <= largest) {
            let context = context.restarted();
            let place =
                format!("{} at N = {n}, cutoff {:?}, {context:?}", solver.name(), context.cutoff());
            assert_eq!(solver.solve(&n, &context).ok(), known::total(n), "{place}");
            // A solver need not report progress, but one that does must get to the end.
            let is_silent = context.progress() == 0.0 && !solver.is_parallel();
            assert!(
                context.progress() > 0.999 || is_silent || known::total(n) == Some(0),
                "{place}"
            );
        }
    }
}

#[test]
fn every_counter_is_right_on_every_back_end() {
    for simd in Simd::available() {
        assert_all_count(0..=11, &Context::builder().threads(1).simd(simd).build().unwrap());
    }
}

#[test]
fn every_counter_is_right_on_every_scheduler_at_any_cutoff() {
    for scheduler in Scheduler::ALL {
        for cutoff in [0, 1, 3, 64] {
            let builder = Context::builder().scheduler(scheduler).threads(3).cutoff(cutoff);
            assert_all_count(0..=8, &builder.build().unwrap());
        }
    }
}

#[test]
fn every_counter_names_its_limit_and_can_be_stopped_at_it() {
    let context = Context::builder().cutoff(0).timeout(Duration::from_millis(30)).build().unwrap();
    for solver in TREE_SEARCHES.into_iter().chain([&ColorSplit(None) as _]) {
        assert!(solver.solve(&33, &context).unwrap_err().to_string().contains("limit is 32"));
        let largest = (0..=32).rfind(|n| solver.admit(n).is_ok()).unwrap();
        assert!(matches!(solver.solve(&largest, &context.restarted()), Err(Error::Timeout)));
    }
}

const TREE_SEARCHES: [&dyn Solver<Queens>; 8] =
    [&Permutations, &Matrix, &DancingLinks, &Array, &Bitboard, &Mirror, &Symmetry, &Frontier];

#[test]
fn nodes_do_not_depend_on_the_scheduler_and_are_those_that_a_count_visits() {
    for solver in TREE_SEARCHES {
        let expected = solver.nodes(&7, &serial()).unwrap();
        for scheduler in Scheduler::ALL {
            // At this cutoff every node is a task.
            let builder = Context::builder().scheduler(scheduler).threads(3).cutoff(64);
            let loads = Arc::new(LoadRecorder::new(3));
            let context = builder.build().unwrap();
            let place = format!("{} on {scheduler:?}", solver.name());
            assert_eq!(solver.nodes(&7, &context).unwrap(), expected, "{place}");
            solver.solve(&7, &context.with_observer(loads.clone())).unwrap();
            let tasks = loads.loads().iter().map(|load| load.tasks).sum();
            assert_eq!(Some(tasks), expected, "{place}");
        }
    }
}

#[test]
fn counting_nodes_can_be_stopped() {
    let context = Context::builder().timeout(Duration::from_millis(10)).build().unwrap();
    // `permutations` has a formula for them.
    for solver in &TREE_SEARCHES[1..] {
        assert!(matches!(solver.nodes(&23, &context.restarted()), Err(Error::Timeout)));
    }
}

#[test]
fn every_counter_shares_a_default_size_with_all_the_others() {
    let cases = Queens.cases(&Selection::default()).unwrap();
    assert!(cases.iter().any(|case| case.size() == Some(11)));
    for solver in TREE_SEARCHES {
        assert!(solver.largest_default_size().is_none_or(|largest| largest >= 11));
    }
}

#[test]
fn the_backtrackers_visit_the_published_number_of_nodes() {
    // OEIS A319283.
    for (n, nodes) in [(0, 1), (1, 2), (4, 17), (8, 2057), (10, 35539)] {
        assert_eq!(Array.nodes(&n, &serial()).unwrap(), Some(nodes));
        assert_eq!(Bitboard.nodes(&n, &serial()).unwrap(), Some(nodes));
        for simd in Simd::available() {
            assert_eq!(Frontier.nodes(&n, &serial().with_simd(simd)).unwrap(), Some(nodes));
        }
    }
}

#[test]
fn symmetric_solutions_give_the_classes() {
    // OEIS A002562, and one class for the empty board.
    let classes = [
        1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285_053, 1_846_955, 11_977_939,
    ];
    for (n, classes) in (0..).zip(classes) {
        let symmetric = Symmetric::count(n, &serial()).unwrap();
        assert_eq!(Some(symmetric.half_turn), known::half_turn(n), "N = {n}");
        assert_eq!(Some(symmetric.quarter_turn), known::quarter_turn(n), "N = {n}");
        assert_eq!(symmetric.fundamental(n, known::total(n).unwrap()), Some(classes), "N = {n}");
    }
    assert_eq!(Symmetric { half_turn: 4, quarter_turn: 0 }.fundamental(8, 93), None);
}

fn naive_count_within(allowed: &[u32], columns: &mut Vec<usize>) -> u128 {
    let Some(mask) = allowed.get(columns.len()) else { return 1 };
    let mut found = 0;
    for column in (0..allowed.len()).filter(|column| mask >> column & 1 == 1) {
        if columns
            .iter()
            .rev()
            .zip(1..)
            .all(|(&other, rows)| ![0, rows].contains(&other.abs_diff(column)))
        {
            columns.push(column);
            found += naive_count_within(allowed, columns);
            columns.pop();
        }
    }
    found
}

#[test]
fn frontier_keeps_to_the_allowed_squares() {
    let mut random = oorandom::Rand32::new(1);
    let mut boards: Vec<Vec<u32>> = (0..40)
        .map(|i| (0..i % 12).map(|_| random.rand_u32() | random.rand_u32()).collect())
        .collect();
    // The widest board: a known solution, with its last rows set free.
    let column =
        |row: u32| if row < 16 { (2 * row + 15) % 32 } else { 31 - (2 * (31 - row) + 15) % 32 };
    boards.push((0..32).map(|row| if row < 17 { 1 << column(row) } else { !0 }).collect());
    assert!(naive_count_within(&boards[40], &mut Vec::new()) > 0);
    for allowed in boards {
        let expected = naive_count_within(&allowed, &mut Vec::new());
        for simd in Simd::available() {
            let context = Context::builder().threads(1).simd(simd).build().unwrap();
            assert_eq!(
                frontier::count_within(&allowed, &context).unwrap(),
                expected,
                "{allowed:?} on {simd}"
            );
        }
    }
}
