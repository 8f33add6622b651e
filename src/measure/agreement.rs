//! Checking solvers against each other, where a workload has no reference answer.
//!
//! An answer that is known to be right decides. Otherwise the answer of most solvers does, and a
//! tie marks both sides wrong. A solver has one vote however many settings it ran with, so it
//! cannot confirm itself.

use std::collections::{BTreeMap, BTreeSet};

use super::run_result::RunResult;
use crate::samples::Status;

/// Who stands behind each answer to one case.
#[derive(Default)]
pub(super) struct Votes(BTreeMap<String, Support>);

#[derive(Default)]
struct Support {
    is_known_right: bool,
    solvers: BTreeSet<String>,
}

impl Support {
    /// Tuples compare by their first field first, so a known answer beats any majority.
    fn strength(&self) -> (bool, usize) {
        (self.is_known_right, self.solvers.len())
    }
}

impl Votes {
    pub(super) fn add(&mut self, solver: &str, result: &RunResult) {
        if result.status.is_finished() {
            let support = self.0.entry(result.answer.clone()).or_default();
            support.is_known_right |= result.status == Status::Ok;
            support.solvers.insert(solver.to_owned());
        }
    }

    /// What the votes make of `result`, which must be among them. Only an unchecked one changes.
    pub(super) fn decide(&self, result: RunResult) -> RunResult {
        if result.status != Status::Unchecked {
            return result;
        }
        let own = &self.0[&result.answer];
        let others = self.0.iter().filter(|(answer, _)| **answer != result.answer);
        if let Some((other_answer, other)) = others.max_by_key(|(_, other)| other.strength())
            && other.strength() >= own.strength()
            && !own.is_known_right
        {
            let solvers = Vec::from_iter(other.solvers.iter().cloned()).join(", ");
            let reason =
                format!("answered {}, and disagrees with {solvers}: {other_answer}", result.answer);
            return RunResult::wrong(result.answer, reason);
        }
        let is_confirmed = own.is_known_right || own.solvers.len() > 1;
        if is_confirmed { RunResult { status: Status::Ok, ..result } } else { result }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Verdict::{self, GaveUp, Right, Unchecked};

    /// What becomes of the first of these answers.
    fn first(answers: &[(&str, Verdict, &str)]) -> RunResult {
        let result = |(_, verdict, answer): &(&str, Verdict, &str)| {
            RunResult::from((answer.to_string(), verdict.clone()))
        };
        let mut votes = Votes::default();
        answers.iter().for_each(|answer| votes.add(answer.0, &result(answer)));
        votes.decide(result(&answers[0]))
    }

    #[test]
    fn only_another_solver_confirms() {
        let status_beside = |other| first(&[("a", Unchecked, "1"), other]).status;
        assert_eq!(status_beside(("a", Unchecked, "1")), Status::Unchecked);
        assert_eq!(status_beside(("b", GaveUp, "?")), Status::Unchecked);
        assert_eq!(status_beside(("b", Unchecked, "1")), Status::Ok);
    }

    #[test]
    fn a_majority_wins_and_a_tie_does_not() {
        let (a, b, c) = (("a", Unchecked, "1"), ("b", Unchecked, "1"), ("c", Unchecked, "2"));
        assert_eq!(first(&[a.clone(), b.clone(), c.clone()]).status, Status::Ok);
        let outvoted =
            RunResult::wrong("2".into(), "answered 2, and disagrees with a, b: 1".into());
        assert_eq!(first(&[c.clone(), a.clone(), b]), outvoted);
        assert_eq!(first(&[a, c]).status, Status::Wrong);
    }

    #[test]
    fn a_proof_beats_a_majority() {
        let answers = [("a", Unchecked, "unsat"), ("b", Unchecked, "unsat"), ("c", Right, "sat")];
        assert_eq!(first(&answers).status, Status::Wrong);
    }
}
