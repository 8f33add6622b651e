//! What some journals lack, and the runs that would supply it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use fixedbitset::FixedBitSet;

use super::shard::assign;
use super::{JournalSet, Shard};
use crate::queens::count::color_split::Plan;

/// The work that is left of a count.
pub(crate) struct Gaps {
    /// The pieces that have no record.
    pub(crate) pieces: Vec<Range<usize>>,
    /// Their share of the expected cost, or of the pieces if this release lacks the decomposition.
    pub(crate) share: f64,
    /// How long they would take at the pace so far, if there is a pace to go by.
    pub(crate) cpu_seconds: Option<f64>,
    /// The runs that would count them: shards that all have the same `count`, by rising `index`.
    /// Empty if this release lacks the decomposition.
    pub(crate) runs: Vec<NeededRun>,
}

/// A shard that is not finished, and the journal to count it into.
pub(crate) struct NeededRun {
    pub(crate) shard: Shard,
    pub(crate) journal: PathBuf,
}

impl Gaps {
    pub(crate) fn of(journals: &JournalSet) -> Gaps {
        let pieces = missing_pieces(journals);
        if pieces.is_empty() {
            return Gaps { pieces, share: 0.0, cpu_seconds: Some(0.0), runs: Vec::new() };
        }
        let Some(plan) = journals.header.plan() else {
            let share = 1.0 - journals.pieces_done() as f64 / journals.header.pieces as f64;
            return Gaps { pieces, share, cpu_seconds: None, runs: Vec::new() };
        };
        let share = plan.cost_of(pieces.iter().cloned().flatten()) / plan.total_cost();
        let spent: f64 = journals.records().map(|record| record.micros as f64 / 1e6).sum();
        let cpu_seconds = (spent > 0.0).then(|| spent * share / (1.0 - share));

        // The journals may come from several numbers of shards. Take the one with the least to do.
        let shards = journals.files.iter().flat_map(|file| &file.shards);
        let counts: BTreeSet<u32> = shards.map(|shard| shard.count).collect();
        let options = counts.into_iter().map(|count| needed_runs(journals, &plan, count));
        let runs = match options.min_by(|(_, a), (_, b)| a.total_cmp(b)) {
            Some((runs, _)) => runs,
            None => {
                vec![NeededRun { shard: Shard::WHOLE, journal: journals.files[0].path.clone() }]
            }
        };
        Gaps { pieces, share, cpu_seconds, runs }
    }

    /// The indices of the shards in [`Gaps::runs`], as ranges.
    pub(crate) fn shard_indices(&self) -> Vec<Range<usize>> {
        let indices: Vec<_> = self.runs.iter().map(|run| run.shard.index as usize).collect();
        indices.chunk_by(|a, b| a + 1 == *b).map(|chunk| chunk[0]..chunk[0] + chunk.len()).collect()
    }
}

fn missing_pieces(journals: &JournalSet) -> Vec<Range<usize>> {
    let mut missing = Vec::new();
    let mut start = 0;
    // A gap ends at a recorded piece, or after the last piece.
    for end in journals.records().map(|record| record.piece).chain([journals.header.pieces]) {
        if start < end {
            missing.push(start..end);
        }
        start = end + 1;
    }
    missing
}

/// The runs that would finish the count in `count` shards, and their expected cost.
fn needed_runs(journals: &JournalSet, plan: &Plan, count: u32) -> (Vec<NeededRun>, f64) {
    let owners = assign(plan, count);
    let missing = (0..plan.pieces()).filter(|&piece| journals.entry(piece).is_none());
    let unfinished: BTreeSet<u32> = missing.map(|piece| owners[piece]).collect();

    // Each shard resumes the fullest of the journals that have been used for it.
    let mut files: Vec<_> = journals.files.iter().collect();
    files.sort_by_key(|file| file.pieces.len());
    let mut fullest = BTreeMap::new();
    for file in files {
        fullest.extend(file.shards.iter().map(|&shard| (shard, file)));
    }

    // A run sees no journal but its own, so it repeats the pieces that only others have.
    let mut to_count = FixedBitSet::with_capacity(plan.pieces());
    to_count.extend((0..plan.pieces()).filter(|&piece| unfinished.contains(&owners[piece])));
    let folder = journals.files[0].path.parent().unwrap_or(Path::new(""));
    let mut runs = Vec::new();
    for index in unfinished {
        let shard = Shard { index, count };
        let mut journal = folder.join(format!("q{}-{index}-of-{count}.journal", plan.n()));
        if let Some(file) = fullest.get(&shard) {
            journal = file.path.clone();
            for &piece in file.pieces.iter().filter(|&&piece| owners[piece as usize] == index) {
                to_count.remove(piece as usize);
            }
        }
        runs.push(NeededRun { shard, journal });
    }
    (runs, plan.cost_of(to_count.ones()))
}
