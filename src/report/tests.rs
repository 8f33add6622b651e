use serde_json::{Value, json};

use super::*;
use crate::samples::{CellKey, CpuEvents, Host, Results, Sample, Setup, Status, WorkloadInfo};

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

fn counted(solver: &str, size: u32, seconds: f64, nodes: u64) -> Vec<Sample> {
    let mut samples = ok(solver, size, seconds);
    samples.iter_mut().for_each(|sample| sample.effort.nodes = Some(nodes));
    samples
}

fn results(cells: &[Vec<Sample>]) -> [Results; 1] {
    let mut results = Results::default();
    cells.concat().into_iter().for_each(|sample| results.add(sample));
    [results]
}

fn render(cells: &[Vec<Sample>], format: Format, width: usize) -> String {
    Report::new(&results(cells), &View::default()).unwrap().render(format, width)
}

fn markdown(cells: &[Vec<Sample>]) -> String {
    render(cells, Format::Markdown, 0)
}

fn json(cells: &[Vec<Sample>]) -> Value {
    serde_json::from_str(&render(cells, Format::Json, 0)).unwrap()
}

fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn counters_are_divided_by_the_nodes_on_a_case_that_the_rows_share() {
    let with_events = |mut samples: Vec<Sample>| {
        let events = CpuEvents { cycles: 3000, instructions: 6000, branch_misses: 50 };
        samples.iter_mut().for_each(|sample| sample.effort.events = Some(events));
        samples
    };
    let cells = [
        with_events(counted("a", 8, 1.0, 100)),
        with_events(counted("a", 9, 1.0, 200)),
        with_events(counted("b", 8, 1.0, 1000)),
        with_events(ok("c", 8, 1.0)),
    ];
    let page = markdown(&cells);
    for line in [
        "Hardware counters, per node, on N=8",
        "| a | 30.0 | 60.0 | 0.500 | 2.00 |",
        "| b | 3.00 | 6.00 | 0.0500 | 2.00 |",
        "| c | - | - | - | 2.00 |",
    ] {
        assert!(page.contains(line), "{page}");
    }
    assert_eq!(column(&json(&cells)["cells"], "cycles_per_node"), json!([30.0, 15.0, 3.0, null]));
    assert!(!markdown(&[counted("a", 8, 1.0, 100)]).contains("Hardware counters"));
}

#[test]
fn a_winner_is_named_only_where_intervals_are_apart() {
    let report = json(&[ok("a", 8, 1.0), ok("a", 9, 1.0), ok("b", 8, 0.97), ok("b", 9, 0.5)]);
    assert_eq!(column(&report["cells"], "fastest"), json!([false, false, false, true]));
    assert_eq!(column(&report["cells"], "speedup"), json!([1.0, 1.0, 1.03093, 2.0]));
    assert_eq!(report["cells"][3]["low_seconds"], 0.485);
}

fn ranking(cells: &[Vec<Sample>]) -> String {
    let report = json(cells);
    let rows = report["workloads"][0]["ranking"].as_array().unwrap().iter();
    Vec::from_iter(rows.map(|it| format!("{} {}", it["rank"], it["label"].as_str().unwrap())))
        .join(", ")
}

#[test]
fn rows_are_ranked_on_the_largest_case_that_they_share() {
    let cells = [
        [ok("slow", 8, 0.5), cell("slow", 1, 9, 60.0, Status::Timeout)].concat(),
        [ok("a", 8, 1.0), ok("a", 9, 4.0), ok("a", 10, 50.0)].concat(),
        // Its set-up makes it the slowest on the one case that all finished.
        [ok("b", 8, 2.0), ok("b", 9, 3.0), ok("b", 10, 5.0)].concat(),
        [ok("stopped", 8, 0.9), ok("stopped", 9, 3.5)].concat(),
        [ok("liar", 10, 0.1), cell("liar", 2, 9, 0.1, Status::Wrong)].concat(),
    ];
    assert_eq!(ranking(&cells), "1 b, 2 stopped, 3 a, 4 slow");
    let report = json(&cells);
    let (workload, ranking) = (&report["workloads"][0], &report["workloads"][0]["ranking"]);
    assert_eq!(column(ranking, "cases"), json!([["10"], ["9"], ["10"], ["8"]]));
    assert_eq!(column(ranking, "seconds"), json!([5.0, 3.5, 50.0, 0.5]));
    assert_eq!(workload["ranked_cases"], json!(["8"]));
    assert_eq!(column(ranking, "geometric_mean_seconds"), json!([2.0, 0.9, 1.0, 0.5]));
    let [.., right, wrong] = &report["cells"].as_array().unwrap()[..] else { panic!() };
    assert_eq!((&right["fastest"], &wrong["median_seconds"]), (&json!(false), &Value::Null));
}

