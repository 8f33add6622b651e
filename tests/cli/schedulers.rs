//! Choosing schedulers, and the traces and simulations of their tasks.

use serde_json::Value;

use crate::driver::{Folder, run};

const BUILT_IN: [&str; 7] = ["serial", "static", "queue", "steal", "rayon", "rayon-join", "chili"];

fn tasks(trace: &Value) -> Vec<&Value> {
    trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X").collect()
}

#[test]
fn every_listed_scheduler_counts_under_its_own_name() {
    let listed = run("list --schedulers --json").json();
    let names: Vec<_> = listed.as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names[..BUILT_IN.len()], BUILT_IN);
    for name in BUILT_IN {
        let flags = format!("--scheduler {name} --cutoff 3");
        let count = run(&format!("count 10 --solver symmetry {flags} --json")).json();
        assert_eq!((&count["total"], &count["scheduler"]), (&"724".into(), &name.into()));
        run(&format!("network perft 2 {flags}")).prints("2268");
    }
    run("count 8 --scheduler chilli").fails(2).says("did you mean 'chili'?");
}

#[test]
fn a_solver_that_cannot_use_a_scheduler_is_refused_or_skipped() {
    let folder = Folder::new();
    folder.run("count 12 --scheduler chili --journal j").fails(2).says("memory bound");
    assert!(!folder.path("j").exists());
    run("network best start --depth 2 --scheduler chili").fails(2).says("start at once");
    run("bench -n 8 --solver color-split --scheduler queue").fails(2).says("memory bound");

    let both =
        run("bench -n 8 --solver color-split,bitboard --scheduler queue --budget 1ms --json");
    both.says("color-split skips queue");
    let report = both.json();
    let [cell] = &report["cells"].as_array().unwrap()[..] else { panic!("one row is left") };
    assert_eq!((&cell["solver"], &cell["scheduler"]), (&"bitboard".into(), &"queue".into()));
}

#[test]
fn static_with_a_journal_warns_that_its_shares_are_not_equal() {
    let count = "count 12 --scheduler static --threads 2 --journal j";
    Folder::new().run(count).prints("14200").says("does not mean equal shares");
}

#[test]
fn the_schedulers_workload_sweeps_them_all() {
    let schedulers = run("list --schedulers").output().lines().count();
    let report = run("bench schedulers -n 7 --threads 2 --budget 1ms --json").json();
    let cells = report["cells"].as_array().unwrap();
    assert_eq!(cells.len(), 3 * schedulers + 1);
    for cell in cells.iter().filter(|cell| cell["cutoff"] == 11 && cell["scheduler"] != "tokio") {
        // Every node of the search is a task.
        assert_eq!((&cell["tasks"], &cell["status"]), (&"552".into(), &"ok".into()), "{cell}");
    }
}

#[test]
fn a_cutoff_sweep_gives_the_cost_of_a_task() {
    let folder = Folder::new();
    folder.write(
        "r/samples.csv",
        "workload,case,solver,scheduler,threads,cutoff,simd,seconds,status,tasks\n\
         w,9,a,steal,2,1,,0.004,ok,100\nw,9,a,steal,2,9,,0.012,ok,200100\n\
         w,9,b,steal,2,1,,0.004,ok,100\n",
    );
    let report = folder.run("report r --json").json();
    let costs = report["cells"].as_array().unwrap().iter().map(|it| it["ns_per_task"].as_f64());
    assert_eq!(costs.collect::<Vec<_>>(), [Some(80.0), Some(80.0), None]);
    folder.run("report r --show task-cost").shows("80.0 ns").shows("79.9 ns");
}

#[test]
fn a_trace_has_every_task_on_its_workers_lane() {
    let folder = Folder::new();
    let count = "count 8 --solver bitboard --scheduler steal --threads 2 --cutoff 8 --trace";
    folder.run(&format!("{count} t.json")).prints("92").never_says("cut");
    let trace = serde_json::from_str(&folder.read("t.json")).unwrap();
    assert_eq!(tasks(&trace).len(), 2057);
    assert!(tasks(&trace).iter().all(|task| [1, 2].map(Value::from).contains(&task["tid"])));
    assert_eq!(tasks(&trace).iter().filter(|task| task["args"]["depth"] == 2).count(), 42);

    folder.run(&format!("{count} t.SVG")).prints("92");
    let picture = folder.read("t.SVG");
    roxmltree::Document::parse(&picture).unwrap();
    assert!(picture.contains("worker 2") && picture.contains("2,057 tasks"));
}

#[test]
fn a_long_trace_is_cut_and_says_so() {
    let folder = Folder::new();
    let count = "count 11 --solver bitboard --cutoff 11 --threads 1 --trace t.json";
    folder.run(count).prints("2680").says("cut after 100000 tasks");
    let trace: Value = serde_json::from_str(&folder.read("t.json")).unwrap();
    assert_eq!((tasks(&trace).len(), &trace["otherData"]["tasks_cut"]), (100_000, &66_926.into()));
}

