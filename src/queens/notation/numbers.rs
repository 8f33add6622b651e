//! Lists of numbers: a column for each row, or a row and a column for each queen.
//!
//! ```text
//! columns = entry+                            2 4 1 3     [1, 3, 0, 2]     2 _ _ 3
//! entry   = number | "_" | "." | "?" | "-1"
//! pair    = number number                     (1, 2)      [1, 2]           1 2
//! ```

use super::list::{Kind, List, NO_QUEEN};
use super::pattern::Pattern;
use super::span::{Mismatch, Span, is_bar};
use crate::queens::MAX_BOARD_SIZE;

/// The column numbers above a spreadsheet's grid, whose corner cell is empty.
static RULER: Pattern = Pattern::new(r"^ [,;] (0 [,;])? 1 [,;] 2 [,;] 3 \b");

/// The numbers in `group`: a pair if there are two, and otherwise columns.
pub(super) fn parse(group: Span<'_>) -> Result<List, Mismatch<'_>> {
    let mut list = List::default();
    let mut first_gap = "";
    for (index, (gap, word)) in group.separated_words().enumerate() {
        list.numbers.push(entry(word)?);
        if gap != first_gap && !gap.contains('\n') {
            // Between two commas is an empty cell, and so is before one that begins the line.
            let commas = gap.matches([',', ';']).count();
            let is_first = index == 0 && group.place.column == 1;
            if commas > 1 || commas == 1 && is_first && !RULER.matches(group.text) {
                return Err(word.mismatch("an entry is missing before this; write _ for no queen"));
            }
            list.is_doubtful |= gap.contains("\t\t") || index > 1 && !is_alike(gap, first_gap);
        }
        if index == 1 {
            first_gap = gap;
        }
    }
    list.is_doubtful |= group.text.starts_with('\t') && first_gap == "\t";
    (list.is_spaced, list.has_stop) = (first_gap == " ", group.text.trim_end().ends_with('.'));
    if list.numbers.len() == 2 && !list.numbers.contains(&NO_QUEEN) {
        list = List { kind: Kind::Pairs, is_doubtful: true, ..list };
    }
    Ok(list)
}

/// Whether a later `gap` parts entries as the `first` does. It may be padded otherwise, but `1,5, 3,8`
/// looks like pairs.
fn is_alike(gap: &str, first: &str) -> bool {
    let mark = |gap: &str| gap.chars().find(|&c| matches!(c, ',' | ';' | '\t') || is_bar(c));
    first.contains('\n') || mark(gap) == mark(first) && (gap, first) != (", ", ",")
}

fn entry(word: Span<'_>) -> Result<u32, Mismatch<'_>> {
    word.number("expected a column number, found {}").or_else(|mismatch| match word.text {
        "_" | "." | "·" | "-" | "?" | "-1" => Ok(NO_QUEEN),
        text => decimal(text).ok_or(mismatch),
    })
}

/// The value of a whole number that a spreadsheet or NumPy wrote as `4.0` or `4.0e+00`.
fn decimal(text: &str) -> Option<u32> {
    let value: f64 = text.parse().ok().filter(|_| text.contains(['.', '+']))?;
    (value.fract() == 0.0 && (0.0..=MAX_BOARD_SIZE.into()).contains(&value)).then_some(value as u32)
}
