//! Figures as people read them: three digits and a fitting unit.

use crate::stats::{Speedup, sorted};

/// What stands between a time and its margin.
pub(super) const MARGIN_SIGN: &str = " ±";

/// The number with at least three significant digits, and no exponent.
pub(super) fn digits(number: f64) -> String {
    // The odd bounds allow for rounding up: 9.996 must become 10.0, and not 10.00.
    let decimals = match number.abs() {
        0.0 | 99.95.. => 0,
        size => (2.0 - (size * 1.0005).log10().floor()).min(12.0) as usize,
    };
    format!("{number:.decimals$}")
}

/// The number in the largest of the rising `units` of which it has at least one, once rounded.
pub(super) fn in_units<'a>(number: f64, units: &[(f64, &'a str)]) -> (f64, &'a str) {
    let fitting = units.iter().rfind(|(size, _)| number / size >= 0.9995);
    let (size, unit) = fitting.unwrap_or(&units[0]);
    (number / size, unit)
}

/// The units of time with their lengths in seconds, in the order of [`TimeUnit`].
const TIME_UNITS: [(f64, &str); 4] = [(1e-9, "ns"), (1e-6, "µs"), (1e-3, "ms"), (1.0, "s")];

/// The unit in which a report writes times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum TimeUnit {
    Ns,
    #[value(alias = "µs")]
    Us,
    Ms,
    S,
    /// For each time, the unit that fits it.
    #[default]
    #[value(skip)]
    Fitting,
}

impl TimeUnit {
    /// `12.3 ms`.
    pub(super) fn time(self, seconds: f64) -> String {
        let (number, unit) = match TIME_UNITS.get(self as usize) {
            Some(&(length, unit)) => (seconds / length, unit),
            None => time_parts(seconds),
        };
        format!("{} {unit}", digits(number))
    }

    /// One unit for all of `times`, with its length. `None` if there are none.
    pub(super) fn for_all(self, times: impl Iterator<Item = f64>) -> Option<(f64, &'static str)> {
        let times = sorted(&Vec::from_iter(times.filter(|&seconds| seconds > 0.0)));
        // Halfway on a log scale, so that neither end needs many zeros.
        let (_, fitting) = time_parts((times.first()? * times.last()?).sqrt() * 10.0);
        TIME_UNITS.get(self as usize).or(TIME_UNITS.iter().find(|it| it.1 == fitting)).copied()
    }
}

/// ` ±1.2%`, or nothing if there is no interval.
pub(super) fn margin(fraction: Option<f64>) -> String {
    fraction.map(|fraction| format!("{MARGIN_SIGN}{}", percent(fraction))).unwrap_or_default()
}

/// A time as a number and the unit that fits it: 0.0123 is `(12.3, "ms")`.
pub(super) fn time_parts(seconds: f64) -> (f64, &'static str) {
    in_units(seconds, &TIME_UNITS)
}

/// `12.3 ms`, in the unit that fits.
pub(super) fn time(seconds: f64) -> String {
    TimeUnit::Fitting.time(seconds)
}

/// `1.2%` or `12%`.
pub(super) fn percent(fraction: f64) -> String {
    let decimals = usize::from(fraction.abs() < 0.0995);
    format!("{:.decimals$}%", 100.0 * fraction)
}

/// `1.23×`.
pub(super) fn ratio(ratio: f64) -> String {
    digits(ratio) + "×"
}

/// The longer arm of a speed-up's interval. `None` if it has none to show.
fn longer_arm(speedup: Speedup) -> Option<f64> {
    let (low, high) = speedup.interval().filter(|_| speedup != Speedup::NONE)?;
    Some((high - speedup.ratio).max(speedup.ratio - low))
}

/// `1.23× ±1.2%`.
pub(super) fn speedup(speedup: Speedup) -> String {
    ratio(speedup.ratio) + &margin(longer_arm(speedup).map(|arm| arm / speedup.ratio))
}

/// `1.03 ± 0.01 times`, with the decimals that the margin needs.
pub(super) fn times(speedup: Speedup) -> String {
    let Speedup { ratio, .. } = speedup;
    let Some(arm) = longer_arm(speedup) else { return format!("about {} times", digits(ratio)) };
    // A wide interval is lopsided, and its longer arm would seem to reach too far down.
    if let Some((low, high)) = speedup.interval().filter(|_| arm > 0.2 * ratio) {
        return format!("{} ({} to {}) times", digits(ratio), digits(low), digits(high));
    }
    let usual = digits(ratio).split_once('.').map_or(0, |(_, decimals)| decimals.len());
    // Times that a program reports may not scatter at all.
    let needed = if arm < 5e-5 { 0 } else { (-arm.log10()).ceil().min(4.0) as usize };
    let decimals = usual.max(needed);
    format!("{ratio:.decimals$} ± {arm:.decimals$} times")
}

/// Exact, with its thousands marked off: `1,002,030`.
pub(super) fn count(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", self::count(count / 1000), count % 1000),
    }
}

/// `4.00 MiB`.
pub(super) fn bytes(bytes: u64) -> String {
    let units = [(1024.0, "KiB"), (1024f64.powi(2), "MiB"), (1024f64.powi(3), "GiB")];
    let (number, unit) = in_units(bytes as f64, &units);
    format!("{} {unit}", digits(number))
}

/// The first few of `names`, and how many more there are.
pub(super) fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 6;
    let shown: Vec<_> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_have_three_digits_in_a_fitting_unit() {
        assert_eq!(
            [4.2e-10, 1.234e-6, 0.009_996, 0.099_96, 0.999_96, 1234.5].map(time),
            ["0.420 ns", "1.23 µs", "10.0 ms", "100 ms", "1.00 s", "1234 s"]
        );
        assert_eq!([0.0123, 1.0, 5432.1].map(ratio), ["0.0123×", "1.00×", "5432×"]);
        assert_eq!([7, 1_002_030].map(count), ["7", "1,002,030"]);
    }

    #[test]
    fn a_chosen_unit_keeps_three_digits() {
        let units = [TimeUnit::Ns, TimeUnit::Us, TimeUnit::Ms, TimeUnit::S];
        let expected = ["12300 ns", "12.3 µs", "0.0123 ms", "0.0000123 s"];
        assert_eq!(units.map(|unit| unit.time(12.3e-6)), expected);
    }
}
