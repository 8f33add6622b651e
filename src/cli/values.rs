//! Parsers of flag values, with errors that say what is expected.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::queens::MAX_COUNT_SIZE;
use crate::runtime::MAX_THREADS;

/// A whole number within `range`; `what` names it in the error.
pub(super) fn number_in(text: &str, what: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        format!("{what} must be a whole number from {} to {}", range.start(), range.end())
    })
}

pub(super) fn countable_size(text: &str) -> Result<u32, String> {
    number_in(text, "N", 0..=MAX_COUNT_SIZE.into()).map(|n| n as u32)
}

pub(super) fn threads(text: &str) -> Result<usize, String> {
    number_in(text, "the thread count", 1..=MAX_THREADS as u64).map(|threads| threads as usize)
}

pub(super) fn cutoff(text: &str) -> Result<u32, String> {
    number_in(text, "the cutoff", 0..=64).map(|depth| depth as u32)
}

pub(super) fn duration(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(Duration::ZERO) => Err("the duration must be more than zero".into()),
        Ok(duration) => Ok(duration),
        Err(cause) => Err(format!("{cause}; write a duration like 500ms, 10s or 2h")),
    }
}

/// `512M`, `4G`, `1.5GiB` or plain bytes. The units are powers of 1024.
pub(super) fn bytes(text: &str) -> Result<u64, String> {
    let upper = text.trim().to_ascii_uppercase();
    let (number, unit) = upper.split_at(upper.find(char::is_alphabetic).unwrap_or(upper.len()));
    let prefix = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|known| *known == prefix);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number > 0.0 => {
            Ok((number * 1024f64.powi(power as i32)) as u64)
        }
        _ => Err("write a size above zero, like 512M or 4G".into()),
    }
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
        assert!(["", "G", "0", "-1G", "4X", "nan", "1e3"].iter().all(|text| bytes(text).is_err()));
    }
}