#[test]
fn smaller_sizes_settle_a_tie_of_few_samples_unless_they_point_the_other_way() {
    let lone = |solver, seconds| ok(solver, 9, seconds)[3..4].to_vec();
    let with_b_on_8 =
        |seconds| ranking(&[ok("a", 8, 1.0), lone("a", 9.0), ok("b", 8, seconds), lone("b", 8.0)]);
    assert_eq!(with_b_on_8(0.8), "1 b, 2 a");
    assert_eq!(with_b_on_8(1.2), "1 b, 1 a");
    assert_eq!(ranking(&[lone("a", 4.23), lone("b", 2.29)]), "1 b, 2 a");
    assert_eq!(
        ranking(&[ok("a", 8, 1.0), ok("a", 9, 9.0), ok("b", 8, 0.5), ok("b", 9, 8.9)]),
        "1 b, 1 a"
    );
}

#[test]
fn a_timeout_loses_only_to_a_time_within_its_limit() {
    let stopped = [ok("a", 8, 0.1), cell("a", 1, 9, 1.0, Status::Timeout)].concat();
    let against = |seconds| ranking(&[stopped.clone(), ok("b", 8, 0.2), ok("b", 9, seconds)]);
    assert_eq!([0.9, 5.0].map(against), ["1 b, 2 a", "1 a, 2 b"]);
}

#[test]
fn samples_are_paired_only_within_a_launch_of_one_folder() {
    let in_rounds = |solver, launch, seconds: f64| {
        let mut samples = ok(solver, 8, seconds);
        for (round, sample) in (1..).zip(&mut samples) {
            (sample.launch, sample.round) = (launch, Some(round));
        }
        samples
    };
    let is_exact = |folders: &[Results]| {
        let report = Report::new(folders, &View::default()).unwrap().render(Format::Json, 0);
        let cell = &serde_json::from_str::<Value>(&report).unwrap()["cells"][1];
        assert_eq!(cell["speedup"], 1.02);
        [&cell["speedup_low"], &cell["speedup_high"]] == [1.02; 2] && cell["fastest"] == true
    };
    assert!(is_exact(&results(&[in_rounds("a", 1, 1.02), in_rounds("b", 1, 1.0)])));
    assert!(!is_exact(&results(&[in_rounds("a", 1, 1.02), in_rounds("b", 2, 1.0)])));
    let ([old], [mut new]) =
        (results(&[in_rounds("a", 1, 1.02)]), results(&[in_rounds("b", 1, 1.0)]));
    new.name = "new".into();
    assert!(!is_exact(&[old, new]));
}

#[test]
fn efficiency_is_over_the_fastest_serial_row() {
    let at_cutoff = |threads, cutoff, seconds| {
        let mut samples = cell("a", threads, 8, seconds, Status::Ok);
        samples.iter_mut().for_each(|sample| sample.key.setup.cutoff = Some(cutoff));
        samples
    };
    let report = json(&[at_cutoff(1, 2, 1.0), at_cutoff(1, 8, 4.0), at_cutoff(2, 8, 2.0)]);
    assert_eq!(column(&report["cells"], "efficiency"), json!([null, null, 0.25]));
}

#[test]
fn ranks_rise_even_where_one_interval_overlaps_all_others() {
    let lone_sample = ok("vague", 8, 1.6)[..1].to_vec();
    let report =
        json(&[ok("a", 8, 1.0), ok("b", 8, 1.2), ok("c", 8, 1.21), ok("d", 8, 1.5), lone_sample]);
    let ranking = &report["workloads"][0]["ranking"];
    assert_eq!(column(ranking, "rank"), json!([1, 2, 2, 4, 4]));
    assert_eq!(column(ranking, "tied"), json!([false, true, true, true, true]));
}

