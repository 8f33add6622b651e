//! A user's workload and solver, with only the methods that the traits require.

use std::path::PathBuf;

use queenside::{Case, Context, Error, Registry, Selection, Solver, Verdict, Workload};

/// Add up the numbers from 1 to N.
struct Sum;

/// The N of [`Sum`]. It derives nothing, as the traits ask nothing more of an input.
struct Last(u32);

/// The answer to [`Sum`]. A `Cell` is not `Sync`, which an answer need not be.
struct Total(std::cell::Cell<u128>);

impl Workload for Sum {
    type Input = Last;
    type Answer = Total;

    fn name(&self) -> &str {
        "sum"
    }

    fn description(&self) -> &str {
        "Add up the numbers from 1 to N"
    }

    fn cases(&self, selection: &Selection) -> Result<Vec<Case<Last>>, Error> {
        let sizes: Vec<u32> = selection.sizes.clone().unwrap_or(vec![100]);
        let case = |n: u32| Case::new(format!("to-{n}"), move || Ok(Last(n))).sized(n);
        Ok(sizes.into_iter().map(case).collect())
    }

    fn check(&self, input: &Last, answer: &Total) -> Verdict {
        let n = u128::from(input.0);
        Verdict::of_count(answer.0.get(), Some(n * (n + 1) / 2))
    }

    fn summary(&self, answer: &Total) -> String {
        answer.0.get().to_string()
    }
}

/// Solves [`Sum`] one number at a time.
struct Loop;

impl Solver<Sum> for Loop {
    fn name(&self) -> &str {
        "loop"
    }

    fn solve(&self, input: &Last, context: &Context) -> Result<Total, Error> {
        context.check()?;
        Ok(Total((1..=u128::from(input.0)).sum::<u128>().into()))
    }
}

#[test]
fn a_registered_solver_answers_a_case() -> Result<(), Error> {
    let mut registry = Registry::default();
    assert_eq!(registry.solvers::<Sum>().count(), 0);
    assert!(matches!(registry.add_solver(Loop), Err(Error::Input(_))));
    registry.add_workload::<Sum>(Sum)?.add_solver::<Sum>(Loop)?;
    assert!(matches!(registry.add_solver(Loop), Err(Error::Input(_))));
    let solvers: Vec<&dyn Solver<Sum>> = registry.solvers::<Sum>().collect();
    assert_eq!(solvers.len(), 1);

    let case = &Sum.cases(&Selection::default())?[0];
    assert_eq!((case.name(), case.size()), ("to-100", Some(100)));
    let input = case.load()?;
    let answer = registry.solver::<Sum>("loop")?.solve(&input, &Context::builder().build()?)?;
    assert_eq!(Sum.check(&input, &answer), Verdict::Right);
    assert_eq!(Sum.summary(&answer), "5050");
    Ok(())
}

#[test]
fn the_optional_methods_have_their_defaults() -> Result<(), Error> {
    assert_eq!(Sum.baseline(), None);
    assert!(Sum.answer_from_number(1).is_none());

    assert_eq!(Loop.description(), "");
    Loop.admit(&Last(u32::MAX))?;
    assert_eq!(Loop.nodes(&Last(1), &Context::builder().build()?)?, None);
    assert!(!Loop.is_parallel() && !Loop.is_vectorized());
    assert_eq!(Loop.all_core_rows(), []);
    assert_eq!(Loop.largest_default_size(), None);
    Ok(())
}

#[test]
fn a_case_makes_its_input_only_when_asked() {
    let case = Case::<u32>::new("broken", || Err(Error::Failed("no input".into())));
    assert_eq!((case.name(), case.size()), ("broken", None));
    assert!(matches!(case.load(), Err(Error::Failed(_))));
}

#[test]
fn the_default_selection_leaves_every_choice_to_the_workload() {
    let Selection { sizes, seed, puzzles, .. } = Selection::default();
    assert_eq!(sizes, None::<Vec<u32>>);
    assert_eq!(seed, None::<u64>);
    assert_eq!(puzzles, Vec::<PathBuf>::new());
}

#[test]
fn a_count_is_judged_by_its_reference_value() {
    assert_eq!(Verdict::of_count(92, Some(92)), Verdict::Right);
    assert_eq!(Verdict::of_count(91, Some(92)), Verdict::Wrong("answered 91, expected 92".into()));
    assert_eq!(Verdict::of_count(91, None), Verdict::Unchecked);
}
