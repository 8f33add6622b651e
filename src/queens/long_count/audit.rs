//! Counting recorded pieces again, by a different route.
//!
//! A checksum shows that a record is as it was written, not that it is right. To count it again
//! with the same code would repeat a bug, so an audit changes what it can: the vector back end,
//! and the join that counts the dense color.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use indexmap::IndexMap;
use oorandom::Rand64;

use super::JournalSet;
use crate::queens::count::color_split::{BlockResult, Fit, Job, JoinChoice, OtherJoin, Plan};
use crate::sync::lock;
use crate::{Context, Error, Simd};

/// The other join may be tens of times slower, which a piece shorter than this can afford.
const SHORT_PIECE_MICROS: u64 = 1_000_000;
/// The memory for each record that is audited: its copy, its finding, and that finding as JSON.
const RECORD_BYTES: usize = 1536;

/// Which pieces to count again, and how.
pub(crate) struct Audit {
    plan: Plan,
    /// By piece, its first record and then those that conflict with it.
    records: BTreeMap<usize, Vec<Recorded>>,
    pieces_by_route: IndexMap<Route, Vec<usize>>,
    /// What this takes of the memory bound.
    held_bytes: u64,
}

/// What a journal says of a piece.
#[derive(Clone)]
pub(crate) struct Recorded {
    /// As `FILE:LINE`.
    pub(crate) place: String,
    pub(crate) twelfths: u128,
    /// The name of the back end that counted it.
    simd: String,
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
    pub(crate) wrong: Vec<Recorded>,
}

/// Picks `size` of the recorded pieces at random, or all if there are no more than that.
pub(crate) fn sample(journals: &JournalSet, size: usize, seed: u64) -> Vec<u32> {
    let mut pieces = Vec::with_capacity(journals.pieces_done());
    pieces.extend(journals.records().map(|record| record.piece as u32));
    let mut random = Rand64::new(seed.into());
    // The first steps of a Fisher-Yates shuffle.
    for place in 0..size.min(pieces.len()) {
        let chosen = random.rand_range(place as u64..pieces.len() as u64);
        pieces.swap(place, chosen as usize);
    }
    pieces.truncate(size);
    pieces.shrink_to_fit();
    pieces
}

impl Audit {
    /// Prepares to count `pieces` again, and any piece whose records conflict. It prefers the
    /// context's back end. The `journals` are dropped, to leave their memory to the threads.
    pub(crate) fn new(
        journals: JournalSet,
        pieces: &[u32],
        use_other_join: UseOtherJoin,
        context: &Context,
    ) -> Result<Audit, Error> {
        let header = &journals.header;
        let plan = header.plan().ok_or_else(|| {
            Error::Conflict(format!("this release cannot count the pieces of {header}"))
        })?;
        // Refuse a sample that is too large before its records are copied.
        let held_bytes = (RECORD_BYTES * (pieces.len() + journals.conflicts.len())) as u64;
        Fit::new(&plan, JoinChoice::Fastest, held_bytes, context)?;

        let mut records = BTreeMap::new();
        let mut pieces_by_route: IndexMap<Route, Vec<usize>> = IndexMap::new();
        let copy = |entry| Recorded {
            place: journals.place(entry),
            twelfths: entry.twelfths(),
            simd: journals.simd_of(entry).into(),
        };
        let conflicting = journals.conflicts.iter().map(|&(piece, _)| piece);
        let chosen = pieces.iter().map(|&piece| piece as usize);
        for piece in BTreeSet::from_iter(chosen.chain(conflicting)) {
            let Some(entry) = journals.entry(piece) else {
                return Err(Error::Input(format!("no journal has a record of piece {piece}")));
            };
            let may_be_slow =
                use_other_join == UseOtherJoin::WherePossible || entry.micros < SHORT_PIECE_MICROS;
            let joins = match plan.other_join(piece) {
                OtherJoin::AsFast => JoinChoice::Other,
                OtherJoin::Slower if may_be_slow => JoinChoice::Other,
                OtherJoin::Slower | OtherJoin::Unusable => JoinChoice::Fastest,
            };
            let route = Route { simd: other_simd(journals.simd_of(entry), context.simd()), joins };
            pieces_by_route.entry(route).or_default().push(piece);
            records.insert(piece, vec![copy(entry)]);
        }
        for (piece, entry) in &journals.conflicts {
            records.entry(*piece).or_default().push(copy(entry));
        }
        Ok(Audit { plan, records, pieces_by_route, held_bytes })
    }

    /// Whether any piece is counted on this back end.
    pub(crate) fn uses(&self, simd: Simd) -> bool {
        self.pieces_by_route.keys().any(|route| route.simd == simd)
    }

    /// Counts the pieces, and leaves a finding for each in `findings`, by rising piece. After an
    /// error, such as a timeout, those of the pieces that were finished are there.
    pub(crate) fn run(&self, findings: &mut Vec<Finding>, context: &Context) -> Result<(), Error> {
        let total_cost = self.plan.cost_of(self.records.keys().copied());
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
            job.run_beside(self.held_bytes, &context.with_simd(route.simd))
        });
        lock(&findings).sort_by_key(|finding| finding.piece);
        result
    }

    /// Compares a new result with the records of its piece.
    fn finding(&self, result: BlockResult, route: Route) -> Finding {
        let BlockResult { id: piece, twelfths, .. } = result;
        let records = &self.records[&piece];
        Finding {
            piece,
            twelfths,
            simd: route.simd,
            is_other_simd: family(&records[0].simd) != family(route.simd.name()),
            is_other_join: route.joins == JoinChoice::Other,
            wrong: records.iter().filter(|record| record.twelfths != twelfths).cloned().collect(),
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
