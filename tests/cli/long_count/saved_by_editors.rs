//! Journals that have been through an editor, as after deleting a wrong line.

use std::fs;

use super::support::Q15;
use crate::driver::Folder;

/// A folder with the whole journal `whole`, and the text of its first five lines.
fn with_first_lines() -> (Folder, String) {
    let folder = Folder::new();
    folder.run("count 15 --journal whole").prints(Q15);
    let text = folder.read("whole").split_inclusive('\n').take(5).collect();
    (folder, text)
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let (folder, text) = with_first_lines();
    let crlf = text.replace('\n', "\r\n");
    for saved in [format!("\u{feff}{text}"), format!("\u{feff}{crlf}"), crlf] {
        folder.write("j", format!("{saved}piece 1"));
        assert_eq!(folder.run("journal status j --json").json()["pieces_done"], 3);
        folder.run("count 15 --journal j").prints(Q15).says("has 3 of").never_says("damaged");
        assert!(folder.read("j").starts_with(&saved));
        assert_eq!(folder.records("j"), folder.records("whole"));
        folder.write("joined", folder.read("j").repeat(2));
        folder.run("journal merge j joined").prints(Q15).never_says("warning");
    }
}

#[test]
fn an_empty_file_with_a_byte_order_mark_is_empty() {
    let folder = Folder::new();
    folder.write("j", "\u{feff}");
    folder.run("count 15 --journal j").prints(Q15);
    folder.run("journal merge j").prints(Q15).never_says("warning");
}

#[test]
fn utf16_is_read_but_not_appended_to() {
    let (folder, text) = with_first_lines();
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let saved: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect();
        folder.write("j", &saved);
        assert_eq!(folder.run("journal status j --json").json()["pieces_done"], 3);
        folder.run("count 15 --journal j").fails(2).says("j: this is not UTF-8");
        assert_eq!(fs::read(folder.path("j")).unwrap(), saved);
    }
}

#[test]
fn bare_carriage_returns_are_not_taken_for_an_unfinished_header() {
    let (folder, text) = with_first_lines();
    let saved = text.replace('\n', "\r");
    folder.write("j", &saved);
    folder.run("count 15 --journal j").fails(2).says("header is damaged");
    assert_eq!(folder.read("j"), saved);
}
