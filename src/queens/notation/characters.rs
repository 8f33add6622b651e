//! What single characters mean, in any notation.

pub(super) fn is_queen(character: char) -> bool {
    matches!(character, 'Q' | 'q' | '♛' | '♕')
}

/// Whether this is an upright line of a table.
pub(super) fn is_bar(character: char) -> bool {
    matches!(character, '|' | '│' | '┃' | '║')
}

pub(super) fn is_opening(character: char) -> bool {
    matches!(character, '[' | '(' | '{')
}

pub(super) fn is_bracket(character: char) -> bool {
    is_opening(character) || matches!(character, ']' | ')' | '}')
}

/// Whether this only parts one word from the next.
pub(super) fn is_separator(character: char) -> bool {
    matches!(character, ',' | ';' | '"' | '\'' | '`')
        || character.is_whitespace()
        || is_bar(character)
        || is_bracket(character)
}

/// Whether `text` is one or more digits, and nothing else.
pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
