//! Two runs, cell by cell: what became slower. The statistics are in [`Change`], and `render`
//! prints the result.

mod render;
#[cfg(test)]
mod tests;

pub(crate) use render::DiffFormat;

use std::collections::HashSet;

use super::grouped;
use super::{units, warnings};
use crate::samples::{CellKey, NODES, Results, Series, Setup, Status};
use crate::stats::Change;
use crate::{Error, Simd};

/// Where the linker puts a loop can change its time by up to about this fraction.
const LAYOUT_EFFECT: f64 = 0.1;

/// The comparison of an old result folder with a new one.
pub(crate) struct Diff<'a> {
    old: &'a Results,
    new: &'a Results,
    gate: Gate,
    pairs: Vec<CellPair<'a>>,
}

/// What counts as a regression.
#[derive(Clone, Copy)]
pub(crate) struct Gate {
    /// The least slowdown that matters, as a fraction.
    pub(crate) threshold: f64,
    /// Whether a cell that is missing, visits more nodes, or is new and faulty, is one too.
    pub(crate) is_strict: bool,
}

impl Default for Gate {
    fn default() -> Gate {
        Gate { threshold: 0.05, is_strict: false }
    }
}

/// A cell that both runs have, perhaps on different vector back ends.
struct CellPair<'a> {
    old: &'a Series,
    new: &'a Series,
    /// `None` unless it finished in both, and the times can be compared.
    change: Option<Change>,
    verdict: ChangeVerdict,
    /// The old count and the new; `None` unless both runs counted, in the same unit.
    nodes: Option<(u64, u64)>,
}

impl CellPair<'_> {
    fn has_other_answer(&self) -> bool {
        self.old.status.is_finished() && self.new.contradicts(&self.old.answer)
    }

    fn has_more_nodes(&self) -> bool {
        self.nodes.is_some_and(|(old, new)| new > old)
    }

    fn has_fewer_nodes(&self) -> bool {
        self.nodes.is_some_and(|(old, new)| new < old)
    }

    /// A time within the threshold has not changed, even if its verdict is unclear.
    fn has_changed(&self, threshold: f64) -> bool {
        let in_time = match self.change {
            Some(change) => is_over(change, threshold),
            None => self.verdict != ChangeVerdict::Same,
        };
        in_time || self.has_more_nodes() || self.has_fewer_nodes()
    }
}

/// What became of a cell, in the order in which the summary counts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum ChangeVerdict {
    /// The change is significant, and over the threshold.
    Slower,
    /// It has become wrong, crashes or has another answer, or it finished before and does not now.
    Broken,
    Faster,
    /// It finishes now, and did not before.
    Fixed,
    /// The change is over the threshold but not significant, or the machine's speed may hide one.
    /// Or the times say nothing: they are of two back ends, or of a solver with a wrong answer.
    Unclear,
    /// The change is within the threshold.
    Same,
}

impl ChangeVerdict {
    /// For a cell that finished in both runs.
    fn of_change(change: Change, threshold: f64) -> Self {
        if change.low > 1.0 && change.ratio() > 1.0 + threshold {
            Self::Slower
        } else if change.high < 1.0 && change.ratio() < 1.0 / (1.0 + threshold) {
            Self::Faster
        } else if is_over(change, threshold) || !change.is_like_for_like {
            Self::Unclear
        } else {
            Self::Same
        }
    }

    /// For a cell that has no time in one run, or in both.
    fn of_statuses(old: Status, new: Status) -> Self {
        match new {
            _ if new == old => Self::Same,
            Status::Wrong | Status::Failed => Self::Broken,
            _ if old.is_finished() => Self::Broken,
            _ if new.is_finished() => Self::Fixed,
            _ => Self::Same,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Faster => "faster",
            Self::Slower => "slower",
            Self::Unclear => "unclear",
            Self::Broken => "broken",
            Self::Fixed => "fixed",
        }
    }
}

impl<'a> Diff<'a> {
    /// # Errors
    /// If the runs have no cell in common.
    pub(crate) fn new(old: &'a Results, new: &'a Results, gate: Gate) -> Result<Self, Error> {
        let is_same_unit = |cell: &Series| work_unit(old, cell) == work_unit(new, cell);
        let mut pairs = Vec::new();
        for cell in new.series() {
            let Some(before) = old.get(&cell.key).or_else(|| on_other_simd(old, new, cell)) else {
                continue;
            };
            let is_finished = before.status.is_finished() && cell.status.is_finished();
            let mut change = None;
            let verdict = if !is_finished {
                ChangeVerdict::of_statuses(before.status, cell.status)
            } else if cell.contradicts(&before.answer) {
                let is_mended = (before.status, cell.status) == (Status::Unchecked, Status::Ok);
                if is_mended { ChangeVerdict::Fixed } else { ChangeVerdict::Broken }
            } else {
                change = Change::between(&before.timings, &cell.timings, cell.key.setup.threads)
                    .filter(|_| before.key == cell.key);
                change.map_or(ChangeVerdict::Unclear, |it| {
                    ChangeVerdict::of_change(it, gate.threshold)
                })
            };
            let nodes = before.effort.nodes.zip(cell.effort.nodes).filter(|_| is_same_unit(cell));
            pairs.push(CellPair { old: before, new: cell, change, verdict, nodes });
        }
        // What is wrong on one case has not become faster on another.
        let solver = |key: &'a CellKey| (&key.workload, &key.setup.solver);
        let changed = pairs.iter().filter(|pair| pair.has_other_answer());
        let changed: HashSet<_> = changed.map(|pair| solver(&pair.new.key)).collect();
        for pair in &mut pairs {
            let key = &pair.new.key;
            if (changed.contains(&solver(key))
                || old.is_disqualified(key)
                || new.is_disqualified(key))
                && pair.change.is_some_and(|it| it.ratio() < 1.0 && is_over(it, gate.threshold))
            {
                (pair.change, pair.verdict) = (None, ChangeVerdict::Unclear);
            }
        }
        if pairs.is_empty() {
            return Err(Error::Conflict(
                "the two runs have nothing in common: a cell must match in workload, case, solver, \
                 scheduler, threads and cutoff"
                    .into(),
            ));
        }
        Ok(Diff { old, new, gate, pairs })
    }

