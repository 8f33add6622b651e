//! Finding the comment of a line.
//!
//! A comment begins with `$`, `%`, `//` or `#`. But `#` is also a blocked square, so it begins a
//! comment only where the line stops looking like a row of a grid:
//!
//! ```text
//! # . Q .            a row
//! # . Q .  # top     a row and a comment
//! # my board         a comment
//! # . Z .            a row with a typing error, which the grid's parser will report
//! ```

use super::characters::{is_cell, is_separator};

/// The byte at which the comment of `line` starts, or else its length.
pub(super) fn comment_start(line: &str) -> usize {
    // The fence of a Markdown code block.
    if line.starts_with("```") {
        return 0;
    }
    let starts_word = |at: usize| line[..at].chars().next_back().is_none_or(char::is_whitespace);
    let marker = line.bytes().enumerate().position(|(at, byte)| {
        matches!(byte, b'$' | b'%')
            || byte == b'/' && line[at..].starts_with("//") && starts_word(at)
    });
    let line = &line[..marker.unwrap_or(line.len())];

    let Some(first_hash) = line.find('#') else { return line.len() };
    let mut non_cells = line.match_indices(|c| !is_cell(c) && !is_separator(c)).map(|(at, _)| at);
    let Some(first_non_cell) = non_cells.next() else {
        return if line.trim() == "#" { first_hash } else { line.len() };
    };
    if first_non_cell < first_hash {
        return first_hash;
    }
    let mut hashes = line[..first_non_cell].rmatch_indices('#').map(|(at, _)| at);
    let hash = hashes.find(|&at| starts_word(at)).unwrap_or(line.len());
    let is_mistyped_row = non_cells.next().is_none()
        && line[hash..].contains(|c| is_cell(c) && c != '#')
        && has_shape_of_row(line);
    if is_mistyped_row { line.len() } else { hash }
}

/// Four or more characters, spaced evenly or not at all, and no digit: `# . Z .`, but not `# Q4`.
fn has_shape_of_row(line: &str) -> bool {
    let words = line.split(is_separator).filter(|word| !word.is_empty());
    let count = words.clone().count();
    let width = words.flat_map(str::chars).count();
    width >= 4 && (count == 1 || count == width) && !line.contains(|c: char| c.is_ascii_digit())
}
