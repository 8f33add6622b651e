//! Flag values that are lists of numbers and ranges: `4,8..12,14-16`.

use std::ops::RangeInclusive;

use super::values;

/// More numbers than this are surely a typing mistake.
const MAX_LENGTH: usize = 10_000;

/// The numbers given with one use of a flag. It is not a `Vec`, which clap would take to mean
/// several values.
pub(super) type Numbers<T> = Box<[T]>;

/// A list of board sizes or depths.
pub(super) fn sizes(text: &str) -> Result<Numbers<u32>, String> {
    parse_list(text, |text| {
        values::number_in(text, "a size", 0..=u32::MAX.into()).map(|n| n as u32)
    })
}

/// A list of thread counts.
pub(super) fn threads(text: &str) -> Result<Numbers<usize>, String> {
    parse_list(text, values::threads)
}

/// A list of cutoff depths.
pub(super) fn cutoffs(text: &str) -> Result<Numbers<u32>, String> {
    parse_list(text, values::cutoff)
}

/// The numbers of every use of a flag, in rising order and each once.
pub(super) fn merged<T: Copy + Ord>(lists: &[Numbers<T>]) -> Vec<T> {
    let mut all = lists.concat();
    all.sort();
    all.dedup();
    all
}

/// Reads a list, with `parse_number` for each number in it. A range includes both its ends.
fn parse_list<T: Copy + Ord>(
    text: &str,
    parse_number: impl Fn(&str) -> Result<T, String>,
) -> Result<Numbers<T>, String>
where
    RangeInclusive<T>: Iterator<Item = T>,
{
    let mut all = Vec::new();
    for item in text.split(',') {
        let ends = ["..=", "..", "-"].iter().find_map(|mark| item.split_once(mark));
        let (first, last) = ends.unwrap_or((item, item));
        let (first, last) = (parse_number(first)?, parse_number(last)?);
        if first > last {
            return Err(format!("the range {item} runs backwards"));
        }
        // One too many is enough to refuse the list, however long the range is.
        all.extend((first..=last).take(MAX_LENGTH + 1));
        if all.len() > MAX_LENGTH {
            return Err(format!("a list may have at most {MAX_LENGTH} numbers"));
        }
    }
    Ok(all.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_include_both_ends() {
        let lists = ["14-16, 4", "8..10,9..=10"].map(|text| sizes(text).unwrap());
        assert_eq!(merged(&lists), [4, 8, 9, 10, 14, 15, 16]);
        for malformed in ["", "8,", "-1", "8..", "9..8", "x", "1.5", "0..4000000000"] {
            assert!(sizes(malformed).is_err(), "{malformed}");
        }
    }
}
