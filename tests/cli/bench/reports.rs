//! `report` and `diff` on stored results.

use super::support::csv_rows;
use crate::driver::Folder;

/// Solvers in the stored results. Each name means something else in CSV, Markdown, HTML or LaTeX.
const NAMES: [&str; 4] = ["=1+1", "a|b", "<b>x</b>", "50%_é"];

#[test]
fn version_1_opens_and_a_newer_one_is_refused() {
    let folder = Folder::with_stored_results();
    let cells = csv_rows(&folder.run("report v1 --format csv --baseline 'a|b'").output());
    let cell = cells.iter().find(|cell| cell["solver"] == "array" && cell["case"] == "9").unwrap();
    let figures = ["median_seconds", "speedup", "nodes"].map(|column| &cell[column]);
    assert_eq!(figures, ["0.004", "0.5", "8394"]);

    let newer =
        folder.read("v1/host.json").replace("\"format_version\": 1", "\"format_version\": 2");
    folder.write("v1/host.json", &newer);
    folder.run("report v1").fails(2).says("format version 2 is newer");
    folder.run("bench -n 4 --out v1 --append").fails(2).says("format version 2 is newer");
}

#[test]
fn names_stay_text_in_every_format() {
    let folder = Folder::with_stored_results();
    for (format, spellings) in [
        ("text", NAMES),
        ("json", NAMES),
        ("csv", [",'=1+1,", "a|b", "<b>x</b>", "50%_é"]),
        ("markdown", ["| =1+1 |", r"a\|b", "&lt;b&gt;x&lt;/b&gt;", r"50%\_é"]),
        ("latex", ["=1+1", r"a\textbar{}b", r"\textless{}b\textgreater{}x", r"50\%\_é"]),
        ("html", ["=1+1", "a|b", "&lt;b&gt;x&lt;/b&gt;", "50%_é"]),
    ] {
        let text = folder.run(&format!("report v1 --format {format}")).output();
        assert!(spellings.iter().all(|name| text.contains(name)), "{text}");
        assert_eq!(text.contains("<b>"), spellings.contains(&"<b>x</b>"), "{format}");
        assert!(text.contains("wrong") && text.contains("timeout"), "{format}");
    }
}

#[test]
fn a_file_from_a_spreadsheet_gives_the_same_report() {
    let folder = Folder::with_stored_results();
    let original = folder.read("v1/samples.csv");
    let expected = folder.run("report v1 --json").output();

    // A byte order mark, a title, CRLF, semicolons, decimal commas, blank rows, no quote before
    // a formula, and the columns in another order.
    let mut saved = String::from("\u{feff}Queens on my laptop\r\n\r\n");
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(original.as_bytes());
    for record in reader.records().map(Result::unwrap) {
        let localized = |field: &str| match field.parse::<f64>() {
            Ok(_) => field.replace('.', ","),
            Err(_) => field.trim_start_matches('\'').into(),
        };
        saved += &(Vec::from_iter(record.iter().rev().map(localized)).join(";") + "\r\n;;;\r\n");
    }
    folder.write("v1/samples.csv", &saved);
    assert_eq!(folder.run("report v1 --json").output(), expected);

    folder.write("v1/samples.csv", original.replacen("serial,1,", "serial,one,", 1));
    folder.run("report v1").fails(2).says("samples.csv: line 2: threads is 'one'");
}

#[test]
fn folders_stand_side_by_side() {
    let folder = Folder::with_stored_results();
    folder.write_scaled_results("v2", |_| 2.0);
    let text = folder.run("report v1 v2 -n 9 --brief --format markdown").output();
    assert!(text.contains(r"Host \[v2\]: Other CPU"), "{text}");
    assert!(text.contains(r"| array \[v2\] | 8.00 ms ±1.0% (0.500×) |"), "{text}");
}

#[test]
fn diff_exits_1_on_a_slowdown_over_the_threshold() {
    let folder = Folder::with_stored_results();
    folder.run("diff v1 v1").exits(0).never_says("hosts differ");
    folder.write_scaled_results("v2", |_| 1.2);
    folder.run("diff v1 v2").exits(1).shows("+20.0%").says("hosts differ");
    folder.run("diff v1 v2 --threshold 25%").exits(0);
    let reversed = folder.run("diff v2 v1 --json").exits(0).json();
    assert_eq!(reversed["cells"][0]["verdict"], "faster");
    folder.run("diff v1 v2 --threshold -1").fails(2).says("zero or more");
    folder.run("diff v1 nowhere").fails(2).says("nowhere");
}

