//! LaTeX with booktabs tables, for any engine: a whole document, or a fragment of one.

use std::iter::once;
use std::ops::Range;

use crate::report::document::{Block, Entry, Table, Tone, fitting_parts};

const PREAMBLE: &str = r"\documentclass{article}
\usepackage[a4paper,margin=2cm]{geometry}
\usepackage{iftex}
\ifPDFTeX % XeLaTeX and LuaLaTeX have Unicode fonts, which these would replace.
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\fi
\usepackage{booktabs}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
";
/// About how many characters fit across the page.
const PAGE_WIDTH: usize = 100;
/// About how many characters fit between two columns.
const GAP: usize = 3;
/// A longer table comes in parts, since a `tabular` cannot break across pages.
const MOST_ROWS: usize = 24;

pub(in crate::report) fn render(blocks: &[Block]) -> String {
    document(&body(blocks), false)
}

/// `body` as a whole document. Only one that `has_plot` needs pgfplots.
pub(in crate::report) fn document(body: &str, has_plot: bool) -> String {
    let plots = if has_plot { "\\usepackage{pgfplots}\n\\pgfplotsset{compat=1.16}\n" } else { "" };
    format!(
        "{PREAMBLE}{plots}\\begin{{document}}\n\\small\\raggedright\n\n{body}\n\\end{{document}}\n"
    )
}

/// One bare `tabular`, to `\input` into the author's own float. Its title and legend are a comment
/// from which to write the caption.
pub(in crate::report) fn fragment(table: &Table) -> String {
    let needs = r"% Needs \usepackage{booktabs} and, with pdfLaTeX, \usepackage[T1]{fontenc}.";
    let caption = once(table.title.clone()).chain(table.full_legend("Bold"));
    let comments = String::from_iter(caption.map(|line| format!("% {}\n", escape(&line))));
    format!("{needs}\n{comments}{}", tabular(table, 1..table.header.len(), &table.rows))
}

fn body(blocks: &[Block]) -> String {
    let item = |item: &String| format!("\\item {}\n", escape(item));
    let block = |block: &Block| match block {
        Block::Heading(text) => Some(format!("\\section*{{{}}}\n", escape(text))),
        Block::Text(text) => Some(escape(text) + "\n"),
        Block::List(items) => Some(format!(
            "\\begin{{itemize}}\n{}\\end{{itemize}}\n",
            items.iter().map(item).collect::<String>()
        )),
        Block::Table(it) => Some(table(it)),
        // Only pages have these.
        Block::Answers(_) | Block::Contents | Block::Glossary(_) | Block::Plot(_) => None,
    };
    blocks.iter().filter_map(block).collect::<Vec<_>>().join("\n")
}

/// A `tabular` for each part that fits a page.
fn table(table: &Table) -> String {
    let mut text = format!("\\subsection*{{{}}}\n", escape(&table.title));
    for part in fitting_parts(&table.widths(|text| text.chars().count()), GAP, PAGE_WIDTH) {
        text.extend(table.rows.chunks(MOST_ROWS).map(|rows| tabular(table, part.clone(), rows)));
    }
    text + &table.full_legend("Bold").map(|legend| escape(&legend) + "\n").unwrap_or_default()
}

/// The labels and the columns `part` of some `rows`. An aside goes on a line under its entry.
fn tabular(table: &Table, part: Range<usize>, rows: &[Vec<Entry>]) -> String {
    let columns = || once(0).chain(part.clone());
    let line = |field: &dyn Fn(usize) -> String| {
        columns().map(field).collect::<Vec<_>>().join(" & ") + " \\\\\n"
    };
    let kind = |column| if table.is_prose(column) { r"p{0.3\linewidth}" } else { "r" };
    let kinds = String::from_iter(part.clone().map(kind));
    let mut text = format!("\\begin{{tabular}}{{l{kinds}}}\n\\toprule\n");
    text += &line(&|column| escape(&table.header[column]));
    text += "\\midrule\n";
    for row in rows {
        text += &line(&|column| entry(&row[column]));
        if columns().any(|column| !row[column].aside.is_empty()) {
            text += &line(&|column| escape(&row[column].aside));
        }
    }
    text + "\\bottomrule\n\\end{tabular}\n\n"
}

fn entry(entry: &Entry) -> String {
    match entry.tone {
        Tone::Plain => escape(&entry.text),
        Tone::Best => format!("\\textbf{{{}}}", escape(&entry.text)),
        Tone::Bad => format!("\\emph{{{}}}", escape(&entry.text)),
    }
}

/// Spells `text` so that LaTeX prints it as it is.
pub(in crate::report) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        // Such pairs would merge into a dash or a quotation mark.
        if "-,'`".contains(character) && escaped.ends_with([character, '!', '?']) {
            escaped += "{}";
        }
        match character {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            // At the start of a row, these would be arguments of the line break before.
            '[' | ']' | '*' => escaped.extend(['{', character, '}']),
            '(' if escaped.is_empty() => escaped += "{(}",
            '\\' => escaped += r"\textbackslash{}",
            '~' => escaped += r"\textasciitilde{}",
            '^' => escaped += r"\textasciicircum{}",
            '<' => escaped += r"\textless{}",
            '>' => escaped += r"\textgreater{}",
            '|' => escaped += r"\textbar{}",
            'µ' => escaped += r"$\mu$",
            '±' => escaped += r"$\pm$",
            '×' => escaped += r"$\times$",
            '≥' => escaped += r"$\geq$",
            '≤' => escaped += r"$\leq$",
            '†' => escaped += r"$^\dagger$",
            '÷' => escaped += r"$\div$",
            // The letters of the range below that the T1 encoding lacks.
            'Ħ' | 'ħ' | 'ĸ' | 'Ŀ' | 'ŀ' | 'ŉ' | 'Ŧ' | 'ŧ' => {
                escaped += &code_point(character)
            }
            ' '..='~' | 'À'..='ž' => escaped.push(character),
            _ => escaped += &code_point(character),
        }
    }
    escaped
}

/// Stands for a character that pdfLaTeX's fonts lack, and at which it would stop.
fn code_point(character: char) -> String {
    format!("{{[}}U+{:04X}{{]}}", u32::from(character))
}
