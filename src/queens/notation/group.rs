//! The part of a line that follows its label, cut at brackets and read by the grammars.
//!
//! A *group* is the text in an innermost pair of brackets, or the whole text if it has none. So
//! `[[2, 4, 1, 3], [3, 1, 4, 2]]` has two, and a nested list reads alike on one line or on many.

use super::board::{Hints, Notation, SizedBoard};
use super::error::Place;
use super::list::{Kind, List, NO_QUEEN, SMALLEST_SOLVABLE};
use super::pattern::Pattern;
use super::row::{self, Row};
use super::span::{Mismatch, NO_BOARD, Span, further};
use super::span::{is_bracket, is_digits, is_opening, is_separator};
use super::{algebraic, numbers};

/// A row with each square in brackets, which then only part the squares: `[ ][Q][ ][ ]`.
static BOXED: Pattern = Pattern::new(r"^ \s* ([(\[] \s* (CELL|\d+)? \s* [)\]] \s*){3,} $");
/// What may stand beside a group and says nothing: a full stop, a bullet, or MiniZinc's `1..8`.
static FILLER: Pattern = Pattern::new(r"^ (SEP | [.-] | \d+ \.\. \d+)* $");

/// What parts an item from the one before, from the least to the most.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    /// They share a line or a pair of brackets.
    #[default]
    None,
    LineBreak,
    EmptyLine,
    /// Prose, or the end of a list of groups. No board goes on across it.
    Boundary,
}

/// A board or a part of one, with what each grammar that accepts it makes of it. `1 0 0 0` is both
/// a list and a row.
#[derive(Default)]
pub(super) struct Item {
    pub(super) list: Option<List>,
    pub(super) row: Option<Row>,
    /// From `n = 8`.
    pub(super) size: Option<u32>,
    /// From FEN or a `.param` file.
    pub(super) board: Option<Box<SizedBoard>>,
    /// A heading like `case2`, which a board must follow.
    pub(super) is_case: bool,
    pub(super) place: Place,
    pub(super) gap: Gap,
}

/// What a text holds.
#[derive(Default)]
pub(super) struct Groups<'a> {
    pub(super) items: Vec<Item>,
    /// The texts before opening brackets: `queen` in `queen(1, 3)`.
    pub(super) labels: Vec<Span<'a>>,
    /// What has come since the last item.
    pub(super) gap: Gap,
    /// The number of brackets that are open after the text.
    pub(super) depth: usize,
}

/// Reads `text`, before which `depth` brackets are open.
pub(super) fn parse(
    mut text: Span<'_>,
    depth: usize,
    hints: Hints,
) -> Result<Groups<'_>, Mismatch<'_>> {
    let mut groups = Groups { depth, ..Groups::default() };
    if !text.text.bytes().any(|byte| is_bracket(byte.into())) || BOXED.matches(text.text) {
        return groups.add(text, None, hints).map(|()| groups);
    }
    let mut previous = None;
    loop {
        let segment = text.take_while(|character| !is_bracket(character));
        let next = text.take(text.text.len().min(1)).text.chars().next();
        let is_filler = || segment.words().next().is_none() || FILLER.matches(segment.text);
        match next.map(is_opening) {
            Some(true) => groups.labels.extend((!is_filler()).then_some(segment)),
            _ if previous.is_some_and(is_opening) => groups.add(segment, previous, hints)?,
            _ if !is_filler() => return Err(segment.mismatch("expected the line to end, found {}")),
            Some(false) => groups.gap = Gap::Boundary,
            None => {}
        }
        let Some(next) = next else { return Ok(groups) };
        groups.depth = groups.depth.saturating_add_signed(if is_opening(next) { 1 } else { -1 });
        previous = Some(next);
    }
}

impl Groups<'_> {
    /// Adds the items of `group`, which `bracket` opens.
    fn add<'a>(
        &mut self,
        group: Span<'a>,
        bracket: Option<char>,
        hints: Hints,
    ) -> Result<(), Mismatch<'a>> {
        let first = group.words().next();
        let place = first.map_or(group.place, |word| word.place);
        let mut push = |list, row| {
            let gap = std::mem::take(&mut self.gap);
            self.items.push(Item { list, row, place, gap, ..Item::default() });
        };
        let row = |text: Span<'a>| match hints.allow(Notation::Grid) {
            true => row::parse(text),
            false => Err(text.mismatch(NO_BOARD)),
        };
        // A whole grid, with a word or a line for each row: `".Q..", "...Q", "Q...", "..Q."`.
        // But `10 11` is a list.
        let is_long = |word: Span| {
            word.text.len() >= if is_digits(word.text) { SMALLEST_SOLVABLE } else { 2 }
        };
        let lines = group.text.lines().map(|text| Span { text, ..group });
        let by_words =
            first.filter(|&word| is_long(word)).and_then(|_| row::square_of(group.words()));
        let by_lines = || {
            bracket.and_then(|_| row::square_of(lines.filter(|line| line.words().next().is_some())))
        };
        if let Some(rows) = by_words.or_else(by_lines).filter(|_| hints.allow(Notation::Grid)) {
            rows.into_iter().for_each(|row| push(None, Some(Row { is_doubtful: false, ..row })));
            return Ok(());
        }
        match (list(group, bracket, self.depth, hints), row(group)) {
            (Err(_), Err(_)) if first.is_none() && bracket.is_none() => {}
            (Err(as_list), Err(as_row)) => return Err(further(as_list, as_row)),
            (Ok(list), _) if list.kind == Kind::Pairs && bracket == Some('(') => {
                push(Some(list), None)
            }
            (list, row) => push(list.ok(), row.ok()),
        }
        Ok(())
    }
}

/// `group` as a list of squares, pairs or columns. It is within `depth` brackets.
fn list(
    group: Span<'_>,
    bracket: Option<char>,
    depth: usize,
    hints: Hints,
) -> Result<List, Mismatch<'_>> {
    let first = group.words().next().map_or("", |word| word.text);
    let letters = first.bytes().take_while(u8::is_ascii_alphabetic).count();
    let is_empty_list = bracket == Some('[') && group.text.is_empty();
    // `. . . .` and `0100` are rows of a grid, and `Step2` is prose.
    let is_row = !group.text.bytes().any(|byte| byte.is_ascii_digit())
        || first.len() > 1
            && first.starts_with('0')
            && first == group.text.trim_matches(is_separator)
            && !first.contains(|c| c != '0' && c != '1');
    if !is_empty_list && (first.is_empty() || letters > 3 || is_row && hints.allow(Notation::Grid))
    {
        return Err(group.mismatch(NO_BOARD));
    }
    let mut list = if letters > 0 { algebraic::parse(group) } else { numbers::parse(group) }?;
    list.bracket = bracket;
    list.is_doubtful &= hints.notation.is_none()
        && !(list.kind == Kind::Pairs && (bracket == Some('(') || depth > 1));
    let is_paired = list.numbers.len() % 2 == 0 && !list.numbers.contains(&NO_QUEEN);
    match (hints.notation, list.kind) {
        (None, _) | (Some(Notation::Algebraic), Kind::Names) => Ok(list),
        (Some(Notation::Columns), _) if letters == 0 => Ok(List { kind: Kind::Columns, ..list }),
        (Some(Notation::Pairs), _) if letters == 0 && is_paired => {
            Ok(List { kind: Kind::Pairs, ..list })
        }
        // A number alone may be a size, in any notation.
        _ if list.bare_number().is_some() && row::parse(group).is_err() => Ok(list),
        _ => Err(group.mismatch("{} is not in the notation that was asked for")),
    }
}
