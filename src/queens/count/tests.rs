//! Every strategy against the published counts.

use std::time::Duration;

use super::*;
use crate::queens::{Queens, known};
use crate::{Registry, Scheduler, Simd};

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
        for n in sizes.clone() {
            let context = context.restarted();
            let place =
                format!("{} at N = {n}, cutoff {:?}, {context:?}", solver.name(), context.cutoff());
            assert_eq!(solver.solve(&n, &context).ok(), known::total(n), "{place}");
            assert!(context.progress() > 0.999 || known::total(n) == Some(0), "{place}");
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
    for solver in Registry::standard().solvers::<Queens>() {
        assert!(solver.solve(&33, &context).unwrap_err().to_string().contains("limit is 32"));
        assert!(matches!(solver.solve(&32, &context.restarted()), Err(Error::Timeout)));
    }
}

#[test]
fn the_backtrackers_visit_the_published_number_of_nodes() {
    // OEIS A319283.
    for (n, nodes) in [(0, 1), (1, 2), (4, 17), (8, 2057), (10, 35539)] {
        assert_eq!(Array.nodes(&n, &serial()).unwrap(), Some(nodes));
        assert_eq!(Bitboard.nodes(&n, &serial()).unwrap(), Some(nodes));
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
