//! What single characters mean, in any notation.

pub(super) fn is_queen(character: char) -> bool {
    matches!(character, 'Q' | 'q' | '♛' | '♕')
}

pub(super) fn is_blocked(character: char) -> bool {
    matches!(character, '*' | '#' | 'x' | 'X')
}

/// Whether this draws a square of a grid: empty, with a queen, or blocked.
pub(super) fn is_cell(character: char) -> bool {
    matches!(character, '.' | '·' | '-' | '_') || is_queen(character) || is_blocked(character)
}

/// Whether this only parts one entry from the next.
pub(super) fn is_separator(character: char) -> bool {
    matches!(character, ',' | ';' | '|' | '"' | '\'' | '[' | ']' | '(' | ')' | '{' | '}')
        || character.is_whitespace()
}

/// Whether `text` is one or more digits, and nothing else.
pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Stands for a byte that did not decode.
pub(super) const UNDECODED: char = char::REPLACEMENT_CHARACTER;
