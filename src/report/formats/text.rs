//! Plain text that fits a terminal. A table that is too wide comes in parts.

use std::iter::once;

use textwrap::{Options, WordSplitter};
use unicode_width::UnicodeWidthStr;

use crate::report::document::{Block, Entry, Table, Tone, fitting_parts};

/// The spaces between two columns.
const GAP: usize = 2;

pub(in crate::report) fn render(blocks: &[Block], width: usize) -> String {
    let block = |block: &Block| match block {
        Block::Heading(text) => Some(format!("{text}\n{}\n", "=".repeat(text.width().min(width)))),
        Block::Text(text) => Some(wrap(text, "", width)),
        Block::List(items) => Some(items.iter().map(|item| wrap(item, "  ", width)).collect()),
        Block::Table(it) => Some(table(it, width)),
        // Only pages have these.
        Block::Answers(_) | Block::Contents | Block::Glossary(_) | Block::Plot(_) => None,
    };
    blocks.iter().filter_map(block).collect::<Vec<_>>().join("\n")
}

/// The table in parts of at most `room` columns of text. An aside goes under its entry.
fn table(table: &Table, room: usize) -> String {
    let marked = |entry: &Entry| match entry.tone {
        Tone::Best => format!("*{}", entry.text),
        _ => entry.text.clone(),
    };
    let mut widths = table.widths(str::width);
    for (column, entry) in table.rows.iter().flat_map(|row| row.iter().enumerate()) {
        let width = if table.is_prose(column) { 0 } else { marked(entry).width() };
        widths[column] = widths[column].max(width);
    }
    // Long labels get a line of their own, if they would leave no room for a figure.
    let widest_figure = widths[1..].iter().max().map_or(0, |width| width + GAP);
    widths[0] = widths[0].min(room.saturating_sub(widest_figure));

    let mut text = wrap(&table.title, "", room);
    for part in fitting_parts(&widths, GAP, room) {
        // One line of the part, from the text of each column.
        let line = |field: &dyn Fn(usize) -> String| {
            let label = field(0);
            let mut line = match widths[0].checked_sub(label.width()) {
                Some(padding) => label + &" ".repeat(padding),
                None => wrap(&label, "  ", room) + &" ".repeat(widths[0]),
            };
            for column in part.clone() {
                let field = field(column);
                let padding =
                    if table.is_prose(column) { 0 } else { widths[column] - field.width() };
                line += &(" ".repeat(GAP + padding) + &field);
            }
            line.trim_end().to_owned() + "\n"
        };
        text += "\n";
        text += &line(&|column| table.header[column].clone());
        text += &line(&|column| "-".repeat(widths[column]));
        for row in &table.rows {
            text += &line(&|column| marked(&row[column]));
            if once(0).chain(part.clone()).any(|column| !row[column].aside.is_empty()) {
                text += &line(&|column| row[column].aside.clone());
            }
        }
    }
    text.extend(table.full_legend("*").map(|legend| format!("\n{}", wrap(&legend, "", room))));
    text
}

/// Breaks between words, and starts the later lines with `indent`.
fn wrap(text: &str, indent: &str, room: usize) -> String {
    let options = Options::new(room).subsequent_indent(indent).break_words(false);
    textwrap::fill(text, options.word_splitter(WordSplitter::NoHyphenation)) + "\n"
}
