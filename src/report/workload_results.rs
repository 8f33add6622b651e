//! One workload's samples as a grid: a row for each setup, and a column for each case.
//!
//! Throughout `report`, a `case: usize` is an index into [`WorkloadResults::cases`].

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexSet;

use super::grouped;
use super::units::TimeUnit;
use crate::samples::{
    EXTERNAL, NODES, Results, Series, Setup, Status, WorkloadInfo, needs_simd_in_labels,
};
use crate::stats::{Estimate, Speedup};

/// All that was measured of one workload, in one result folder or several.
#[derive(Clone)]
pub(super) struct WorkloadResults<'a> {
    pub(super) name: &'a str,
    /// Smallest first.
    pub(super) cases: Vec<CaseColumn<'a>>,
    /// The rows that are shown.
    pub(super) rows: Vec<SetupRow<'a>>,
    /// By family, with the rows that a view hides, since the shown ones are still compared to them.
    families: HashMap<String, Vec<SetupRow<'a>>>,
    /// The row that speed-ups are over.
    pub(super) baseline: SetupRow<'a>,
    /// How its tables write times.
    pub(super) unit: TimeUnit,
    /// Whether the cases are separate instances, and not one problem at growing sizes.
    pub(super) has_instances: bool,
    /// Whether its rows all run one kernel, on different schedulers.
    pub(super) compares_schedulers: bool,
}

/// A case that at least one setup was run on.
#[derive(Clone, Copy)]
pub(super) struct CaseColumn<'a> {
    pub(super) name: &'a str,
    pub(super) size: Option<u32>,
}

/// The results of one setup (a solver and its settings) in one folder.
#[derive(Clone)]
pub(super) struct SetupRow<'a> {
    /// Such as `symmetry (steal×4) [laptop]`.
    pub(super) label: String,
    /// The label without scheduler, threads and cutoff: `symmetry [laptop]`. The rows of a family
    /// run the same code on the same machine, so they can show how it scales.
    pub(super) family: String,
    /// The name of its folder, if there are several.
    pub(super) folder: Option<&'a str>,
    pub(super) setup: &'a Setup,
    /// Its solver's idea in a few words, if the folder says.
    pub(super) description: Option<String>,
    /// What its nodes are: [`NODES`], or the other unit of work that its solver counts.
    pub(super) work_unit: String,
    /// By case. A case that it was not run on has no cell.
    pub(super) cells: BTreeMap<usize, Cell<'a>>,
    /// The solver that its own improves on, and the family of that one on the same machine.
    pub(super) builds_on: Option<(&'a str, String)>,
    /// Whether its solver gave a wrong answer, in this row or another.
    pub(super) is_disqualified: bool,
}

/// The results of one setup on one case.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub(super) series: &'a Series,
    /// `None` unless it finished.
    pub(super) time: Option<Estimate>,
}

impl<'a> SetupRow<'a> {
    /// `None` unless it finished the case.
    pub(super) fn time(&self, case: usize) -> Option<Estimate> {
        self.cells.get(&case)?.time
    }

    /// The cases that it finished, smallest first, each with its time.
    pub(super) fn times(&self) -> impl DoubleEndedIterator<Item = (usize, Estimate)> {
        self.cells.iter().filter_map(|(&case, cell)| Some((case, cell.time?)))
    }

    /// How much work the case took, in its `work_unit`. `None` unless it finished and counted.
    pub(super) fn nodes(&self, case: usize) -> Option<u64> {
        self.time(case).and(self.cells.get(&case)?.series.effort.nodes)
    }

    /// Its label, and its unit of work unless that is nodes: `color-split, in words`.
    pub(super) fn label_with_unit(&self) -> String {
        match self.work_unit.as_str() {
            NODES => self.label.clone(),
            unit => format!("{}, in {unit}", self.label),
        }
    }

    /// What it shares with the rows of its thread sweep: `symmetry, steal`.
    pub(super) fn label_without_threads(&self) -> String {
        let cutoff = self.setup.cutoff.map(|depth| format!(", cutoff {depth}"));
        format!("{}, {}{}", self.family, self.setup.scheduler, cutoff.unwrap_or_default())
    }

