//! One self-contained page: no script, and nothing to fetch.

use crate::report::document::{Block, Entry, Table, Tone};

/// All that comes before the body, with the style sheet.
const HEAD: &str = include_str!("head.html");

pub(in crate::report) fn render(blocks: &[Block]) -> String {
    let item = |item: &String| format!("<li>{}</li>\n", escape(item));
    let block = |block: &Block| match block {
        Block::Heading(text) => format!("<h2>{}</h2>\n", escape(text)),
        Block::Text(text) => format!("<p>{}</p>\n", escape(text)),
        Block::List(items) => {
            format!("<ul>\n{}</ul>\n", items.iter().map(item).collect::<String>())
        }
        Block::Table(it) => table(it),
        Block::Plot(plot) => format!("<figure>\n{}</figure>\n", plot.svg),
    };
    let body: String = blocks.iter().map(block).collect();
    format!("{HEAD}<body>\n<main>\n<h1>Queenside results</h1>\n{body}</main>\n</body>\n</html>\n")
}

fn table(table: &Table) -> String {
    let heading = |name: &String| format!("<th scope=\"col\">{}</th>", escape(name));
    let row = |row: &Vec<Entry>| {
        let figures: String = row[1..].iter().map(entry).collect();
        format!("<tr><th scope=\"row\">{}</th>{figures}</tr>\n", escape(&row[0].text))
    };
    format!(
        "<h3>{}</h3>\n<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>{}</tr></thead>\n\
         <tbody>\n{}</tbody>\n</table></div>\n<p class=\"legend\">{}</p>\n",
        escape(&table.title),
        table.header.iter().map(heading).collect::<String>(),
        table.rows.iter().map(row).collect::<String>(),
        escape(&table.full_legend("Bold")),
    )
}

fn entry(entry: &Entry) -> String {
    let class = match entry.tone {
        Tone::Plain => "",
        Tone::Best => " class=\"best\"",
        Tone::Bad => " class=\"bad\"",
    };
    let aside = match entry.aside.as_str() {
        "" => String::new(),
        aside => format!(" <small>{}</small>", escape(aside)),
    };
    format!("<td{class}>{}{aside}</td>", escape(&entry.text))
}

/// Escapes for the text and the attributes of HTML and SVG.
pub(in crate::report) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
