//! Rows to a grid. A grid has as many rows as each has squares.
//!
//! A *doubtful* line is a row only if the grid needs it. `----` is the top row of the left grid,
//! and a rule above the right one:
//!
//! ```text
//! ----      ----
//! .Q..      .Q..
//! ....      ...Q
//! ....      Q...
//!           ..Q.
//! ```

use super::board::{Purpose, SizedBoard};
use super::error::{ParseError, Place};
use super::group::{Gap, Item};
use super::items::Items;
use super::list::{Kind, List};
use super::row::Row;
use crate::queens::Square;

/// Two rules may frame a title, but more rows of one width are a grid.
const MOST_RULES: usize = 2;

/// The width of the grid that begins at the next item, if one does.
pub(super) fn width(items: &mut Items) -> Result<Option<usize>, ParseError> {
    let index = pass_doubtful(items, 0)?;
    let item = items.peek(index)?.filter(|item| index == 0 || item.gap < Gap::Boundary);
    if let Some(Item { row: Some(row), list, .. }) = item {
        let width = row.squares.len();
        if list.is_none() {
            return Ok(Some(width));
        } else if is_matrix(items, index, width)? {
            // The row numbers 0 and 1 look like squares, so the fourth row tells the width.
            let fourth = items.peek(index + 3)?.and_then(|item| item.row.as_ref());
            let is_numbered =
                fourth.is_some_and(|row| row.has_edge && row.squares.len() + 1 == width);
            return Ok(Some(width - usize::from(is_numbered)));
        }
    }
    // A grid may have only doubtful rows, as it has if its first column is blocked.
    let mut widths = Vec::new();
    for index in 0..index {
        let row = items.peek(index)?.and_then(|item| item.row.as_ref());
        widths.extend(row.filter(|row| row.squares[0] != b' ').map(|row| row.squares.len()));
    }
    let count = |width| widths.iter().filter(|&&other| other == width).count();
    let middle = widths.get(widths.len() / 2).copied();
    Ok(middle.filter(|&width| width > 1 && count(width) >= width.min(MOST_RULES + 1)))
}

/// The index of the first item, from `from` on, that is no doubtful row or lies past a boundary.
pub(super) fn pass_doubtful(items: &mut Items, from: usize) -> Result<usize, ParseError> {
    let mut index = from;
    while let Some(item) = items.peek(index)?
        && item.row.as_ref().is_some_and(|row| row.is_doubtful)
        && (index == from || item.gap < Gap::Boundary)
    {
        index += 1;
    }
    Ok(index)
}

/// Whether the item at `index`, which reads as a list and as a row, has more rows below it.
fn is_matrix(items: &mut Items, index: usize, width: usize) -> Result<bool, ParseError> {
    let list = items.peek(index)?.and_then(|item| item.list.as_ref()).expect("it is a list");
    // A vertical list may begin `100`, `110`, and a list of pairs `0 1`, `1 0`. Then all the rows
    // must be there, and no more, unless one like `001` settles it.
    let may_be_vertical = list.len() == 1;
    let mut next = index;
    for _ in 1..if may_be_vertical { width } else { 2 } {
        next = pass_doubtful(items, next + 1)?;
        let Some(below) = items.peek(next)?.filter(|below| below.gap < Gap::Boundary) else {
            return Ok(false);
        };
        let is_row = below.row.as_ref().is_some_and(|row| row.squares.len().abs_diff(width) <= 1);
        match &below.list {
            // If over two thirds are 0 or 1, it is a row, though mistyped.
            Some(List { numbers, .. }) if !is_row => {
                let bits = numbers.iter().filter(|&&entry| entry <= 1).count();
                return Ok(!may_be_vertical && 3 * bits > 2 * numbers.len());
            }
            Some(_) => {}
            None => return Ok(is_row),
        }
    }
    let after = items.peek(next + 1)?.filter(|after| after.gap < Gap::EmptyLine);
    Ok(!may_be_vertical || after.is_none_or(|after| after.list.is_none()))
}

