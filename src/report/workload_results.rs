//! One workload's samples, arranged with solvers down and cases across.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::View;
use super::grouping::grouped;
use crate::Error;
use crate::samples::{Results, Series, Setup, Status};
use crate::stats::Estimate;

pub(super) struct WorkloadResults<'a> {
    pub(super) name: &'a str,
    /// Smallest first.
    pub(super) cases: Vec<Case<'a>>,
    pub(super) rows: Vec<SetupRow<'a>>,
    baseline: usize,
    /// Whether the cases are separate instances, and not one problem at growing sizes.
    pub(super) has_instances: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub(super) name: &'a str,
    pub(super) size: Option<u32>,
}

pub(super) struct SetupRow<'a> {
    pub(super) label: String,
    /// The label without the scheduler, threads and cutoff.
    pub(super) family: String,
    /// Named only where there are several.
    pub(super) folder: Option<&'a str>,
    pub(super) setup: &'a Setup,
    /// By the case's index.
    pub(super) cells: BTreeMap<usize, Cell<'a>>,
    /// The row of the same solver on one thread.
    serial: Option<usize>,
}

pub(super) struct Cell<'a> {
    pub(super) series: &'a Series,
    /// `None` unless it finished.
    pub(super) time: Option<Estimate>,
}

impl SetupRow<'_> {
    pub(super) fn time(&self, case: usize) -> Option<Estimate> {
        self.cells.get(&case)?.time
    }

    /// The cases that it finished, smallest first.
    pub(super) fn times(&self) -> impl DoubleEndedIterator<Item = (usize, Estimate)> {
        self.cells.iter().filter_map(|(&case, cell)| Some((case, cell.time?)))
    }

    pub(super) fn count(&self, status: Status) -> usize {
        self.cells.values().filter(|cell| cell.series.status == status).count()
    }
}

impl<'a> WorkloadResults<'a> {
    pub(super) fn baseline(&self) -> &SetupRow<'a> {
        &self.rows[self.baseline]
    }

    pub(super) fn speedup(&self, row: &SetupRow, case: usize) -> Option<f64> {
        Some(self.baseline().time(case)?.median / row.time(case)?.median)
    }

    pub(super) fn serial_of(&self, row: &SetupRow) -> Option<&SetupRow<'a>> {
        row.serial.map(|serial| &self.rows[serial])
    }

    /// The rows that may be ranked: one wrong answer rules a row out everywhere.
    pub(super) fn trusted_rows(&self) -> impl Iterator<Item = (usize, &SetupRow<'a>)> {
        self.rows.iter().enumerate().filter(|(_, row)| row.count(Status::Wrong) == 0)
    }

    /// For each case, the row whose whole interval lies below those of all its rivals.
    pub(super) fn winners(&self) -> Vec<Option<usize>> {
        let mut entrants = vec![Vec::new(); self.cases.len()];
        for (index, row) in self.trusted_rows() {
            row.times().for_each(|(case, time)| entrants[case].push((index, time)));
        }
        let winner = |entrants: &Vec<(usize, Estimate)>| {
            let (best, time) = entrants.iter().min_by(|a, b| a.1.median.total_cmp(&b.1.median))?;
            let mut rivals = entrants.iter().filter(|(row, _)| row != best);
            let is_clear = rivals.all(|(_, rival)| time.bounds().1 < rival.bounds().0);
            (is_clear && entrants.len() > 1).then_some(*best)
        };
        entrants.iter().map(winner).collect()
    }

    /// `N=12`, or the name of a case that is more than its size.
    pub(super) fn case_label(&self, case: usize) -> String {
        match self.cases[case] {
            Case { name, size: Some(size) } if name == size.to_string() => format!("N={size}"),
            Case { name, .. } => name.into(),
        }
    }

    /// `members` pairs each series with the index of its folder.
    fn new(folders: &'a [Results], members: &[(usize, &'a Series)]) -> WorkloadResults<'a> {
        let workload = members[0].1.key.workload.as_str();
        let hosts = folders.iter().filter_map(|folder| folder.host.as_ref());
        let infos: Vec<_> = hosts.filter_map(|host| host.workloads.get(workload)).collect();

        let mut cases: Vec<_> = grouped(members.iter().map(|(_, it)| (&it.key.case, it.size)))
            .into_iter()
            .map(|(name, sizes)| Case { name, size: sizes[0] })
            .collect();
        cases.sort_by_key(|case| case.size);
        let has_instances = infos.iter().any(|info| info.instances)
            || cases.windows(2).any(|pair| pair[0].size.is_some() && pair[0].size == pair[1].size);

        let stated = infos.iter().flat_map(|info| &info.solvers);
        let solvers = grouped(
            stated.chain(members.iter().map(|(_, it)| &it.key.setup.solver)).map(|name| (name, ())),
        );
        let order: HashMap<_, _> =
            solvers.iter().enumerate().map(|(at, (name, _))| (*name, at)).collect();
        let mut groups = grouped(members.iter().map(|&(folder, it)| ((folder, &it.key.setup), it)));
        groups.sort_by_key(|&(folder, it), _| {
            (
                order[&it.solver],
                folder,
                &it.simd,
                !it.is_serial(),
                &it.scheduler,
                it.threads,
                it.cutoff,
            )
        });

        let places: HashMap<_, _> =
            cases.iter().enumerate().map(|(at, case)| (case.name, at)).collect();
        let simds: HashSet<_> =
            groups.iter().map(|((_, it), _)| &it.simd).filter(|it| !it.is_empty()).collect();
        let row = |((folder, setup), series): (&(usize, &'a Setup), &Vec<&'a Series>)| {
            let folder = (folders.len() > 1).then_some(folders[*folder].name.as_str());
            let label = |setup: &Setup| match folder {
                None => setup.label(simds.len() > 1),
                Some(folder) => format!("{} [{folder}]", setup.label(simds.len() > 1)),
            };
            let family =
                Setup { scheduler: String::new(), threads: 1, cutoff: None, ..(*setup).clone() };
            let cell = |&series: &&'a Series| {
                (places[series.key.case.as_str()], Cell { series, time: series.estimate() })
            };
            let cells = series.iter().map(cell).collect();
            SetupRow {
                label: label(setup),
                family: label(&family),
                folder,
                setup,
                cells,
                serial: None,
            }
        };
        let mut rows: Vec<_> = groups.iter().map(row).collect();
        rows.chunk_by_mut(|a, b| a.family == b.family).fold(0, |start, family| {
            link_serial_rows(family, start);
            start + family.len()
        });

        let mut workload =
            WorkloadResults { name: workload, cases, rows, baseline: 0, has_instances };
        let usual = infos.iter().find_map(|info| workload.row_named(info.baseline.as_ref()?));
        let has_time = |&row: &usize| workload.rows[row].times().next().is_some();
        workload.baseline =
            usual.into_iter().chain(0..workload.rows.len()).find(has_time).unwrap_or(0);
        workload
    }

    /// The row with this label, or else the first of this solver, which is its serial one.
    fn row_named(&self, name: &str) -> Option<usize> {
        let labeled = self.rows.iter().position(|row| row.label == name);
        labeled.or_else(|| self.rows.iter().position(|row| row.setup.solver == name))
    }
}

