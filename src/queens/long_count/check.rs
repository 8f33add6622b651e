//! The checks of a total that need no counting.
//!
//! 1. The pieces' subtotals, which are in twelfths, must add up to a whole number.
//! 2. By Burnside's lemma, Q(N) + half-turn count + 2 * quarter-turn count is a multiple of 8. For
//!    N = 8 that is 92 + 4 + 2 * 0 = 96.
//! 3. The total must equal the published one, if there is one.

use crate::queens::count::Symmetric;
use crate::queens::count::color_split::TWELFTHS;
use crate::queens::known::{self, Report};

/// What the messages call the second check.
const CONGRUENCE: &str = "the congruence modulo 8 with the half-turn and quarter-turn counts";

/// A total that failed no check. The phrases have "the total" as their subject.
pub(crate) struct Checked {
    pub(crate) total: u128,
    /// How it compares with what is published: "equals the published value", say.
    pub(crate) comparison: String,
    /// What the congruence says of it.
    pub(crate) congruence: String,
    /// False if the symmetric counts that the congruence needs were neither given nor published.
    pub(crate) is_congruence_checked: bool,
}

/// Checks the sum of all pieces, with the symmetric solutions that were `counted`, or else with
/// their published numbers. The error says why the sum cannot be right.
pub(crate) fn check(n: u32, twelfths: u128, counted: Option<Symmetric>) -> Result<Checked, String> {
    if !twelfths.is_multiple_of(TWELFTHS.into()) {
        return Err(format!("the pieces add up to {twelfths} twelfths, which is no whole number"));
    }
    let total = twelfths / u128::from(TWELFTHS);
    let symmetric = counted.or(published_symmetric(n));
    let congruence = match symmetric {
        Some(symmetric) if symmetric.fundamental(n, total).is_none() => {
            return Err(format!("the pieces add up to {total}, which fails {CONGRUENCE}"));
        }
        Some(_) => format!("meets {CONGRUENCE}: a weak check, as most terms have weight 8"),
        None => format!("is not checked by {CONGRUENCE}"),
    };
    let comparison = match known::total(n) {
        Some(known) if known == total => "equals the published value".into(),
        Some(known) => return Err(format!("the pieces add up to {total}, but Q({n}) is {known}")),
        None => match known::reported_total(n) {
            Some(Report { total: reported, source }) => {
                let verb = if total == reported { "equals" } else { "DIFFERS from" };
                format!("{verb} the unconfirmed value {reported}, reported by {source}")
            }
            None => "has no published value to compare with".into(),
        },
    };
    Ok(Checked { total, comparison, congruence, is_congruence_checked: symmetric.is_some() })
}

fn published_symmetric(n: u32) -> Option<Symmetric> {
    Some(Symmetric { half_turn: known::half_turn(n)?, quarter_turn: known::quarter_turn(n)? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_check_catches_what_the_one_before_lets_pass() {
        let fault = |twelfths| check(8, twelfths, None).err().unwrap_or_default();
        assert_eq!(fault(92 * 12), "");
        assert!(fault(92 * 12 + 1).contains("no whole number"));
        assert!(fault(93 * 12).contains("congruence"));
        assert!(fault(100 * 12).contains("Q(8) is 92"));
    }

    #[test]
    fn an_unconfirmed_value_refutes_nothing() {
        for (n, reported) in [(28, 2_564_269_152_506_723_832), (29, 28_898_919_943_828_158_328)] {
            let comparison = |total: u128| check(n, total * 12, None).unwrap().comparison;
            assert!(comparison(reported).starts_with("equals the unconfirmed value"));
            assert!(comparison(reported + 8).starts_with("DIFFERS"));
        }
    }
}
