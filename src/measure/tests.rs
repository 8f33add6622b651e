//! Sampling and checking, on solvers that only pretend to take time, and on the standard registry.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::benchmark::Benchmark;
use super::clock::{Clock, SystemClock};
use super::plan::Plan;
use super::policy::SamplingPolicy;
use super::rows::Request;
use crate::harness::erased::AnyEntry;
use crate::samples::{Host, Recorder, Results, Sample, Status};
use crate::{Case, Context, Error, Registry, Selection, Solver, Verdict, Workload};

const MILLISECOND: Duration = Duration::from_millis(1);
/// A scripted run of either of these lengths was suspended: for less than the timeout, or for more.
const SHORT_PAUSE: Duration = Duration::from_secs(7);
const LONG_PAUSE: Duration = Duration::from_secs(777);
/// A scripted run of this length takes a third of it straight after another run.
const LEARNABLE: Duration = Duration::from_micros(3);
const ONE_SECOND_EACH: SamplingPolicy =
    SamplingPolicy::new(Duration::from_secs(1), Duration::from_secs(60));

/// The samples of the first `cases` default cases.
fn samples(
    entry: &dyn AnyEntry,
    cases: usize,
    policy: SamplingPolicy,
    clock: &dyn Clock,
    configure: impl FnOnce(&mut Benchmark),
) -> Vec<Sample> {
    let request = Request::default();
    let mut plan = Plan::new(entry, &Registry::new().schedulers(), &request).unwrap();
    plan.cases.truncate(cases);
    let recorder = Recorder::new(Host { has_counters: true, ..Host::default() }, |_| ());
    let mut benchmark = Benchmark::new(policy, Context::builder(), clock, recorder);
    benchmark.counts_nodes = false;
    configure(&mut benchmark);
    benchmark.run(&plan, 1, |_| Ok(())).unwrap();
    benchmark.recorder().samples()
}

fn samples_of<'a>(solver: &str, samples: &'a [Sample]) -> Vec<&'a Sample> {
    samples.iter().filter(|sample| sample.key.setup.solver == solver).collect()
}

#[test]
fn every_registered_solver_is_right_on_its_smallest_cases() {
    let policy = SamplingPolicy::new(MILLISECOND, Duration::from_secs(600));
    for entry in Registry::standard().entries() {
        let samples = samples(entry, 2, policy, &SystemClock, |_| ());
        for solver in entry.solvers() {
            // Local search may give up on a case, but a solver that never answers is broken.
            let own = samples_of(solver.name, &samples);
            let has_answer = own.iter().any(|sample| sample.status == Status::Ok);
            assert!(has_answer, "{} gave no answer on {}", solver.name, entry.name());
            for sample in own {
                assert!(matches!(sample.status, Status::Ok | Status::Unknown), "{sample:?}");
            }
        }
    }
}

/// A clock that moves only when a [`Scripted`] solver moves it.
#[derive(Clone, Default)]
struct FakeClock {
    nanoseconds: Arc<AtomicU64>,
    pauses: Arc<AtomicU64>,
    /// Whether a solver has run since the last decoy.
    is_trained: Arc<AtomicBool>,
}

impl Clock for FakeClock {
    fn now(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.load(Relaxed))
    }

    fn reading_cost(&self) -> Duration {
        Duration::ZERO
    }

    /// As if two threads were always busy.
    fn cpu_time(&self) -> Option<Duration> {
        Some(2 * self.now())
    }

    fn gauge(&self) -> Duration {
        Duration::from_micros(25)
    }

    fn pauses(&self) -> u64 {
        self.pauses.load(Relaxed)
    }

    fn run_decoy(&self, _: &Context) {
        self.is_trained.store(false, Relaxed);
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
        let check = |answer: u32| Verdict::of_count(answer.into(), (input == 10).then_some(10));
        answer.map_or(Verdict::GaveUp, check)
    }

    fn summary(&self, answer: &Option<u32>) -> String {
        format!("{answer:?}")
    }
}

/// The answer to an input, given how many runs came before.
type Reply = fn(u32, u64) -> Result<Option<u32>, Error>;

const HONEST: Reply = |input, _| Ok(Some(input));

/// A solver of [`Echo`] whose times and answers the test dictates.
struct Scripted {
    name: &'static str,
    /// The times of its runs, over and over.
    times: Vec<Duration>,
    reply: Reply,
    runs: AtomicU64,
    clock: FakeClock,
}

