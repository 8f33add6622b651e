//! Reports and comparisons of a stored folder, whose solvers have awkward names.

use std::process::Command;

use serde_json::Value;

use crate::{Place, rows};

const NAMES: [&str; 4] = ["=1+1", "a|b", "<b>x</b>", "50%_é"];

#[test]
fn version_1_opens_and_a_newer_one_is_refused() {
    let place = Place::with_fixture();
    let cells = rows(&place.output("report v1 --format csv --baseline 'a|b'"));
    let cell = cells.iter().find(|it| it["solver"] == "array" && it["case"] == "9").unwrap();
    let figures = ["median_seconds", "speedup", "nodes"].map(|column| &cell[column]);
    assert_eq!(figures, ["0.004", "0.5", "8394"]);

    let newer =
        place.read("v1/host.json").replace("\"format_version\": 1", "\"format_version\": 2");
    place.write("v1/host.json", &newer);
    place.refuses("report v1", "format version 2 is newer");
    place.refuses("bench -n 4 --out v1 --append", "format version 2 is newer");
}

#[test]
fn names_stay_text_in_every_format() {
    let place = Place::with_fixture();
    for (format, spellings) in [
        ("text", NAMES),
        ("json", NAMES),
        ("csv", [",'=1+1,", "a|b", "<b>x</b>", "50%_é"]),
        ("markdown", ["| =1+1 |", r"a\|b", "&lt;b&gt;x&lt;/b&gt;", r"50%\_é"]),
        ("latex", ["=1+1", r"a\textbar{}b", r"\textless{}b\textgreater{}x", r"50\%\_é"]),
        ("html", ["=1+1", "a|b", "&lt;b&gt;x&lt;/b&gt;", "50%_é"]),
    ] {
        let text = place.output(&format!("report v1 --format {format}"));
        assert!(spellings.iter().all(|name| text.contains(name)), "{text}");
        assert_eq!(text.contains("<b>"), spellings.contains(&"<b>x</b>"), "{format}");
        assert!(text.contains("wrong") && text.contains("timeout"), "{format}");
    }
}

#[test]
fn a_file_from_a_spreadsheet_gives_the_same_report() {
    let place = Place::with_fixture();
    let (original, expected) = (place.read("v1/samples.csv"), place.output("report v1 --json"));
    let mut saved = String::from("\u{feff}Queens on my laptop\r\n\r\n");
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(original.as_bytes());
    for record in reader.records().map(Result::unwrap) {
        let local = |field: &str| match field.parse::<f64>() {
            Ok(_) => field.replace('.', ","),
            Err(_) => field.trim_start_matches('\'').into(),
        };
        saved += &(Vec::from_iter(record.iter().rev().map(local)).join(";") + "\r\n;;;\r\n");
    }
    place.write("v1/samples.csv", &saved);
    assert_eq!(place.output("report v1 --json"), expected);

    place.write("v1/samples.csv", &original.replacen("serial,1,", "serial,one,", 1));
    place.refuses("report v1", "samples.csv: line 2: threads is 'one'");
}

/// Writes the fixture again as `v2`, with every time multiplied.
fn scale(place: &Place, factor: f64) {
    let scaled = |line: &str| {
        let mut fields: Vec<_> = line.split(',').map(String::from).collect();
        if let Ok(seconds) = fields[7].parse::<f64>() {
            fields[7] = (factor * seconds).to_string();
        }
        fields.join(",") + "\n"
    };
    place.write(
        "v2/samples.csv",
        &String::from_iter(place.read("v1/samples.csv").lines().map(scaled)),
    );
    place.write("v2/host.json", &place.read("v1/host.json").replace("Example", "Other"));
}

#[test]
fn folders_stand_side_by_side() {
    let place = Place::with_fixture();
    scale(&place, 2.0);
    let text = place.output("report v1 v2 -n 9 --brief --format markdown");
    assert!(text.contains(r"Host \[v2\]: Other CPU"), "{text}");
    assert!(text.contains(r"| array \[v2\] | 8.00 ms ±1.0% (0.500×) |"), "{text}");
}

#[test]
fn diff_exits_1_on_a_slowdown_over_the_threshold() {
    let place = Place::with_fixture();
    assert!(!place.run("diff v1 v1").err.contains("hosts differ"));
    place.output("diff v1 v1");
    scale(&place, 1.2);
    let ran = place.run("diff v1 v2");
    assert_eq!(ran.code, 1);
    assert!(ran.out.contains("+20.0%") && ran.err.contains("hosts differ"));
    place.output("diff v1 v2 --threshold 25%");
    let reversed: Value = serde_json::from_str(&place.output("diff v2 v1 --json")).unwrap();
    assert_eq!(reversed["cells"][0]["verdict"], "faster");
    place.refuses("diff v1 v2 --threshold -1", "zero or more");
    place.refuses("diff v1 nowhere", "nowhere");
}

#[test]
#[ignore = "needs pdflatex with booktabs"]
fn latex_compiles_whatever_the_names() {
    let place = Place::with_fixture();
    let every_character: String = (' '..='ӿ').filter(|c| !c.is_control() && *c != '"').collect();
    let row = format!("queens,8,\"[*{every_character}♛\",serial,1,,,1,ok,8,,,,,,,,,,,\n");
    place.write("v1/samples.csv", &(place.read("v1/samples.csv") + &row));
    place.write("report.tex", &place.output("report v1 --format latex"));
    let mut latex = Command::new("pdflatex");
    latex.args(["-halt-on-error", "-interaction=nonstopmode", "report.tex"]);
    let output = latex.current_dir(place.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
#[cfg(unix)]
#[ignore = "needs chromium"]
fn the_page_and_its_plots_load_in_a_browser() {
    let place = Place::with_fixture();
    place.output("report v1 --out v1");
    let load = |file: &str| {
        let mut browser = Command::new("chromium");
        browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
        browser.args(["--disable-background-networking", "--disable-component-update"]);
        browser.args(["--disable-sync", "--dump-dom"]);
        // SAFETY: `geteuid` only reads this process's user id.
        browser.args((unsafe { libc::geteuid() } == 0).then_some("--no-sandbox"));
        browser.arg(format!("--user-data-dir={}", place.path("profile").display()));
        browser.arg(format!("file://{}", place.path(file).display()));
        String::from_utf8(browser.output().unwrap().stdout).unwrap()
    };
    let page = load("v1/index.html");
    assert_eq!(page.matches("<svg ").count(), 4);
    assert!(page.contains("<th scope=\"row\">&lt;b&gt;x&lt;/b&gt;</th>"));
    assert!(["<b>", "<script", " src=", "url(", "href=\"http"].iter().all(|it| !page.contains(it)));
    let plot = load("v1/queens-time.svg");
    assert!(plot.contains(">50%_é</text>") && !plot.contains("parsererror"));
}
