//! One self-contained page, or a fragment of one: no script, and nothing to fetch.

use std::iter::once;

use unicode_width::UnicodeWidthStr;

use crate::report::document::{Block, Entry, Glossary, Plot, Table, Tone, fitting_parts};
use crate::report::units::MARGIN_SIGN;

/// All that comes before the body, with the style sheet.
const HEAD: &str = include_str!("head.html");
/// About how many digits fit across the page in a window of 1280 pixels, in a wide font.
const PAGE_WIDTH: usize = 146;
/// About how many fit between two columns.
const GAP: usize = 2;

pub(in crate::report) fn render(blocks: &[Block]) -> String {
    let mut body = String::new();
    for (index, it) in blocks.iter().enumerate() {
        let id = format!(" id=\"part-{index}\"");
        match it {
            Block::Contents => body += &contents(blocks),
            // The style sheet shows the one that suits the screen.
            Block::Plot(Plot { svg, narrow_svg, .. }) => {
                body += &format!("<figure{id}>\n{svg}{narrow_svg}</figure>\n");
            }
            _ => body += &block(it, &id),
        }
    }
    format!("{HEAD}<body>\n<main>\n<h1>Queenside results</h1>\n{body}</main>\n</body>\n</html>\n")
}

/// To paste into another page. It has no ids, which might clash with that page's, and so no
/// list of contents.
pub(in crate::report) fn fragment(blocks: &[Block]) -> String {
    blocks.iter().map(|it| block(it, "")).collect()
}

/// `id` is the attribute by which the contents link to the block, or empty.
fn block(block: &Block, id: &str) -> String {
    let items =
        |items: &[String]| String::from_iter(items.iter().map(|it| element("li", it) + "\n"));
    match block {
        Block::Heading(text) => format!("<h2{id}>{}</h2>\n", escape(text)),
        Block::Text(text) => element("p", text) + "\n",
        Block::List(lines) => format!("<ul>\n{}</ul>\n", items(lines)),
        Block::Answers(lines) => format!("<ul class=\"answers\">\n{}</ul>\n", items(lines)),
        Block::Contents => String::new(),
        Block::Glossary(Glossary { title, entries }) => {
            let lines = entries
                .iter()
                .map(|(name, text)| element("dt", name) + &element("dd", text) + "\n");
            format!("<h3{id}>{}</h3>\n<dl>\n{}</dl>\n", escape(title), String::from_iter(lines))
        }
        Block::Table(it) => format!("<h3{id}>{}</h3>\n{}", escape(&it.title), table(it)),
        Block::Plot(plot) => {
            format!("<figure{id}>\n{}</figure>\n", plot.svg)
        }
    }
}

/// A line for each heading, with a link to each table and plot under it.
fn contents(blocks: &[Block]) -> String {
    let mut lines = String::new();
    let mut heading = "";
    for (index, block) in blocks.iter().enumerate() {
        let link = |title: &str| format!("<a href=\"#part-{index}\">{}</a>", escape(title));
        let title = match block {
            Block::Heading(text) => {
                heading = text;
                lines += &format!("<dt>{}</dt>\n<dd>\n", link(text));
                continue;
            }
            Block::Table(Table { title, .. }) | Block::Glossary(Glossary { title, .. }) => {
                title.clone()
            }
            // A plot's title begins with its workload, since the picture may travel alone.
            Block::Plot(plot) => {
                let rest = plot.title.strip_prefix(heading).unwrap_or(&plot.title);
                format!("Plot{rest}")
            }
            _ => continue,
        };
        lines += &(link(&title) + "\n");
    }
    format!("<nav>\n<h2>Contents</h2>\n<dl>\n{lines}</dl>\n</nav>\n")
}

/// A table that is too wide for the page gets its margins under its times. If it is still too
/// wide it comes in parts, so that the largest sizes are never out of sight.
fn table(table: &Table) -> String {
    let is_dense = fitting_parts(&table.widths(str::width), GAP, PAGE_WIDTH).len() > 1;
    let class = if table.ends_with_prose { " class=\"prose\"" } else { "" };
    let class = if is_dense { " class=\"dense\"" } else { class };
    let widths =
        table.widths(|text| if is_dense { without_margin(text).width() } else { text.width() });

    let mut html = String::new();
    for part in fitting_parts(&widths, GAP, PAGE_WIDTH) {
        html += &format!("<div class=\"scroll\" tabindex=\"0\"><table{class}>\n<thead><tr>");
        for column in once(0).chain(part.clone()) {
            html += &format!("<th scope=\"col\">{}</th>", escape(&table.header[column]));
        }
        html += "</tr></thead>\n<tbody>\n";
        for row in &table.rows {
            let figures = String::from_iter(row[part.clone()].iter().map(entry));
            html += &format!("<tr><th scope=\"row\">{}</th>{figures}</tr>\n", escape(&row[0].text));
        }
        html += "</tbody>\n</table></div>\n";
    }
    let legend = table.full_legend("Bold");
    html.extend(legend.map(|legend| format!("<p class=\"legend\">{}</p>\n", escape(&legend))));
    html
}

/// `12.3 ms` from `12.3 ms ±1.2%`.
fn without_margin(text: &str) -> &str {
    text.split_once(MARGIN_SIGN).map_or(text, |(time, _)| time)
}

fn entry(entry: &Entry) -> String {
    let (figure, margin) = entry.text.split_at(without_margin(&entry.text).len());
    // The elements keep the highlight in a fragment, which has no style sheet for the classes.
    let (class, mut html) = match entry.tone {
        Tone::Plain => ("", escape(figure)),
        Tone::Best => (" class=\"best\"", element("strong", figure)),
        Tone::Bad => (" class=\"bad\"", element("em", figure)),
    };
    let span =
        |margin: &str| if margin.is_empty() { String::new() } else { element("span", margin) };
    html += &span(margin);
    if !entry.aside.is_empty() {
        let (figure, margin) = entry.aside.split_at(without_margin(&entry.aside).len());
        html += &format!(" <small>{}{}</small>", escape(figure), span(margin));
    }
    format!("<td{class}>{html}</td>")
}

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>", escape(text))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
