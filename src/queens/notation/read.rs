//! Items to boards: the rows of a grid, the entries of an upright list, a size and what it heads.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::algebraic::Named;
use super::grid::Row;
use super::items::{Item, Items};
use super::lines::Lines;
use super::pieces::{Pieces, Place};
use super::written::{CHESSBOARD, Drawing, PuzzleFile, Queens, Written};
use crate::Error;
use crate::queens::{Puzzle, Square};

/// Reads boards one at a time, so that a stream of any length can be checked.
pub(crate) struct Reader<'a> {
    items: Items<'a>,
    source: String,
    /// From the last line that gave a size.
    size: Option<u32>,
    boards: u64,
}

/// The one board in the file at `path`, as a puzzle. `base` is that of a list of columns.
pub(crate) fn read_puzzle(path: &Path, base: Option<u32>) -> Result<PuzzleFile, Error> {
    Reader::open(path)?.puzzle(base)
}

impl<'a> Reader<'a> {
    /// Opens a file, or standard input for `-`.
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        if path == "-" {
            return Reader::new(io::stdin().lock(), "standard input");
        }
        let source = path.display().to_string();
        Reader::new(File::open(path).map_err(Error::io(&source))?, &source)
    }

    pub(super) fn new(input: impl Read + 'a, source: &str) -> Result<Self, Error> {
        let items = Items::new(Pieces::new(Lines::new(input, source)?));
        Ok(Reader { items, source: source.into(), size: None, boards: 0 })
    }

    /// The next board. Input without any is an error.
    pub(crate) fn next(&mut self) -> Result<Option<Written>, Error> {
        let board = match (self.board(), &self.items.title) {
            (Ok(None), Some((text, place))) if self.boards == 0 => Err(place
                .error(format_args!("{text} is in no known notation, and no board follows it"))),
            (Ok(None), None) if self.boards == 0 => Err(Error::Input("there is no board".into())),
            (board, _) => board,
        };
        self.boards += 1;
        board.map_err(|error| self.name_source(error))
    }

    pub(super) fn puzzle(mut self, base: Option<u32>) -> Result<PuzzleFile, Error> {
        let first = self.next()?.expect("input without a board is an error");
        let puzzle = match self.next()? {
            Some(second) => Err(second.place.error("a second board begins; a puzzle is only one")),
            None => first.into_puzzle(base),
        };
        puzzle.map_err(|error| self.name_source(error))
    }

    fn name_source(&self, error: Error) -> Error {
        match error {
            Error::Input(cause) => Error::Input(format!("{}: {cause}", self.source)),
            error => error,
        }
    }

    fn board(&mut self) -> Result<Option<Written>, Error> {
        while let Some((item, place)) = self.items.next()? {
            if let Some(queens) = self.gather(item, place)? {
                return Ok(Some(Written { queens, size: self.size, place }));
            }
        }
        Ok(None)
    }

    /// The board that begins with `item`, if one does.
    fn gather(&mut self, item: Item, place: Place) -> Result<Option<Queens>, Error> {
        if let Some(row) = self.first_row(&item)? {
            return self.grid(row, place).map(|drawing| Some(Queens::Drawn(drawing)));
        }
        Ok(Some(match item {
            Item::Row(_) => return Ok(None),
            Item::Case => match self.items.peek()? {
                // The listing of the board of size 0.
                None if self.boards == 0 => Queens::Columns(Vec::new()),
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
                if columns.len() == 1 && first > 1 {
                    return self.set_size(first, place);
                }
                Queens::Columns(columns)
            }
            Item::Numbers(columns) => Queens::Columns(columns),
            Item::Squares(mut squares) => {
                let is_upright = squares.len() == 1;
                if is_upright && self.is_title(squares[0])? {
                    self.items.square_in_title.get_or_insert(place);
                    return Ok(None);
                }
                while let (true, Some(Item::Squares(more))) = (is_upright, self.items.peek()?)
                    && let [square] = more[..]
                {
                    squares.push(square);
                    self.items.next()?;
                }
                Queens::Named(squares)
            }
            Item::Drawing(drawing) => Queens::Drawn(drawing),
        }))
    }

    /// A size with nothing after it is an empty board.
    fn set_size(&mut self, size: u32, place: Place) -> Result<Option<Queens>, Error> {
        self.size = Some(Puzzle::new(size).map_err(place.locate())?.size());
        match (self.items.peek()?.is_some(), self.items.square_in_title) {
            (true, _) => Ok(None),
            (false, Some(title)) => {
                Err(title.error("this names a square, but is no board; squares go below the size"))
            }
            (false, None) => Ok(Some(Queens::Columns(Vec::new()))),
        }
    }

    /// Whether a square alone on its line is a title, like `HW3` or `Q4`.
    fn is_title(&mut self, square: Named) -> Result<bool, Error> {
        // `a1` is a whole solution.
        if self.boards > 0 || self.size.is_some() || square.extent() == 1 {
            return Ok(false);
        }
        Ok(match self.items.peek()? {
            None | Some(Item::Squares(_)) => false,
            Some(Item::Numbers(_) | Item::Case | Item::Row(Row { is_doubtful: false, .. })) => true,
            Some(_) => square.extent() > CHESSBOARD,
        })
    }

    /// Whether the next items are so many `rows` of a matrix, and not an upright list that goes on
    /// `100`, `110`. A row that is no bare number, like `001`, settles it.
    fn matrix_follows(&mut self, width: usize, rows: usize) -> Result<bool, Error> {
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
    fn first_row(&mut self, item: &Item) -> Result<Option<Row>, Error> {
        let Some(row) = item.to_row() else { return Ok(None) };
        let is_first = match (item, self.items.peek()?) {
            (Item::Row(_), _) if !row.is_doubtful => true,
            (Item::Number(_), _) => {
                row.width > 1 && self.matrix_follows(row.width, row.width - 1)?
            }
            (Item::Numbers(_), Some(Item::Numbers(next))) => {
                row.width > 1
                    && 3 * next.iter().filter(|&&entry| entry <= 1).count() > 2 * next.len()
            }
            (_, next) => {
                row.width > 1
                    && next.and_then(Item::to_row).is_some_and(|next| next.width == row.width)
            }
        };
        Ok(is_first.then_some(row))
    }

    /// A grid has as many rows as its first has squares.
    fn grid(&mut self, mut row: Row, start: Place) -> Result<Drawing, Error> {
        let width = row.width;
        let mut drawing = Drawing::new(width).map_err(start.locate())?;
        for rows in 1..=width as u32 {
            let square = |&column: &u32| Square::new(rows - 1, column);
            drawing.queens.extend(row.queens.iter().map(square));
            for blocked in row.blocked.iter().map(square) {
                drawing.constraints.block(blocked)?;
            }
            if rows as usize == width {
                break;
            }
            row = self.next_row(width)?.ok_or_else(|| {
                start.error(format_args!(
                    "the grid that begins here is {width} squares wide, but row {} is missing",
                    rows + 1
                ))
            })?;
        }
        Ok(drawing)
    }

    fn next_row(&mut self, width: usize) -> Result<Option<Row>, Error> {
        loop {
            let Some((item, place)) = self.items.next()? else { return Ok(None) };
            match (item.to_row(), item) {
                (Some(row), _) if row.width == width => return Ok(Some(row)),
                (Some(row), _) if row.is_doubtful => {}
                (Some(Row { width: found, .. }), _) => {
                    let cause = format!("this row has {found} squares, but the first has {width}");
                    return Err(place.error(cause));
                }
                (None, Item::Number(_) | Item::Numbers(_)) => {
                    return Err(place.error("this row of the board has a number other than 0 or 1"));
                }
                (None, _) => return Ok(None),
            }
        }
    }
}