    /// A key by which rows that got further come first, and then the faster ones.
    pub(super) fn rough_rank(&self) -> (Reverse<usize>, Option<u64>) {
        (Reverse(self.times().count()), self.times().next_back().map(|it| it.1.median.to_bits()))
    }

    /// Whether `name` is its label or its solver's name.
    pub(super) fn is_named(&self, name: &str) -> bool {
        self.label == name || self.setup.solver == name
    }

    /// How many times as fast as `other` it is, if both finished the case and can be ranked. Every
    /// comparison of two rows comes from here.
    pub(super) fn speedup_over(&self, other: &SetupRow, case: usize) -> Option<Speedup> {
        self.time(case).and(other.time(case))?;
        if self.is_disqualified || other.is_disqualified {
            None
        } else if self.label == other.label {
            Some(Speedup::NONE)
        } else {
            let timings = [self.cells[&case], other.cells[&case]].map(|it| &it.series.timings);
            Speedup::of(timings[0], timings[1], self.folder == other.folder)
        }
    }

    /// How many of its cells have this status.
    pub(super) fn count(&self, status: Status) -> usize {
        self.cells.values().filter(|cell| cell.series.status == status).count()
    }

    /// Whether it has a time that may be compared with others.
    pub(super) fn can_be_ranked(&self) -> bool {
        !self.is_disqualified && self.times().next().is_some()
    }
}

impl<'a> WorkloadResults<'a> {
    /// `members` are the workload's series, each with the index of its folder.
    pub(super) fn new(
        name: &'a str,
        folders: &'a [Results],
        members: &[(usize, &'a Series)],
    ) -> WorkloadResults<'a> {
        let hosts = folders.iter().filter_map(|folder| folder.host.as_ref());
        let infos: Vec<_> = hosts.filter_map(|host| host.workloads.get(name)).collect();

        let sizes = grouped(members.iter().map(|(_, series)| (&series.key.case, series.size)));
        let mut cases: Vec<_> =
            sizes.into_iter().map(|(name, sizes)| CaseColumn { name, size: sizes[0] }).collect();
        cases.sort_by_key(|case| case.size);
        let has_instances = infos.iter().any(|info| info.instances)
            || cases.windows(2).any(|pair| pair[0].size.is_some() && pair[0].size == pair[1].size);

        let rows = setup_rows(name, folders, members, &infos, &cases);
        let families = grouped(rows.iter().map(|row| (row.family.clone(), row.clone())));
        // The workload's own baseline or, if that is of no use, the first row that is.
        let own = infos.iter().find_map(|info| row_named(&rows, info.baseline.as_ref()?));
        let baseline = own.into_iter().chain(&rows).find(|row| row.can_be_ranked());
        let baseline = baseline.unwrap_or(&rows[0]).clone();
        let (families, unit) = (families.into_iter().collect(), TimeUnit::default());
        // An older folder does not say.
        let compares_schedulers =
            name == "schedulers" || infos.iter().any(|it| it.compares_schedulers);
        WorkloadResults {
            name,
            cases,
            rows,
            families,
            baseline,
            unit,
            has_instances,
            compares_schedulers,
        }
    }

    /// Hides the rows that are not `is_shown`, and the cases that only they were run on.
    pub(super) fn retain_rows(&mut self, is_shown: impl Fn(&SetupRow) -> bool) {
        self.rows.retain(is_shown);
        let is_used = |case: &usize| self.rows.iter().any(|row| row.cells.contains_key(case));
        let kept = Vec::from_iter((0..self.cases.len()).filter(is_used));
        self.cases = kept.iter().map(|&case| self.cases[case]).collect();
        let others = self.families.values_mut().flatten().chain([&mut self.baseline]);
        for row in self.rows.iter_mut().chain(others) {
            let renumbered = |(case, &cell)| Some((kept.binary_search(case).ok()?, cell));
            row.cells = row.cells.iter().filter_map(renumbered).collect();
        }
    }

    /// The same with only the fastest of the rows that differ in their cutoff.
    pub(super) fn at_best_cutoffs(&self) -> WorkloadResults<'a> {
        let sweeps = grouped(self.rows.iter().map(|row| (self.label_without_cutoff(row), row)));
        let best = sweeps.values().filter_map(|rows| rows.iter().min_by_key(|it| it.rough_rank()));
        let (best, mut results) = (HashSet::<_>::from_iter(best.map(|it| &it.label)), self.clone());
        results.rows.retain(|row| best.contains(&row.label));
        results
    }