impl Scripted {
    /// Spends the time of the next run. Returns how many runs came before, and that time.
    fn next_run(&self) -> (u64, Duration) {
        let run = self.runs.fetch_add(1, Relaxed);
        let mut time = self.times[run as usize % self.times.len()];
        if self.clock.is_trained.swap(true, Relaxed) && time == LEARNABLE {
            time /= 3;
        }
        self.clock.nanoseconds.fetch_add(time.as_nanos() as u64, Relaxed);
        self.clock.pauses.fetch_add([SHORT_PAUSE, LONG_PAUSE].contains(&time).into(), Relaxed);
        (run, time)
    }
}

impl Solver<Echo> for Scripted {
    fn name(&self) -> &str {
        self.name
    }

    fn solve(&self, &input: &u32, _: &Context) -> Result<Option<u32>, Error> {
        (self.reply)(input, self.next_run().0)
    }

    fn nodes(&self, _: &u32, _: &Context) -> Result<Option<u64>, Error> {
        let (_, time) = self.next_run();
        if time > ONE_SECOND_EACH.timeout { Err(Error::Timeout) } else { Ok(Some(5)) }
    }
}

/// A solver's name, the times of its runs, and its reply.
type Script<'a> = (&'static str, &'a [Duration], Reply);

/// Benchmarks the solvers on the first `cases` of [`Echo`].
fn echo(solvers: &[Script], cases: usize) -> Vec<Sample> {
    echo_by(solvers, cases, |_| ())
}

fn echo_by(
    solvers: &[Script],
    cases: usize,
    configure: impl FnOnce(&mut Benchmark),
) -> Vec<Sample> {
    let clock = FakeClock::default();
    let mut registry = Registry::new();
    registry.add_workload(Echo).unwrap();
    for &(name, times, reply) in solvers {
        let runs = AtomicU64::new(0);
        let solver = Scripted { name, times: times.to_vec(), reply, runs, clock: clock.clone() };
        registry.add_solver(solver).unwrap();
    }
    samples(registry.entry_named("echo").unwrap(), cases, ONE_SECOND_EACH, &clock, configure)
}

/// The samples of an honest solver whose runs take these milliseconds, over and over.
fn timed(milliseconds: &[u32]) -> Vec<Sample> {
    let times: Vec<_> = milliseconds.iter().map(|&time| time * MILLISECOND).collect();
    echo(&[("a", &times, HONEST)], 1)
}

