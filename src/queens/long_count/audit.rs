//! Counting recorded pieces again, by a different route.

use std::collections::BTreeSet;
use std::sync::Mutex;

use oorandom::Rand64;

use super::tally::{Entry, Tally};
use crate::queens::count::color_split::{Job, Join, Part, Plan};
use crate::sync::lock;
use crate::{Context, Error, Simd};

/// The other join may be tens of times slower, which a piece this short can afford.
const SHORT_MICROS: u64 = 1_000_000;

/// Which pieces to count again, and how.
pub(crate) struct Audit<'a> {
    tally: &'a Tally,
    plan: Plan,
    routes: Vec<(usize, Route)>,
}

#[derive(Clone, Copy, PartialEq)]
struct Route {
    simd: Simd,
    swaps_join: bool,
}

/// One piece, counted again.
pub(crate) struct Finding {
    pub(crate) piece: usize,
    pub(crate) twelfths: u128,
    pub(crate) simd: Simd,
    pub(crate) is_other_simd: bool,
    pub(crate) is_other_join: bool,
    /// The records that say otherwise.
    pub(crate) wrong: Vec<Entry>,
}

/// `count` of the recorded pieces, all equally likely, or all if there are no more.
pub(crate) fn sample(tally: &Tally, count: usize, seed: u64) -> Vec<usize> {
    let (mut pieces, mut random) =
        (tally.entries.keys().copied().collect::<Vec<_>>(), Rand64::new(seed.into()));
    for place in 0..count.min(pieces.len()) {
        let chosen = random.rand_range(place as u64..pieces.len() as u64);
        pieces.swap(place, chosen as usize);
    }
    pieces.truncate(count);
    pieces
}

impl<'a> Audit<'a> {
    /// Audits `pieces`, and any on which two records disagree, on `simd` unless that made the
    /// record. With `spares_no_time`, the other join is used wherever it can be.
    pub(crate) fn new(
        tally: &'a Tally,
        pieces: &[usize],
        simd: Simd,
        spares_no_time: bool,
    ) -> Result<Audit<'a>, Error> {
        let header = &tally.header;
        let plan = header.plan().ok_or_else(|| {
            Error::Input(format!("this release cannot count the pieces of {header}"))
        })?;
        let route = |piece: usize| {
            let entry = (tally.entries.get(&piece))
                .ok_or_else(|| Error::Input(format!("no journal has a record of piece {piece}")))?;
            let part = &plan.parts()[plan.order(piece..piece + 1).part];
            // The joins are about as fast where the colors are nearly level.
            let is_level = 2 * part.dense_queens() <= header.n as usize + 2;
            let is_affordable = spares_no_time || is_level || entry.micros < SHORT_MICROS;
            let swaps_join = is_affordable && part.can_use(other_join(part));
            let [_, recorded, _] = tally.worker(entry).names();
            Ok((piece, Route { simd: other_simd(recorded, simd), swaps_join }))
        };
        let disputed = tally.rivals.iter().map(|(piece, _)| piece);
        let pieces: BTreeSet<usize> = pieces.iter().chain(disputed).copied().collect();
        let routes = pieces.into_iter().map(route).collect::<Result<_, Error>>()?;
        Ok(Audit { tally, plan, routes })
    }

    /// Reports each finding as soon as it is made.
    pub(crate) fn run(
        &self,
        context: &Context,
        report: &(dyn Fn(Finding) -> Result<(), Error> + Sync),
    ) -> Result<(), Error> {
        let total_cost = self.routes.iter().map(|&(piece, _)| self.plan.cost(piece)).sum();
        let mut left = self.routes.clone();
        while let Some(&(_, route)) = left.first() {
            let alike: Vec<_> = left.extract_if(.., |(_, other)| *other == route).collect();
            let pieces = Mutex::new(alike.into_iter().map(|(piece, _)| piece..piece + 1));
            let join = |part: &Part| match other_join(part) {
                other if route.swaps_join && part.can_use(other) => other,
                _ => part.join(),
            };
            let job = Job {
                plan: &self.plan,
                join: &join,
                total_cost,
                draw: &|_| Ok(lock(&pieces).next().map(|piece| self.plan.order(piece))),
                finished: &|finished| report(self.finding(finished.id, finished.twelfths, route)),
            };
            job.run(&context.with_simd(route.simd))?;
        }
        Ok(())
    }

    fn finding(&self, piece: usize, twelfths: u128, route: Route) -> Finding {
        let first = &self.tally.entries[&piece];
        let rivals = self.tally.rivals.iter().filter(|rival| rival.0 == piece);
        let records = [*first].into_iter().chain(rivals.map(|rival| rival.1));
        Finding {
            piece,
            twelfths,
            simd: route.simd,
            is_other_simd: family(self.tally.worker(first).names()[1]) != family(route.simd.name()),
            is_other_join: route.swaps_join,
            wrong: records.filter(|entry| entry.twelfths != twelfths).collect(),
        }
    }
}

fn other_join(part: &Part) -> Join {
    match part.join() {
        Join::Count => Join::Sift,
        Join::Sift => Join::Count,
    }
}

/// `preferred`, or if its family made the record, the fastest back end that is unlike it.
fn other_simd(recorded: &str, preferred: Simd) -> Simd {
    if family(preferred.name()) != family(recorded) {
        return preferred;
    }
    Simd::available().find(|simd| family(simd.name()) != family(recorded)).unwrap_or(preferred)
}

/// The two AVX-512 back ends share most of their code, so neither checks the other.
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