/// Prefers the serial scheduler, then the same cutoff. `start` is the index of the first row.
fn link_serial_rows(family: &mut [SetupRow], start: usize) {
    let single: Vec<_> = (start..)
        .zip(family.iter().map(|row| row.setup))
        .filter(|(_, it)| it.threads == 1)
        .collect();
    for row in family.iter_mut().filter(|row| !row.setup.is_serial()) {
        let fit = |other: &Setup| {
            (
                !other.is_serial(),
                other.cutoff != row.setup.cutoff,
                other.scheduler != row.setup.scheduler,
            )
        };
        row.serial = single.iter().min_by_key(|(_, other)| fit(other)).map(|&(index, _)| index);
    }
}

/// The results of each workload that `view` shows.
pub(super) fn all<'a>(
    folders: &'a [Results],
    view: &View,
) -> Result<Vec<WorkloadResults<'a>>, Error> {
    let series = folders.iter().enumerate().flat_map(|(index, folder)| {
        folder.series().iter().map(move |series| (series.key.workload.as_str(), (index, series)))
    });
    let mut workloads = grouped(series);
    if let Some(wanted) = &view.workload {
        let names: Vec<_> = workloads.iter().map(|(name, _)| *name).collect();
        workloads.retain(|name, _| name == wanted);
        if workloads.is_empty() {
            return Err(Error::unknown_name("workload", wanted, &names));
        }
    }
    if let Some(sizes) = &view.sizes {
        workloads.retain(|_, members| {
            members.retain(|(_, series)| series.size.is_some_and(|size| sizes.contains(&size)));
            !members.is_empty()
        });
        if workloads.is_empty() {
            return Err(Error::Input("there are no samples of the sizes that -n names".into()));
        }
    }
    let mut workloads: Vec<_> =
        workloads.iter().map(|(_, members)| WorkloadResults::new(folders, members)).collect();
    if let Some(wanted) = view.baseline.as_ref().filter(|_| !workloads.is_empty()) {
        if workloads.iter().all(|workload| workload.row_named(wanted).is_none()) {
            let rows = workloads.iter().flat_map(|workload| &workload.rows);
            let solvers = grouped(rows.map(|row| (row.setup.solver.as_str(), ())));
            let names: Vec<_> = solvers.into_iter().map(|(name, _)| name).collect();
            return Err(Error::unknown_name("baseline", wanted, &names));
        }
        for workload in &mut workloads {
            workload.baseline = workload.row_named(wanted).unwrap_or(workload.baseline);
        }
    }
    Ok(workloads)
}

/// `None` if there are no values.
pub(super) fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let logs: Vec<_> = values.into_iter().map(f64::ln).collect();
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}
