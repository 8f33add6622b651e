//! Medians, quantiles and means of plain numbers.

use statrs::statistics::Statistics;

/// A copy in rising order.
pub(crate) fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The value that lies `fraction` of the way through `sorted`, which must not be empty.
/// Between two values it interpolates.
pub(crate) fn quantile(sorted: &[f64], fraction: f64) -> f64 {
    let rank = fraction * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[rank.floor() as usize], sorted[rank.ceil() as usize]);
    below + (above - below) * rank.fract()
}

/// `None` if there are no values.
pub(crate) fn median(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| quantile(&sorted(values), 0.5))
}

/// `None` if there are no values.
pub(crate) fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    Some(values.geometric_mean()).filter(|mean| !mean.is_nan())
}
