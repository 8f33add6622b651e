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
    assert!(text.contains(r"| array \[v2\] | 8.00 ms ±1.0% (0.500× ±1.4%) |"), "{text}");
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
fn the_nodes_of_a_pruned_search_do_not_depend_on_its_threads() {
    let nodes = |threads| {
        let flags = "-n 3 --solver bitboard --budget 1ms --json --threads";
        let run = Folder::new().run(&format!("bench network-search {flags} {threads}"));
        run.exits(0).json()["cells"][0]["nodes"].as_str().unwrap().to_owned()
    };
    assert_eq!(nodes(2), nodes(1));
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
fn chosen_rows_keep_their_speedups_over_a_hidden_baseline() {
    let folder = Folder::with_stored_results();
    let rows = "--solver 'a|b,array (steal×2, cutoff 2)'";
    let text = folder.run(&format!("report v1 {rows} --show speedup --format md")).output();
    let table = [
        "### Speed-up over array\n",
        "| solver | N=8 | N=9 |",
        "| :-- | --: | --: |",
        "| array (steal×2, cutoff 2) | - | 1.60× |",
        r"| a\|b | 0.667× | 2.00× |",
    ];
    assert!(text.replace("**", "").starts_with(&table.join("\n")), "{text}");
    folder.run("report v1 --solver aray").fails(2).says("aray").says("array");
    folder.run("report v1 --solver =1+1 -n 9").fails(2).says("'=1+1' has no samples of the");
}

#[test]
fn show_gives_one_figure_in_a_cell_in_the_chosen_unit() {
    let folder = Folder::with_stored_results();
    let times = folder.run("report v1 --show time --unit us --format md");
    times.shows("| =1+1 | 3000 µs | - |").shows("| 5000 µs | *wrong* |");
    folder.run("report v1 --show nodes --format md").shows("| array | 2,057 | 8,394 |");
    assert!(!folder.run("report v1 --unit s").output().contains(" ms"));

    folder.write("bare.csv", folder.read("v1/samples.csv").replacen("nodes", "other", 1));
    folder.run("report bare.csv --show nodes").fails(2).says("needs counts of nodes");
    folder.run("report v1 --show time --json").exits(0).says("--show has no effect");
    folder.run("report v1 --fragment").exits(0).says("--fragment has no effect");
}

#[test]
fn a_fragment_has_no_document_around_it() {
    let folder = Folder::with_stored_results();
    let latex = folder.run("report v1 --show time --format latex --fragment").output();
    let code = latex.lines().find(|line| !line.starts_with('%'));
    assert_eq!(code, Some(r"\begin{tabular}{lrr}"));
    assert!(latex.trim_end().ends_with(r"\end{tabular}"), "{latex}");
    let html = folder.run("report v1 --format html --fragment").output();
    assert!(html.contains("<table>") && !html.contains("<body") && !html.contains(" id="));
}

#[test]
fn the_page_has_the_answer_and_then_contents_and_says_what_each_solver_is() {
    let folder = Folder::new();
    folder.run("bench -n 5,6 --solver array,bitboard --budget 1ms --out run").exits(0);
    let page = folder.read("run/index.html");
    let parts = ["ranks first", "<nav>", "<table", "<dt>bitboard</dt><dd>Backtracking"];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());
    for link in page.split("href=\"#").skip(1) {
        let (id, _) = link.split_once('"').unwrap();
        assert!(page.contains(&format!(" id=\"{id}\"")), "{id}");
    }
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
    folder
        .write("all.tex", folder.run("report v1 --format tex --fragment --show verdicts").output());
    folder.write("one.tex", folder.run("report v1 --format latex --fragment --show time").output());
    let paper = r"\documentclass{article} \usepackage{booktabs} \usepackage[T1]{fontenc}
        \begin{document} \input{all} \begin{table} \input{one} \caption{Mine} \end{table}
        \end{document}";
    folder.write("paper.tex", paper);
    for file in ["report.tex", "paper.tex"] {
        let mut latex = folder.program("pdflatex");
        let output =
            latex.args(["-halt-on-error", "-interaction=nonstopmode", file]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
}

/// The file's document, once a browser with a window of 1280 pixels has loaded it.
#[cfg(unix)]
fn load(folder: &Folder, file: &str) -> String {
    let mut browser = folder.program("chromium");
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
    browser.args(["--disable-background-networking", "--disable-component-update"]);
    // Lets a frame's message arrive before the document is printed.
    browser.arg("--virtual-time-budget=5000");
    browser.args(["--disable-sync", "--window-size=1280,800", "--dump-dom"]);
    // SAFETY: `geteuid` only reads this process's user id.
    if unsafe { libc::geteuid() } == 0 {
        // Chromium does not start its sandbox as root.
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", folder.path("profile").display()));
    browser.arg(format!("file://{}", folder.path(file).display()));
    String::from_utf8(browser.output().unwrap().stdout).unwrap()
}

#[test]
#[cfg(unix)]
#[ignore = "needs chromium"]
fn the_page_and_its_plots_load_in_a_browser() {
    let folder = Folder::with_stored_results();
    folder.run("report v1 --out v1").exits(0);
    let page = load(&folder, "v1/index.html");
    let plots = folder.read("v1/README.md").matches(".svg)").count();
    // Each is there twice: for a wide screen, and for a phone.
    assert!(plots > 0 && page.matches("<svg ").count() == 2 * plots);
    assert!(page.contains("<th scope=\"row\">&lt;b&gt;x&lt;/b&gt;</th>"));
    // No name has become markup, and the page runs and fetches nothing.
    for markup in ["<b>", "<script", " src=", "url(", "href=\"http"] {
        assert!(!page.contains(markup), "{markup}");
    }
    let plot = load(&folder, "v1/queens-time.svg");
    assert!(plot.contains(">50%_é</text>") && !plot.contains("parsererror"));
}

#[test]
#[cfg(unix)]
#[ignore = "needs chromium"]
fn no_table_is_cut_off_in_a_window_of_1280_pixels() {
    let mut samples =
        String::from("workload,case,n,solver,scheduler,threads,cutoff,simd,seconds,status\n");
    for n in 4..=24 {
        for seconds in [1.00, 1.01, 1.02].map(|factor| factor * 4f64.powi(n - 18)) {
            samples += &format!("queens,{n},{n},array,serial,1,,,{},ok\n", 1000.0 * seconds);
            samples += &format!("queens,{n},{n},color-split,rayon-join,16,10,,{seconds},ok\n");
        }
    }
    let folder = Folder::new();
    folder.write("samples.csv", samples);
    let probe = "<script>
        const boxes = [document.documentElement, ...document.querySelectorAll('.scroll')];
        document.title = 'cut off: ' + boxes.filter(it => it.scrollWidth > it.clientWidth).length;
        </script>";
    folder.write("page.html", folder.run("report samples.csv --format html").output() + probe);
    assert!(load(&folder, "page.html").contains("<title>cut off: 0</title>"));
}

#[test]
#[cfg(unix)]
#[ignore = "needs chromium"]
fn a_phone_shows_each_plot_whole_and_at_nearly_its_own_size() {
    let folder = Folder::with_stored_results();
    let probe = "<script>
        const shown = [...document.querySelectorAll('svg')].filter(it => it.clientWidth > 0);
        const legible = shown.filter(it => it.clientWidth > 0.8 * it.viewBox.baseVal.width);
        const width = document.documentElement.scrollWidth;
        parent.postMessage(`${legible.length} of ${shown.length} in ${width} pixels`, '*');
        </script>";
    folder.write("page.html", folder.run("report v1 --format html").output() + probe);
    // Chromium's window cannot be as narrow as a phone, but a frame can.
    let phone = "<script>onmessage = event => document.title = event.data</script>
        <iframe src=page.html width=375 scrolling=no></iframe>";
    folder.write("phone.html", phone);
    let page = load(&folder, "phone.html");
    assert!(page.contains("<title>2 of 2 in 375 pixels</title>"), "{page}");
}
