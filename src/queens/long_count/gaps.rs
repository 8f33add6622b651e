//! What some journals lack, and the runs that would supply it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Shard;
use super::shard::deal;
use super::tally::Tally;
use crate::queens::count::color_split::Plan;

/// The work that is left.
pub(crate) struct Gaps {
    pub(crate) pieces: Vec<Range<usize>>,
    /// Its share of the expected cost; of the pieces, if this release cannot count them.
    pub(crate) share: f64,
    /// At the pace so far.
    pub(crate) cpu_seconds: Option<f64>,
    /// Shards of one deal, each with its journal; none if this release cannot count them.
    pub(crate) runs: Vec<(Shard, PathBuf)>,
}

impl Gaps {
    pub(crate) fn of(tally: &Tally) -> Gaps {
        let (mut pieces, mut next) = (Vec::new(), 0);
        for &present in tally.entries.keys().chain([&tally.header.pieces]) {
            pieces.extend((next < present).then_some(next..present));
            next = present + 1;
        }
        if pieces.is_empty() {
            return Gaps { pieces, share: 0.0, cpu_seconds: Some(0.0), runs: Vec::new() };
        }
        let Some(plan) = tally.header.plan() else {
            let share = 1.0 - tally.entries.len() as f64 / tally.header.pieces as f64;
            return Gaps { pieces, share, cpu_seconds: None, runs: Vec::new() };
        };
        let cost: f64 = pieces.iter().cloned().flatten().map(|piece| plan.cost(piece)).sum();
        let share = cost / plan.total_cost();
        let seconds: f64 = tally.entries.values().map(|entry| entry.micros as f64 / 1e6).sum();
        let cpu_seconds = (seconds > 0.0).then(|| seconds * share / (1.0 - share));

        // Of the deals in use, take the one that would repeat the least work.
        let shards = tally.sources.iter().flat_map(|source| &source.shards);
        let deals: BTreeSet<u32> = shards.map(|shard| shard.of).collect();
        let cheapest = deals.into_iter().map(|of| runs(tally, &plan, of));
        let runs = match cheapest.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, runs)) => runs,
            None => vec![(Shard::WHOLE, tally.sources[0].path.clone())],
        };
        Gaps { pieces, share, cpu_seconds, runs }
    }
}

/// The shards out of `of` that have gaps, with their journals, and the cost of finishing them.
fn runs(tally: &Tally, plan: &Plan, of: u32) -> (f64, Vec<(Shard, PathBuf)>) {
    let owners = deal(tally.header.n, plan, of);
    // The fullest journal of each shard.
    let mut sources: Vec<_> = tally.sources.iter().collect();
    sources.sort_by_key(|source| source.pieces.len());
    let journals: BTreeMap<_, _> = (sources.into_iter())
        .flat_map(|source| source.shards.iter().map(move |&shard| (shard, source)))
        .filter(|(shard, _)| shard.of == of)
        .collect();

    let mut is_left = vec![true; plan.pieces()];
    for (shard, source) in &journals {
        let pieces = source.pieces.iter().map(|&piece| piece as usize);
        pieces.filter(|&piece| owners[piece] == shard.index).for_each(|at| is_left[at] = false);
    }
    let missing = (0..plan.pieces()).filter(|piece| !tally.entries.contains_key(piece));
    let lacking: BTreeSet<u32> = missing.map(|piece| owners[piece]).collect();
    let counted = (0..plan.pieces()).filter(|&at| is_left[at] && lacking.contains(&owners[at]));
    let cost = counted.map(|piece| plan.cost(piece)).sum();

    let folder = tally.sources[0].path.parent().unwrap_or(Path::new(""));
    let run = |&index: &u32| {
        let shard = Shard { index, of };
        let new = || folder.join(format!("q{}-{index}-of-{of}.journal", tally.header.n));
        (shard, journals.get(&shard).map_or_else(new, |source| source.path.clone()))
    };
    (cost, lacking.iter().map(run).collect())
}
