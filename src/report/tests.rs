use serde_json::{Value, json};

use super::*;
use crate::samples::{CellKey, Host, Results, Sample, Setup, Status};

/// Seven samples around `seconds`, 1% apart.
fn cell(solver: &str, threads: usize, size: u32, seconds: f64, status: Status) -> Vec<Sample> {
    let scheduler = if threads == 1 { "serial" } else { "steal" }.into();
    let setup = Setup { solver: solver.into(), scheduler, threads, ..Setup::default() };
    let key = CellKey { workload: "queens".into(), case: size.to_string(), setup };
    let sample = |step| Sample {
        key: key.clone(),
        size: Some(size),
        status,
        seconds: seconds * (1.0 + 0.01 * f64::from(step)),
        ..Sample::default()
    };
    (-3..=3).map(sample).collect()
}

fn ok(solver: &str, size: u32, seconds: f64) -> Vec<Sample> {
    cell(solver, 1, size, seconds, Status::Ok)
}

fn results(cells: &[Vec<Sample>]) -> [Results; 1] {
    let mut results = Results::default();
    cells.concat().into_iter().for_each(|sample| results.add(sample));
    [results]
}

fn render(cells: &[Vec<Sample>], format: Format, width: usize) -> String {
    Report::new(&results(cells), &View::default()).unwrap().render(format, width)
}

fn json(cells: &[Vec<Sample>]) -> Value {
    serde_json::from_str(&render(cells, Format::Json, 0)).unwrap()
}

fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn a_winner_is_named_only_where_intervals_are_apart() {
    let report = json(&[ok("a", 8, 1.0), ok("a", 9, 1.0), ok("b", 8, 0.97), ok("b", 9, 0.5)]);
    assert_eq!(column(&report["cells"], "fastest"), json!([false, false, false, true]));
    assert_eq!(column(&report["cells"], "speedup"), json!([1.0, 1.0, 1.03093, 2.0]));
    assert_eq!(report["cells"][3]["low_seconds"], 0.485);
}

#[test]
fn the_ranking_is_over_shared_cases_with_ties_and_without_wrong_solvers() {
    let report = json(&[
        [ok("slow", 8, 4.0), ok("slow", 9, 16.0), cell("slow", 1, 10, 60.0, Status::Timeout)]
            .concat(),
        [ok("a", 8, 1.0), ok("a", 9, 4.0), ok("a", 10, 50.0)].concat(),
        [ok("b", 8, 1.01), ok("b", 9, 4.04), ok("b", 10, 5.0)].concat(),
        [ok("liar", 8, 0.1), cell("liar", 1, 9, 0.1, Status::Wrong)].concat(),
    ]);
    let workload = &report["workloads"][0];
    assert_eq!(workload["ranked_cases"], json!(["8", "9"]));
    assert_eq!(column(&workload["ranking"], "solver"), json!(["a", "b", "slow"]));
    assert_eq!(column(&workload["ranking"], "rank"), json!([1, 1, 3]));
    assert_eq!(column(&workload["ranking"], "tied"), json!([true, true, false]));
    assert_eq!(column(&workload["ranking"], "geometric_mean_seconds"), json!([2.0, 2.02, 8.0]));
    let [.., right, wrong] = &report["cells"].as_array().unwrap()[..] else { panic!() };
    assert_eq!((&right["fastest"], &wrong["median_seconds"]), (&json!(false), &Value::Null));
}

#[test]
fn growth_is_per_step_of_n() {
    let report = json(&[ok("a", 8, 0.01), ok("a", 10, 0.25), ok("a", 11, 1.5)]);
    assert_eq!(column(&report["cells"], "growth"), json!([null, 5.0, 6.0]));
    assert_eq!(report["workloads"][0]["rows"][0]["largest_n_within_a_second"], 10);
}

#[test]
fn karp_flatt_recovers_the_serial_share_of_amdahls_law() {
    let amdahl = |threads| cell("a", threads, 8, 0.1 + 0.9 / threads as f64, Status::Ok);
    let report = json(&[1, 3, 9].map(amdahl));
    assert_eq!(column(&report["cells"], "parallel_speedup"), json!([null, 2.5, 5.0]));
    assert_eq!(column(&report["cells"], "efficiency"), json!([null, 0.833333, 0.555556]));
    assert_eq!(column(&report["cells"], "karp_flatt"), json!([null, 0.1, 0.1]));
}

#[test]
fn text_fits_the_terminal_and_keeps_every_column() {
    let cells: Vec<_> =
        (4..=20).map(|n| cell("a rather long name", 64, n, 0.5, Status::Ok)).collect();
    for width in [30, 60, 80] {
        let text = render(&cells, Format::Text, width);
        assert!(text.lines().all(|line| line.chars().count() <= width), "{text}");
        assert_eq!(text.matches("500 ms").count(), cells.len());
    }
}

#[test]
fn instances_get_solved_counts_and_a_cactus_plot() {
    let instance = |solver, name: &str, status| {
        let mut samples = cell(solver, 1, 50, 1.0, status);
        samples.iter_mut().for_each(|sample| sample.key.case = name.into());
        samples
    };
    let cells = [
        instance("sat", "one", Status::Ok),
        instance("sat", "two", Status::Timeout),
        instance("local", "one", Status::Unknown),
        instance("local", "two", Status::Unknown),
    ];
    let text = render(&cells, Format::Markdown, 0);
    assert!(text.contains("| sat | 1/2 | 1 | 0 | 0 | 0 | 0 | 1.00 s |"), "{text}");
    assert!(text.contains("| local | 0/2 | 0 | 2 | 0 | 0 | 0 | - |"), "{text}");
    assert!(render(&cells, Format::Html, 0).contains("cases solved within a time"));
}

#[test]
fn each_doubt_gets_a_warning() {
    let warnings = |host: Host, cells: &[Vec<Sample>]| {
        let mut folders = results(cells);
        folders[0].host = Some(Host { cores: 2, ..host });
        Report::new(&folders, &View::default()).unwrap().warnings().join("\n")
    };
    let (host, calm) = (Host::default, [ok("a", 8, 1.0)]);
    assert_eq!(warnings(host(), &calm), "");
    assert!(warnings(Host { profile: "debug".into(), ..host() }, &calm).contains("--release"));
    assert!(warnings(Host { other_load: Some(0.5), ..host() }, &calm).contains("busy"));
    assert!(warnings(host(), &[cell("a", 3, 8, 1.0, Status::Ok)]).contains("--threads to 2"));
    let stray = ok("a", 8, 3.0)[..1].to_vec();
    assert!(warnings(host(), &[ok("a", 8, 1.0), stray]).contains("outliers"));
}
