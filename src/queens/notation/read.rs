//! Items to boards. A board can take several items: the rows of a grid, a size and what follows
//! it, or a *vertical list*, which has one column or one square on each line.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::algebraic::SquareName;
use super::board::{CHESSBOARD_SIZE, Content, ParsedBoard, SizedBoard};
use super::error::{ParseError, Place};
use super::grid::GridRow;
use super::items::{Item, Items};
use super::lines::Lines;
use super::tokens::Tokens;
use crate::queens::{Puzzle, Square};

/// Reads boards one at a time, so that a stream of any length can be checked.
pub(super) struct Reader<'a> {
    items: Items<'a>,
    /// From the last line that gave a size.
    stated_size: Option<u32>,
    /// Whether no board has been returned yet.
    is_first: bool,
}

impl<'a> Reader<'a> {
    /// Opens a file, or standard input for `-`.
    pub(super) fn open(path: &Path) -> Result<Self, ParseError> {
        Ok(if path == "-" {
            Reader::new(io::stdin().lock())
        } else {
            Reader::new(File::open(path)?)
        })
    }

    pub(super) fn new(input: impl Read + 'a) -> Self {
        let items = Items::new(Tokens::new(Lines::new(input)));
        Reader { items, stated_size: None, is_first: true }
    }

    /// The next board. Input without any is an error.
    pub(super) fn next(&mut self) -> Result<Option<ParsedBoard>, ParseError> {
        while let Some((item, place)) = self.items.next()? {
            if let Some(content) = self.gather(item, place)? {
                self.is_first = false;
                return Ok(Some(ParsedBoard { content, stated_size: self.stated_size, place }));
            }
        }
        if self.is_first {
            return Err(self.items.title_error.take().unwrap_or(ParseError::NoBoard));
        }
        Ok(None)
    }

    /// The board that begins with `item`, if one does.
    fn gather(&mut self, item: Item, place: Place) -> Result<Option<Content>, ParseError> {
        if let Some(row) = self.first_row(&item)? {
            return Ok(Some(Content::Sized(self.grid(row, place)?)));
        }
        Ok(Some(match item {
            // It begins no grid, so it was a decoration.
            Item::Row(_) => return Ok(None),
            Item::Case => match self.items.peek()? {
                // The listing of the board of size 0.
                None if self.is_first => Content::Columns(Vec::new()),
                None | Some(Item::Case) => return Err(place.error("this case has no board")),
                Some(_) => return Ok(None),
            },
            Item::Size(size) => return self.set_size(size, place),
            Item::Number(first) => {
                if first > 1 && self.matrix_follows(first as usize, first as usize)? {
                    return self.set_size(first, place);
                }
                let mut columns = vec![first];
                while let Some(&Item::Number(column)) = self.items.peek()? {
                    columns.push(column);
                    self.items.next()?;
                }
                // A single number is a size, but for `0` and `1`, which solve the 1 by 1 board.
                if columns.len() == 1 && first > 1 {
                    return self.set_size(first, place);
                }
                Content::Columns(columns)
            }
            Item::Numbers(columns) => Content::Columns(columns),
            Item::Squares(mut names) if names.len() == 1 => {
                if self.is_title(names[0])? {
                    self.items.square_in_title.get_or_insert(place);
                    return Ok(None);
                }
                while let Some(Item::Squares(more)) = self.items.peek()?
                    && let [name] = more[..]
                {
                    names.push(name);
                    self.items.next()?;
                }
                Content::Names(names)
            }
            Item::Squares(names) => {
                // A fault on the next line is reported before this board is judged.
                self.items.peek()?;
                Content::Names(names)
            }
            Item::Board(board) => Content::Sized(board),
        }))
    }

    /// Notes the size of the boards that follow. A size with nothing after it is an empty board.
    fn set_size(&mut self, size: u32, place: Place) -> Result<Option<Content>, ParseError> {
        Puzzle::new(size).map_err(|too_large| place.error(too_large))?;
        self.stated_size = Some(size);
        if self.items.peek()?.is_some() {
            return Ok(None);
        }
        if let Some(title) = self.items.square_in_title {
            return Err(
                title.error("this names a square, but is no board; squares go below the size")
            );
        }
        Ok(Some(Content::Columns(Vec::new())))
    }