#[test]
fn a_gain_splits_into_fewer_nodes_and_cheaper_nodes_on_a_shared_case() {
    let cells = [
        counted("a", 8, 1e-6, 100),
        counted("a", 9, 8e-6, 1000),
        counted("b", 9, 2e-6, 200),
        counted("b", 10, 9e-6, 900),
        counted("c", 9, 1e-6, 400),
    ];
    let mut folders = results(&cells);
    let mut info = WorkloadInfo::default();
    info.about.entry("c".into()).or_default().work_unit = "words".into();
    for solver in ["b", "c"] {
        info.about.entry(solver.into()).or_default().builds_on = Some("a".into());
    }
    folders[0].host = Some(Host { workloads: [("queens".into(), info)].into(), ..Host::default() });
    let report = Report::new(&folders, &View::default()).unwrap();

    let text = report.render(Format::Markdown, 0);
    for line in [
        "### Nodes, and the time for each, on N=9",
        "| a | 1,000 | 8.00 ns | 8.00 µs | - | - | - | - |",
        "| b | 200 | 10.0 ns | 2.00 µs | a | 4.00× ±4.3% | 5.00× | 0.800× |",
        "| c | 400 (words) | 2.50 ns | 1.00 µs | a | 8.00× ±4.3% | 2.50×† | 3.20×† |",
    ] {
        assert!(text.contains(line), "{text}");
    }
    assert!(report.render(Format::Html, 0).contains("c, in words at 9: 400"));
    let json: Value = serde_json::from_str(&report.render(Format::Json, 0)).unwrap();
    assert_eq!(column(&json["cells"], "ns_per_node"), json!([10.0, 8.0, 10.0, 10.0, 2.5]));
    assert_eq!(json["cells"][4]["work_unit"], "words");
    assert_eq!(column(&json["cells"], "gain"), json!([null, null, 4.0, null, 8.0]));
}

#[test]
fn solvers_that_search_the_same_tree_share_a_line_of_the_nodes_plot() {
    let tree =
        |solver, nodes| [counted(solver, 8, 1.0, 100), counted(solver, 9, 1.0, nodes)].concat();
    let page = render(&[tree("a", 500), tree("b", 500), tree("c", 300)], Format::Html, 0);
    assert!(page.contains("<title>a, b at 9: 500<") && page.contains("<title>c at 9: 300<"));
}

#[test]
fn a_solver_has_the_same_color_in_every_plot() {
    let tree =
        |solver, nodes| [counted(solver, 8, 1.0, 100), counted(solver, 9, 2.0, nodes)].concat();
    let page = render(&[ok("uncounted", 8, 1.0), tree("a", 500), tree("b", 300)], Format::Html, 0);
    let color = |tooltip| page.split_once(tooltip).unwrap().0.rsplit_once('#').unwrap().1.get(..6);
    assert_eq!(color(">b at 9: 2.00 s<"), color(">b at 9: 300<"));
    assert_ne!(color(">a at 9: 500<"), color(">b at 9: 300<"));
}

