//! Counting recorded pieces again, by a different route.
//!
//! A checksum shows that a record is as it was written, not that it is right. To count it again
//! with the same code would repeat a bug, so an audit changes what it can: the vector back end,
//! and the join that counts the dense color.

use std::collections::BTreeSet;
use std::sync::Mutex;

use indexmap::IndexMap;
use oorandom::Rand64;

use super::journal_set::{Entry, JournalSet};
use crate::queens::count::color_split::{BlockResult, Job, JoinChoice, OtherJoin, Plan};
use crate::sync::lock;
use crate::{Context, Error, Simd};

/// The other join may be tens of times slower, which a piece shorter than this can afford.
const SHORT_PIECE_MICROS: u64 = 1_000_000;

/// Which pieces to count again, and how.
pub(crate) struct Audit<'a> {
    journals: &'a JournalSet,
    plan: Plan,
    pieces_by_route: IndexMap<Route, Vec<usize>>,
}

/// Which pieces an audit counts by the other join.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum UseOtherJoin {
    /// Those on which it is about as fast, and those that are short anyway.
    WhereCheap,
    WherePossible,
}

/// How a piece is counted again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Route {
    simd: Simd,
    joins: JoinChoice,
}

/// The result of counting one piece again.
pub(crate) struct Finding {
    pub(crate) piece: usize,
    pub(crate) twelfths: u128,
    pub(crate) simd: Simd,
    /// Whether `simd` is of another family than the back end in the piece's first record.
    pub(crate) is_other_simd: bool,
    pub(crate) is_other_join: bool,
    /// The piece's records that have another subtotal.
    pub(crate) wrong: Vec<Entry>,
}

/// Picks `size` of the recorded pieces at random, or all if there are no more than that.
pub(crate) fn sample(journals: &JournalSet, size: usize, seed: u64) -> Vec<usize> {
    let mut pieces: Vec<usize> = journals.entries.keys().copied().collect();
    let mut random = Rand64::new(seed.into());
    // The first steps of a Fisher-Yates shuffle.
    for place in 0..size.min(pieces.len()) {
        let chosen = random.rand_range(place as u64..pieces.len() as u64);
        pieces.swap(place, chosen as usize);
    }
    pieces.truncate(size);
    pieces
}

impl<'a> Audit<'a> {
    /// Prepares to count `pieces` again, and any piece whose records conflict. It prefers the
    /// back end `simd`.
    pub(crate) fn new(
        journals: &'a JournalSet,
        pieces: &[usize],
        simd: Simd,
        use_other_join: UseOtherJoin,
    ) -> Result<Audit<'a>, Error> {
        let header = &journals.header;
        let plan = header.plan().ok_or_else(|| {
            Error::Conflict(format!("this release cannot count the pieces of {header}"))
        })?;
        let conflicting = journals.conflicts.iter().map(|(piece, _)| piece);
        let pieces: BTreeSet<usize> = pieces.iter().chain(conflicting).copied().collect();

        let mut pieces_by_route: IndexMap<Route, Vec<usize>> = IndexMap::new();
        for piece in pieces {
            let Some(entry) = journals.entries.get(&piece) else {
                return Err(Error::Input(format!("no journal has a record of piece {piece}")));
            };
            let may_be_slow =
                use_other_join == UseOtherJoin::WherePossible || entry.micros < SHORT_PIECE_MICROS;
            let joins = match plan.other_join(piece) {
                OtherJoin::AsFast => JoinChoice::Other,
                OtherJoin::Slower if may_be_slow => JoinChoice::Other,
                OtherJoin::Slower | OtherJoin::Unusable => JoinChoice::Fastest,
            };
            let route = Route { simd: other_simd(journals.simd_of(entry), simd), joins };
            pieces_by_route.entry(route).or_default().push(piece);
        }
        Ok(Audit { journals, plan, pieces_by_route })
    }

    /// Counts the pieces, and leaves a finding for each in `findings`, by rising piece. After an
    /// error, such as a timeout, those of the pieces that were finished are there.
    pub(crate) fn run(&self, findings: &mut Vec<Finding>, context: &Context) -> Result<(), Error> {
        let total_cost = self.plan.cost_of(self.pieces_by_route.values().flatten().copied());
        let findings = Mutex::new(findings);
        let result = self.pieces_by_route.iter().try_for_each(|(&route, pieces)| {
            let items = Mutex::new(pieces.iter().map(|&at| self.plan.work_item(at..at + 1)));
            let job = Job {
                plan: &self.plan,
                joins: route.joins,
                total_cost,
                next_item: &|_| Ok(lock(&items).next()),
                on_finished: &|result| {
                    lock(&findings).push(self.finding(result, route));
                    Ok(())
                },
            };
            job.run(&context.with_simd(route.simd))
        });
        lock(&findings).sort_by_key(|finding| finding.piece);
        result
    }

    /// Compares a new result with the records of its piece.
    fn finding(&self, result: BlockResult, route: Route) -> Finding {
        let BlockResult { id: piece, twelfths, .. } = result;
        let first = self.journals.entries[&piece];
        let later = self.journals.conflicts.iter().filter(|&&(other, _)| other == piece);
        let records = [first].into_iter().chain(later.map(|&(_, entry)| entry));
        Finding {
            piece,
            twelfths,
            simd: route.simd,
            is_other_simd: family(self.journals.simd_of(&first)) != family(route.simd.name()),
            is_other_join: route.joins == JoinChoice::Other,
            wrong: records.filter(|entry| entry.twelfths != twelfths).collect(),
        }
    }
}

/// The back end to check the `recorded` one with: `preferred`, unless the two are of one family.
/// Then it is the fastest of another family, if the CPU has any.
fn other_simd(recorded: &str, preferred: Simd) -> Simd {
    if family(preferred.name()) != family(recorded) {
        return preferred;
    }
    Simd::available().find(|simd| family(simd.name()) != family(recorded)).unwrap_or(preferred)
}

/// The two AVX-512 back ends are one family: they share most of their code, and so their bugs.
fn family(back_end: &str) -> &str {
    if back_end == Simd::Avx512Bw.name() { Simd::Avx512.name() } else { back_end }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_avx512_back_end_does_not_audit_the_other() {
        for (recorded, preferred) in [("avx512bw", Simd::Avx512), ("avx512", Simd::Avx512Bw)] {
            assert!(!other_simd(recorded, preferred).name().starts_with("avx512"));
        }
        assert_eq!(other_simd("neon", Simd::Avx512), Simd::Avx512);
    }
}