    /// Whether any cell is slower or broken or, for a strict gate, worse in another way.
    pub(crate) fn has_regression(&self) -> bool {
        let is_worse = self.missing().chain(self.new_faults()).next().is_some()
            || self.pairs.iter().any(CellPair::has_more_nodes);
        self.has(ChangeVerdict::Slower)
            || self.has(ChangeVerdict::Broken)
            || (self.gate.is_strict && is_worse)
    }

    /// The cells that only the old run has.
    fn missing(&self) -> impl Iterator<Item = &'a Series> {
        only_in(self.old, self.new)
    }

    /// The cells that only the new run has, and that are wrong or failed.
    fn new_faults(&self) -> impl Iterator<Item = &'a Series> {
        only_in(self.new, self.old).filter(|cell| cell.status.is_faulty())
    }

    fn has(&self, verdict: ChangeVerdict) -> bool {
        self.pairs.iter().any(|pair| pair.verdict == verdict)
    }

    /// Every reason to doubt the comparison.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let hosts = self.old.host.as_ref().zip(self.new.host.as_ref());
        match hosts.map(|(old, new)| old.differences(new).join("; ")) {
            Some(differences) if differences.is_empty() => {}
            Some(differences) => warnings.push(format!(
                "the hosts differ, so a change need not be the code's ({differences})"
            )),
            None => warnings.push("a host.json is missing, so the hosts may differ".into()),
        }
        let is_small = |pair: &CellPair| pair.change.is_some_and(|it| !is_over(it, LAYOUT_EFFECT));
        let is_flagged = |pair: &&CellPair| {
            [ChangeVerdict::Slower, ChangeVerdict::Faster].contains(&pair.verdict)
        };
        if hosts.is_some_and(|(old, new)| old.build != new.build)
            && self.pairs.iter().filter(is_flagged).any(is_small)
        {
            warnings.push(
                "between two builds, code layout alone can move a time by a few percent".into(),
            );
        }
        for (name, ours, theirs) in [("old", self.old, self.new), ("new", self.new, self.old)] {
            let busy = warnings::of_load(ours);
            warnings.extend(busy.map(|warning| format!("in the {name} run, {warning}")));
            let alone: Vec<_> = only_in(ours, theirs).map(warnings::cell_name).collect();
            if !alone.is_empty() {
                warnings.push(format!("only the {name} run has {}", units::some_of(&alone)));
            }
        }
        let simds = |pair: &CellPair<'a>| [pair.old, pair.new].map(|it| &it.key.setup.simd);
        let on_two = self.pairs.iter().map(|pair| (simds(pair), warnings::cell_name(pair.new)));
        for ([old, new], cells) in grouped(on_two.filter(|([old, new], _)| old != new)) {
            warnings.push(format!(
                "the old run used {old} and the new one {new}, so only answers and nodes are \
                 compared for {}; to compare times, give both runs the same --simd",
                units::some_of(&cells)
            ));
        }
        let uncompared = self.pairs.iter().filter(|pair| {
            pair.change.is_some()
                && pair.nodes.is_none()
                && pair.old.effort.nodes.or(pair.new.effort.nodes).is_some()
        });
        let uncompared = Vec::from_iter(uncompared.map(|pair| warnings::cell_name(pair.new)));
        if self.gate.is_strict && !uncompared.is_empty() {
            warnings.push(format!(
                "nodes are not compared for {}: one run did not count them, or counted in another unit",
                units::some_of(&uncompared)
            ));
        }
        if self.pairs.iter().any(|it| it.verdict == ChangeVerdict::Unclear && it.change.is_some()) {
            warnings.push(
                "some changes are unclear, because of noise or the machine's own speed; \
                 add launches to both runs with `bench --append`"
                    .into(),
            );
        }
        warnings
    }
}

/// The cells of `run` that have no counterpart in `other`.
fn only_in<'a>(run: &'a Results, other: &'a Results) -> impl Iterator<Item = &'a Series> {
    let is_alone =
        |cell: &&Series| other.get(&cell.key).or(on_other_simd(other, run, cell)).is_none();
    run.series().iter().filter(is_alone)
}

/// The counterpart in `run` of a `cell` of `its_run`, if they have no back end in common for it.
fn on_other_simd<'a>(run: &'a Results, its_run: &Results, cell: &Series) -> Option<&'a Series> {
    let keys = Simd::ALL.map(|simd| {
        let setup = Setup { simd: simd.name().into(), ..cell.key.setup.clone() };
        CellKey { setup, ..cell.key.clone() }
    });
    let is_in_both = keys.iter().any(|key| run.get(key).and(its_run.get(key)).is_some());
    keys.iter().find_map(|key| run.get(key)).filter(|_| !is_in_both && keys.contains(&cell.key))
}

/// Whether either time exceeds the other by more than `threshold`.
fn is_over(change: Change, threshold: f64) -> bool {
    change.ratio().ln().abs() > threshold.ln_1p()
}

/// What the solver of `cell` counts as its nodes in `run`.
fn work_unit(run: &Results, cell: &Series) -> String {
    let info = run.host.as_ref().and_then(|host| host.workloads.get(&cell.key.workload));
    info.map_or(NODES.into(), |info| info.work_unit_of(&cell.key.setup.solver))
}
