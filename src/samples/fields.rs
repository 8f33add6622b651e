//! How each kind of field in `samples.csv` is spelled.
//!
//! Each kind is a module for `#[serde(with = "...")]`. We write one plain spelling, and read
//! whatever a spreadsheet makes of it. A field that does not parse fails with what was expected,
//! such as "a whole number"; the reader adds the line, the column and the value.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::csv_text::{guard_formula, one_line, unguard_formula};
use super::sample::Status;

/// What people and their tools write for a missing number.
const MISSING: [&str; 4] = ["", "-", "NA", "N/A"];
/// No time reaches this, and every whole number below it is exact in an `f64`.
const LARGEST_DECIMAL: f64 = 1e15;

/// Free text, with the formula guard.
pub(super) mod text {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(text: &str, field: S) -> Result<S::Ok, S::Error> {
        guard_formula(text).serialize(field)
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(field: D) -> Result<String, D::Error> {
        Ok(one_line(unguard_formula(trimmed(field)?)))
    }
}

/// A number of seconds. It is written without an exponent, which `sort -n` would misread.
pub(super) mod time {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(
        time: &Option<f64>,
        field: S,
    ) -> Result<S::Ok, S::Error> {
        time.map(|seconds| seconds.to_string()).serialize(field)
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(field: D) -> Result<Option<f64>, D::Error> {
        optional(trimmed(field)?, "a number of seconds", decimal)
    }
}

/// Numbers of seconds, separated by spaces.
pub(super) mod times {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(times: &[f64], field: S) -> Result<S::Ok, S::Error> {
        Vec::from_iter(times.iter().map(f64::to_string)).join(" ").serialize(field)
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(field: D) -> Result<Vec<f64>, D::Error> {
        let times: Option<_> = trimmed(field)?.split_whitespace().map(decimal).collect();
        times.ok_or_else(|| D::Error::custom("a list of times"))
    }
}

/// The name of a [`Status`], in any case.
pub(super) mod status {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(status: &Status, field: S) -> Result<S::Ok, S::Error> {
        status.name().serialize(field)
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(field: D) -> Result<Status, D::Error> {
        let name = trimmed(field)?;
        let status = Status::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name));
        let expected = || format!("one of {}", Status::ALL.map(Status::name).join(", "));
        status.ok_or_else(|| D::Error::custom(expected()))
    }
}

/// Reads a whole number. Writing one needs no help.
pub(super) fn count<'a, D: Deserializer<'a>, T: TryFrom<u64>>(
    field: D,
) -> Result<Option<T>, D::Error> {
    optional(trimmed(field)?, "a whole number", whole)
}

/// Reads a cutoff: a whole number, or a word that leaves it to the solver.
pub(super) fn cutoff<'a, D: Deserializer<'a>>(field: D) -> Result<Option<u32>, D::Error> {
    match trimmed(field)? {
        "auto" | "default" => Ok(None),
        depth => optional(depth, "a whole number", whole),
    }
}

fn trimmed<'a, D: Deserializer<'a>>(field: D) -> Result<&'a str, D::Error> {
    <&str>::deserialize(field).map(str::trim)
}

/// Parses a number that may be missing.
fn optional<T, E: serde::de::Error>(
    text: &str,
    expected: &str,
    parse: fn(&str) -> Option<T>,
) -> Result<Option<T>, E> {
    if MISSING.contains(&text) {
        return Ok(None);
    }
    parse(text).map(Some).ok_or_else(|| E::custom(expected))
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