/// The number of columns that `item` numbers, if it is like `1 2 3 4`. That is also a wrong board,
/// which must not be lost, so it must be indented to leave room for the numbers of the rows.
pub(super) fn ruler_width(item: &Item) -> Option<usize> {
    let list = item.list.as_ref().filter(|list| list.kind == Kind::Columns)?;
    let first = (*list.numbers.first()?).min(1);
    let counts_up = list.numbers.iter().copied().eq(first..first + list.len() as u32);
    (counts_up && item.place.column > 1).then_some(list.len())
}

/// Reads the grid of this `width` that begins at the next item, and returns it with its place.
pub(super) fn read(
    items: &mut Items,
    width: usize,
) -> Result<(Box<SizedBoard>, Place), ParseError> {
    let mut rows = take_rows(items, width)?;
    let (found, start) = (rows.len(), rows[0].1);
    // Rules around the rows of a solution can be told from them: each row has a queen.
    if found > width && items.purpose == Purpose::Solutions {
        let top = rows.iter().position(|(row, _)| !row.is_doubtful).unwrap_or(0);
        let drawn = rows[top].0.squares.clone();
        rows.drain(..top);
        rows.retain(|(row, _)| {
            !row.is_doubtful || drawn.contains(&row.squares[0]) || row.squares.contains(&b'Q')
        });
    }
    if rows.len() != width {
        let grid = format!("the grid that begins here is {width} squares wide");
        return Err(match found < width {
            true => start.error(format!("{grid}, but row {} is missing", found + 1)),
            false => start.error(format!("{grid}, but has {found} rows")),
        });
    }
    let mut board = SizedBoard::new(width, start)?;
    let mut has_one_mark_a_row = true;
    for (index, (row, _)) in (0..).zip(&rows) {
        for (square, &mark) in (0..).map(|column| Square::new(index, column)).zip(&row.squares) {
            match mark {
                b'Q' => board.queens.push(square),
                b'#' => _ = board.constraints.block(square).expect("it is on the board"),
                _ => board.is_matrix |= mark == b'0',
            }
        }
        has_one_mark_a_row &= row.squares.iter().filter(|&&mark| mark == b'#').count() == 1;
    }
    if has_one_mark_a_row && board.queens.is_empty() && items.purpose == Purpose::Solutions {
        return Err(start.error("this grid has no Q, and x, * and # are blocked squares"));
    }
    if rows[0].0.has_edge && items.peek(0)?.and_then(ruler_width) == Some(width) {
        items.take();
    } else if width == 1
        && items.peek(0)?.is_some_and(|below| below.row.is_some() && below.gap == Gap::LineBreak)
    {
        return Err(start.error("this row has only one square; write . for empty"));
    }
    Ok((board, rows[0].1))
}

/// Takes the lines that may be rows of a grid of this `width`, until it has enough sure ones.
fn take_rows(items: &mut Items, width: usize) -> Result<Vec<(Row, Place)>, ParseError> {
    let mut rows: Vec<(Row, Place)> = Vec::new();
    let mut sure_rows = 0;
    while sure_rows < width
        && let Some(item) = items.peek(0)?
    {
        let may_end = rows.len() >= width && (item.gap == Gap::EmptyLine || item.row.is_none());
        if may_end || item.gap == Gap::Boundary && !rows.is_empty() {
            break;
        }
        let Item { row, list, place, .. } = items.take();
        let Some(mut row) = row else {
            return Err(place.error("expected a row of the grid: its squares, or 0s and 1s"));
        };
        // A row of a matrix whose number, 0 or 1, was taken for a square.
        let has_edges = rows.first().is_none_or(|(first, _)| first.has_edge);
        if row.squares.len() == width + 1 && list.is_some() && !row.has_edge && has_edges {
            row.squares.remove(0);
            row.has_edge = true;
        }
        let found = row.squares.len();
        if found == width {
            sure_rows += usize::from(!row.is_doubtful || row.squares.contains(&b'Q'));
            rows.push((row, place));
        } else if !row.is_doubtful {
            let cause = format!("this row has {found} squares, but the first has {width}");
            return Err(place.error(cause));
        }
    }
    // Where empty squares are drawn, `,,,` is an empty line.
    if rows.iter().any(|(row, _)| row.squares.iter().any(|square| b"-.0".contains(square))) {
        rows.retain(|(row, _)| !row.squares.contains(&b' ') || !row.is_doubtful);
    }
    Ok(rows)
}
