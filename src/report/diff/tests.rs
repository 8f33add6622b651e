use super::*;
use crate::samples::{CellKey, Sample, Setup};

/// Thirty samples with 1% of scatter for each state of the machine, given as (gauge, seconds).
fn run(seed: u64, states: &[(f64, f64)]) -> Results {
    let (mut results, mut random) = (Results::default(), oorandom::Rand32::new(seed));
    for &(gauge, seconds) in states.iter().flat_map(|state| [state; 30]) {
        let mut scattered = |value| value * (1.0 + 0.01 * f64::from(random.rand_float()));
        let (seconds, gauge_seconds) = (scattered(seconds), Some(scattered(gauge)));
        results.add(Sample { seconds, gauge_seconds, ..sample(Status::Ok) });
    }
    results
}

fn gate(threshold: f64) -> Gate {
    Gate { threshold, is_strict: false }
}

fn sample(status: Status) -> Sample {
    let key = CellKey { setup: Setup { threads: 1, ..Setup::default() }, ..CellKey::default() };
    Sample { key, status, seconds: 1.0, ..Sample::default() }
}

fn verdict(old: &[(f64, f64)], new: &[(f64, f64)], threshold: f64) -> ChangeVerdict {
    Diff::new(&run(1, old), &run(2, new), gate(threshold)).unwrap().pairs[0].verdict
}

#[test]
fn a_change_must_be_significant_and_over_the_threshold() {
    let against = |seconds, threshold| verdict(&[(1.0, 1.0)], &[(1.0, seconds)], threshold);
    assert_eq!(against(1.2, 0.05), ChangeVerdict::Slower);
    assert_eq!(against(1.2, 0.25), ChangeVerdict::Same);
    assert_eq!(against(1.02, 0.0), ChangeVerdict::Unclear);
    assert_eq!(against(0.8, 0.05), ChangeVerdict::Faster);
}

#[test]
fn a_slow_spell_of_the_machine_is_not_blamed_on_the_code() {
    let (fast, slow) = ((1.0, 1.0), (1.22, 1.45));
    assert_eq!(verdict(&[fast], &[slow, slow, fast], 0.05), ChangeVerdict::Same);
    assert_eq!(verdict(&[fast], &[slow], 0.05), ChangeVerdict::Unclear);
    assert_eq!(verdict(&[fast], &[(1.22, 3.0)], 0.05), ChangeVerdict::Slower);
}

#[test]
fn a_slow_spell_of_the_old_run_hides_no_slowdown() {
    let (fast, slow) = ((1.0, 1.0), (1.22, 1.45));
    assert_eq!(verdict(&[slow, slow, fast], &[(1.0, 1.2)], 0.05), ChangeVerdict::Slower);
}

#[test]
fn a_slow_spell_alone_is_not_listed_as_a_change() {
    let (old, new) = (run(1, &[(1.0, 1.0)]), run(2, &[(1.22, 1.45)]));
    let changed = |threshold| {
        Diff::new(&old, &new, gate(threshold)).unwrap().render(DiffFormat::Text, true, 80)
    };
    assert!(changed(1.0).starts_with("1 unclear."));
    assert!(changed(0.05).contains("Change in time"));
}

#[test]
fn losing_an_answer_is_a_regression() {
    let old = run(1, &[(1.0, 1.0)]);
    for status in [Status::Wrong, Status::Timeout, Status::Failed] {
        let mut new = Results::default();
        new.add(sample(status));
        assert!(Diff::new(&old, &new, gate(0.05)).unwrap().has_regression());
        assert!(!Diff::new(&new, &old, gate(0.05)).unwrap().has_regression());
    }
    assert!(Diff::new(&old, &Results::default(), gate(0.05)).is_err());
}

fn only(status: Status, times: &[f64]) -> Results {
    let mut results = Results::default();
    for &seconds in times {
        results.add(Sample { seconds, gauge_seconds: Some(1.0), ..sample(status) });
    }
    results
}

#[test]
fn a_case_too_slow_for_many_samples_is_still_judged() {
    let verdict = |old: &[f64], new: &[f64]| {
        Diff::new(&only(Status::Ok, old), &only(Status::Ok, new), gate(0.05)).unwrap().pairs[0]
            .verdict
    };
    assert_eq!(verdict(&[2.0], &[2.4]), ChangeVerdict::Slower);
    assert_eq!(verdict(&[0.60, 0.62], &[0.72, 0.744]), ChangeVerdict::Slower);
    assert_eq!(verdict(&[2.0], &[2.2]), ChangeVerdict::Unclear);
    assert_eq!(verdict(&[0.6, 0.9], &[0.9, 0.95]), ChangeVerdict::Unclear);
}

#[test]
fn a_new_crash_is_a_regression_even_after_a_timeout() {
    let (old, new) = (only(Status::Timeout, &[1.0]), only(Status::Failed, &[1.0]));
    assert!(Diff::new(&old, &new, gate(0.05)).unwrap().has_regression());
}
