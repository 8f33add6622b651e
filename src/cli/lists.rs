//! Flag values that are lists of numbers and ranges: `4,8..12,14-16`.

use super::values;

/// More numbers than this are surely a typing mistake.
const LONGEST: usize = 10_000;

/// Named so that clap takes it for one value.
pub(super) type Numbers<T> = Box<[T]>;

pub(super) fn sizes(text: &str) -> Result<Numbers<u32>, String> {
    numbers(text, |text| values::number_in(text, "a size", 0..=u32::MAX.into()).map(|n| n as u32))
}

pub(super) fn threads(text: &str) -> Result<Numbers<usize>, String> {
    numbers(text, values::threads)
}

pub(super) fn cutoffs(text: &str) -> Result<Numbers<u32>, String> {
    numbers(text, values::cutoff)
}

/// The numbers of every use of a flag, in rising order and each once.
pub(super) fn merged<T: Copy + Ord>(lists: &[Numbers<T>]) -> Vec<T> {
    let mut all = lists.concat();
    all.sort();
    all.dedup();
    all
}

fn numbers<T: Copy + Ord>(
    text: &str,
    number: impl Fn(&str) -> Result<T, String>,
) -> Result<Numbers<T>, String>
where
    std::ops::RangeInclusive<T>: Iterator<Item = T>,
{
    let mut all = Vec::new();
    for item in text.split(',') {
        let ends = ["..=", "..", "-"].iter().find_map(|mark| item.split_once(mark));
        let (first, last) = ends.unwrap_or((item, item));
        let (first, last) = (number(first)?, number(last)?);
        if first > last {
            return Err(format!("the range {item} runs backwards"));
        }
        all.extend((first..=last).take(LONGEST + 1));
        if all.len() > LONGEST {
            return Err(format!("a list may have at most {LONGEST} numbers"));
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
