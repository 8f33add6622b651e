//! Tokens to items: each token is parsed, but not yet gathered with others into a board.

use std::collections::VecDeque;

use super::algebraic::{self, SquareName};
use super::board::SizedBoard;
use super::error::{ParseError, Place, quote};
use super::grid::{self, GridRow};
use super::kind::{self, Kind};
use super::tokens::{Token, Tokens};
use super::{fen, label, list, param};
use crate::queens::MAX_BOARD_SIZE;
use crate::text::is_undecodable;

/// A board, or a part of one.
pub(super) enum Item {
    /// A line like `case2`, which a board must follow.
    Case,
    /// `n = 8`
    Size(u32),
    /// A number alone on its line: a size, an entry of a vertical list, or a row of a matrix.
    Number(u32),
    /// A list of columns, or a row of a matrix.
    Numbers(Vec<u32>),
    Squares(Vec<SquareName>),
    Row(GridRow),
    /// A whole board, from FEN or a `.param` file.
    Board(SizedBoard),
}

impl Item {
    /// The row that this would be in a grid or a matrix.
    pub(super) fn to_row(&self) -> Option<GridRow> {
        match self {
            Item::Row(row) => Some(row.clone()),
            Item::Number(number) => GridRow::from_digits(&number.to_string()),
            Item::Numbers(entries) => GridRow::from_bits(entries.iter().copied()),
            _ => None,
        }
    }
}

/// The items of the input, with lookahead. Titles, headings and labels are dropped on the way.
pub(super) struct Items<'a> {
    tokens: Tokens<'a>,
    /// The items that were parsed to look ahead, and not yet taken.
    parsed: VecDeque<(Item, Place)>,
    /// From the last `n = 8`.
    size: Option<(u32, Place)>,
    /// Prose is a title only above the first board and its size.
    is_past_title: bool,
    /// The error to give if no board follows the title.
    pub(super) title_error: Option<ParseError>,
    /// Where the title names a square. That is an error if the board turns out to be empty.
    pub(super) square_in_title: Option<Place>,
    /// The error to give if the next item looks like constraints; see [`label::strip`].
    label_error: Option<ParseError>,
}

impl<'a> Items<'a> {
    pub(super) fn new(tokens: Tokens<'a>) -> Self {
        Items {
            tokens,
            parsed: VecDeque::new(),
            size: None,
            is_past_title: false,
            title_error: None,
            square_in_title: None,
            label_error: None,
        }
    }

    pub(super) fn next(&mut self) -> Result<Option<(Item, Place)>, ParseError> {
        self.peek()?;
        Ok(self.parsed.pop_front())
    }

    pub(super) fn peek(&mut self) -> Result<Option<&Item>, ParseError> {
        self.peek_at(0)
    }

    /// The item that has `index` others before it.
    pub(super) fn peek_at(&mut self, index: usize) -> Result<Option<&Item>, ParseError> {
        while self.parsed.len() <= index
            && let Some(token) = self.tokens.next()?
        {
            self.parse(token)?;
        }
        Ok(self.parsed.get(index).map(|(item, _)| item))
    }

    /// Queues the items that begin with `token`: none, one, or all the rows of a one-line grid.
    fn parse(&mut self, mut token: Token) -> Result<(), ParseError> {
        if !param::starts_statement(&token)
            && let Some(error) = label::strip(&mut token)
        {
            self.label_error = Some(error);
        }
        let place = token.words().next().map_or(token.start, |word| word.place);
        let item = match kind::recognize(&token) {
            Kind::Heading if token.text.trim().to_lowercase().starts_with("case") => Item::Case,
            Kind::Blank | Kind::Heading => return Ok(()),
            Kind::Title => return self.skip_title(&token, place),
            Kind::Statement => match param::size_alone(&token)? {
                Some(size) => {
                    self.size = Some((size, place));
                    Item::Size(size)
                }
                None => Item::Board(param::parse(&token, &mut self.tokens, self.size)?),
            },
            Kind::Fen => Item::Board(fen::parse(&token)?),
            Kind::Numbers => self.parse_numbers(token)?,
            Kind::Squares => {
                let mut squares = algebraic::parse(&token)?;
                while let Some(more) = self.continuation(&token)? {
                    token = more;
                    squares.extend(algebraic::parse(&token)?);
                }
                Item::Squares(squares)
            }
            Kind::Cells => {
                let rows = grid::parse(&token)?;
                self.label_error = None;
                self.is_past_title |= rows.iter().any(|row| !row.may_be_decoration);
                self.parsed.extend(rows.into_iter().map(|row| (Item::Row(row), place)));
                return Ok(());
            }
        };
        if let Some(error) = self.label_error.take().filter(|_| self.may_be_constraints(&item)) {
            return Err(error);
        }
        self.is_past_title |= !matches!(item, Item::Case);
        self.parsed.push_back((item, place));
        Ok(())
    }

    /// Skips prose above the first board, and refuses it anywhere else.
    fn skip_title(&mut self, token: &Token, place: Place) -> Result<(), ParseError> {
        let text = quote(token.text.trim());
        let error = |cause| token.start.encoding_error(&token.text).unwrap_or(place.error(cause));
        if self.is_past_title {
            return Err(error(format!("expected a board, found {text}")));
        }
        // A line that did not decode may be the board itself.
        if self.title_error.is_none() || is_undecodable(&token.text) {
            let cause = format!("{text} is in no known notation, and no board follows it");
            self.title_error = Some(error(cause));
        }
        if kind::names_square(token) {
            self.square_in_title.get_or_insert(place);
        }
        self.label_error = None;
        self.tokens.leave_brackets();
        Ok(())
    }

    /// Whether `item`, just parsed, could as well list blocked squares or diagonals as queens.
    fn may_be_constraints(&self, item: &Item) -> bool {
        match (item, self.size) {
            (Item::Squares(_), _) => true,
            (Item::Numbers(entries), Some((size, _))) => entries.len() != size as usize,
            (Item::Numbers(entries), None) => entries.len() == 2 && self.tokens.is_in_brackets(),
            _ => false,
        }
    }

    fn parse_numbers(&mut self, mut token: Token) -> Result<Item, ParseError> {
        let has_brackets = token.is_closed() || self.tokens.is_in_brackets();
        let mut words = token.words();
        // A leading zero, or a number past any column, can only be a row of a matrix.
        if let (Some(only), None) = (words.next(), words.next())
            && only.text.len() > 1
            && (only.text.starts_with('0')
                || !only.text.parse().is_ok_and(|n: u32| n <= MAX_BOARD_SIZE))
            && let Some(row) = GridRow::from_digits(only.text)
        {
            return Ok(Item::Row(row));
        }
        drop(words);
        let mut entries = Vec::new();
        list::parse(&token, &mut entries)?;
        while let Some(more) = self.continuation(&token)? {
            token = more;
            list::parse(&token, &mut entries)?;
        }
        Ok(match entries[..] {
            [number] if !has_brackets => Item::Number(number),
            _ => Item::Numbers(entries),
        })
    }

    /// The next token, if `last` began a list in brackets and did not end it.
    fn continuation(&mut self, last: &Token) -> Result<Option<Token>, ParseError> {
        let goes_on = self.tokens.is_in_brackets() && !last.is_closed();
        if goes_on { self.tokens.next() } else { Ok(None) }
    }
}
