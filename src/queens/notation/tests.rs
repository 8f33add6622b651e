use oorandom::Rand32;

use super::check::check;
use super::read::Reader;
use super::*;
use crate::Context;
use crate::queens::{self, Answer, Diagonal, Puzzle, Square};
use crate::text::SAVE_AS_UTF8;

/// One solution of the 4 by 4 board, in every notation.
const SOLUTIONS: [&str; 27] = [
    "2 4 1 3",
    "1,3,0,2",
    "[2, 4, 1, 3]",
    "(1; 3; 0; 2)",
    "[\n 2,\n 4,\n 1,\n 3\n]",
    "2\n4\n1\n3",
    "4\n2 4 1 3",
    "2.0 4.0 1.000e+00 3E+00",
    "q = [2, 4, 1, 3];\n----------\n==========",
    ".Q..\n...Q\nQ...\n..Q.",
    "4\n- Q - -\n- - - Q\nQ - - -\n- - Q -",
    "_Q__\n___Q\nQ___\n__Q_",
    "# Q x *\n# # # Q\nQ . . .\n. . Q #",
    "case1\n·  Q  ·  ·  \n·  ·  ·  Q  \nQ  ·  ·  ·  \n·  ·  Q  ·  \n",
    "+---+\n|.|Q|.|.|\n|.|.|.|Q|\n|Q|.|.|.|\n|.|.|Q|.|\n+---+",
    r#"[".Q..","...Q","Q...","..Q."]"#,
    "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0",
    "0100\n0001\n1000\n0010",
    "[[0,1,0,0],[0,0,0,1],[1,0,0,0],[0,0,1,0]]",
    "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]",
    "1Q2/3Q/Q3/2Q1",
    "1Q2/3Q/Q3/2Q1 w - - 0 1",
    "b4 d3 a2 c1",
    "Qa2, Qb4, Qc1, Qd3",
    "n = 4\na2\nb4\nc1\nd3",
    "letting n = 4\nletting init = [[0,1],\n[1,3],\n[2,0],\n[3,2],\n]",
    "language ESSENCE' 1.0\nletting init be [[0,1],[1,3],[2,0],[3,2]]\nletting n be 4",
];

const PUZZLES: [&str; 4] = [
    "letting n =  4\nletting blocks = [[1,1],\n[4,2],\n]",
    "n =  4\nnumdiags =  2\ndiags =  [[0, 1], [6, 0]]",
    "####\n#..Q\n----\n.x*.",
    "_ 4 _ 3",
];

/// The same text as people and programs save it.
fn variants(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let texts = [
        text.to_owned(),
        format!("\u{feff}{text}\n"),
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
    ];
    let mut variants: Vec<Vec<u8>> = texts.map(String::into_bytes).into();
    variants.push(utf16(&format!("\u{feff}{text}"), u16::to_le_bytes));
    variants.push(utf16(&format!("\u{feff}{text}"), u16::to_be_bytes));
    variants.push([b"Caf\xe9 4 \xd7 4\n8 \xf4\xe5\xf0\n# \xe9t\xe9\n", text.as_bytes()].concat());
    variants
}

fn read(bytes: impl AsRef<[u8]>, base: Option<u32>) -> Result<Puzzle, ParseError> {
    Ok(PuzzleFile::read(Reader::new(bytes.as_ref()), base)?.puzzle(None).unwrap())
}

fn build(size: u32, queens: &[(u32, u32)], blocked: &[(u32, u32)]) -> Puzzle {
    let mut puzzle = Puzzle::new(size).unwrap();
    queens.iter().for_each(|&(r, c)| _ = puzzle.add_queen(Square::new(r, c)).unwrap());
    blocked.iter().for_each(|&(r, c)| _ = puzzle.block(Square::new(r, c)).unwrap());
    puzzle
}

#[test]
fn every_notation_reads_alike_however_it_is_saved() {
    let expected = build(4, &[(0, 1), (1, 3), (2, 0), (3, 2)], &[]);
    let mut misread = Vec::new();
    for bytes in SOLUTIONS.into_iter().flat_map(variants) {
        let puzzle = read(&bytes, None);
        if !puzzle.as_ref().is_ok_and(|puzzle| puzzle.queens().eq(expected.queens())) {
            misread.push(format!("{:?}: {puzzle:?}", String::from_utf8_lossy(&bytes)));
        }
    }
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}

