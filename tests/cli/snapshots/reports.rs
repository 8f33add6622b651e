//! `report` and `diff` on stored results, whose times are made up and so never change.

use super::support::assert_snapshot;
use crate::driver::Folder;

fn report(format: &str) -> String {
    Folder::with_stored_results().run(&format!("report v1 --format {format}")).output()
}

/// The page with each inline plot cut out, since a plot's markup is free to change.
fn without_plots(page: &str) -> String {
    let mut kept = String::new();
    let mut rest = page;
    while let Some((before, from_plot)) = rest.split_once("<svg") {
        kept += before;
        kept += "[plot]\n";
        rest = from_plot.split_once("</svg>").unwrap().1.trim_start();
    }
    kept + rest
}

#[test]
fn text() {
    assert_snapshot("report.txt", &report("text"));
}

#[test]
fn markdown() {
    assert_snapshot("report.md", &report("markdown"));
}

#[test]
fn latex() {
    assert_snapshot("report.tex", &report("latex"));
}

#[test]
fn html() {
    assert_snapshot("report.html", &without_plots(&report("html")));
}

#[test]
fn csv() {
    assert_snapshot("report.csv", &report("csv"));
}

#[test]
fn json() {
    assert_snapshot("report.json", &report("json"));
}

#[test]
fn a_saved_report_has_its_pages_and_plots() {
    let folder = Folder::with_stored_results();
    folder.run("report v1 --out saved").exits(0);
    let entries = folder.path("saved").read_dir().unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    let expected = ["README.md", "index.html", "queens-load.svg", "queens-time.svg"];
    assert_eq!(names, expected);
}

#[test]
fn diff() {
    let folder = Folder::with_stored_results();
    folder.write_scaled_results("v2", |solver| match solver {
        "array" => 1.2,
        "a|b" => 0.5,
        _ => 1.0,
    });
    assert_snapshot("diff.txt", &folder.run("diff v1 v2").exits(1).out);
    let json = folder.run("diff v1 v2 --json").exits(1).json();
    assert_snapshot("diff.json", &format!("{json:#}\n"));
}