#[test]
fn a_wrong_answer_breaks_its_line_and_leaves_no_largest_n() {
    let with_middle = |status| {
        let a = [ok("a", 8, 0.1), ok("a", 9, 0.2), cell("a", 1, 10, 0.3, status), ok("a", 11, 0.4)];
        [a.concat(), ok("b", 8, 2.0)]
    };
    let cells = with_middle(Status::Wrong);
    assert_eq!(json(&cells)["workloads"][0]["rows"][0]["largest_n_within_a_second"], Value::Null);
    assert!(!markdown(&cells).contains("largest N"));

    // The most strokes that a line of the time plot has.
    let longest_line = |page: &str| {
        let lines = page.lines().filter(|it| it.contains(r#"stroke-width="2""#));
        lines.map(|line| line.matches(" L").count()).max()
    };
    let page = render(&cells, Format::Html, 0);
    assert!(page.contains("at 10: wrong answer") && page.contains("a: × wrong on N=10"));
    assert_eq!(longest_line(&page), Some(1));
    assert_eq!(longest_line(&render(&with_middle(Status::Ok), Format::Html, 0)), Some(3));
}

#[test]
fn a_wrong_solver_is_marked_in_the_nodes_plot_and_gains_nothing() {
    let tree = |solver| [counted(solver, 8, 1.0, 100), counted(solver, 9, 1.0, 500)].concat();
    let cells = [tree("a"), tree("b"), tree("liar"), cell("liar", 1, 10, 0.1, Status::Wrong)];
    let page = render(&cells, Format::Html, 0);
    assert!(page.contains("<title>a, b at 9: 500<"));
    assert!(page.contains("<title>liar: × wrong on N=10 at 9: 500<"));
    assert!(page.contains("for a wrong answer or no count on this case: liar."));
    assert!(!page.contains("fewer nodes"));
}

#[test]
fn tables_and_notes_that_say_nothing_are_left_out() {
    let mut cells = [ok("a", 8, 1.0), ok("b", 8, 2.0)];
    cells.iter_mut().flatten().for_each(|sample| sample.cpu_seconds = Some(1.0));
    let text = markdown(&cells);
    assert!(text.contains("CPU time"), "{text}");
    for absent in ["Growth", "Nodes", "Memory", "Balance", "?", "one sample"] {
        assert!(!text.contains(absent), "{absent}: {text}");
    }
    let lone_row = markdown(&[ok("a", 8, 1.0), ok("a", 9, 2.0)]);
    assert!(!lone_row.contains("speed-up") && !lone_row.contains("Ranking"), "{lone_row}");
}

#[test]
fn a_missing_speedup_is_explained() {
    let cells = [ok("a", 8, 2.0), ok("b", 8, 1.0), ok("b", 9, 5.0)];
    assert!(markdown(&cells).contains("where a has no time: N=9."));
    assert!(!markdown(&[ok("a", 8, 2.0), ok("b", 9, 5.0)]).contains("speed-up"));
}

#[test]
fn the_text_ends_with_a_ratio_and_its_margin() {
    let ending =
        |cells: &[Vec<Sample>]| render(cells, Format::Text, 200).lines().last().unwrap().to_owned();
    assert_eq!(
        ending(&[ok("old", 8, 4.0), ok("new", 8, 2.0)]),
        "queens: new ranks first, with 2.00 s on N=8. On N=8, new is 2.00 ± 0.09 times as fast as old."
    );
    assert!(ending(&[ok("old", 8, 2.02), ok("new", 8, 2.0)]).ends_with("cannot tell them apart."));
    let lone_sample = ok("old", 8, 4.0)[3..4].to_vec();
    assert!(ending(&[lone_sample, ok("new", 8, 2.0)]).contains("new is about 2.00 times"));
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
        assert_eq!(text.matches("500 ms ±").count(), cells.len());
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
        [instance("both", "one", Status::Ok), instance("both", "two", Status::Ok)].concat(),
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

#[test]
fn a_solver_that_is_wrong_anywhere_wins_nothing_anywhere() {
    let mut random = oorandom::Rand32::new(1);
    for _ in 0..40 {
        let places = [(1, 8), (1, 9), (2, 8), (2, 9)];
        let wrong_at = places[random.rand_range(0..4) as usize];
        let mut run = |scale: f64| {
            let cells = places.map(|place @ (threads, size)| {
                let status = if place == wrong_at { Status::Wrong } else { Status::Ok };
                let seconds = scale * (0.1 + f64::from(random.rand_float()));
                [cell("liar", threads, size, seconds, status), ok("a", size, 1.0)].concat()
            });
            cells.to_vec()
        };
        let (old, new) = (run(1.0), run(0.01));
        let report = json(&new);
        for cell in report["cells"].as_array().unwrap().iter().filter(|it| it["solver"] == "liar") {
            let ratios = ["speedup", "gain", "parallel_speedup"].map(|field| &cell[field]);
            assert!(ratios == [&Value::Null; 3] && cell["fastest"] == false, "{cell}");
        }
        assert_eq!(ranking(&new), "1 a");
        let ([old], [new]) = (results(&old), results(&new));
        let diff = Diff::new(&old, &new, Gate::default()).unwrap();
        assert!(!diff.render(DiffFormat::Text, false, 200).contains("faster"));
    }
}
