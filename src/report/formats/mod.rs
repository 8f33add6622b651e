//! The formats for people, a file each. Each escapes all the text that it is given.

mod html;
mod latex;
mod markdown;
mod text;

pub(super) use html::{escape as escape_xml, render as html};
pub(super) use latex::render as latex;
pub(super) use markdown::render as markdown;
pub(super) use text::render as text;

use super::document::Table;

/// The table's legend, and what the format's `mark` for a winner means.
fn legend(table: &Table, mark: &str) -> String {
    if table.has_winner() {
        format!("{} {mark} marks the fastest, where no interval overlaps its own.", table.legend)
    } else {
        table.legend.clone()
    }
}