    /// Whether a square alone on its line is a title, like `HW3` or `Q4`.
    fn is_title(&mut self, name: SquareName) -> Result<bool, ParseError> {
        // `a1` is a whole solution.
        if !self.is_first || self.stated_size.is_some() || name.min_size() == 1 {
            return Ok(false);
        }
        Ok(match self.items.peek()? {
            None | Some(Item::Squares(_)) => false,
            Some(Item::Numbers(_) | Item::Case) => true,
            Some(Item::Row(row)) if !row.may_be_decoration => true,
            Some(_) => name.min_size() > CHESSBOARD_SIZE,
        })
    }

    /// Whether the next items are so many `rows` of a matrix, and not a vertical list that goes on
    /// `100`, `110`. A row that is no bare number, like `001`, settles it.
    fn matrix_follows(&mut self, width: usize, rows: usize) -> Result<bool, ParseError> {
        let fits = |item: &&Item| item.to_row().is_some_and(|row| row.width == width);
        for index in 0..rows {
            match self.items.peek_at(index)?.filter(fits) {
                Some(Item::Number(_)) => {}
                other => return Ok(other.is_some()),
            }
        }
        Ok(!matches!(self.items.peek_at(rows)?, Some(Item::Number(_))))
    }

    /// `item` as the top row of a grid or matrix, if that is what it is. `1 1 1 1` alone is a list.
    fn first_row(&mut self, item: &Item) -> Result<Option<GridRow>, ParseError> {
        let Some(row) = item.to_row() else { return Ok(None) };
        let begins_grid = match (item, self.items.peek()?) {
            (Item::Row(_), _) if !row.may_be_decoration => true,
            _ if row.width <= 1 => false,
            (Item::Number(_), _) => self.matrix_follows(row.width, row.width - 1)?,
            // Over two thirds of the next line are 0 or 1, so it is a row, if perhaps mistyped.
            (Item::Numbers(_), Some(Item::Numbers(next))) => {
                3 * next.iter().filter(|&&entry| entry <= 1).count() > 2 * next.len()
            }
            (_, next) => next.and_then(Item::to_row).is_some_and(|next| next.width == row.width),
        };
        Ok(begins_grid.then_some(row))
    }

    /// Reads a grid from its top `row` on. It has as many rows as that has squares.
    fn grid(&mut self, mut row: GridRow, start: Place) -> Result<SizedBoard, ParseError> {
        let width = row.width;
        let mut board = SizedBoard::new(width, start)?;
        for index in 0..width as u32 {
            if index > 0 {
                row = self.next_row(width)?.ok_or_else(|| {
                    start.error(format_args!(
                        "the grid that begins here is {width} squares wide, but row {} is missing",
                        index + 1
                    ))
                })?;
            }
            let square = |&column: &u32| Square::new(index, column);
            board.queens.extend(row.queens.iter().map(square));
            for blocked in row.blocked.iter().map(square) {
                board.constraints.block(blocked).map_err(|error| start.error(error))?;
            }
        }
        Ok(board)
    }

    /// The next row of a grid, or `None` if something else follows.
    fn next_row(&mut self, width: usize) -> Result<Option<GridRow>, ParseError> {
        while let Some((item, place)) = self.items.next()? {
            match (item.to_row(), item) {
                (Some(row), _) if row.width == width => return Ok(Some(row)),
                (Some(row), _) if row.may_be_decoration => {}
                (Some(GridRow { width: found, .. }), _) => {
                    let cause = format!("this row has {found} squares, but the first has {width}");
                    return Err(place.error(cause));
                }
                (None, Item::Number(_) | Item::Numbers(_)) => {
                    return Err(place.error("this row of the board has a number other than 0 or 1"));
                }
                (None, _) => break,
            }
        }
        Ok(None)
    }
}
