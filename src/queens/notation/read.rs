//! Items to boards. A board can take several items: the rows of a grid, a size and what follows
//! it, a list that is wrapped, or a *vertical list*, which has one entry on each line.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::board::{Content, Hints, ParsedBoard, Purpose};
use super::error::{ParseError, Place};
use super::grid;
use super::group::{Gap, Item};
use super::items::Items;
use super::lines::Lines;
use super::list::{Kind, List, NO_QUEEN, SMALLEST_SOLVABLE};
use super::row::Row;
use super::span::Span;
use crate::queens::{Puzzle, Square};

/// Reads boards one at a time, so that a stream of any length can be checked.
pub(super) struct Reader {
    pub(super) items: Items,
    /// From the last line that gave a size.
    stated_size: Option<u32>,
    /// The number of boards returned.
    boards: u64,
}

impl Reader {
    /// Opens a file, or standard input for `-`.
    pub(super) fn open(path: &Path, purpose: Purpose, hints: Hints) -> Result<Self, ParseError> {
        let input: Box<dyn Read> =
            if path == "-" { Box::new(io::stdin().lock()) } else { Box::new(File::open(path)?) };
        let items = Items::new(Lines::new(input), purpose, hints);
        Ok(Reader { items, stated_size: None, boards: 0 })
    }

    /// The next board. Input without any is an error.
    pub(super) fn next(&mut self) -> Result<Option<ParsedBoard>, ParseError> {
        // Where a number alone gave the size. It might have been a count, or a board's own number.
        let mut bare_size: Option<Place> = None;
        while let Some(&Item { mut place, ref list, .. }) = self.peek()? {
            let is_number = list.as_ref().is_some_and(|l| l.bare_number().is_some() && !l.has_stop);
            let content = if let Some(width) = grid::width(&mut self.items)? {
                let board;
                (board, place) = grid::read(&mut self.items, width)?;
                Content::Sized(board)
            } else if let Some(content) = self.gather()? {
                content
            } else {
                let may_be_count = is_number && self.items.purpose == Purpose::Solutions;
                bare_size = may_be_count.then_some(place);
                continue;
            };
            let has_other_size = self.stated_size != Some(content.len() as u32);
            // Above the only board, it can be nothing but its size.
            if let Some(number) = bare_size.filter(|_| has_other_size)
                && (self.boards > 0 || self.peek()?.is_some())
            {
                return Err(number.error("the next board has another size; write a size as n = 8"));
            }
            self.boards += 1;
            return Ok(Some(ParsedBoard { content, stated_size: self.stated_size, place }));
        }
        let no_board = self.items.prose.without_board.take().unwrap_or(ParseError::NoBoard);
        if self.boards == 0 { Err(no_board) } else { Ok(None) }
    }

    /// The next item, past the doubtful rows that are part of no grid.
    fn peek(&mut self) -> Result<Option<&Item>, ParseError> {
        while let count @ 1.. = grid::pass_doubtful(&mut self.items, 0)?
            && grid::width(&mut self.items)?.is_none()
        {
            (0..count).for_each(|_| drop(self.items.take()));
        }
        self.items.peek(0)
    }

    /// Takes one or more items that are no grid, and returns the board that they make, if any.
    fn gather(&mut self) -> Result<Option<Content>, ParseError> {
        let item = self.items.take();
        let place = item.place;
        // A ruler above a grid.
        if let Some(width) = grid::ruler_width(&item)
            && let Some(Item { row: Some(row), .. }) = self.peek()?
            && row.squares.len() == width + usize::from(!row.has_edge)
            && grid::width(&mut self.items)? == Some(width)
        {
            return Ok(None);
        }
        match item {
            Item { list: Some(list), .. } => self.list(list, place),
            Item { board: Some(board), .. } => Ok(Some(Content::Sized(board))),
            Item { size: Some(size), .. } => self.set_size(size, place),
            _ => match self.peek()?.map(|next| next.is_case) {
                Some(false) => Ok(None),
                // The listing of the board of size 0.
                None if self.boards == 0 => Ok(Some(Content::Listed(List::default()))),
                _ => Err(place.error("this case has no board")),
            },
        }
    }

    /// Notes the size of the boards that follow. A size with nothing after it is an empty board.
    fn set_size(&mut self, size: u32, place: Place) -> Result<Option<Content>, ParseError> {
        Puzzle::new(size).map_err(|too_large| place.error(too_large))?;
        let earlier = self.stated_size.replace(size).filter(|&earlier| earlier != size);
        match self.peek()?.is_some() {
            _ if earlier.is_some() && self.items.purpose == Purpose::Puzzle => {
                Err(place.error("this is a second size"))
            }
            true => Ok(None),
            false if self.boards == 0 => Ok(Some(Content::Listed(List::default()))),
            false => {
                Err(place.error("no board follows this size, and it does not count those above"))
            }
        }
    }

