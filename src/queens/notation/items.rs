//! Pieces to items: each parsed, but not yet gathered into boards.

use std::collections::VecDeque;

use super::algebraic::{self, Named};
use super::grid::{self, Row};
use super::kind::{self, Kind};
use super::pieces::{Piece, Pieces, Place, quote};
use super::written::Drawing;
use super::{fen, label, list, param};
use crate::Error;
use crate::queens::MAX_BOARD_SIZE;

pub(super) enum Item {
    /// A line like `case2`, which a board must follow.
    Case,
    Size(u32),
    /// A number alone on its line: a size, an entry of an upright list, or a row of a matrix.
    Number(u32),
    Numbers(Vec<u32>),
    Squares(Vec<Named>),
    Row(Row),
    Drawing(Drawing),
}

impl Item {
    /// The row that this would be in a grid or a matrix.
    pub(super) fn to_row(&self) -> Option<Row> {
        match self {
            Item::Row(row) => Some(row.clone()),
            Item::Number(number) => Row::of_digits(&number.to_string()),
            Item::Numbers(entries) => Row::of_bits(entries.iter().copied()),
            _ => None,
        }
    }
}

pub(super) struct Items<'a> {
    pieces: Pieces<'a>,
    waiting: VecDeque<(Item, Place)>,
    /// From the last `n = 8`.
    size: Option<(u32, Place)>,
    /// Text is a title only above the first board and its size.
    is_past_title: bool,
    /// The first line of the title, for the message if no board follows.
    pub(super) title: Option<(String, Place)>,
    /// Where the title names a square, which an empty board would leave out.
    pub(super) square_in_title: Option<Place>,
    /// The label of the next item, which may be on a later line.
    label: Option<label::Unknown>,
}

impl<'a> Items<'a> {
    pub(super) fn new(pieces: Pieces<'a>) -> Self {
        Items {
            pieces,
            waiting: VecDeque::new(),
            size: None,
            is_past_title: false,
            title: None,
            square_in_title: None,
            label: None,
        }
    }

    pub(super) fn next(&mut self) -> Result<Option<(Item, Place)>, Error> {
        self.peek()?;
        Ok(self.waiting.pop_front())
    }

    pub(super) fn peek(&mut self) -> Result<Option<&Item>, Error> {
        self.peek_at(0)
    }

    /// The item that has `index` others before it.
    pub(super) fn peek_at(&mut self, index: usize) -> Result<Option<&Item>, Error> {
        while self.waiting.len() <= index
            && let Some(piece) = self.pieces.next()?
        {
            self.parse(piece)?;
        }
        Ok(self.waiting.get(index).map(|(item, _)| item))
    }

    fn parse(&mut self, mut piece: Piece) -> Result<(), Error> {
        if !param::starts_statement(&piece)
            && let Some(unknown) = label::drop_from(&mut piece)
        {
            self.label = Some(unknown);
        }
        let place = piece.tokens().next().map_or(piece.start, |token| token.place);
        let item = match kind::recognize(&piece) {
            Kind::Blank => return Ok(()),
            Kind::Heading if piece.text.trim().to_lowercase().starts_with("case") => Item::Case,
            Kind::Heading => return Ok(()),
            Kind::Title if self.is_past_title => {
                let text = quote(piece.text.trim());
                return Err(place.error(format_args!("expected a board, found {text}")));
            }
            Kind::Title => {
                self.title.get_or_insert((quote(piece.text.trim()), place));
                if kind::names_square(&piece) {
                    self.square_in_title.get_or_insert(place);
                }
                self.label = None;
                self.pieces.leave_brackets();
                return Ok(());
            }
            Kind::Statement => match param::size_alone(&piece)? {
                Some(size) => {
                    self.size = Some((size, place));
                    Item::Size(size)
                }
                None => Item::Drawing(param::parse(&piece, &mut self.pieces, self.size)?),
            },
            Kind::Fen => Item::Drawing(fen::parse(&piece)?),
            Kind::Numbers => self.numbers(piece)?,
            Kind::Squares => {
                let mut squares = algebraic::parse(&piece)?;
                while let Some(more) = self.continuation(&piece)? {
                    piece = more;
                    squares.extend(algebraic::parse(&piece)?);
                }
                Item::Squares(squares)
            }
            Kind::Cells => {
                let rows = grid::parse(&piece)?;
                self.label = None;
                self.is_past_title |= rows.iter().any(|row| !row.is_doubtful);
                self.waiting.extend(rows.into_iter().map(|row| (Item::Row(row), place)));
                return Ok(());
            }
        };
        if let Some(label) = self.label.take().filter(|_| self.may_be_constraints(&item)) {
            return Err(label.error());
        }
        self.is_past_title |= !matches!(item, Item::Case);
        self.waiting.push_back((item, place));
        Ok(())
    }

    /// Whether `item`, just parsed, could as well list blocked squares or diagonals as queens.
    fn may_be_constraints(&self, item: &Item) -> bool {
        match (item, self.size) {
            (Item::Squares(_), _) => true,
            (Item::Numbers(entries), Some((size, _))) => entries.len() != size as usize,
            (Item::Numbers(entries), None) => entries.len() == 2 && self.pieces.is_in_brackets(),
            _ => false,
        }
    }

    fn numbers(&mut self, mut piece: Piece) -> Result<Item, Error> {
        let is_bare = !piece.is_closed() && !self.pieces.is_in_brackets();
        let mut tokens = piece.tokens();
        // A leading zero, or a number past any column, can only be a row of a matrix.
        if let (Some(only), None) = (tokens.next(), tokens.next())
            && only.text.len() > 1
            && (only.text.starts_with('0')
                || !only.text.parse().is_ok_and(|n: u32| n <= MAX_BOARD_SIZE))
            && let Some(row) = Row::of_digits(only.text)
        {
            return Ok(Item::Row(row));
        }
        drop(tokens);
        let mut entries = Vec::new();
        list::parse(&piece, &mut entries)?;
        while let Some(more) = self.continuation(&piece)? {
            piece = more;
            list::parse(&piece, &mut entries)?;
        }
        Ok(match entries[..] {
            [number] if is_bare => Item::Number(number),
            _ => Item::Numbers(entries),
        })
    }

    /// The next piece, if `last` began a list in brackets and did not end it.
    fn continuation(&mut self, last: &Piece) -> Result<Option<Piece>, Error> {
        if self.pieces.is_in_brackets() && !last.is_closed() {
            self.pieces.next()
        } else {
            Ok(None)
        }
    }
}
