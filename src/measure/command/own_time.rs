//! Reading the time that a program reports for itself.

use std::ops::Range;
use std::time::Duration;

use regex::bytes::{Match, Regex};

/// Micro has two code points that look alike.
const UNITS: [(&str, f64); 6] =
    [("ns", 1e-9), ("us", 1e-6), ("\u{b5}s", 1e-6), ("\u{3bc}s", 1e-6), ("ms", 1e-3), ("s", 1.0)];

/// The length of the unit with this name.
pub(crate) fn seconds_in(unit: &str) -> Result<f64, &'static str> {
    let known = UNITS.iter().find(|(name, _)| *name == unit);
    known.map(|(_, seconds)| *seconds).ok_or("write ns, us, ms or s")
}

/// Where a program prints its time.
#[derive(Clone, Debug)]
pub(crate) struct OwnTime {
    pub(crate) pattern: Regex,
    /// In seconds, for a time that names no unit.
    pub(crate) unit: f64,
}

impl OwnTime {
    /// The time in the last match on `stdout`, and its place there; or else the one on `stderr`.
    pub(super) fn find(
        &self,
        stdout: &[u8],
        stderr: &[u8],
    ) -> Result<(Duration, Option<Range<usize>>), String> {
        let on_stdout = self.pattern.is_match(stdout);
        let output = if on_stdout { stdout } else { stderr };
        let groups = self.pattern.captures_iter(output).last();
        let groups = groups.ok_or("printed nothing that matches the time pattern")?;
        let text_of = |group: Match| String::from_utf8_lossy(group.as_bytes()).trim().to_owned();
        let found = groups.iter().skip(1).flatten().next().unwrap_or(groups.get_match());
        // A pattern of digits leaves out the sign of `-3`, and all but the `3` of `1e-3`.
        let sign = if output[..found.start()].ends_with(b"-") { "-" } else { "" };
        let text = format!("{sign}{}", text_of(found));

        let number = text.trim_end_matches(char::is_alphabetic);
        let unit = match &text[number.len()..] {
            "" => {
                let in_a_group =
                    groups.iter().flatten().find_map(|it| seconds_in(&text_of(it)).ok());
                Ok(in_a_group.unwrap_or(self.unit))
            }
            unit => seconds_in(unit),
        };
        let seconds =
            number.trim().parse().ok().zip(unit.ok()).map(|(it, unit): (f64, _)| it * unit);
        let cause = match seconds {
            Some(..0.0) => "is negative",
            Some(..0.5e-9) => "is zero; print more digits",
            Some(seconds @ ..1e9) => {
                return Ok((Duration::from_secs_f64(seconds), on_stdout.then(|| found.range())));
            }
            _ => "is no time like 1.5 or 1.5 ms",
        };
        Err(format!("printed the time '{text}', which {cause}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn microseconds(pattern: &str, output: &str) -> Result<u128, String> {
        let time = OwnTime { pattern: super::super::pattern(pattern).unwrap(), unit: 1e-3 };
        Ok(time.find(b"", output.as_bytes())?.0.as_micros())
    }

    #[test]
    fn a_unit_in_the_output_outweighs_the_stated_one() {
        for output in ["took 2.5", "took 2500µs", "took 2500 μs", "took 9\ntook 2.5e-3 s\r\n"] {
            assert_eq!(microseconds("took (.*)", output), Ok(2500), "{output}");
        }
        assert_eq!(microseconds(r"(\d+(\.\d+)?) (µs|s)", "2.5 s"), Ok(2_500_000));
    }

    #[test]
    fn a_bad_time_is_named() {
        for (pattern, output, cause) in [
            ("took (.*)", "done", "nothing that matches"),
            ("took (.*)", "took -2", "'-2', which is negative"),
            (r"([\d.]+) s", "-2 s", "'-2', which is negative"),
            ("took (.*)", "took 0.000", "is zero"),
            ("took (.*)", "took 1,250", "is no time"),
            ("took (.*)", "took 2 min", "is no time"),
            ("took (.*)", "took NaN", "is no time"),
            ("took (.*)", "took 1e300", "is no time"),
        ] {
            assert!(microseconds(pattern, output).unwrap_err().contains(cause), "{output}");
        }
    }
}
