//! Reading one field of `samples.csv`, as we spell it or as a spreadsheet does.
//!
//! A function that can fail takes the name of the `column`, for its error.

use super::csv_text::{guard_formula, one_line, unguard_formula};
use super::{EXTERNAL, OWN_THREADS, Status};
use crate::Scheduler;

/// What people and their tools write for a missing number.
const MISSING: [&str; 4] = ["", "-", "NA", "N/A"];
/// No time reaches this, and every whole number below it is exact in an `f64`.
const LARGEST_DECIMAL: f64 = 1e15;
/// How many characters of a bad field an error quotes.
const QUOTED_LENGTH: usize = 40;

/// Free text, without its formula guard.
pub(super) fn text(field: &str) -> String {
    one_line(unguard_formula(field.trim()))
}

/// Text that must not be empty.
pub(super) fn name(column: &str, name: String) -> Result<String, String> {
    if name.is_empty() { Err(format!("{column} is empty")) } else { Ok(name) }
}

/// A field whose reader is forgiving: `tidy` turns the scheduler `Steal` into `steal`, say. So that
/// every name still reads back as written, one that it would change is stored after an apostrophe.
pub(super) fn write_name(name: &str, tidy: impl Fn(&str) -> String) -> String {
    if tidy(name) == name { guard_formula(name) } else { format!("'{name}") }
}

/// The inverse of [`write_name`].
pub(super) fn read_name(field: &str, tidy: impl Fn(&str) -> String) -> String {
    match field.trim().strip_prefix('\'') {
        Some(rest) if tidy(rest) != rest => one_line(rest),
        _ => tidy(&text(field)),
    }
}

/// People type the names of our own schedulers in any case.
pub(super) fn tidy_scheduler(name: &str) -> String {
    let mut ours = Scheduler::ALL.map(Scheduler::name).into_iter().chain([EXTERNAL, OWN_THREADS]);
    ours.find(|it| it.eq_ignore_ascii_case(name)).unwrap_or(name).into()
}

/// A spreadsheet may have turned the case `8` into `8.00`, like any number.
pub(super) fn tidy_case(name: &str, size: Option<u32>) -> String {
    size.filter(|&size| whole(name) == Some(size)).map_or(name.into(), |size| size.to_string())
}

/// The name of a [`Status`], in any case.
pub(super) fn status(field: &str) -> Result<Status, String> {
    let status = Status::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(field.trim()));
    let names = || Status::ALL.map(Status::name).join(", ");
    status.ok_or_else(|| is_not("status", field, &format!("one of {}", names())))
}

/// A whole number, which may be missing.
pub(super) fn count<T: TryFrom<u64>>(column: &str, field: &str) -> Result<Option<T>, String> {
    optional(field, whole).ok_or_else(|| is_not(column, field, "a whole number"))
}

/// A number of seconds, which may be missing.
pub(super) fn time(column: &str, field: &str) -> Result<Option<f64>, String> {
    optional(field, decimal).ok_or_else(|| is_not(column, field, "a number of seconds"))
}

/// Numbers of seconds, separated by spaces.
pub(super) fn times(column: &str, field: &str) -> Result<Vec<f64>, String> {
    let times: Option<_> = field.split_whitespace().map(decimal).collect();
    times.ok_or_else(|| is_not(column, field, "a list of times"))
}

/// `Some(None)` for a missing number, and `None` for one that does not parse.
fn optional<T>(field: &str, parse: impl Fn(&str) -> Option<T>) -> Option<Option<T>> {
    let field = field.trim();
    if MISSING.contains(&field) { Some(None) } else { parse(field).map(Some) }
}

fn is_not(column: &str, field: &str, expected: &str) -> String {
    let quoted: String = one_line(field).chars().take(QUOTED_LENGTH).collect();
    format!("{column} is '{quoted}', which is not {expected}")
}

/// A number of zero or more, with a decimal point or comma: `1234.5`, `1234,5` or `1.234,5`.
/// A lone mark is the decimal one, since times that reach a thousand still have a fraction.
fn decimal(text: &str) -> Option<f64> {
    let number = text.parse().ok().or_else(|| {
        let mark = text.chars().rfind(|&c| c == '.' || c == ',')?;
        let (integer, fraction) = text.rsplit_once(mark)?;
        if integer.contains(mark) {
            return None;
        }
        format!("{}.{fraction}", ungrouped(integer)?).parse().ok()
    });
    number.filter(|number| (0.0..LARGEST_DECIMAL).contains(number))
}

/// A count: `1200`, or as spreadsheets show it, `1,200`, `1 200`, `1200.00` or `1.2E+03`.
pub(super) fn whole<T: TryFrom<u64>>(text: &str) -> Option<T> {
    let number = (text.parse().ok())
        .or_else(|| ungrouped(text)?.parse().ok())
        .or_else(|| decimal(text).filter(|it| it.fract() == 0.0).map(|it| it as u64));
    number?.try_into().ok()
}

/// The digits of a number whose thousands are marked off, or of a plain one.
fn ungrouped(text: &str) -> Option<String> {
    let groups: Vec<_> = text.split([',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}']).collect();
    let is_grouped = groups.len() == 1
        || (groups[0].len() <= 3
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3));
    is_grouped.then(|| groups.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_in_any_locale() {
        for text in ["1234.5", "1234,5", "1,234.5", "1.234,5", "1 234,5", "1,2345E+03"] {
            assert_eq!(decimal(text), Some(1234.5), "{text}");
        }
        for text in ["1200", "1,200", "1.200", "1\u{a0}200", "1200.00", "1200,0", "1.2E+03"] {
            assert_eq!(whole(text), Some(1200), "{text}");
        }
        for text in ["", "-1", "NaN", "inf", "1e999", "1.2.3", "1.234.567", "#VALUE!", "3 ms"] {
            assert_eq!(decimal(text), None, "{text}");
        }
        assert_eq!(["1.5", "0.001", "-2"].map(whole::<u64>), [None; 3]);
    }
}