/// The status of the first solver on each case that it ran on. Every run takes `time`.
fn statuses(solvers: &[(&'static str, Reply)], time: Duration) -> String {
    let times = [time];
    let scripts: Vec<_> = solvers.iter().map(|&(name, reply)| (name, &times[..], reply)).collect();
    let mut results = Results::default();
    echo(&scripts, 6).into_iter().for_each(|sample| results.add(sample));
    let own = results.series().iter().filter(|series| series.key.setup.solver == solvers[0].0);
    own.map(|series| series.status.name()).collect::<Vec<_>>().join(" ")
}

#[test]
fn sampling_ends_with_the_budget_however_well_the_samples_agree() {
    assert_eq!(timed(&[20]).len(), 50);
    assert_eq!(timed(&[20, 30]).len(), 40);
    assert_eq!(timed(&[400]).len(), 3);
    assert_eq!(timed(&[9000]).len(), 1);
}

#[test]
fn only_a_long_first_run_is_a_sample() {
    assert_eq!(timed(&[200, 900])[0].seconds, 0.9);
    assert_eq!(timed(&[300, 900])[0].seconds, 0.3);
}

#[test]
fn only_the_shortest_runs_are_batched_and_a_sample_is_their_mean() {
    let times = [100, 100, 100, 100, 100, 300, 300, 300, 300, 300].map(Duration::from_nanos);
    let sample = &echo(&[("a", &times, HONEST)], 1)[0];
    assert_eq!((sample.batch, sample.seconds), (10, 2e-7));
    assert_eq!((sample.cpu_seconds, sample.gauge_seconds), (Some(4e-7), Some(25e-6)));
}

#[test]
fn no_solver_is_timed_straight_after_a_run() {
    let samples = echo(&[("a", &[LEARNABLE], HONEST), ("b", &[LEARNABLE], HONEST)], 1);
    assert!(samples.iter().all(|sample| sample.seconds == LEARNABLE.as_secs_f64()));
}

#[test]
fn rows_take_turns_in_shuffled_rounds_until_their_budget_is_spent() {
    let (quick, slow) = ([10 * MILLISECOND], [20 * MILLISECOND]);
    let samples = echo(&[("a", &quick, HONEST), ("b", &slow, HONEST)], 1);
    let order = |round: &[Sample]| String::from_iter(round.iter().map(|it| &*it.key.setup.solver));
    let rounds = Vec::from_iter(samples.chunk_by(|a, b| a.round == b.round).map(order));
    let count = |order: &str| rounds.iter().filter(|round| *round == order).count();
    assert_eq!((count("ab") + count("ba"), count("a"), rounds.len()), (50, 50, 100));
    assert!(count("ab") > 15 && count("ba") > 15, "{rounds:?}");
}

#[test]
fn an_answer_after_the_timeout_is_a_timeout() {
    let [sample] = &timed(&[61_000])[..] else { panic!("one sample is enough") };
    assert_eq!((sample.status, sample.seconds), (Status::Timeout, 60.0));
    assert_eq!(sample.note, "stopped after 1m");
}

#[test]
fn a_suspended_run_is_taken_again() {
    for pause in [SHORT_PAUSE, LONG_PAUSE] {
        for time in [400 * MILLISECOND, MILLISECOND] {
            let unpaused = echo(&[("a", &[time], HONEST)], 1);
            // The first run, one that warms up or is a sample, and later ones.
            for paused_run in [0, 1, 2, 50] {
                let mut times = vec![time; 1000];
                times[paused_run] = pause;
                let mut samples = echo(&[("a", &times, HONEST)], 1);
                samples.iter_mut().for_each(|it| it.effort = unpaused[0].effort.clone());
                assert_eq!(samples, unpaused, "{pause:?} in run {paused_run}");
            }
        }
    }
}

#[test]
fn a_suspended_count_of_nodes_is_taken_again() {
    let mut times = [400 * MILLISECOND; 10];
    times[1] = LONG_PAUSE;
    let samples = echo_by(&[("a", &times, HONEST)], 1, |it| it.counts_nodes = true);
    assert_eq!(samples[0].effort.nodes, Some(5));
}

#[test]
fn a_pause_excuses_neither_a_slow_run_nor_a_wrong_answer() {
    let statuses = |times: &[Duration], reply| {
        Vec::from_iter(echo(&[("a", times, reply)], 1).iter().map(|sample| sample.status))
    };
    assert_eq!(statuses(&[LONG_PAUSE, 61_000 * MILLISECOND], HONEST), [Status::Timeout]);
    let wrong_at_first: Reply = |input, run| Ok(Some(input + u32::from(run == 0)));
    assert_eq!(statuses(&[SHORT_PAUSE, MILLISECOND], wrong_at_first), [Status::Wrong]);
    // Nor do pauses without end keep the benchmark from ending.
    assert_eq!(statuses(&[LONG_PAUSE], HONEST), [Status::Timeout]);
}

#[test]
fn solvers_check_each_other_where_there_is_no_reference() {
    let liar: Reply = |input, _| Ok(Some(input + u32::from(input == 20)));
    // A long first run is a sample, which must wait for the other solvers' answers.
    for time in [20 * MILLISECOND, 2000 * MILLISECOND] {
        let alone = statuses(&[("a", HONEST)], time);
        assert_eq!(alone, "ok unchecked unchecked unchecked unchecked unchecked");
        let outvoted = statuses(&[("liar", liar), ("a", HONEST), ("b", HONEST)], time);
        assert_eq!(outvoted, "ok ok wrong ok ok ok");
        let confirmed = statuses(&[("a", HONEST), ("liar", liar), ("b", HONEST)], time);
        assert_eq!(confirmed, "ok ok ok ok ok ok");
    }
}

#[test]
fn one_wrong_answer_inside_a_batch_is_caught() {
    let flaky: Reply = |input, run| Ok(Some(input + u32::from(run == 7_007)));
    let samples = echo(&[("flaky", &[Duration::from_nanos(100)], flaky)], 1);
    let last = samples.last().unwrap();
    assert_eq!((last.status, last.note.as_str()), (Status::Wrong, "answered 11, expected 10"));
}

#[test]
fn a_solver_that_changes_its_answer_is_wrong() {
    let fickle: Reply = |input, run| Ok(Some(if input == 10 { 10 } else { run as u32 }));
    let samples = echo(&[("fickle", &[400 * MILLISECOND], fickle)], 2);
    let last = samples.last().unwrap();
    assert_eq!(last.status, Status::Wrong);
    assert_eq!(last.note, "answered Some(3), and then Some(4)");
}

#[test]
fn only_timeouts_on_a_whole_size_spare_the_larger_ones() {
    let slow: Reply = |input, _| if input == 11 { Ok(Some(input)) } else { Err(Error::Timeout) };
    let statuses = statuses(&[("slow", slow), ("a", HONEST)], 20 * MILLISECOND);
    assert_eq!(statuses, "timeout ok timeout timeout");
}

#[test]
fn panics_and_giving_up_mark_their_cells_alone() {
    let frail: Reply = |input, _| match input {
        11 => panic!("on purpose"),
        20 => Ok(None),
        _ => Ok(Some(input)),
    };
    let statuses = statuses(&[("frail", frail), ("a", HONEST)], 20 * MILLISECOND);
    assert_eq!(statuses, "ok failed unknown ok ok ok");
}

/// Software events stand in for the hardware's, which virtual machines often lack.
#[test]
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
fn counters_give_the_events_of_one_run_of_each_serial_row() {
    use crate::report::{Format, Report, View};
    use crate::sys::Counters;

    const PAGES: u64 = 100;

    /// Causes a known number of page faults, which stand in for branch misses.
    struct Faulting;

    impl Solver<Echo> for Faulting {
        fn name(&self) -> &str {
            "faulting"
        }

        fn solve(&self, &input: &u32, _: &Context) -> Result<Option<u32>, Error> {
            // So large that it is mapped afresh. Each byte written is in a huge page of its own.
            const STEP: usize = 2 << 20;
            let mut memory = vec![0u8; PAGES as usize * STEP];
            memory.iter_mut().step_by(STEP).for_each(|byte| *byte = 1);
            std::hint::black_box(memory);
            Ok(Some(input))
        }

        fn nodes(&self, _: &u32, _: &Context) -> Result<Option<u64>, Error> {
            Ok(Some(10))
        }

        fn is_parallel(&self) -> bool {
            true
        }

        fn all_core_rows(&self) -> &[crate::Scheduler] {
            &[crate::Scheduler::Steal]
        }
    }

    let counters = match Counters::software() {
        Ok(counters) => Some(counters),
        // A container may forbid even these.
        Err(cause) => return assert!(!cause.contains("the CPU offers none"), "{cause}"),
    };
    let mut registry = Registry::new();
    registry.add_workload(Echo).unwrap().add_solver(Faulting).unwrap();
    let policy = SamplingPolicy::new(MILLISECOND, Duration::from_secs(600));
    let samples = samples(registry.entry_named("echo").unwrap(), 1, policy, &SystemClock, |it| {
        (it.counts_nodes, it.counters) = (true, counters);
    });
    let mut results = Results::default();
    samples.into_iter().for_each(|sample| results.add(sample));
    let row = |is_serial| results.series().iter().find(|it| it.key.setup.is_serial() == is_serial);
    let (serial, parallel) = (row(true).unwrap(), row(false).unwrap());
    assert_eq!(parallel.effort.events, None);
    let events = serial.effort.events.unwrap();
    assert!(events.cycles > 0 && events.instructions > 0, "{events:?}");
    assert!((PAGES..PAGES + 10).contains(&events.branch_misses), "{events:?}");

    let report = Report::new(&[results], &View::default()).unwrap().render(Format::Markdown, 0);
    assert!(report.contains("Hardware counters, per node"), "{report}");
}

#[test]
fn a_cell_is_as_far_along_as_the_limit_that_will_end_it() {
    let policy = SamplingPolicy { fewest_samples: 4, most_samples: 100, ..ONE_SECOND_EACH };
    let share = |(samples, spent)| policy.share_done(samples, spent * MILLISECOND);
    assert_eq!([(10, 500), (1, 3000), (75, 10)].map(share), [0.5, 0.25, 0.75]);
}