#[test]
fn a_strict_diff_fails_on_more_nodes_or_a_missing_cell() {
    let folder = Folder::with_stored_results();
    let samples = folder.read("v1/samples.csv");
    folder.write("more/samples.csv", samples.replace(",2057,", ",2058,"));
    folder.run("diff v1 more").exits(0);
    folder.run("diff v1 more --strict").exits(1).shows("2,057 to 2,058").shows("with more nodes");
    folder.run("diff more v1 --strict").exits(0).shows("with fewer nodes");
    assert_eq!(folder.run("diff v1 more --strict --json").exits(1).json()["regression"], true);

    let others = samples.split_inclusive('\n').filter(|line| !line.starts_with("queens,9,a|b"));
    folder.write("less/samples.csv", String::from_iter(others));
    folder.run("diff v1 less").exits(0);
    folder.run("diff v1 less --strict").exits(1).shows("missing: a|b on queens 9");
    folder.run("diff less v1 --strict").exits(0);
}

#[test]
fn diff_shows_only_the_changed_cells_as_markdown() {
    let folder = Folder::with_stored_results();
    folder.write_scaled_results("v2", |solver| if solver == "a|b" { 2.0 } else { 1.0 });
    let run = folder.run("diff v1 v2 --changed --format markdown");
    run.exits(1).shows(r"| a\|b | 8 | 1.50 ms | 3.00 ms | +100.0% |").shows("2 slower, 9 same");
    assert!(!run.out.contains("array"), "{}", run.out);
    let json = folder.run("diff v1 v2 --changed --format json").exits(1).json();
    assert_eq!(json["cells"].as_array().unwrap().len(), 2);
    assert!(folder.run("diff v1 v1 --changed").output().starts_with("11 same."));
}

#[test]
#[ignore = "needs pdflatex with booktabs"]
fn latex_compiles_whatever_the_names() {
    let folder = Folder::with_stored_results();
    // From ASCII through Latin and Greek to the end of Cyrillic.
    let every_character: String = (' '..='ӿ').filter(|c| !c.is_control() && *c != '"').collect();
    let row = format!("queens,8,\"[*{every_character}♛\",serial,1,,,1,ok,8,,,,,,,,,,,\n");
    folder.write("v1/samples.csv", folder.read("v1/samples.csv") + &row);
    folder.write("report.tex", folder.run("report v1 --format latex").output());
    let mut latex = folder.program("pdflatex");
    latex.args(["-halt-on-error", "-interaction=nonstopmode", "report.tex"]);
    let output = latex.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
#[cfg(unix)]
#[ignore = "needs chromium"]
fn the_page_and_its_plots_load_in_a_browser() {
    let folder = Folder::with_stored_results();
    folder.run("report v1 --out v1").exits(0);
    let load = |file: &str| {
        let mut browser = folder.program("chromium");
        browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
        browser.args(["--disable-background-networking", "--disable-component-update"]);
        browser.args(["--disable-sync", "--dump-dom"]);
        // SAFETY: `geteuid` only reads this process's user id.
        if unsafe { libc::geteuid() } == 0 {
            // Chromium does not start its sandbox as root.
            browser.arg("--no-sandbox");
        }
        browser.arg(format!("--user-data-dir={}", folder.path("profile").display()));
        browser.arg(format!("file://{}", folder.path(file).display()));
        String::from_utf8(browser.output().unwrap().stdout).unwrap()
    };
    let page = load("v1/index.html");
    assert_eq!(page.matches("<svg ").count(), 4);
    assert!(page.contains("<th scope=\"row\">&lt;b&gt;x&lt;/b&gt;</th>"));
    // No name has become markup, and the page runs and fetches nothing.
    for markup in ["<b>", "<script", " src=", "url(", "href=\"http"] {
        assert!(!page.contains(markup), "{markup}");
    }
    let plot = load("v1/queens-time.svg");
    assert!(plot.contains(">50%_é</text>") && !plot.contains("parsererror"));
}