    /// The board that begins with `list`, unless that is a size, a count or a title.
    fn list(&mut self, mut list: List, place: Place) -> Result<Option<Content>, ParseError> {
        let is_vertical = list.len() == 1;
        if self.is_title(&list)? {
            let name = Square::new(0, list.numbers[1] - 1).algebraic(list.numbers[0]);
            self.items.prose.count(Span { text: &name, place });
            return Ok(None);
        }
        // Two lines like `0 0 3 0 0` may be rows of a grid whose queens are numbered.
        let is_sparse = |list: &List| {
            let blanks = list.numbers.iter().filter(|&&it| it == 0 || it == NO_QUEEN).count();
            list.kind == Kind::Columns && blanks >= 3 && blanks + 2 >= list.len()
        };
        if self.items.hints.notation.is_none()
            && is_sparse(&list)
            && self.peek()?.and_then(|next| next.list.as_ref()).is_some_and(is_sparse)
        {
            return Err(ParseError::AmbiguousNotation(place));
        }
        self.extend(&mut list)?;
        if is_vertical && list.kind == Kind::Columns && is_run_together(&list.numbers) {
            return Err(place.error("write columns with spaces between them, and a size as n = 8"));
        }
        if let Some(number @ 1..) = list.bare_number() {
            let is_last = self.peek()?.is_none();
            // It counts the boards above, or numbers the next.
            if (is_last || list.has_stop) && u64::from(number) == self.boards + u64::from(!is_last)
            {
                self.items.prose.count(Span { text: &number.to_string(), place });
                return Ok(None);
            } else if number > 1 {
                return self.set_size(number, place);
            }
        }
        let is_puzzle = self.items.purpose == Purpose::Puzzle;
        let size = self.stated_size.map_or(list.len(), |size| size as usize);
        let is_ambiguous = list.is_doubtful
            && match list.kind {
                // `2 4` is how a list of columns begins, but `2,4` and `[2, 4]` look like a square.
                Kind::Pairs if list.len() == 1 => {
                    is_puzzle && (!list.is_spaced || list.bracket.is_some())
                }
                // The first of several pairs could be a size and a count.
                Kind::Pairs => is_puzzle && self.stated_size.is_none(),
                _ => list.len() != size || list.numbers.iter().collect::<HashSet<_>>().len() < size,
            };
        if is_ambiguous {
            return Err(ParseError::AmbiguousNotation(place));
        }
        if list.is_doubtful && list.len() == 1 {
            list.kind = Kind::Columns;
        }
        Ok(Some(Content::Listed(list)))
    }

    /// Adds to `list` the items that go on with it. A list of several entries goes on in the next
    /// line only if it is too short for its columns, and that line has other columns.
    fn extend(&mut self, list: &mut List) -> Result<(), ParseError> {
        let column = |entry: &[u32]| entry[entry.len() - 1];
        let mut largest = list.entries().map(column).max().unwrap_or(0) as usize;
        let mut has_zero = list.numbers.contains(&0);
        let mut is_vertical = list.len() == 1;
        let mut seen = HashSet::new();
        loop {
            let is_short =
                largest + usize::from(has_zero) > list.len() && largest != NO_QUEEN as usize;
            let may_wrap = is_short && (list.bracket.is_none() || list.kind == Kind::Pairs);
            if !is_vertical && !may_wrap && list.kind != Kind::Pairs {
                return Ok(());
            }
            // A spreadsheet's empty line, like `,,`.
            let is_empty = |row: &Row| row.squares.iter().all(|&square| square == b' ');
            while list.len() > 1
                && self.items.peek(0)?.and_then(|next| next.row.as_ref()).is_some_and(is_empty)
            {
                self.items.take();
            }
            // A size may stand above a matrix whose rows look like numbers.
            let size = list.bare_number().map(|size| size as usize);
            if size.is_some() && grid::width(&mut self.items)? == size {
                return Ok(());
            }
            let Some(Item { list: Some(more), gap, .. }) = self.items.peek(0)? else {
                return Ok(());
            };
            let is_two_columns = more.kind == Kind::Pairs
                && more.is_doubtful
                && !is_vertical
                && list.kind == Kind::Columns;
            seen.extend(list.entries().skip(seen.len()).map(column));
            let is_new = || more.entries().all(|entry| !seen.contains(&column(entry)));
            let goes_on = (more.kind == list.kind || is_two_columns)
                && match gap {
                    Gap::None => list.kind == Kind::Pairs || more.len() == 1,
                    Gap::LineBreak if !is_vertical => may_wrap && is_new(),
                    Gap::LineBreak => more.len() == 1,
                    // An empty line ends a whole board that has no room for the next entry.
                    Gap::EmptyLine => {
                        is_vertical
                            && more.len() == 1
                            && (is_short || list.len() < SMALLEST_SOLVABLE || is_new())
                    }
                    Gap::Boundary => false,
                };
            if !goes_on {
                return Ok(());
            }
            is_vertical &= *gap != Gap::None || list.kind != Kind::Pairs;
            largest = largest.max(more.entries().map(column).max().unwrap_or(0) as usize);
            has_zero |= more.numbers.contains(&0);
            list.numbers.extend(&more.numbers);
            self.items.take();
        }
    }

    /// Whether `list` is a square alone that is a title, like `HW3` or `Q4`. `a1` is a solution.
    fn is_title(&mut self, list: &List) -> Result<bool, ParseError> {
        let is_first = self.boards == 0 && self.stated_size.is_none();
        if !is_first || list.kind != Kind::Names || list.len() > 1 || list.min_size(None) == 1 {
            return Ok(false);
        }
        let Some(next) = self.peek()? else { return Ok(false) };
        let board_size = next.board.as_ref().map(|board| board.constraints.size());
        Ok(match next.size.or(board_size).or(next.list.as_ref().and_then(List::bare_number)) {
            Some(size) => list.min_size(None) > size,
            None => next.list.as_ref().is_none_or(|below| below.kind == Kind::Columns),
        })
    }
}

/// Whether a vertical list may be boards that lack the spaces between their columns, like 2413.
fn is_run_together(numbers: &[u32]) -> bool {
    let digits = numbers[0].to_string();
    let mut columns = (1..=digits.len()).map(|column| column.to_string());
    numbers.iter().all(|&number| number > 100)
        && digits.len() >= SMALLEST_SOLVABLE
        && (numbers.len() > 1 || columns.all(|column| digits.contains(&column)))
}
