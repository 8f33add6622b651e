//! `report --show` and `--plot`, grids, and what a report leaves out.

use super::support::csv_rows;
use crate::driver::{Folder, Run};

const HEADER: &str =
    "workload,case,solver,scheduler,threads,cutoff,simd,seconds,status,tasks,busy_seconds,note\n";
const SCHEDULERS: [&str; 6] = ["chili", "queue", "rayon", "rayon-join", "static", "steal"];

/// A made-up `sweep.csv`: six schedulers on 2 and 4 threads at nine cutoffs, of which 3 is the best.
fn with_sweep() -> Folder {
    let mut text = format!("{HEADER}schedulers,12,bitboard,serial,1,,,0.008,ok,,,\n");
    for (scheduler, cost) in SCHEDULERS.iter().zip(1..) {
        for (threads, cutoff) in [2, 4].into_iter().flat_map(|it| (1..10).map(move |to| (it, to))) {
            let tasks = 4u32.pow(cutoff);
            let seconds = 0.008 * (1.0 + 0.1 / f64::from(tasks)) + 1e-8 * f64::from(cost * tasks);
            for noise in [0.99, 1.0, 1.01] {
                let seconds = noise * seconds / f64::from(threads);
                let setup = format!("bitboard,{scheduler},{threads},{cutoff},");
                text += &format!("schedulers,12,{setup},{seconds},ok,{tasks},1 1,\n");
            }
        }
    }
    let folder = Folder::new();
    folder.write("sweep.csv", text);
    folder
}

/// A made-up `serial.csv`: three solvers at six sizes, from microseconds to seconds.
fn with_six_sizes() -> Folder {
    let mut text = String::from(HEADER);
    for (solver, seconds) in [("permutations", 3e-4), ("dancing-links", 1e-4), ("a&b_%", 2e-6)] {
        for n in 8..14 {
            let seconds = seconds * 7f64.powi(n - 8);
            text += &format!("queens,{n},{solver},serial,1,,,{seconds},ok,,,\n").repeat(3);
        }
    }
    let folder = Folder::new();
    folder.write("serial.csv", text);
    folder
}

#[test]
fn the_scheduler_page_is_short_and_has_a_grid_and_every_scheduler() {
    let folder = with_sweep();
    folder.run("report sweep.csv --out out").exits(0);
    let page = folder.read("out/README.md");
    let parts = ["A task costs from", "The cost of a task", "efficiency.svg", "| cutoff 9 |"];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted(), "{page}");
    assert!(page.lines().count() < 80 && !page.contains("load.svg"), "{page}");
    for plot in ["efficiency", "speedup", "time", "load"] {
        let svg = folder.run(&format!("report sweep.csv --plot {plot}")).output();
        assert!(SCHEDULERS.iter().all(|name| svg.contains(name)), "{plot}");
        assert!(svg.matches("</text>").count() < 40, "{plot}");
    }
}

#[test]
fn rows_can_be_chosen_by_scheduler_and_threads() {
    let folder = with_sweep();
    let rows = |flags| csv_rows(&folder.run(&format!("report sweep.csv --format csv {flags}")).out);
    assert_eq!(rows("--scheduler serial").len(), 1);
    let chosen = rows("--scheduler steal,static --threads 4");
    assert!(chosen.len() == 18 && chosen.iter().all(|row| !row["speedup"].is_empty()));
    folder.run("report sweep.csv --scheduler stael").fails(2).says("did you mean 'steal'");
    folder.run("report sweep.csv --threads 3").fails(2).says("no row has");
}

#[test]
fn each_table_prints_alone_or_says_what_it_needs() {
    let folder = Folder::with_stored_results();
    for name in ["ranking", "gains", "growth", "scaling", "task-cost", "effort", "verdicts"] {
        let text = folder.run(&format!("report v1 --show {name} --format md")).output();
        assert_eq!(text.matches("###").count(), 1, "{name}: {text}");
        let latex = folder.run(&format!("report v1 --show {name} --format tex --fragment"));
        assert_eq!(latex.output().matches(r"\begin{tabular}").count(), 1, "{name}");
    }
    folder.run("report v1 --show growth -n 8").fails(2).says("needs several sizes");
    folder.run("report v1 --plot cactus").fails(2).says("needs separate instances");
}

#[test]
fn a_plot_of_one_line_is_only_drawn_on_request() {
    let folder = with_six_sizes();
    folder.run("report serial.csv --solver permutations --out out").exits(0);
    assert!(!folder.path("out/queens-time.svg").exists());
    assert_eq!(folder.read("out/README.md").matches("###").count(), 1);
    folder.run("report serial.csv --solver permutations --plot time").exits(0).shows("<svg");
}

#[test]
fn a_fragment_names_its_unit_once() {
    let latex = with_six_sizes().run("report serial.csv --format latex --fragment").output();
    assert!(latex.contains("time in ms & N=8") && latex.contains("permutations & 0.300 & 2.10"));
    assert_eq!(latex.matches(" ms").count(), 1, "{latex}");
}

#[test]
fn verdicts_go_into_a_grade_sheet() {
    let mut text = String::from(HEADER);
    for (name, statuses) in [
        ("ada", ["ok", "ok", "ok"]),
        ("=SUM(A1)", ["ok", "ok", "wrong"]),
        ("bo", ["failed", "ok", "wrong"]),
        ("cy", ["ok", "ok", "timeout"]),
    ] {
        for (n, status) in (8..).zip(statuses) {
            let note = if status == "ok" { "" } else { "@cause" };
            text += &format!("queens,{n},{name},external,1,,,0.0{n},{status},,,{note}\n");
        }
    }
    let folder = Folder::new();
    folder.write("class.csv", text);
    folder.run("report class.csv --show verdicts --format csv").prints(
        "solver,right up to,time on N=9 (ms),first fault,on,cause\n\
         ada,10,90.0,,,\n\
         '=SUM(A1),9,90.0,wrong,10,'@cause\n\
         bo,,90.0,failed,8,'@cause\n\
         cy,9,90.0,timeout,10,'@cause",
    );
    folder.run("report class.csv").exits(0).shows("Verdicts");
}

#[test]
#[ignore = "needs pdflatex with pgfplots"]
fn a_table_and_plots_fit_the_text_of_an_article() {
    let (sizes, sweep) = (with_six_sizes(), with_sweep());
    let mut body = sizes.run("report serial.csv --format latex --fragment").output() + "\n";
    body += &sizes.run("report serial.csv --format latex --fragment --plot time").output();
    for plot in ["efficiency", "speedup", "cutoff", "load"] {
        let flags = format!("--format latex --fragment --plot {plot}");
        body += &format!("\n{}", sweep.run(&format!("report sweep.csv {flags}")).output());
    }
    let start = r"\documentclass{article} \usepackage{booktabs,pgfplots} \pgfplotsset{compat=1.16}";
    let paper = format!("{start}\\parindent=0pt \\begin{{document}}\n{body}\\end{{document}}");
    sizes.write("paper.tex", paper);
    sizes.write("alone.tex", sizes.run("report serial.csv --format latex --plot time").output());
    for file in ["paper.tex", "alone.tex"] {
        let mut latex = sizes.program("pdflatex");
        latex.args(["-halt-on-error", "-interaction=nonstopmode", file]);
        let log = Run::wait_for(latex.spawn().unwrap()).output();
        assert!(!log.contains(r"Overfull \hbox"), "{log}");
    }
}
