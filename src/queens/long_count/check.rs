//! What can be said of a total without counting it again.

use crate::queens::count::Symmetric;
use crate::queens::count::color_split::TWELFTHS;
use crate::queens::known;

/// Q(28) as `SergeyChere/colorsplit-nqueens` on GitHub reports it, from one run.
const UNCONFIRMED: (u32, u128) = (28, 2_564_269_152_506_723_832);

/// A total that passed, and a sentence on each check.
pub(crate) struct Checked {
    pub(crate) total: u128,
    pub(crate) checks: Vec<String>,
}

/// The published symmetric counts of a board.
pub(crate) fn known_symmetric(n: u32) -> Option<Symmetric> {
    Some(Symmetric { half_turn: known::half_turn(n)?, quarter_turn: known::quarter_turn(n)? })
}

/// Checks the sum of all pieces. The error says why it cannot be right.
pub(crate) fn check(
    n: u32,
    twelfths: u128,
    symmetric: Option<Symmetric>,
) -> Result<Checked, String> {
    if !twelfths.is_multiple_of(TWELFTHS.into()) {
        return Err(format!("the pieces add up to {twelfths} twelfths, which is no whole number"));
    }
    let total = twelfths / u128::from(TWELFTHS);
    let congruence = "the congruence modulo 8 with the half-turn and quarter-turn counts";
    let weak_check = match symmetric.map(|symmetric| symmetric.fundamental(n, total)) {
        Some(Some(_)) => format!("meets {congruence}: a weak check, as most terms have weight 8"),
        Some(None) => {
            return Err(format!("the pieces add up to {total}, which fails {congruence}"));
        }
        None => format!("is not checked by {congruence}: --classes counts those"),
    };
    let comparison = match (known::total(n), UNCONFIRMED) {
        (Some(known), _) if known == total => "equals the published value".into(),
        (Some(known), _) => {
            return Err(format!("the pieces add up to {total}, but Q({n}) is {known}"));
        }
        (None, (size, reported)) if size == n => {
            let verb = if reported == total { "equals" } else { "DIFFERS from" };
            format!("{verb} the one unconfirmed report, {reported}")
        }
        (None, _) => "has no published value to compare with".into(),
    };
    Ok(Checked { total, checks: vec![comparison, weak_check] })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_check_catches_what_the_one_before_lets_pass() {
        let fault = |twelfths| check(8, twelfths, known_symmetric(8)).err().unwrap_or_default();
        assert_eq!(fault(92 * 12), "");
        assert!(fault(92 * 12 + 1).contains("no whole number"));
        assert!(fault(93 * 12).contains("congruence"));
        assert!(fault(100 * 12).contains("Q(8) is 92"));
    }

    #[test]
    fn an_unconfirmed_value_refutes_nothing() {
        let comparison = |total: u128| check(28, total * 12, None).unwrap().checks.remove(0);
        assert!(comparison(UNCONFIRMED.1).starts_with("equals"));
        assert!(comparison(UNCONFIRMED.1 + 8).starts_with("DIFFERS"));
    }
}