#[test]
fn constraints_are_read_in_their_own_base() {
    let mut diagonals = build(4, &[], &[]);
    diagonals.exclude(Diagonal::Rising(0)).unwrap().exclude(Diagonal::Falling(6)).unwrap();
    assert!(!diagonals.allows(Square::new(0, 0)) && !diagonals.allows(Square::new(3, 0)));
    let expected = [
        build(4, &[], &[(0, 0), (3, 1)]),
        diagonals,
        build(4, &[(1, 3)], &[(0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (3, 1), (3, 2)]),
        build(4, &[(1, 3), (3, 2)], &[]),
    ];
    for (text, expected) in PUZZLES.into_iter().zip(expected) {
        for bytes in variants(text) {
            assert_eq!(read(&bytes, None).unwrap(), expected, "{}", bytes.escape_ascii());
        }
    }
    assert_eq!(read("d5 b4", None).unwrap(), build(8, &[(3, 3), (4, 1)], &[]));
    assert_eq!(read("n = 30\naa1", None).unwrap(), build(30, &[(29, 26)], &[]));
}

#[test]
fn an_ambiguous_base_is_asked_for() {
    for text in ["2 _ _ 3", "0 0 2 0", "n = 8\n2 4"] {
        assert!(matches!(read(text, None), Err(ParseError::AmbiguousBase(_))), "{text}");
    }
    assert_eq!(read("2 _ _ 3", Some(0)).unwrap(), build(4, &[(0, 2), (3, 3)], &[]));
    assert_eq!(read("2 _ _ 3", Some(1)).unwrap(), build(4, &[(0, 1), (3, 2)], &[]));
    assert_eq!(read("0 0 2 0", Some(1)).unwrap(), build(4, &[(2, 1)], &[]));
}

#[test]
fn malformed_input_gets_its_line_column_and_cause() {
    for (text, expected) in [
        ("", "there is no board"),
        ("hello world", "line 1, column 1: 'hello world' is in no known notation"),
        ("····\n··Z·\n....\n....", "line 2, column 3: expected a square"),
        ("....\n# . Z .\n....\n....", "line 2, column 5: expected a square"),
        ("....\n...\n....\n....", "line 2, column 1: this row has 3 squares"),
        ("....\n....\n....", "line 1, column 1: the grid that begins here is 4 squares wide"),
        ("2 4 one 3", "line 1, column 5: expected a column number, found 'one'"),
        ("2,,1,3", "line 1, column 4: an entry is missing"),
        (",4,1,3", "line 1, column 2: an entry is missing"),
        ("2.5 4 1 3", "line 1, column 1: expected a column number"),
        ("2 -4 1 3", "line 1, column 3: expected a column number"),
        ("2 4 1 9", "entry 4 of the list, column 9, is off the 4 by 4 board"),
        ("\n  [2, 4, 1", "line 2, column 3: this bracket is never closed"),
        ("1Q2/3Q/Q4/2Q1", "line 1, column 8: this rank has 5 squares"),
        ("1Q2/3K/Q3/2Q1", "line 1, column 6: expected Q or a number"),
        ("a1 b0", "line 1, column 4: 'b0' is off the board"),
        ("n = 4\na1 e2", "line 2, column 4: e2 is off the 4 by 4 board"),
        ("a1 k2", "the size of the board is unknown"),
        ("2 4 1 3\n3 1 4 2", "line 2, column 1: a second board"),
        ("letting n = 1000000000000", "line 1, column 13: '1000000000000' is too large"),
        ("n = 100000001\ndiags = []", "the limit is 100000000"),
        ("letting n = 4\nletting blocks = [[0,1]]", "line 2, column 20: [0, 1] is off"),
        ("letting n = 4\nletting init = [[1,4]]", "init counts from 0"),
        ("letting n = 4\nletting init = [[1,2,3]]", "line 2, column 22: expected ]"),
        ("letting n = 4\nletting holes = []", "line 2, column 9: expected n, blocks"),
        ("letting init = []", "does not set n"),
        ("n = 4\nnumdiags = 2\ndiags = [[1,1]]", "line 2, column 12: numdiags is 2"),
        ("n = 4\ndiags = [[7,1]]", "no diagonal 7"),
        ("n = 4\ndiags = [[1,2]]", "0 or 1, not 2"),
        ("2 4 1\0", "line 1, column 6: a zero byte"),
    ] {
        let error = read(text, None).expect_err(text).to_string();
        assert!(error.contains(expected), "{text:?}: {error}");
    }
}

#[test]
fn a_board_in_an_old_encoding_asks_for_utf8() {
    for (text, place) in [
        ("·  Q  ·  ·\n·  ·  ·  Q", "line 1, column 1"),
        ("····\nQ···\n2 4 1 3", "line 2, column 2"),
        ("My board\n· ·\n· ·", "line 3, column 1"),
        ("2\u{a0}4\u{a0}1\u{a0}3\n3 1 4 2", "line 1, column 2"),
        ("2 · · 3", "line 1, column 3"),
        ("n = 8\nd5 é4 b4 a1", "line 2, column 4"),
        ("letting n = 4\nletting blöcks = []", "line 2, column 11"),
        ("n = 8\nblöcke = [[1,8]]", "line 2, column 3"),
        ("2\0 \x004\0", "line 1, column 2: a zero byte"),
    ] {
        let latin1: Vec<u8> = text.chars().map(|character| character as u8).collect();
        assert_eq!(read(latin1, None).unwrap_err().to_string(), format!("{place}: {SAVE_AS_UTF8}"));
    }
    assert_eq!(sizes("\u{feff}2 4 1 3\r\n\u{feff}3 1 4 2\r\n"), [Some(4), Some(4)]);
}

#[test]
fn every_text_format_reads_back() {
    let context = Context::builder().threads(1).build().unwrap();
    for size in [1, 4, 5, 8, 9, 10, 11, 26, 27, 100, 800] {
        let mut puzzle = Puzzle::new(size).unwrap();
        let answer = queens::solve(puzzle.set_seed(3), &context).unwrap();
        let Answer::Found(solution) = answer else { panic!("{size} has solutions") };
        for format in [Format::Grid, Format::Columns, Format::Algebraic, Format::Fen] {
            for base in [0, 1] {
                let mut writer = Writer { puzzle: &puzzle, out: Vec::new(), format, base };
                if base == 0 { writer.case(1, &solution) } else { writer.board(&solution) }
                    .unwrap();
                let back = read(&writer.out, None).unwrap();
                assert!(back.size() == size && back.queens().eq(solution.squares()), "{format:?}");
            }
        }
    }
}

#[test]
fn mutated_files_never_panic() {
    const INSERTS: [&str; 24] = [
        "\n",
        "\r",
        " ",
        ",",
        "[",
        "]",
        "{",
        "#",
        "$",
        "/",
        "//",
        "=",
        ":",
        "Q",
        "·",
        "é",
        "-",
        "0",
        "-1",
        "99999",
        "4294967295",
        "zzzzzzzz9",
        "n = ",
        "case1\n",
    ];
    let seeds: Vec<_> = SOLUTIONS.into_iter().chain(PUZZLES).flat_map(variants).collect();
    let mut random = Rand32::new(1);
    let mut draw = |bound: usize| random.rand_range(0..bound as u32) as usize;
    let mut accepted = 0;
    for _ in 0..40_000 {
        let mut bytes = seeds[draw(seeds.len())].clone();
        for _ in 0..=draw(4) {
            let start = draw(bytes.len() + 1);
            let end = bytes.len().min(start + draw(3));
            let insert = match draw(8) {
                0 => vec![draw(256) as u8],
                1 => seeds[draw(seeds.len())].clone(),
                2 | 3 => Vec::new(),
                _ => INSERTS[draw(INSERTS.len())].into(),
            };
            bytes.splice(start..end, insert);
        }
        match read(&bytes, [None, Some(0), Some(1)][draw(3)]) {
            Ok(_) => accepted += 1,
            Err(error) => {
                let text = error.to_string();
                assert!(text.contains(", column ") || text.ends_with("no board"), "{text}");
            }
        }
        let mut reader = Reader::new(&bytes[..]);
        while let Ok(Some(board)) = reader.next() {
            drop(check(board, None, None));
        }
    }
    assert!((1000..39_000).contains(&accepted), "{accepted}");
}

/// What `verify` says of each board: its size if it is right.
fn sizes(text: &str) -> Vec<Option<u32>> {
    let mut reader = Reader::new(text.as_bytes());
    let boards = std::iter::from_fn(|| reader.next().expect(text));
    boards.map(|board| check(board, None, None).ok().map(|solution| solution.size)).collect()
}

#[test]
fn text_beside_a_size_is_read_or_refused() {
    for line in ["queens: d5, b4", "queens = d5, b4", "Board: d5 b4", "queens = [d5, b4]"] {
        let puzzle = read(format!("n = 8\n{line}"), None).expect(line);
        assert_eq!(puzzle, build(8, &[(3, 3), (4, 1)], &[]), "{line}");
    }
    for (text, expected) in [
        ("n = 8\nblocked a1", "line 2, column 1: expected a board"),
        ("n = 8\nBoard d5 b4", "line 2, column 1: expected a board"),
        ("n = 8\nblock = [[1,8]]", "line 2, column 1: expected queens, blocks"),
        ("n = 8\nblock = [\n[1,8]\n]", "found 'block'"),
        ("8\nblock = [[1,8]]", "found 'block'"),
        ("n = 8\nblocked = [a1]", "found 'blocked'"),
        ("n = 8\nBoard holes: a1", "found 'Board holes'"),
        ("blocked a1\nn = 8", "line 1, column 1: this names a square"),
        ("k2\nn = 12", "line 1, column 1: this names a square"),
        ("d5\nn = 8", "a second board"),
    ] {
        let error = read(text, None).expect_err(text).to_string();
        assert!(error.contains(expected), "{text:?}: {error}");
    }
    assert_eq!(read("My board\nn = 8", None).unwrap(), build(8, &[], &[]));
    assert_eq!(sizes("n = 4\nx = [2, 4, 1, 3]"), [Some(4)]);
}

#[test]
fn a_board_after_a_heading_is_checked() {
    for wrong in ["1 2", "Q3/1Q2/2Q1/3Q", "a1 b2", "Q. .Q"] {
        let text = format!("Solution 1: 2 4 1 3\nSolution 2: {wrong}");
        assert_eq!(sizes(&text), [Some(4), None], "{wrong}");
    }
    let text = "Board: 4\nSolution 1: b4 d3 a2 c1\nSolution 1: 0.5 s\nTotal: 1 1";
    assert_eq!(sizes(text), [Some(4)]);
}

#[test]
fn a_piece_letter_gives_way_to_a_file() {
    for (size, square, column) in
        [(442, "Qd5", 3), (443, "qa5", 442), (500, "qd5", 445), (500, "Qd5", 445)]
    {
        for text in [format!("n={size}\n{square}"), format!("{size}\n{square}")] {
            assert_eq!(read(&text, None).unwrap(), build(size, &[(size - 5, column)], &[]));
        }
    }
}

#[test]
fn comments_and_titles_may_resemble_boards() {
    let comments = ["# Q4", "# Q(4)", "# --- 1 ---", "# 4.", "# Q?", "# x y", "# -- a --"];
    let titles = ["Board 4 x 4", "4 x 4 board", "Board: 4 × 4", "HW3", "Ex1\n---", "Q4"];
    for above in comments.into_iter().chain(titles) {
        for board in [".Q..\n...Q\nQ...\n..Q.", "2 4 1 3", "4\n2 4 1 3", "1Q2/3Q/Q3/2Q1"] {
            assert_eq!(sizes(&format!("{above}\n{board}")), [Some(4)], "{above}\n{board}");
        }
    }
    assert_eq!(sizes("a1\n2 4 1 3"), [Some(1), Some(4)]);
}

#[test]
fn a_vertical_list_may_begin_like_a_matrix() {
    for start in [&[3, 100][..], &[100, 110], &[10, 11], &[3, 100, 110, 101], &[100, 110, 101]] {
        let rest = (1..=120).filter(|column| !start.contains(column));
        let columns: Vec<u32> = start.iter().copied().chain(rest).collect();
        let lines: Vec<_> = columns.iter().map(u32::to_string).collect();
        let queens: Vec<_> = (0..).zip(columns.iter().map(|column| column - 1)).collect();
        assert_eq!(read(lines.join("\n"), None).unwrap(), build(120, &queens, &[]), "{start:?}");
    }
    for text in ["100\n100\n001", "3\n100\n100\n001"] {
        assert_eq!(read(text, None).unwrap(), build(3, &[(0, 0), (1, 0), (2, 2)], &[]));
    }
}
