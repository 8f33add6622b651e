use super::*;
use crate::network::{BitboardChecker, Path, Position};
use crate::{Context, Selection, Verdict, Workload};

/// Every checker's answer to the first case must be right, and wrong once it is `spoiled`.
fn judges<W: Workload>(workload: W, spoil: impl Fn(&mut W::Answer)) {
    let context = Context::builder().threads(2).build().unwrap();
    let input = workload.cases(&Selection::default()).unwrap()[0].load().unwrap();
    let registry = Registry::standard();
    assert_eq!(registry.solvers::<W>().count(), 2);
    for solver in registry.solvers::<W>() {
        let mut answer = solver.solve(&input, &context).unwrap();
        assert_eq!(workload.check(&input, &answer), Verdict::Right, "{}", solver.name());
        spoil(&mut answer);
        assert!(matches!(workload.check(&input, &answer), Verdict::Wrong(_)));
    }
}

#[test]
fn check_notices_one_wrong_verdict() {
    judges(CheckWorkload, |answer| answer[4000][200] ^= true);
}

#[test]
fn perft_notices_a_wrong_count() {
    judges(PerftWorkload, |answer| *answer += 1);
}

#[test]
fn win_notices_a_missed_network_and_a_false_one() {
    fn first(answer: &mut [[Option<Path>; 2]]) -> &mut Option<Path> {
        answer.as_flattened_mut().iter_mut().find(|path| path.is_some()).unwrap()
    }
    judges(WinWorkload, |answer| *first(answer) = None);
    judges(WinWorkload, |answer| first(answer).as_mut().unwrap().pop());
}

#[test]
fn search_gives_the_same_values_with_both_checkers() {
    let context = Context::builder().threads(2).build().unwrap();
    let input = SearchWorkload.cases(&Selection::default()).unwrap()[1].load().unwrap();
    let registry = Registry::standard();
    let values =
        |name| registry.solver::<SearchWorkload>(name).unwrap().solve(&input, &context).unwrap();
    assert_eq!(values("array"), values("bitboard"));
}

#[test]
fn a_users_checker_is_found_by_every_command() {
    let mut registry = Registry::new();
    registry.add_workload(CheckWorkload).unwrap().add_workload(PerftWorkload).unwrap();
    add_checker::<BitboardChecker>(registry.add_workload(WinWorkload).unwrap()).unwrap();
    let checker = AnyChecker::find(&registry, "bitboard").unwrap();
    assert!((checker.is_legal)(&Position::START, "34".parse().unwrap()));
}
