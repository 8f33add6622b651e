//! Rows into CSV text, in which a user's names stay text when a spreadsheet opens it.

use serde::Serialize;

/// A spreadsheet runs a field that starts with one of the first four. The last is our own escape,
/// which must be escaped too, so that reading can undo the guard.
const FORMULA_STARTS: [char; 5] = ['=', '+', '-', '@', '\''];

/// The header line for rows of type `R`: the names of its fields.
pub(crate) fn csv_header<R: Default + Serialize>() -> String {
    csv_header_of(R::default())
}

/// The header line for rows like this one, if it can leave out fields.
pub(super) fn csv_header_of(row: impl Serialize) -> String {
    // The `csv` crate writes a header only along with a row.
    let mut text = write(&mut csv::WriterBuilder::new(), [row]);
    text.truncate(text.find('\n').map_or(0, |end| end + 1));
    text
}

/// A line for each row. Their text fields must have been through [`guard_formula`].
pub(crate) fn csv_rows(rows: impl IntoIterator<Item = impl Serialize>) -> String {
    // A spreadsheet that splits at semicolons would find a formula in `a;=1` unless it is quoted.
    // The writer quotes every field that holds its comment character, and has no other use for it.
    write(csv::WriterBuilder::new().has_headers(false).comment(Some(b';')), rows)
}

fn write(builder: &mut csv::WriterBuilder, rows: impl IntoIterator<Item: Serialize>) -> String {
    let mut writer = builder.from_writer(Vec::new());
    for row in rows {
        writer.serialize(row).expect("a row is a flat struct");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("every field is UTF-8")
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula. Tabs become spaces,
/// or a spreadsheet that splits at them could find a formula in the middle of a field.
pub(crate) fn guard_formula(text: &str) -> String {
    let text = one_line(text);
    if text.starts_with(FORMULA_STARTS) { format!("'{text}") } else { text }
}

/// Undoes [`guard_formula`], whether or not a spreadsheet has already dropped the apostrophe.
pub(super) fn unguard_formula(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(text)
}

/// Trims `text`, and turns its control characters into spaces, since they would break a row in
/// two or command a terminal. U+FFFE and U+FFFF go too, because SVG forbids them, and U+FEFF,
/// which readers drop.
pub(crate) fn one_line(text: &str) -> String {
    let is_control = |c: char| c.is_control() || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    text.trim_matches(|c: char| c.is_whitespace() || is_control(c)).replace(is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_guarded_and_come_back() {
        for text in ["=1+1", "+x", "-x", "@x", "'x", "'=x", "plain"] {
            let guarded = guard_formula(text);
            assert!(!guarded.starts_with(['=', '+', '-', '@']));
            assert_eq!(unguard_formula(&guarded), text);
        }
        assert_eq!(unguard_formula("=1+1"), "=1+1");
    }

    #[test]
    fn no_separator_uncovers_a_formula() {
        let row = ["a;=1", "a\t=1", "\t=1", "a,=1"].map(guard_formula);
        assert_eq!(csv_rows([row]), "\"a;=1\",a =1,'=1,\"a,=1\"\n");
    }
}