    /// What `row` shares with the rows of its cutoff sweep: `symmetry, steal×2`.
    pub(super) fn label_without_cutoff(&self, row: &SetupRow) -> String {
        let (family, Setup { scheduler, threads, .. }) = (&row.family, row.setup);
        match scheduler.as_str() {
            EXTERNAL => format!("{family}×{threads}"),
            _ if self.compares_schedulers && *family == self.baseline.setup.solver => {
                format!("{scheduler}×{threads}")
            }
            _ => format!("{family}, {scheduler}×{threads}"),
        }
    }

    /// Whether its parallel rows have more than one number of threads.
    pub(super) fn sweeps_threads(&self) -> bool {
        let parallel = self.rows.iter().filter(|row| !row.setup.is_serial());
        HashSet::<_>::from_iter(parallel.map(|row| row.setup.threads)).len() > 1
    }

    /// Whether its cases are one problem at growing sizes.
    pub(super) fn grows(&self) -> bool {
        !self.has_instances && self.cases.iter().all(|case| case.size.is_some())
    }

    /// Whether any row but the baseline has a speed-up.
    pub(super) fn has_speedups(&self) -> bool {
        let mut others = self.rows.iter().filter(|row| row.label != self.baseline.label);
        others.any(|row| row.times().any(|(case, _)| self.speedup(row, case).is_some()))
    }

    /// How many times as fast as the baseline `row` is.
    pub(super) fn speedup(&self, row: &SetupRow, case: usize) -> Option<Speedup> {
        row.speedup_over(&self.baseline, case)
    }

    /// The fastest serial row of a family on a case or, if it has none, the fastest on one thread.
    pub(super) fn best_serial(&self, family: &str, case: usize) -> Option<&SetupRow<'a>> {
        let rows = self.families.get(family)?.iter().filter(|row| row.setup.threads == 1);
        let timed =
            rows.filter_map(|row| Some(((!row.setup.is_serial(), row.time(case)?.median), row)));
        let best = timed.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        best.map(|(_, row)| row)
    }

    /// The row that the gain of `row` is over: that of the solver it builds on which has the same
    /// settings, or else the serial one.
    pub(super) fn predecessor(&self, row: &SetupRow, case: usize) -> Option<&SetupRow<'a>> {
        let (_, family) = row.builds_on.as_ref()?;
        let settings = |it: &Setup| (it.scheduler.clone(), it.threads, it.cutoff);
        let mut rows = self.families.get(family)?.iter().filter(|it| it.time(case).is_some());
        let alike = rows.find(|other| settings(other.setup) == settings(row.setup));
        alike.or_else(|| self.best_serial(family, case))
    }

    /// How many solvers come before that of `row`.
    pub(super) fn solver_index(&self, row: &SetupRow) -> usize {
        let solvers = self.rows.chunk_by(|a, b| a.setup.solver == b.setup.solver);
        solvers.take_while(|rows| rows[0].setup.solver != row.setup.solver).count()
    }

    /// The rows, a family at a time.
    pub(super) fn families(&self) -> impl Iterator<Item = &[SetupRow<'a>]> {
        self.rows.chunk_by(|a, b| a.family == b.family)
    }

    /// The rows of the same family, `row` among them.
    pub(super) fn family_of(&self, row: &SetupRow) -> &[SetupRow<'a>] {
        &self.families[&row.family]
    }

    /// For each case, the index of the row that is clearly faster than each of the others.
    pub(super) fn winners(&self) -> Vec<Option<usize>> {
        let mut rows_by_case = vec![Vec::new(); self.cases.len()];
        for (index, row) in self.rows.iter().enumerate().filter(|(_, row)| row.can_be_ranked()) {
            row.times().for_each(|(case, _)| rows_by_case[case].push(index));
        }
        let winner = |(case, rows): (usize, &Vec<usize>)| {
            let beats = |a: usize, b: usize| {
                let speedup = self.rows[a].speedup_over(&self.rows[b], case);
                speedup.is_some_and(|speedup| speedup.ratio > 1.0 && speedup.is_clear())
            };
            let best = rows
                .iter()
                .copied()
                .reduce(|best, row| if beats(row, best) { row } else { best })?;
            let is_clear = rows.iter().all(|&other| other == best || beats(best, other));
            (is_clear && rows.len() > 1).then_some(best)
        };
        rows_by_case.iter().enumerate().map(winner).collect()
    }

    /// `N=12`, or the name of a case that is more than its size.
    pub(super) fn case_label(&self, case: usize) -> String {
        match self.cases[case] {
            CaseColumn { name, size: Some(size) } if name == size.to_string() => {
                format!("N={size}")
            }
            CaseColumn { name, .. } => name.into(),
        }
    }
}