#[test]
fn a_refused_trace_touches_no_file() {
    let folder = Folder::new();
    folder.write("t.svg", "mine");
    folder.run("count 8 --trace t.png").fails(2).says(".svg");
    folder.run("count 8 --trace nowhere/t.svg").fails(2).says("no folder nowhere");
    folder.run("count 20 --memory 1K --trace t.svg").fails(2);
    folder.run("replay 8 --workers 2,4 --trace t.svg").fails(2).says("one number of workers");
    assert_eq!(folder.read("t.svg"), "mine");
}

#[test]
fn replay_simulates_each_scheduler_and_only_steal_steals() {
    let folder = Folder::new();
    let replay = "replay 13 --solver bitboard --cutoff 2 --workers 4";
    let result = folder.run(&format!("{replay} --scheduler static,queue,steal --json")).json();
    let simulated = result["simulated"].as_array().unwrap().iter().map(|row| &row["scheduler"]);
    assert_eq!(simulated.collect::<Vec<_>>(), ["static", "queue", "steal"]);
    for scheduler in ["static", "queue", "steal"] {
        folder.run(&format!("{replay} --scheduler {scheduler} --trace t.json")).exits(0);
        let trace = serde_json::from_str(&folder.read("t.json")).unwrap();
        assert_eq!(result["tasks"], tasks(&trace).len());
        let has_steals = tasks(&trace).iter().any(|task| task["args"]["stolen"] == true);
        assert_eq!(has_steals, scheduler == "steal");
        for task in tasks(&trace).iter().filter(|task| task["args"]["stolen"] == true) {
            assert!(
                task["args"]["victim"].as_u64() > Some(0) && task["args"]["victim"] != task["tid"]
            );
        }
    }
}

#[test]
fn the_fields_kernels_run_on_every_scheduler_above_their_floor() {
    for (workload, answer, tasks) in [("queens-list -n 7", "40", "552"), ("fib -n 10", "55", "177")]
    {
        let folder = Folder::new();
        let bench = folder.run(&format!("bench {workload} --threads 2 --budget 1ms --out out"));
        bench.exits(0).shows("floor: no scheduler").shows("A scheduler without a join");
        for name in BUILT_IN {
            let sample =
                folder.samples("out").into_iter().find(|it| it["scheduler"] == name).unwrap();
            assert_eq!(["status", "answer", "tasks"].map(|it| &sample[it]), ["ok", answer, tasks]);
        }
    }
    run("bench fib -n 94").fails(2).says("the limit is 93");
    run("bench fib -n 5 --cutoff 2 --budget 1ms").exits(0).says("--cutoff has no effect");
}

#[test]
#[cfg(unix)]
fn a_program_is_told_the_threads_and_cutoffs_of_the_rows_beside_it() {
    let command = "--command 'p=echo {n} {threads} {cutoff} 92' --budget 1ms --json";
    let report =
        run(&format!("bench schedulers -n 8 --scheduler steal --cutoff 1,3 {command}")).json();
    let settings = |solver: &str, scheduler: &str| {
        let cells = report["cells"].as_array().unwrap().iter();
        let cells = cells.filter(|cell| cell["solver"] == solver && cell["scheduler"] == scheduler);
        Vec::from_iter(cells.map(|cell| format!("{} {}", cell["threads"], cell["cutoff"])))
    };
    assert_eq!(settings("p", "external"), settings("bitboard", "steal"));
    assert_eq!(settings("p", "external").len(), 2);
    run(&format!("bench fib -n 8 {command}")).fails(2).says("no cutoff is chosen");
}

#[test]
#[cfg(feature = "peers")]
fn peers_count_and_tokio_refuses_what_it_cannot_run() {
    for scheduler in ["forte", "tokio"] {
        run(&format!("count 12 --solver bitboard --scheduler {scheduler}")).prints("14200");
        run(&format!("bench fib -n 24 --scheduler {scheduler} --budget 1ms"))
            .exits(0)
            .shows(scheduler);
    }
    // Forte's own shutdown may deadlock, which must not keep the command from ending.
    for _ in 0..30 {
        run("count 10 --solver symmetry --scheduler forte --threads 2").prints("724");
    }
    run("count 10 --solver symmetry --scheduler tokio").fails(2).says("'static");
    run("bench -n 8 --solver symmetry --scheduler tokio").fails(2).says("'static");
}

#[test]
fn replay_gives_no_figure_for_a_contended_queue() {
    // However slow the machine, a node takes less than the 0.5 ms that so many workers would need.
    let replay = "replay 9 --solver bitboard --cutoff 9 --workers 256 --scheduler queue";
    run(replay).exits(0).shows("no figure: tasks this small would wait for the queue's lock");
    assert_eq!(run(&format!("{replay} --json")).json()["simulated"][0]["speedup"], Value::Null);
}
