//! Lines to items: each line is parsed, but not yet gathered with others into a board.

use std::collections::VecDeque;

use super::board::{Hints, Notation, Purpose};
use super::error::{ParseError, Place};
use super::group::{self, Gap, Groups, Item};
use super::lines::{Line, Lines};
use super::list::SMALLEST_SOLVABLE;
use super::pattern::Pattern;
use super::prose::{Prose, QUEENS, Role, may_hold_board};
use super::span::{Mismatch, NO_BOARD, Span, further, is_bracket, is_opening, is_separator};
use super::{fen, param};
use crate::text::is_undecodable;

/// A line that only frames boards: a border, a grid's column letters, or the header
/// of a `.param` file.
static FRAME: Pattern = Pattern::new(
    r"^ [\s|,;-]* ([+=:~] | (?u-i:[─━┄-═╒-╿]) | \|\s*--) ([\s|,;+=:~-] | (?u-i:[─-╿]))* $
    | ^ SEP* a SEP+ b (SEP+ [c-z])* SEP* $ | ^ \s* language \s+ essence",
);
static CASE: Pattern = Pattern::new(r"^ \s* case [\s\#]* \d+ :? SEP* $");
/// A line that only gives the size, or the start of a label that does.
static SIZE: Pattern = Pattern::new(r#"^ SEP* (letting \s+)? n "? \s* (=|:|be) \s* \d+"#);
/// The number of a line: `1.`, `1)`, `(1)` or `[1]`. NumPy's `1. 3.` is a list, and so is `[1] [3]`.
static SERIAL: Pattern = Pattern::new(r"^ \s* [(\[\#]? \d+ [.)\]] \s");
static NO_SERIAL: Pattern = Pattern::new(r"^ \s* ([(\[]? \d+ [.)\]] \s+){2} | ^ \S+ \s* $");
/// The end of a label. The colon of `12:30` is none.
static LABEL_END: Pattern =
    Pattern::new(r"[=-]> | = | \d(:|\s-)\s | \D: | [a-z] \s* \#? \d+ : | \s(is|are|at)\s");
/// One number, which is a count or a size and no board.
static FIGURE: Pattern = Pattern::new(r"^ [\s(]* (\d+ | \d{1,3} (,\d{3})+ | \d+\.\d*) SEP* $");
static NUMBERED: Pattern = Pattern::new(r"^ [^=]* \d \]? \s* (:|=|->) \s* $");

static SIZE_ALONE: Pattern = Pattern::new(r"^ \D+ \d+ SEP* $");
/// A line that ends in the middle of a list in brackets.
static WRAPPED: Pattern = Pattern::new(r"[(\[{] (SEP | ENTRY | CELL)* $");
/// A label ends within so many bytes of the start of its line.
const MAX_LABEL_BYTES: usize = 100;

/// The items of the input, with lookahead. Prose and labels go to [`Prose`] on the way.
pub(super) struct Items {
    lines: Lines,
    pub(super) purpose: Purpose,
    pub(super) hints: Hints,
    pub(super) prose: Prose,
    /// The items that were parsed to look ahead, and not yet taken.
    parsed: VecDeque<Item>,
    /// What has come since the last item.
    gap: Gap,
    /// What a line of prose is: a title until there has been a board or a size.
    role: Role,
    /// Where each open bracket's line begins.
    brackets: Vec<Place>,
    /// From the last `n = 8`.
    size: Option<(u32, Place)>,
}

impl Items {
    pub(super) fn new(lines: Lines, purpose: Purpose, hints: Hints) -> Self {
        let (prose, parsed, gap, brackets, size) = Default::default();
        Items { lines, purpose, hints, prose, parsed, gap, role: Role::Title, brackets, size }
    }

    /// Takes the item that [`peek`](Self::peek) has shown.
    pub(super) fn take(&mut self) -> Item {
        self.parsed.pop_front().expect("it was shown")
    }

    /// The item that has `index` others before it.
    pub(super) fn peek(&mut self, index: usize) -> Result<Option<&Item>, ParseError> {
        while self.parsed.len() <= index {
            match (self.lines.next()?, self.brackets.first()) {
                (Some(line), _) => self.parse(line)?,
                (None, Some(place)) => return Err(place.error("this bracket is never closed")),
                (None, None) => break,
            }
            if self.brackets.is_empty() {
                self.gap = self.gap.max(Gap::LineBreak);
            }
        }
        Ok(self.parsed.get(index))
    }

    fn push(&mut self, mut item: Item) {
        item.gap = item.gap.max(std::mem::take(&mut self.gap));
        if !item.row.as_ref().is_some_and(|row| row.is_doubtful) {
            self.role = Role::Text;
        }
        self.parsed.push_back(item);
    }

    /// Queues the items of `line`, and of the lines that belong with it.
    fn parse(&mut self, line: Line) -> Result<(), ParseError> {
        let mut rest = line.span();
        rest.take_while(is_separator);
        let Span { text, place } = rest;
        let item = Item { place, ..Item::default() };
        // Plain boards are spared the patterns.
        let is_plain = text.starts_with(|c: char| c.is_ascii_digit() || ".·Q".contains(c));
        if line.text.trim_matches(' ').is_empty() && self.brackets.is_empty() {
            self.gap = self.gap.max(Gap::EmptyLine);
        } else if is_plain {
            self.parse_boards(line)?;
        } else if CASE.matches(text) {
            self.push(Item { is_case: true, gap: Gap::Boundary, ..item });
        } else if let Some(size) = stated_size(rest).filter(|_| SIZE_ALONE.matches(text)) {
            self.set_size(size)?;
        } else if param::STATEMENT.matches(text) && self.hints.allow(Notation::Param) {
            self.parse_statements(line, item)?;
        } else if !FRAME.matches(&line.text) {
            self.parse_boards(line)?;
        }
        Ok(())
    }

    /// Queues the board of the statements that begin in `text`. They go on up to any prose.
    fn parse_statements(&mut self, mut text: Line, item: Item) -> Result<(), ParseError> {
        let mut next = self.lines.next()?;
        while let Some(line) = next.take_if(|line| param::CONTINUATION.matches(&line.text)) {
            text.append(&line);
            next = self.lines.next()?;
        }
        self.push(Item { board: Some(param::parse(text.span(), self.size)?), ..item });
        next.map_or(Ok(()), |line| self.parse(line))
    }

    fn set_size(&mut self, digits: Span) -> Result<(), ParseError> {
        let size = digits.number(NO_BOARD)?;
        self.size = Some((size, digits.place));
        self.push(Item { size: Some(size), place: digits.place, ..Item::default() });
        Ok(())
    }

    /// Reads `line` as `[label] boards`, or else skips it as prose.
    fn parse_boards(&mut self, mut line: Line) -> Result<(), ParseError> {
        // A list in brackets may be wrapped, but a title may hold a stray bracket.
        let last_bracket = |text: &str| text.bytes().rev().map(char::from).find(|&c| is_bracket(c));
        let mut is_open =
            last_bracket(&line.text).is_some_and(is_opening) && WRAPPED.matches(&line.text);
        while is_open && let Some(next) = self.lines.next()? {
            is_open = last_bracket(&next.text).is_none_or(is_opening);
            line.append(&next);
        }
        let line = line.span();
        let text = line.text;
        let is_numbered = text.bytes().take(MAX_LABEL_BYTES).any(|b| b".)]".contains(&b))
            && SERIAL.matches(text)
            && !NO_SERIAL.matches(text);
        let serial = is_numbered.then(|| SERIAL.find_all(text).next()).flatten();
        let mut mismatch = match self.try_boards(line, serial.map_or(0, |serial| serial.end))? {
            None => return Ok(()),
            Some(mismatch) => mismatch,
        };
        for label in LABEL_END.find_all(&text[..text.floor_char_boundary(MAX_LABEL_BYTES)]) {
            let Some(other) = self.try_boards(line, label.end)? else { return Ok(()) };
            mismatch = further(mismatch, other);
        }
        if self.is_shown_otherwise(line) {
            self.gap = Gap::Boundary;
            self.prose.count(line);
            self.prose.without_board = Some(mismatch.into());
            return Ok(());
        }
        if text.contains('\n') || may_hold_board(text) {
            return Err(if is_undecodable(text) { line.error("") } else { mismatch.into() });
        }
        self.gap = Gap::Boundary;
        self.prose.skip(line, self.role, self.purpose)
    }

    /// Whether `line` is a list though grids were asked for, or the reverse. Many programs print
    /// each solution in both ways.
    fn is_shown_otherwise(&self, line: Span) -> bool {
        let Some(wanted) = self.hints.notation.filter(|_| self.purpose == Purpose::Solutions)
        else {
            return false;
        };
        let is_other = |item: &Item| item.row.is_some() != (wanted == Notation::Grid);
        let labels = LABEL_END.find_all(line.text).map(|label| label.end).take(2);
        [0].into_iter().chain(labels).any(|label| {
            let rest = Span { text: &line.text[label..], ..line };
            group::parse(rest, 0, Hints::default())
                .is_ok_and(|it| it.items.first().is_some_and(is_other))
        })
    }

    /// Queues the items of `line`, whose label has so many bytes, or returns why it has none.
    fn try_boards<'t>(
        &mut self,
        mut line: Span<'t>,
        label_bytes: usize,
    ) -> Result<Option<Mismatch<'t>>, ParseError> {
        let label = line.take(label_bytes);
        let first = line.words().next().unwrap_or(line);
        let mut groups = Groups { depth: self.brackets.len(), ..Groups::default() };
        if first.text.contains('/')
            && self.hints.allow(Notation::Fen)
            && fen::BOARD_FIELD.matches(first.text)
        {
            let board = Some(fen::parse(line)?);
            groups.items.push(Item { board, place: first.place, ..Item::default() });
        } else {
            groups = match group::parse(line, groups.depth, self.hints) {
                Ok(groups) => groups,
                Err(mismatch) => return Ok(Some(mismatch)),
            };
        }
        groups.labels.extend((label_bytes > 0).then_some(label));
        if let Some(label) = groups.labels.iter().find(|label| !fits(label.text, line, &groups)) {
            if FIGURE.matches(line.text)
                && NUMBERED.matches(label.text)
                && QUEENS.matches(label.text)
            {
                return Err(first.error("expected a board, found only {}"));
            }
            return Ok(Some(label.mismatch("expected a board, or a label before one, found {}")));
        }
        for &label in &groups.labels {
            self.prose.skip(label, Role::Label, self.purpose)?;
            stated_size(label).map_or(Ok(()), |size| self.set_size(size))?;
        }
        let before_bracket = &line.text[..line.text.find(is_opening).unwrap_or(0)];
        self.brackets.resize(groups.depth, line.place.after(before_bracket));
        groups.items.into_iter().for_each(|item| self.push(item));
        self.gap = self.gap.max(groups.gap);
        Ok(None)
    }
}

