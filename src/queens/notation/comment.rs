//! Finding the comment of a line.
//!
//! A comment begins with `#`, `$`, `%` or `//`, unless that mark is part of something else:
//!
//! ```text
//! # my board              a comment
//! # . Q .  # top          a row with a blocked square, and a comment
//! Solution #2: 2 4 1 3    a label
//! #DIV/0!,4,1,3           a spreadsheet's cell
//! ```

use std::ops::Range;

use super::pattern::Pattern;

/// A row of a grid, with any label, up to the end of the line or the first mark of its comment.
static ROW: Pattern = Pattern::new(
    r"^ (SEP* \d+ (SEP* CELL){4,} | (SEP* CELL){3,} SEP* ([._] | · | QUEEN)) SEP+ \d+ SEP* $
    | ^ ([^\#$%:=]* [:=] | SEP* (\d+\.? | [a-z]) SEP)? (SEP* CELL)+ SEP* ($ | \s\# | [$%] | \s/)",
);

/// A label or a cell with a mark in it, or else a mark alone.
static MARK: Pattern = Pattern::new(
    r#"[a-z.] \s* \# (\s*\d | \w*:)                            # Solution #2
    | \#\d+ \s* [:.)\[] | \d%:                                 # a numbered line
    | (\#\#+ | \#[a-z][^\s,;]* | \$\d+ | \d%) "?[,;]"? [\d\#$] # a cell, and then the next
    | (?-i: \#N/[AD] | \#NV\b | \#[^\sa-z,;]{3,}[!?] )         # a spreadsheet's error
    | [\#$%] | (^|\s)//"#,
);

/// The byte at which the comment of `line` starts, or else its length.
pub(super) fn comment_start(line: &str) -> usize {
    // The fence of a Markdown code block.
    if line.starts_with("```") && !line[3..].contains('`') {
        return 0;
    }
    if !["#", "$", "%", "//"].iter().any(|mark| line.contains(mark)) {
        return line.len();
    }
    match ROW.find_all(line).next() {
        Some(row) if row.end == line.len() && !line.ends_with(['$', '%']) => line.len(),
        Some(row) => row.end - 1,
        None => {
            let is_alone =
                |mark: &Range<usize>| mark.len() == 1 || line[..mark.end].ends_with("//");
            MARK.find_all(line).find(is_alone).map_or(line.len(), |mark| mark.start)
        }
    }
}
