//! `estimate`.

use serde_json::Value;

use super::support::{Q12, Q17};
use crate::driver::Folder;

/// An estimated total, and the ends of its 95% interval.
#[derive(Debug, PartialEq)]
struct Interval {
    low: f64,
    total: f64,
    high: f64,
}

/// Reads the output of `estimate --json`.
fn interval(json: &Value) -> Interval {
    let number = |name| json[name].as_str().unwrap().parse().unwrap();
    Interval { low: number("low"), total: number("total"), high: number("high") }
}

#[test]
fn a_seed_gives_the_same_interval_however_it_is_counted() {
    let folder = Folder::new();
    let estimate =
        |flags| interval(&folder.run(&format!("estimate 17 --samples 100 --json {flags}")).json());
    let first = estimate("--seed 7 --threads 1");
    assert_eq!(estimate("--seed 7 --threads 3 --simd portable --memory 24M"), first);
    assert_ne!(estimate("--seed 8"), first);
}

#[test]
fn intervals_are_narrow_and_mostly_cover_the_truth() {
    let folder = Folder::new();
    let mut covered = 0;
    let mut sum = 0.0;
    let truth: f64 = Q17.parse().unwrap();
    for seed in 0..20 {
        let json = folder.run(&format!("estimate 17 --samples 256 --seed {seed} --json")).json();
        let Interval { low, total, high } = interval(&json);
        assert!(low < total && total < high && high - low < truth, "{json}");
        assert!(json["cpu_seconds"].as_f64().unwrap() > 0.0 && json["exact"] == false, "{json}");
        covered += usize::from((low..=high).contains(&truth));
        sum += total;
    }
    // 19 of the 20 intervals should cover the truth on average, and the mean should be close.
    assert!(covered >= 17, "{covered}");
    assert!((sum / 20.0 / truth - 1.0).abs() < 0.04, "{sum}");
}

#[test]
fn boards_too_large_to_count_here_agree_with_their_published_values() {
    let folder = Folder::new();
    for n in [23, 24] {
        let json = folder.run(&format!("estimate {n} --samples 600 --json")).json();
        let Interval { low, high, .. } = interval(&json);
        let published: f64 = json["published"].as_str().unwrap().parse().unwrap();
        assert!((low..=high).contains(&published) && high < 2.0 * low, "{json}");
    }
}

#[test]
fn a_small_board_is_counted_in_full() {
    let folder = Folder::new();
    for (arguments, total) in [("0", "1"), ("2", "0"), ("3 --samples 9", "0"), ("12", Q12)] {
        let json = folder.run(&format!("estimate {arguments} --json")).json();
        assert_eq!([&json["low"], &json["total"], &json["high"]], [total; 3]);
        assert_eq!(json["exact"], true);
    }
}

#[test]
fn a_timeout_is_an_error_with_a_fixed_number_of_samples() {
    let folder = Folder::new();
    folder.run("estimate 8 --timeout 10min").shows("Q(8)").shows("CPU time").shows("memory");
    folder.run("estimate 23 --samples 100000000 --timeout 100ms").fails(3);
    folder.run("estimate 23 --samples 1").fails(2).says("from 2");
}

#[test]
fn a_reported_value_is_shown_as_unconfirmed() {
    let folder = Folder::new();
    let run = folder.run("estimate 28 --samples 2");
    assert!(run.out.contains("2.5643e18, unconfirmed, by two programs"), "{}", run.out);
    assert!(!run.shows("95% interval").out.contains("published"));
}
