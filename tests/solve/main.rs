//! `queenside solve` and `queenside verify`, as a user runs them.

mod completion;
mod listing;
mod one;
mod verify;

use std::io::Write;

use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::NamedTempFile;

struct Ran {
    code: i32,
    out: String,
    err: String,
}

/// Runs `queenside` with `arguments`, split as a shell would, and `input` on standard input.
fn run(arguments: &str, input: &str) -> Ran {
    let mut command = cargo_bin_cmd!("queenside");
    let output =
        command.args(shlex::split(arguments).unwrap()).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

/// The output of a command that must succeed.
#[track_caller]
fn output(arguments: &str, input: &str) -> String {
    let ran = run(arguments, input);
    assert_eq!(ran.code, 0, "{arguments}: {}{}", ran.out, ran.err);
    ran.out
}

/// Asserts that a command ends with `code`, prints no result, and says `message`.
#[track_caller]
fn refused(arguments: &str, input: &str, code: i32, message: &str) {
    let ran = run(arguments, input);
    assert_eq!((ran.code, ran.out.as_str()), (code, ""), "{arguments}: {}", ran.err);
    assert!(ran.err.contains(message), "{arguments}: {}", ran.err);
}

fn file(text: &str) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file
}

/// The rows of a tab-separated table, without its header.
fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}
