//! The memory bound, with the million records of N = 29.

use std::fmt::Write;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Child;

use crate::driver::{Folder, wait_until};

const HEADER: &str =
    "queenside-journal 1 n=29 solver=color-split decomposition=color-split-1 pieces=997550";
/// The least bound, in mebibytes, with which N = 29 can be counted at all.
const BOUND: u64 = 69;

/// A folder with a made-up journal `j`, which lacks every thousandth piece.
pub fn with_nearly_full_journal() -> Folder {
    let header_checksum = crc32fast::hash(HEADER.as_bytes());
    let mut journal = format!("{HEADER} {header_checksum:08x}\n");
    for piece in (0..997_550).filter(|piece| piece % 1000 != 0) {
        let text = format!("piece {piece} 96 600000000 node{} avx2 0.1.0", piece % 100);
        let mut checksum = crc32fast::Hasher::new_with_initial(header_checksum);
        checksum.update(text.as_bytes());
        writeln!(journal, "{text} {:08x}", checksum.finalize()).unwrap();
    }
    let folder = Folder::new();
    folder.write("j", journal);
    folder
}

/// A number from the status of a running process.
fn status_field(process: u32, name: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(name)).expect("the process runs");
    line.split_whitespace().next().unwrap().parse().unwrap()
}

/// The most memory that a running process has had so far.
pub fn peak_mebibytes(process: u32) -> u64 {
    status_field(process, "VmHWM:").div_ceil(1024)
}

/// Reads the standard error of `child` up to a line that holds `text`.
pub fn wait_for_note(mut child: Child, text: &str) -> Child {
    let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(text)), "it never said '{text}'");
    child
}

/// Ends a command once it has read its journals, and asserts that it kept to [`BOUND`].
fn assert_keeps_to_bound(folder: &Folder, line: &str) {
    // The warning that only one thread fits comes as the counting begins.
    let child = folder.start(&format!("{line} --threads 2 --memory {BOUND}M --timeout 10min"));
    let mut child = wait_for_note(child, "has room for 1 of 2 threads");
    let peak = peak_mebibytes(child.id());
    // The threads need the memory that the records had.
    wait_until(|| status_field(child.id(), "VmRSS:") < 1024 * BOUND / 2);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(peak <= BOUND, "{line}: {peak}");
}

#[test]
fn a_nearly_full_journal_fits_the_least_bound() {
    let folder = with_nearly_full_journal();
    assert_keeps_to_bound(&folder, "count 29 --journal j");
    assert_keeps_to_bound(&folder, "count 29 --journal j --shard 1/3");
    assert_keeps_to_bound(&folder, "journal audit j --piece 1");
}

#[test]
fn records_that_do_not_fit_are_refused() {
    let folder = with_nearly_full_journal();
    folder.run("journal audit j --memory 30M").fails(2).says("30M is too small to read j");
    folder.run("journal audit j --memory 69M --sample all").fails(2).says("least that would do");
}

#[test]
fn a_very_long_line_is_only_a_damaged_one() {
    let folder = Folder::new();
    folder.run("count 8 --journal j").prints("92");
    folder.write("j", folder.read("j") + &"x".repeat(1 << 20) + "\n" + &folder.read("j"));
    let json = folder.run("journal status j --json").json();
    assert_eq!(json["files"][0]["damaged_lines"].as_array().unwrap().len(), 1);
}
