//! `cargo bench`, on a small suite. Each test starts this program again as that suite.

use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::Duration;
use std::{env, fs, thread};

use libtest_mimic::{Arguments, Trial};
use queenside::{Case, Context, Error, Registry, Selection, Solver, Verdict, Workload};
use tempfile::TempDir;

/// Holds the names of the solvers, if this process is the suite.
const SOLVERS: &str = "QUEENSIDE_TEST_SOLVERS";
const QUICK: &str = "--measurement-time 0.01";
const SAMPLES: &str = "results/latest/samples.csv";

fn main() -> Result<ExitCode, Error> {
    if let Ok(names) = env::var(SOLVERS) {
        let mut registry = Registry::new();
        registry.add_workload(Echo)?;
        for name in names.split(',') {
            registry.add_solver(Named(name.into()))?;
        }
        return Ok(queenside::run_criterion(&registry));
    }
    macro_rules! trials {
        ($($test:ident),* $(,)?) => {
            vec![$(Trial::test(stringify!($test), || { $test(); Ok(()) })),*]
        };
    }
    let trials = trials![
        both_reports_are_written,
        criterion_gets_the_stored_samples_and_no_others,
        a_profile_may_be_short_or_of_a_slow_solver,
        a_filtered_run_replaces_only_its_own_cells,
        a_filtered_run_saves_beside_another_builds_results,
        a_refused_or_empty_run_changes_nothing,
        baselines_are_saved_compared_and_loaded,
        a_wrong_answer_fails_the_run,
        a_solver_that_never_polls_is_stopped,
        so_is_a_count_of_nodes_that_never_polls,
    ];
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

/// Answer a number with itself.
struct Echo;

impl Workload for Echo {
    type Input = u32;
    type Answer = u128;

    fn name(&self) -> &str {
        "echo"
    }

    fn description(&self) -> &str {
        ""
    }

    fn cases(&self, _: &Selection) -> Result<Vec<Case<u32>>, Error> {
        Ok([1, 2].map(|n: u32| Case::new(n.to_string(), move || Ok(n)).sized(n)).into())
    }

    fn check(&self, &n: &u32, &answer: &u128) -> Verdict {
        Verdict::of_count(answer, Some(n.into()))
    }

    fn summary(&self, answer: &u128) -> String {
        answer.to_string()
    }
}

/// A solver that behaves as its name says.
struct Named(String);

impl Solver<Echo> for Named {
    fn name(&self) -> &str {
        &self.0
    }

    fn solve(&self, &n: &u32, _: &Context) -> Result<u128, Error> {
        thread::sleep(match self.name() {
            "stuck" => Duration::from_secs(600),
            "slow" => Duration::from_millis(50),
            _ => Duration::from_micros(20),
        });
        Ok(u128::from(n) + u128::from(self.name() == "wrong"))
    }

    fn nodes(&self, _: &u32, _: &Context) -> Result<Option<u64>, Error> {
        if self.name() == "stuck-counting" {
            thread::sleep(Duration::from_secs(600));
        }
        Ok(None)
    }
}

/// A scratch folder in which the suite runs.
struct Project(TempDir);

impl Project {
    fn new() -> Project {
        Project(TempDir::new().unwrap())
    }

    /// One in which the solvers `a` and `b` have been timed.
    fn with_results() -> Project {
        let project = Project::new();
        project.bench("a,b", &format!("{QUICK} -n"), 0);
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The stored samples whose lines start with `start`.
    fn samples(&self, start: &str) -> Vec<String> {
        self.read(SAMPLES).lines().filter(|line| line.starts_with(start)).map(Into::into).collect()
    }

    /// Runs the suite as Cargo does, with no gnuplot to be found. Returns all that it printed.
    fn bench(&self, solvers: &str, flags: &str, exit_code: i32) -> String {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(flags.split_whitespace()).arg("--bench").current_dir(&self.0);
        command.env(SOLVERS, solvers).env("CRITERION_HOME", "criterion").env("PATH", "");
        let output = command.output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(exit_code), "{flags}: {text}");
        assert!(!text.contains("panicked"), "{flags}: {text}");
        text
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no '{part}' in: {text}");
}

fn both_reports_are_written() {
    for flags in ["", "--plotting-backend plotters", "--quick"] {
        let project = Project::new();
        let text = project.bench("a,b", &format!("{QUICK} {flags}"), 0);
        assert_has(&text, "Criterion's report is criterion");
        assert!(!text.contains("no summary page"), "{text}");
        assert_has(&project.read("criterion/report/index.html"), "echo/b/2");
        for plot in ["report/violin.svg", "report/lines.svg", "a/1/report/pdf.svg"] {
            assert_has(&project.read(&format!("criterion/echo/{plot}")), "<svg");
        }
        assert_has(&project.read("results/latest/index.html"), "echo");
    }
    let text = Project::new().bench("a,b", &format!("{QUICK} --discard-baseline"), 0);
    assert!(!text.contains("no summary page"), "{text}");
}

fn criterion_gets_the_stored_samples_and_no_others() {
    let project = Project::new();
    let text = project.bench("slow,a", "/1 -n --color never", 0);
    assert!(text.contains("time:") && !text.contains("Warming up") && !text.contains("Unable"));
    for solver in ["slow", "a"] {
        let nanoseconds =
            |line: &String| line.split(',').nth(7).unwrap().parse::<f64>().unwrap() * 1e9;
        let mut ours =
            Vec::from_iter(project.samples(&format!("echo,1,{solver},")).iter().map(nanoseconds));
        let saved = project.read(&format!("criterion/echo/{solver}/1/new/sample.json"));
        let saved: serde_json::Value = serde_json::from_str(&saved).unwrap();
        let mut theirs: Vec<f64> = serde_json::from_value(saved["times"].clone()).unwrap();
        assert!(ours.len() >= 10 && saved["iters"] == serde_json::json!(vec![1.0; ours.len()]));
        ours.sort_by(f64::total_cmp);
        theirs.sort_by(f64::total_cmp);
        assert!(ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() <= 1.0));
    }
}

fn a_profile_may_be_short_or_of_a_slow_solver() {
    let project = Project::new();
    assert_has(&project.bench("slow", "--profile-time 0.01", 0), "Profiling echo/slow/2: Success");
    assert!(!project.path("results").exists());
}

fn a_filtered_run_replaces_only_its_own_cells() {
    let project = Project::with_results();
    let (others, old) = (project.samples("echo,2,"), project.samples("echo,1,a,"));
    project.bench("a,b", &format!("{QUICK} -n --exact echo/a/1"), 0);
    assert_eq!(project.samples("echo,2,"), others);
    let new = project.samples("echo,1,a,");
    assert!(new.len() >= 10 && new.iter().all(|line| !old.contains(line)));
    assert_has(&project.read("results/latest/README.md"), "| b |");

    // A whole run leaves nothing of a solver that is gone.
    project.bench("a", &format!("{QUICK} -n"), 0);
    assert!(project.samples("echo,1,b,").is_empty());
}

fn a_filtered_run_saves_beside_another_builds_results() {
    let project = Project::with_results();
    let host = project.read("results/latest/host.json");
    let build = &serde_json::from_str::<serde_json::Value>(&host).unwrap()["build"];
    let build = build.as_str().unwrap();
    fs::write(project.path("results/latest/host.json"), host.replace(build, "older")).unwrap();
    let before = project.read(SAMPLES);
    let text = project.bench("a,b", &format!("{QUICK} -n /a/"), 0);
    assert_has(&text, &format!("queenside diff results/latest results/build-{build}"));
    assert_has(&project.read(&format!("results/build-{build}/samples.csv")), "echo,1,a,");
    assert_eq!(project.read(SAMPLES), before);
}

fn a_refused_or_empty_run_changes_nothing() {
    let project = Project::with_results();
    project.bench("a,b", &format!("{QUICK} -n /a/1 -s partial"), 0);
    let files = || [SAMPLES, "results/latest/index.html"].map(|name| project.read(name));
    let before = files();
    for (flags, exit_code, message) in [
        ("nothing", 0, "no benchmark matches the filter 'nothing'"),
        ("--exact echo", 0, "no benchmark matches the filter 'echo'"),
        ("--list", 0, "echo/b/2: benchmark"),
        ("--test", 0, "Success"),
        ("--help", 0, "--save-baseline"),
        ("(", 2, "the filter '(' is no regular expression"),
        ("--no-such-flag", 2, "unexpected argument"),
        ("--sample-size 5", 2, "invalid value '5' for '--sample-size"),
        ("--measurement-time 0", 2, "seconds above 0"),
        ("--warm-up-time inf", 2, "seconds above 0"),
        ("--confidence-level 95", 2, "between 0 and 1"),
        ("--plotting-backend gnuplot", 2, "gnuplot is not available"),
        ("--baseline never", 2, "echo/a/1: criterion stopped: Baseline 'never' must exist"),
        ("--baseline partial", 2, "echo/b/1: criterion stopped: Baseline 'partial' must exist"),
        ("--baseline base --load-baseline never", 2, "'never' must exist"),
    ] {
        assert_has(&project.bench("a,b", flags, exit_code), message);
        assert_eq!(files(), before, "{flags}");
    }
}

fn baselines_are_saved_compared_and_loaded() {
    let project = Project::new();
    project.bench("a,b", &format!("{QUICK} echo/a -vs old"), 0);
    assert!(project.path("criterion/echo/a/2/old/sample.json").exists());
    assert!(!project.samples("echo,2,a,").is_empty() && project.samples("echo,2,b,").is_empty());
    project.bench("a,b", &format!("{QUICK} -ns newer echo/a"), 0);

    let before = project.read(SAMPLES);
    let text = project.bench("a,b", "echo/a --baseline old --load-baseline newer", 0);
    assert_has(&text, "change:");
    assert_eq!(project.read(SAMPLES), before);
}

fn a_wrong_answer_fails_the_run() {
    let text = Project::new().bench("a,wrong", QUICK, 1);
    assert_has(&text, "answered 2, expected 1");
    assert!(!text.contains("echo/wrong"), "criterion has no time for it: {text}");
}

fn a_solver_that_never_polls_is_stopped() {
    assert_is_stopped("stuck");
}

fn so_is_a_count_of_nodes_that_never_polls() {
    assert_is_stopped("stuck-counting");
}

fn assert_is_stopped(solver: &str) {
    let project = Project::with_results();
    let text = project.bench(&format!("a,{solver},b"), &format!("{QUICK} -n"), 3);
    assert_has(&text, &format!("{solver} ran past its timeout"));
    assert_has(&project.samples(&format!("echo,1,{solver},"))[0], ",timeout,");
    assert!(!project.samples("echo,2,b,").is_empty(), "the cells that it never reached are kept");
}
