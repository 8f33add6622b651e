//! Positions on standard input, one on each line.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::process::Stdio;

use super::positions::NO_MOVES;
use crate::driver::{Folder, Run, feed};

#[test]
fn bad_lines_are_reported_by_number_and_answered_with_a_placeholder() {
    // Lines 1 and 5 are good. Between them: a wrong one, a huge one, and one that is not UTF-8.
    let long = format!("start{}x", " ".repeat(100_000));
    let mut input = format!("{NO_MOVES}\r\nx\n{long}\n").into_bytes();
    input.extend(b"\xff\xfe\n");
    input.extend(NO_MOVES.bytes());
    let run = feed("network moves -", input);
    assert_eq!(run.exits(2).out, "-\nerror\nerror\nerror\n-\n");
    run.says("line 2:").says("line 3:").says("3 of 5");
    run.says("line 4: this is not UTF-8 text; save the file as UTF-8");
}

#[test]
fn a_long_line_that_is_cut_inside_a_character_is_not_blamed_on_its_encoding() {
    feed("network moves -", "♛".repeat(1000)).exits(2).says("line 1:").never_says("UTF-8");
}

#[test]
fn blank_lines_are_skipped_but_keep_their_numbers() {
    feed("network moves -", format!("\n{NO_MOVES}\n \t\r\n{NO_MOVES}\n\n")).prints("-\n-");
    feed("network moves -", "\n\nx\n").exits(2).says("line 3:").says("1 of 1");
}

#[test]
fn a_byte_order_mark_chooses_the_encoding() {
    let text = format!("\u{feff}{NO_MOVES}\r\n{NO_MOVES}\r\n");
    let utf16 = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    for file in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), Vec::from(text.as_str())] {
        feed("network moves -", &file).prints("-\n-");
        // As from `cat file file`.
        feed("network moves -", file.repeat(2)).prints("-\n-\n-\n-");
    }
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let folder = Folder::new();
    let mut child = folder.command("network moves -").stdin(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut ask = |lines: &str| {
        child.stdin.as_ref().unwrap().write_all(lines.as_bytes()).unwrap();
        answers.next().unwrap().unwrap()
    };
    // This first line is shorter than a byte order mark.
    assert_eq!(ask("x\n"), "error");
    assert_eq!(ask(&format!("{NO_MOVES}\n")), "-");
    assert_eq!(ask(&format!("{NO_MOVES}\n\n")), "-");
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn a_closed_pipe_does_not_hide_a_bad_line() {
    let folder = Folder::new();
    for command in ["moves -", "status -", "best - --depth 1"] {
        for (input, code) in [("start\n", 0), ("x\nstart\n", 2)] {
            folder.write("positions.txt", input);
            let positions = File::open(folder.path("positions.txt")).unwrap();
            let (reader, writer) = io::pipe().unwrap();
            drop(reader);
            let mut command = folder.command(&format!("network {command}"));
            Run::wait_for(command.stdin(positions).stdout(writer).spawn().unwrap()).exits(code);
        }
    }
}
