//! One workload's samples as a grid: a row for each setup, and a column for each case.
//!
//! Throughout `report`, a `case: usize` is an index into [`WorkloadResults::cases`].

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use indexmap::IndexSet;

use super::grouping::grouped;
use super::units::TimeUnit;
use crate::samples::{
    EXTERNAL, NODES, Results, Series, Setup, Status, WorkloadInfo, needs_simd_in_labels,
};
use crate::stats::Estimate;

/// All that was measured of one workload, in one result folder or several.
pub(super) struct WorkloadResults<'a> {
    pub(super) name: &'a str,
    /// Smallest first.
    pub(super) cases: Vec<CaseColumn<'a>>,
    pub(super) rows: Vec<SetupRow<'a>>,
    pub(super) baseline: Baseline<'a>,
    /// How its tables write times.
    pub(super) unit: TimeUnit,
    /// Whether the cases are separate instances, and not one problem at growing sizes.
    pub(super) has_instances: bool,
}

/// The row that speed-ups are over. It stays the baseline even if a view hides it.
#[derive(Default)]
pub(super) struct Baseline<'a> {
    pub(super) label: String,
    /// By the name of the case.
    times: HashMap<&'a str, Estimate>,
}

/// A case that at least one setup was run on.
#[derive(Clone, Copy)]
pub(super) struct CaseColumn<'a> {
    pub(super) name: &'a str,
    pub(super) size: Option<u32>,
}

/// The results of one setup (a solver and its settings) in one folder.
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
    /// The index of the row of its family on one thread; `None` if it is serial itself.
    serial_row: Option<usize>,
    /// The indices of all the rows of its family.
    family_rows: Range<usize>,
}

/// The results of one setup on one case.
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

    /// Whether `name` is its label or its solver's name.
    pub(super) fn is_named(&self, name: &str) -> bool {
        self.label == name || self.setup.solver == name
    }

    pub(super) fn as_baseline(&self) -> Baseline<'a> {
        let cells = self.cells.values();
        let times = cells.filter_map(|cell| Some((cell.series.key.case.as_str(), cell.time?)));
        Baseline { label: self.label.clone(), times: times.collect() }
    }

    /// How many of its cells have this status.
    pub(super) fn count(&self, status: Status) -> usize {
        self.cells.values().filter(|cell| cell.series.status == status).count()
    }

    /// Whether it has a time and no wrong answer: one of those rules it out on every case.
    pub(super) fn can_be_ranked(&self) -> bool {
        self.count(Status::Wrong) == 0 && self.times().next().is_some()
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

        let mut rows = setup_rows(name, folders, members, &infos, &cases);
        link_families(&mut rows);

        let (baseline, unit) = Default::default();
        let mut workload = WorkloadResults { name, cases, rows, baseline, unit, has_instances };
        // The workload's own baseline or, if that has no time, the first row that has one.
        let own = infos.iter().find_map(|info| workload.row_named(info.baseline.as_ref()?));
        let baseline =
            own.into_iter().chain(&workload.rows).find(|row| row.times().next().is_some());
        workload.baseline = baseline.unwrap_or(&workload.rows[0]).as_baseline();
        workload
    }

    /// Whether its cases are one problem at growing sizes.
    pub(super) fn grows(&self) -> bool {
        !self.has_instances && self.cases.iter().all(|case| case.size.is_some())
    }

    /// Whether any row but the baseline finished a case that the baseline did.
    pub(super) fn has_speedups(&self) -> bool {
        let mut others = self.rows.iter().filter(|row| row.label != self.baseline.label);
        others.any(|row| row.times().any(|(case, _)| self.baseline_time(case).is_some()))
    }

    /// `None` unless the baseline finished the case.
    pub(super) fn baseline_time(&self, case: usize) -> Option<Estimate> {
        self.baseline.times.get(self.cases[case].name).copied()
    }

    /// How many times as fast as the baseline `row` is, if both finished the case.
    pub(super) fn speedup(&self, row: &SetupRow, case: usize) -> Option<f64> {
        Some(self.baseline_time(case)?.median / row.time(case)?.median)
    }

    /// The row of the same solver on one thread, for a `row` that is not serial itself.
    pub(super) fn serial_of(&self, row: &SetupRow) -> Option<&SetupRow<'a>> {
        row.serial_row.map(|index| &self.rows[index])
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
        &self.rows[row.family_rows.clone()]
    }

    /// For each case, the index of the row whose whole interval lies below those of all others.
    pub(super) fn winners(&self) -> Vec<Option<usize>> {
        let mut times_by_case = vec![Vec::new(); self.cases.len()];
        for (index, row) in self.rows.iter().enumerate().filter(|(_, row)| row.can_be_ranked()) {
            row.times().for_each(|(case, time)| times_by_case[case].push((index, time)));
        }
        let winner = |times: &Vec<(usize, Estimate)>| {
            let (best, time) =
                times.iter().min_by(|(_, a), (_, b)| a.median.total_cmp(&b.median))?;
            let mut others = times.iter().filter(|(index, _)| index != best);
            let is_clear = others.all(|(_, other)| time.bounds().1 < other.bounds().0);
            (is_clear && times.len() > 1).then_some(*best)
        };
        times_by_case.iter().map(winner).collect()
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

    /// The row with this label, or else this solver's first row, its serial one.
    pub(super) fn row_named(&self, name: &str) -> Option<&SetupRow<'a>> {
        let labeled = self.rows.iter().find(|row| row.label == name);
        labeled.or_else(|| self.rows.iter().find(|row| row.is_named(name)))
    }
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
    for ((folder, setup), all_series) in groups {
        let info = folders[folder].host.as_ref().and_then(|host| host.workloads.get(workload));
        let description = match setup.scheduler.as_str() {
            EXTERNAL => Some("An outside program".into()),
            _ => info.and_then(|info| info.description_of(&setup.solver)),
        };
        let work_unit = info.map_or(NODES.into(), |info| info.work_unit_of(&setup.solver));
        let folder = (folders.len() > 1).then_some(folders[folder].name.as_str());
        let suffix = folder.map(|name| format!(" [{name}]")).unwrap_or_default();
        let label = setup.label(with_simd) + &suffix;
        let serial = Setup { scheduler: String::new(), threads: 1, cutoff: None, ..setup.clone() };
        let family = serial.label(with_simd) + &suffix;
        let mut cells = BTreeMap::new();
        for series in all_series {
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
            serial_row: None,
            family_rows: 0..0,
        });
    }
    rows
}

/// Tells each row where its family is and, unless it is serial, the one-thread row to compare with.
/// It prefers the serial scheduler, then the same cutoff, then the same scheduler.
fn link_families(rows: &mut [SetupRow]) {
    let mut start = 0;
    for family in rows.chunk_by_mut(|a, b| a.family == b.family) {
        let setups = (start..).zip(family.iter().map(|row| row.setup));
        let on_one_thread: Vec<_> = setups.filter(|(_, setup)| setup.threads == 1).collect();
        for row in family.iter_mut().filter(|row| !row.setup.is_serial()) {
            let Setup { cutoff, scheduler, .. } = row.setup;
            let closest = on_one_thread.iter().min_by_key(|(_, other)| {
                (!other.is_serial(), other.cutoff != *cutoff, other.scheduler != *scheduler)
            });
            row.serial_row = closest.map(|&(index, _)| index);
        }
        let end = start + family.len();
        family.iter_mut().for_each(|row| row.family_rows = start..end);
        start = end;
    }
}
