//! The harness on the standard registry, and on solvers that misbehave.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use crate::harness::erased::AnyEntry;
use crate::measure::benchmark::{self, Benchmark};
use crate::measure::contender::Observer;
use crate::measure::pace::Pace;
use crate::measure::plan::{Plan, Request};
use crate::samples::{Results, Sample, Status};
use crate::{Case, Context, Error, Registry, Selection, Solver, Verdict, Workload};

#[derive(Default)]
struct Log(RefCell<Vec<Sample>>);

impl Observer for Log {
    fn running(&self, _: Option<&Arc<Sample>>) {}

    fn advance(&self, _: f64) {}

    fn record(&self, sample: Sample) -> Result<(), Error> {
        self.0.borrow_mut().push(sample);
        Ok(())
    }
}

/// The samples of the first `cases` default cases.
fn samples(entry: &dyn AnyEntry, cases: usize, pace: Pace) -> Vec<Sample> {
    let (request, log) = (Request::default(), Log::default());
    let mut plan = Plan::new(entry, &request).unwrap();
    plan.cases.truncate(cases);
    let settings = Context::builder();
    Benchmark { plan: &plan, pace, counts_nodes: false, settings, observer: &log }
        .run(&|_, _| true, &mut benchmark::in_turns)
        .unwrap();
    log.0.into_inner()
}

#[test]
fn every_registered_solver_is_right_on_its_smallest_cases() {
    let pace = Pace::new(Duration::from_millis(1), Duration::from_secs(600));
    for entry in Registry::standard().entries() {
        let samples = samples(entry, 2, pace);
        for solver in entry.solvers() {
            let own: Vec<_> =
                samples.iter().filter(|it| it.key.setup.solver == solver.name).collect();
            assert!(!own.is_empty(), "{} never ran on {}", solver.name, entry.name());
            for sample in own {
                assert!(matches!(sample.status, Status::Ok | Status::Unknown), "{sample:?}");
            }
        }
    }
}

/// Answer a number with itself. There are two cases of each size, and only 10 has a reference.
struct Echo;

impl Workload for Echo {
    type Input = u32;
    type Answer = Option<u32>;

    fn name(&self) -> &str {
        "echo"
    }

    fn description(&self) -> &str {
        ""
    }

    fn cases(&self, _: &Selection) -> Result<Vec<Case<u32>>, Error> {
        let case =
            |number: u32| Case::new(number.to_string(), move || Ok(number)).sized(number / 10);
        Ok([10, 11, 20, 21, 30, 31].map(case).into())
    }

    fn check(&self, &input: &u32, answer: &Option<u32>) -> Verdict {
        let judge = |answer: u32| Verdict::of_count(answer.into(), (input == 10).then_some(10));
        answer.map_or(Verdict::GaveUp, judge)
    }

    fn summary(&self, answer: &Option<u32>) -> String {
        format!("{answer:?}")
    }
}

type Reply = fn(u32) -> Result<Option<u32>, Error>;

impl Solver<Echo> for (&'static str, Reply) {
    fn name(&self) -> &str {
        self.0
    }

    fn solve(&self, &input: &u32, _: &Context) -> Result<Option<u32>, Error> {
        self.1(input)
    }
}

const HONEST: Reply = |input| Ok(Some(input));

fn echo_samples(solvers: &[(&'static str, Reply)], cases: usize, budget: Duration) -> Vec<Sample> {
    let mut registry = Registry::new();
    registry.add_workload(Echo).unwrap();
    for &solver in solvers {
        registry.add_solver(solver).unwrap();
    }
    samples(registry.entry_named("echo").unwrap(), cases, Pace::new(budget, Duration::MAX))
}

/// The status of the first solver on each case that it ran on.
fn statuses(solvers: &[(&'static str, Reply)]) -> String {
    let mut results = Results::default();
    echo_samples(solvers, 6, Duration::from_millis(1)).into_iter().for_each(|it| results.add(it));
    let own = results.series().iter().filter(|series| series.key.setup.solver == solvers[0].0);
    own.map(|series| series.status.name()).collect::<Vec<_>>().join(" ")
}

#[test]
fn solvers_check_each_other_where_there_is_no_reference() {
    assert_eq!(statuses(&[("a", HONEST)]), "ok unchecked unchecked unchecked unchecked unchecked");
    let liar: Reply = |input| Ok(Some(input + u32::from(input == 20)));
    assert_eq!(statuses(&[("liar", liar), ("a", HONEST), ("b", HONEST)]), "ok ok wrong ok ok ok");
    assert_eq!(statuses(&[("a", HONEST), ("liar", liar), ("b", HONEST)]), "ok ok ok ok ok ok");
}

#[test]
fn one_wrong_answer_inside_a_batch_is_caught() {
    static RUNS: AtomicU32 = AtomicU32::new(0);
    let flaky: Reply = |input| Ok(Some(input + u32::from(RUNS.fetch_add(1, Relaxed) == 7)));
    let samples = echo_samples(&[("flaky", flaky)], 1, Duration::from_secs(5));
    let last = samples.last().unwrap();
    assert_eq!((last.status, last.note.as_str()), (Status::Wrong, "answered 11, expected 10"));
}

#[test]
fn only_timeouts_on_a_whole_size_spare_the_larger_ones() {
    let slow: Reply = |input| if input == 11 { Ok(Some(input)) } else { Err(Error::Timeout) };
    assert_eq!(statuses(&[("slow", slow), ("a", HONEST)]), "timeout ok timeout timeout");
}

#[test]
fn panics_and_giving_up_mark_their_cells_alone() {
    let frail: Reply = |input| match input {
        11 => panic!("on purpose"),
        20 => Ok(None),
        _ => Ok(Some(input)),
    };
    assert_eq!(statuses(&[("frail", frail), ("a", HONEST)]), "ok failed unknown ok ok ok");
}

#[test]
fn solvers_take_turns_and_short_runs_are_batched() {
    let samples = echo_samples(&[("a", HONEST), ("b", HONEST)], 1, Duration::from_millis(200));
    let turns: Vec<_> = samples.iter().map(|sample| sample.key.setup.solver.as_str()).collect();
    assert_eq!(turns[..2], ["a", "b"]);
    assert!(samples.iter().any(|sample| sample.batch > 1));
}
