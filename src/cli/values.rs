//! Parsers of flag values, with errors that say what is expected.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::queens::MAX_COUNT_SIZE;
use crate::runtime::MAX_THREADS;

/// No search tree that is split into tasks is deeper than this.
const MAX_CUTOFF: u64 = 64;

/// A whole number within `range`; `what` names it in the error.
pub(super) fn number_in(text: &str, what: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        format!("{what} must be a whole number from {} to {}", range.start(), range.end())
    })
}

/// A board size whose solutions can be counted.
pub(super) fn countable_size(text: &str) -> Result<u32, String> {
    number_in(text, "N", 0..=MAX_COUNT_SIZE.into()).map(|n| n as u32)
}

/// A number of threads.
pub(super) fn threads(text: &str) -> Result<usize, String> {
    number_in(text, "the thread count", 1..=MAX_THREADS as u64).map(|threads| threads as usize)
}

/// The depth down to which tasks spawn tasks.
pub(super) fn cutoff(text: &str) -> Result<u32, String> {
    number_in(text, "the cutoff", 0..=MAX_CUTOFF).map(|depth| depth as u32)
}

/// A time above zero, such as `500ms` or `1h 30m`.
pub(super) fn duration(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(Duration::ZERO) => Err("the duration must be more than zero".into()),
        Ok(duration) => Ok(duration),
        Err(cause) => Err(format!("{cause}; write a duration like 500ms, 10s or 2h")),
    }
}

/// A size such as `512M`, `4G` or `1.5GiB`, or plain bytes. Every unit is a power of 1024.
pub(super) fn bytes(text: &str) -> Result<u64, String> {
    // parse-size needs a digit first, so `.5G` and `+4G` are given to it as `0.5G` and `04G`.
    let text: String = text.split_whitespace().collect();
    let text = format!("0{}", text.strip_prefix('+').unwrap_or(&text));
    match parse_size::Config::new().with_binary().parse_size(text) {
        Ok(bytes @ 1..) => Ok(bytes),
        // A bound this large bounds nothing.
        Err(parse_size::Error::PosOverflow) => Ok(u64::MAX),
        _ => Err("write a size above zero, like 512M or 4G".into()),
    }
}

/// More numbers than this are surely a typing mistake.
const MAX_LENGTH: usize = 10_000;

/// The numbers given with one use of a flag. It is not a `Vec`, which clap would take to mean
/// several values.
pub(super) type Numbers<T> = Box<[T]>;

/// A list of board sizes or depths, with ranges: `4,8..12,14-16`.
pub(super) fn sizes(text: &str) -> Result<Numbers<u32>, String> {
    parse_list(text, |text| number_in(text, "a size", 0..=u32::MAX.into()).map(|n| n as u32))
}

/// A list of thread counts.
pub(super) fn thread_counts(text: &str) -> Result<Numbers<usize>, String> {
    parse_list(text, threads)
}

/// A list of cutoff depths.
pub(super) fn cutoffs(text: &str) -> Result<Numbers<u32>, String> {
    parse_list(text, cutoff)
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
    fn sizes_are_powers_of_1024() {
        assert_eq!(
            ["4096", "64m", "64 MB", "1.5GiB"].map(bytes),
            [4096, 64 << 20, 64 << 20, 3 << 29].map(Ok)
        );
        assert_eq!(
            [".5G", "+4k", " 2.\tT ", "99999999999T"].map(bytes),
            [1 << 29, 4 << 10, 2 << 40, u64::MAX].map(Ok)
        );
        assert!(["", "G", "0", "-1G", "4X", "nan", "1,5G"].iter().all(|text| bytes(text).is_err()));
    }

    #[test]
    fn ranges_include_both_ends() {
        let lists = ["14-16, 4", "8..10,9..=10"].map(|text| sizes(text).unwrap());
        assert_eq!(merged(&lists), [4, 8, 9, 10, 14, 15, 16]);
        for malformed in ["", "8,", "-1", "8..", "9..8", "x", "1.5", "0..4000000000"] {
            assert!(sizes(malformed).is_err(), "{malformed}");
        }
    }
}
