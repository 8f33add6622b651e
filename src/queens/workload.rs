//! The `queens` workload.

use super::count::admit;
use super::known;
use crate::{Case, Error, Selection, Verdict, Workload};

/// Odd sizes too, since the middle column changes what symmetry saves. Every strategy reaches 11,
/// so that a report can compare them all there.
const DEFAULT_SIZES: [u32; 9] = [8, 10, 11, 12, 13, 14, 15, 16, 18];

/// The workload of counting all solutions: the input is N, and the answer is Q(N).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Queens;

impl Workload for Queens {
    type Input = u32;
    type Answer = u128;

    fn name(&self) -> &str {
        "queens"
    }

    fn description(&self) -> &str {
        "Count the ways to place N queens"
    }

    fn cases(&self, selection: &Selection) -> Result<Vec<Case<u32>>, Error> {
        selection.refuse_puzzles(self.name())?;
        let sizes = selection.sizes.as_deref().unwrap_or(&DEFAULT_SIZES);
        let case = |&n: &u32| admit(n).map(|()| Case::new(n.to_string(), move || Ok(n)).sized(n));
        sizes.iter().map(case).collect()
    }

    fn check(&self, &n: &u32, &answer: &u128) -> Verdict {
        Verdict::of_count(answer, known::total(n))
    }

    fn summary(&self, answer: &u128) -> String {
        answer.to_string()
    }

    fn baseline(&self) -> Option<&str> {
        Some("array")
    }

    fn answer_from_number(&self, number: u128) -> Option<u128> {
        Some(number)
    }
}
