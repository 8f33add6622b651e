//! Checking solvers against each other, where a workload has no reference answer.

use std::collections::{BTreeMap, BTreeSet};

use crate::Verdict;
use crate::harness::erased::Judgement;

/// Judges an unchecked answer by all the answers to its case, its own included.
///
/// An answer known to be right decides; otherwise most solvers do. A tie leaves no side right.
/// A solver has one vote however many settings it ran with, and cannot confirm itself.
pub(super) fn verdict(summary: &str, answers: &[(&str, Judgement)]) -> Verdict {
    let mut voters = BTreeMap::<&str, BTreeSet<&str>>::new();
    let mut proven = BTreeSet::new();
    for (solver, Judgement { verdict, summary }) in answers {
        if matches!(verdict, Verdict::Right | Verdict::Unchecked) {
            voters.entry(summary).or_default().insert(solver);
        }
        if *verdict == Verdict::Right {
            proven.insert(summary.as_str());
        }
    }
    let weight = |summary: &str| (proven.contains(summary), voters.get(summary).map(BTreeSet::len));
    let rival = voters
        .iter()
        .filter(|(other, _)| **other != summary)
        .max_by_key(|(other, _)| weight(other));
    match rival {
        _ if proven.contains(summary) => Verdict::Right,
        Some((other, solvers)) if weight(other) >= weight(summary) => {
            let solvers = Vec::from_iter(solvers.iter().copied()).join(", ");
            Verdict::Wrong(format!("answered {summary}, and disagrees with {solvers}: {other}"))
        }
        _ if weight(summary).1 > Some(1) => Verdict::Right,
        _ => Verdict::Unchecked,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{GaveUp, Right, Unchecked, Wrong};

    /// The verdict on the first answer.
    fn first(answers: &[(&'static str, Verdict, &str)]) -> Verdict {
        let judged = answers.iter().cloned().map(|(solver, verdict, summary)| {
            (solver, Judgement { verdict, summary: summary.into() })
        });
        verdict(answers[0].2, &judged.collect::<Vec<_>>())
    }

    #[test]
    fn only_another_solver_confirms() {
        assert_eq!(first(&[("a", Unchecked, "1"), ("a", Unchecked, "1")]), Unchecked);
        assert_eq!(first(&[("a", Unchecked, "1"), ("b", GaveUp, "?")]), Unchecked);
        assert_eq!(first(&[("a", Unchecked, "1"), ("b", Unchecked, "1")]), Right);
    }

    #[test]
    fn a_majority_wins_and_a_tie_does_not() {
        let (a, b, c) = (("a", Unchecked, "1"), ("b", Unchecked, "1"), ("c", Unchecked, "2"));
        assert_eq!(first(&[a.clone(), b.clone(), c.clone()]), Right);
        let outvoted = Wrong("answered 2, and disagrees with a, b: 1".into());
        assert_eq!(first(&[c.clone(), a.clone(), b]), outvoted);
        assert!(matches!(first(&[a, c]), Wrong(_)));
    }

    #[test]
    fn a_proof_beats_a_majority() {
        let answers = [("a", Unchecked, "unsat"), ("b", Unchecked, "unsat"), ("c", Right, "sat")];
        assert!(matches!(first(&answers), Wrong(_)));
    }
}
