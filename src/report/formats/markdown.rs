//! Markdown, with GitHub's tables.

use crate::report::document::{Block, Entry, Glossary, Table, Tone};

pub(in crate::report) fn render(blocks: &[Block]) -> String {
    let item = |item: &String| format!("- {}\n", escape(item));
    let block = |block: &Block| match block {
        Block::Heading(text) => Some(format!("## {}\n", escape(text))),
        Block::Text(text) => Some(escape(text) + "\n"),
        Block::List(items) | Block::Answers(items) => Some(items.iter().map(item).collect()),
        // Viewers of Markdown make their own outline, and differ in how they name anchors.
        Block::Contents => None,
        Block::Glossary(it) => Some(glossary(it)),
        Block::Table(it) => Some(table(it)),
        Block::Plot(plot) => Some(format!("![{}]({})\n", escape(&plot.title), plot.file_name)),
    };
    blocks.iter().filter_map(block).collect::<Vec<_>>().join("\n")
}

fn glossary(Glossary { title, entries }: &Glossary) -> String {
    let lines =
        entries.iter().map(|(name, text)| format!("- **{}**: {}\n", escape(name), escape(text)));
    format!("### {}\n\n{}", escape(title), String::from_iter(lines))
}

fn table(table: &Table) -> String {
    let line = |fields: Vec<String>| format!("| {} |\n", fields.join(" | "));
    let alignment = |column| if table.is_prose(column) { ":--" } else { "--:" }.to_owned();
    let mut text = format!("### {}\n\n", escape(&table.title));
    text += &line(table.header.iter().map(|name| escape(name)).collect());
    text += &line((0..table.header.len()).map(alignment).collect());
    text.extend(table.rows.iter().map(|row| line(row.iter().map(entry).collect())));
    text.extend(table.full_legend("Bold").map(|legend| format!("\n{}\n", escape(&legend))));
    text
}

fn entry(entry: &Entry) -> String {
    let text = match entry.tone {
        Tone::Plain => escape(&entry.text),
        Tone::Best => format!("**{}**", escape(&entry.text)),
        Tone::Bad => format!("*{}*", escape(&entry.text)),
    };
    if entry.aside.is_empty() { text } else { format!("{text} ({})", escape(&entry.aside)) }
}

/// Spells `text` so that none of it becomes markup, HTML, mathematics or a column break.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => {
                escaped.extend(['\\', character]);
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
