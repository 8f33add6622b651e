//! Reading boards. `tests/data/boards/README.md` describes the tables.

use oorandom::Rand32;
use queenside::queens::{Completion, Puzzle, Square};
use queenside::{Error, Selection, Workload};

use crate::driver::{Folder, feed, run};
use crate::support::tsv_rows;

const BOARDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/boards");

/// The bytes that a table's input stands for.
fn unescape(input: &str) -> Vec<u8> {
    let text = input.replace("\\n", "\n").replace("\\t", "\t").replace("\\0", "\0");
    text.split("\\?").map(str::as_bytes).collect::<Vec<_>>().join(&0xb7)
}

/// The puzzle in a file with these bytes, as `bench completion` reads it.
fn read(folder: &Folder, bytes: impl AsRef<[u8]>) -> Result<Puzzle, Error> {
    folder.write("puzzle", bytes);
    let mut selection = Selection::default();
    selection.puzzles = vec![folder.path("puzzle")];
    Completion::default().cases(&selection)?[0].load()
}

/// Each notation of the solution `2 4 1 3`, as people and programs save it.
fn saved_solutions() -> Vec<Vec<u8>> {
    let mut saved = Vec::new();
    for row in tsv_rows("tests/data/boards/notations.tsv") {
        let text = String::from_utf8(unescape(&row[0])).unwrap();
        let with_mark = format!("\u{feff}{text}\n");
        saved.push(with_mark.encode_utf16().flat_map(u16::to_le_bytes).collect());
        saved.push(with_mark.encode_utf16().flat_map(u16::to_be_bytes).collect());
        let texts = [
            with_mark,
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace(' ', "\t"),
            text.replace('\n', "\n\n") + "\n \n",
            text.to_uppercase(),
            text.to_lowercase(),
            format!("My 4 queens (a test)\n{text}"),
            format!("```text\n{text}\n```"),
            format!("N = 4 queens\n\n{text}"),
            format!("# 4x4 board, x marks a hole\n#\n########\n{text}\n// the end"),
            text.replace('\n', " # a note\n") + " % another",
            text.replace('\n', "\n$ a note\n"),
            text.lines().map(|line| format!("{},\n", line.trim_end_matches(','))).collect(),
            text,
        ];
        saved.extend(texts.map(String::into_bytes));
    }
    saved
}

#[test]
fn files_as_people_write_them_are_read_rightly_or_refused() {
    for row in tsv_rows("tests/data/boards/expected.tsv") {
        let [file, command, exits, output] = &row[..] else { panic!("{row:?}") };
        let run = run(&format!("{command} '{BOARDS}/{file}'"));
        assert!(exits.contains(&run.code.unwrap().to_string()), "{run:?}");
        match run.code {
            Some(0) => assert!(run.out.trim_end().ends_with(output), "{run:?}"),
            Some(1) => _ = run.shows("invalid: line"),
            _ => _ = run.says(": line "),
        }
    }
}

#[test]
fn each_case_has_its_result() {
    for row in tsv_rows("tests/data/boards/cases.tsv") {
        let [command, input, exit, text] = &row[..] else { panic!("{row:?}") };
        let run = feed(command, unescape(input));
        let has_text = match text.parse::<u64>() {
            Ok(_) => run.out.trim_end() == text,
            Err(_) => run.out.contains(text) || run.err.contains(text),
        };
        assert!(run.code == exit.parse().ok() && has_text, "{row:?}: {run:?}");
    }
}

#[test]
fn every_notation_reads_alike_however_it_is_saved() {
    let folder = Folder::new();
    let expected = [(0, 1), (1, 3), (2, 0), (3, 2)].map(|(row, column)| Square::new(row, column));
    for bytes in saved_solutions() {
        let puzzle = read(&folder, &bytes);
        let is_right = puzzle.as_ref().is_ok_and(|puzzle| puzzle.queens().eq(expected));
        assert!(is_right, "{}: {puzzle:?}", bytes.escape_ascii());
    }
}

#[test]
fn mutated_files_never_panic() {
    const INSERTS: &str =
        "\n|\r| |,|[|]|(|{|#|$|/|//|=|:|Q|·|é|-|0|-1|99999|4294967295|zzzzzzzz9|n = |case1\n";
    let inserts: Vec<_> = INSERTS.split('|').chain(["|", "", "", "", ""]).collect();
    let folder = Folder::new();
    let seeds = saved_solutions();
    let mut random = Rand32::new(1);
    let mut draw = |bound: usize| random.rand_range(0..bound as u32) as usize;
    for turn in 0..4000 {
        let mut bytes = seeds[draw(seeds.len())].clone();
        for _ in 0..=draw(4) {
            let start = draw(bytes.len() + 1);
            let end = bytes.len().min(start + draw(3));
            let insert = match draw(8) {
                0 => vec![draw(256) as u8],
                1 => seeds[draw(seeds.len())].clone(),
                _ => inserts[draw(inserts.len())].into(),
            };
            bytes.splice(start..end, insert);
        }
        if let Err(error) = read(&folder, &bytes) {
            let text = error.to_string();
            assert!(text.contains(", column ") || text.ends_with("no board"), "{text}");
        }
        // A process is slow to start, so `verify` gets only some.
        if turn % 100 == 0 {
            assert!(
                matches!(folder.run("verify puzzle").code, Some(0..=2)),
                "{}",
                bytes.escape_ascii()
            );
        }
    }
}

#[test]
fn every_text_format_reads_back() {
    for size in [1, 4, 5, 8, 9, 10, 11, 26, 27, 100, 500] {
        for format in ["grid", "columns", "columns --base 0", "algebraic", "fen"] {
            let solution = run(&format!("solve {size} --seed 3 --format {format}")).output();
            assert_eq!(feed("verify -", solution).prints(&format!("valid: N = {size}")).err, "");
        }
    }
}

#[test]
fn a_piece_letter_gives_way_to_a_file() {
    let folder = Folder::new();
    for (size, square, column) in [(442, "Qd5", 3), (443, "qa5", 442), (500, "Qd5", 445)] {
        for text in [format!("n={size}\n{square}"), format!("{size}\n{square}")] {
            assert!(read(&folder, text).unwrap().queens().eq([Square::new(size - 5, column)]));
        }
    }
}

#[test]
fn a_vertical_list_may_begin_like_a_matrix() {
    let folder = Folder::new();
    for start in [&[3, 100][..], &[100, 110], &[10, 11], &[3, 100, 110, 101], &[100, 110, 101]] {
        let rest = (1..=120).filter(|column| !start.contains(column));
        let columns: Vec<u32> = start.iter().copied().chain(rest).collect();
        let lines: Vec<_> = columns.iter().map(u32::to_string).collect();
        let puzzle = read(&folder, lines.join("\n")).unwrap();
        assert!(puzzle.queens().map(|queen| queen.column + 1).eq(columns), "{start:?}");
    }
}