/// The row with this label, or else this solver's first row, its serial one.
pub(super) fn row_named<'r, 'a>(rows: &'r [SetupRow<'a>], name: &str) -> Option<&'r SetupRow<'a>> {
    let labeled = rows.iter().find(|row| row.label == name);
    labeled.or_else(|| rows.iter().find(|row| row.is_named(name)))
}

/// A row for each setup of each folder. The solvers come in the order that `infos` state, and the
/// rows of a family stand together, serial first.
fn setup_rows<'a>(
    workload: &str,
    folders: &'a [Results],
    members: &[(usize, &'a Series)],
    infos: &[&WorkloadInfo],
    cases: &[CaseColumn],
) -> Vec<SetupRow<'a>> {
    let mut groups = grouped(members.iter().map(|&(folder, it)| ((folder, &it.key.setup), it)));
    let mut solvers: IndexSet<_> = infos.iter().flat_map(|info| &info.solvers).collect();
    solvers.extend(groups.keys().map(|(_, setup)| &setup.solver));
    groups.sort_by_key(|&(folder, setup), _| {
        let family = (solvers.get_index_of(&setup.solver), folder, &setup.simd);
        (family, !setup.is_serial(), &setup.scheduler, setup.threads, setup.cutoff)
    });

    let with_simd = needs_simd_in_labels(groups.keys().map(|(_, setup)| *setup));
    let columns: HashMap<_, _> = cases.iter().map(|case| case.name).zip(0..).collect();
    let mut rows = Vec::new();
    for (&(folder, setup), all_series) in &groups {
        let is_disqualified = folders[folder].is_disqualified(&all_series[0].key);
        let info = folders[folder].host.as_ref().and_then(|host| host.workloads.get(workload));
        let description = match setup.scheduler.as_str() {
            EXTERNAL => Some("An outside program".into()),
            _ => info.and_then(|info| info.description_of(&setup.solver)),
        };
        let work_unit = info.map_or(NODES.into(), |info| info.work_unit_of(&setup.solver));
        let in_folder = groups.keys().filter(|(index, _)| *index == folder).map(|(_, it)| *it);
        let folder = (folders.len() > 1).then_some(folders[folder].name.as_str());
        let suffix = folder.map(|name| format!(" [{name}]")).unwrap_or_default();
        let label = setup.label(with_simd) + &suffix;
        let family_of = |setup: &Setup| {
            let serial =
                Setup { scheduler: String::new(), threads: 1, cutoff: None, ..setup.clone() };
            serial.label(with_simd) + &suffix
        };
        let builds_on = info.and_then(|info| info.about.get(&setup.solver)?.builds_on.as_deref());
        let builds_on = builds_on.map(|solver| {
            let its_rows = in_folder.filter(|other| other.solver == solver);
            let alike = its_rows.min_by_key(|other| other.simd != setup.simd);
            (solver, alike.map(family_of).unwrap_or_default())
        });
        let family = family_of(setup);
        let mut cells = BTreeMap::new();
        for &series in all_series {
            let case = columns[series.key.case.as_str()];
            cells.insert(case, Cell { series, time: series.estimate() });
        }
        rows.push(SetupRow {
            label,
            family,
            folder,
            setup,
            description,
            work_unit,
            cells,
            builds_on,
            is_disqualified,
        });
    }
    rows
}