/// The digits of the `n = 8` that begins `text`.
fn stated_size(mut text: Span) -> Option<Span> {
    let statement = &text.text[SIZE.find_all(text.text).next()?];
    text.take(statement.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    Some(text.take_while(|c| c.is_ascii_digit()))
}

/// Whether `label` is one, and the `groups` of `rest` are a board and not a figure like the one in
/// `Solutions: 92`. After an unknown label they must be an array, or long enough for a solution.
fn fits(label: &str, rest: Span, groups: &Groups) -> bool {
    let Some(first) = groups.items.first() else { return false };
    let has_sign = label.trim_end().ends_with([':', '=']);
    let is_known = QUEENS.matches(label);
    let is_board = match (&first.list, &first.row) {
        (Some(list), _) if list.bracket == Some('[') && has_sign => true,
        (Some(list), _) if list.numbers.len() <= 1 || FIGURE.matches(rest.text) => false,
        (Some(list), _) => is_known || list.len().max(groups.items.len()) >= SMALLEST_SOLVABLE,
        (_, Some(row)) => is_known && !row.is_doubtful || row.squares.contains(&b'Q'),
        _ => true,
    };
    // Between two facts, the first one's full stop comes before the label.
    let name = label.strip_prefix(". ").unwrap_or(label).trim_end_matches(['=', ' ', '\t']);
    let is_one_word = name.split_whitespace().count() == 1;
    is_board && (is_one_word && is_known || !may_hold_board(label))
}
