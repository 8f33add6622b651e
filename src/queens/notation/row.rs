//! One row of a grid.
//!
//! ```text
//! row   = [edge] cell+ [edge]     . Q . #      .Q.#      8 . Q . . 8
//!       | [edge] bit+             0 1 0 0      0100      0 Q 0 0
//!       | [edge] field+ [edge]    |   | Q |   |   |      ,Q,,      [ ][Q][ ][ ]
//! edge  = number | letter
//! field = cell | nothing          between bars, brackets, commas, semicolons or tabs
//! ```

use super::span::{Mismatch, Span, is_bar, is_digits, is_queen, is_separator};

const EXPECTED: &str =
    "expected a square (Q; or . · - _ for empty; or * # x for blocked), found {}";

/// One row of a grid or a matrix.
#[derive(Default)]
pub(super) struct Row {
    /// A byte for each square: `Q`, `#` if blocked, or for an empty one `-`, `.`, `0` or a space.
    pub(super) squares: Vec<u8>,
    /// Whether it has its number or letter beside it.
    pub(super) has_edge: bool,
    /// Whether it may be no row: a rule like `----`, an empty line like `,,,`, or a comment.
    pub(super) is_doubtful: bool,
}

/// What a character of a grid stands for in [`Row::squares`].
fn square(character: char) -> Option<u8> {
    match character {
        '-' => Some(b'-'),
        '.' | '·' | '_' | '•' | '□' => Some(b'.'),
        '*' | '#' | 'x' | 'X' => Some(b'#'),
        _ => is_queen(character).then_some(b'Q'),
    }
}

/// Whether `word` can number a row.
fn is_edge(word: &str) -> bool {
    is_digits(word) || word.parse().is_ok_and(|c: char| c.is_alphabetic() && square(c).is_none())
}

/// The row in `group`.
pub(super) fn parse(group: Span<'_>) -> Result<Row, Mismatch<'_>> {
    let drawn = fields(group.text).or_else(|| bits(group));
    let mut row = drawn.map_or_else(|| cells(group), Ok)?;
    let text = group.text.trim_matches(is_separator);
    let is_rule_of = |stroke| text.chars().all(|c| c == stroke || is_separator(c));
    let is_rule = text.starts_with('#') || is_rule_of('_') || is_rule_of('*');
    row.is_doubtful = is_rule_of('-') || is_rule && !group.text.contains(is_bar);
    Ok(row)
}

/// The rows in `pieces`, if there are as many as each has squares.
pub(super) fn square_of<'a>(pieces: impl Iterator<Item = Span<'a>> + Clone) -> Option<Vec<Row>> {
    let width = parse(pieces.clone().next()?).ok()?.squares.len();
    let row = |piece| parse(piece).ok().filter(|row| row.squares.len() == width);
    (width > 1 && pieces.clone().count() == width).then(|| pieces.map(row).collect())?
}

fn cells(group: Span<'_>) -> Result<Row, Mismatch<'_>> {
    let mut words = group.separated_words().peekable();
    let edge = words.next_if(|(_, word)| is_edge(word.text)).map(|(_, word)| word.text);
    let mut row = Row { has_edge: edge.is_some(), ..Row::default() };
    while let Some((gap, mut word)) = words.next() {
        if word.text.ends_with(char::is_numeric) {
            // The row's number may stand on its right. But `--- 1` is a heading.
            let is_drawn = row.squares.iter().any(|square| b".Q".contains(square));
            let is_own = edge.map_or(is_drawn && is_digits(word.text), |edge| edge == word.text);
            if is_own && words.peek().is_none() {
                row.has_edge = true;
                break;
            } else if edge.is_some() {
                return Err(group.mismatch(EXPECTED));
            }
        }
        let delimiters = gap.matches(|c| matches!(c, ',' | ';') || is_bar(c)).count();
        if delimiters > 1 && !row.squares.is_empty() {
            return Err(word.mismatch("a square is missing before this; write . for empty"));
        }
        while let Some(next) = word.text.chars().next() {
            let character = word.take(next.len_utf8());
            row.squares.push(square(next).ok_or(character.mismatch(EXPECTED))?);
        }
    }
    // `4 x 4` is no row.
    (row.squares.len() > usize::from(row.has_edge)).then_some(row).ok_or(group.mismatch(EXPECTED))
}

fn bits(group: Span) -> Option<Row> {
    let bit = |text: &str| match () {
        _ if text == "0" || text.starts_with("0.") && text.parse() == Ok(0.0) => Some(b'0'),
        _ if text.parse().is_ok_and(is_queen) && group.text.contains('0') => Some(b'Q'),
        _ => (text == "1" || text.starts_with("1.") && text.parse() == Ok(1.0)).then_some(b'Q'),
    };
    let mut words = group.words().map(|word| word.text).peekable();
    let first = words.next_if(|first| bit(first).is_none());
    let has_edge = first.is_some() && words.peek().is_some();
    let squares: Vec<u8> = match first {
        Some(digits) if !has_edge => digits.split_inclusive(|_| true).map(bit).collect(),
        _ if first.is_none_or(is_edge) => words.map(bit).collect(),
        _ => None,
    }?;
    // `3 1` is a pair, and `1` a list.
    (squares.len() > 1).then_some(Row { squares, has_edge, is_doubtful: false })
}

/// The row, if its empty squares are empty fields.
fn fields(text: &str) -> Option<Row> {
    let draws_empty_squares = text.contains(|c| matches!(square(c), Some(b'.' | b'-')));
    if draws_empty_squares || text.matches(char::is_numeric).nth(8).is_some() {
        return None;
    }
    let delimiter = text.chars().find(|&c| is_bar(c) || matches!(c, ',' | ';' | '\t' | ']'))?;
    let fields = text.split(|c| c == delimiter || is_bar(c));
    let mut fields: Vec<_> = fields.map(|field| field.trim_matches(is_separator)).collect();
    // What is outside a frame is no field.
    let is_framed = is_bar(delimiter) || delimiter == ']';
    let has_left_bar = is_bar(delimiter) && fields[0].is_empty();
    fields.pop_if(|last| is_framed && last.is_empty() || has_left_bar && is_digits(last));
    let mut fields = &fields[usize::from(has_left_bar)..];
    let has_edge = is_edge(fields.first()?);
    if let [edge, rest @ ..] = fields
        && has_edge
    {
        fields = rest.strip_suffix(&[*edge]).unwrap_or(rest);
    }
    // Nor is what follows a single comma at the end of a line.
    let has_empty = fields.iter().rev().skip((!is_framed).into()).any(|field| field.is_empty());
    let empty = if is_framed { b'.' } else { b' ' };
    let square =
        |field: &&str| if field.is_empty() { Some(empty) } else { square(field.parse().ok()?) };
    let squares = fields.iter().map(square).collect::<Option<_>>()?;
    has_empty.then_some(Row { squares, has_edge, is_doubtful: false })
}
