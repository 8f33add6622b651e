//! Why one solver is faster than the one it builds on: fewer nodes, or cheaper ones.
//!
//! Time is nodes times the time per node, so a gain in time splits exactly into two factors:
//!
//! ```text
//!             nodes    per node    time     gain  =  fewer nodes  ×  cheaper nodes
//! bitboard    1,000    8 ns        8 µs
//! symmetry      200    10 ns       2 µs     4×       5×              0.8×
//! ```

use super::document::{Entry, Table};
use super::units;
use super::workload_results::{SetupRow, WorkloadResults};
use crate::samples::NODES;

const GAIN: &str = "gain";
/// Follows a factor that compares two units of work, such as nodes and words.
const UNLIKE_UNITS: &str = "†";

/// The work of one row on one case.
#[derive(Clone, Copy)]
pub(super) struct Work {
    /// In the row's unit of work.
    nodes: u64,
    seconds: f64,
}

impl Work {
    /// `None` unless `row` finished the case, and counted at least one node.
    pub(super) fn of(row: &SetupRow, case: usize) -> Option<Work> {
        let nodes = row.nodes(case).filter(|&nodes| nodes > 0)?;
        Some(Work { nodes, seconds: row.time(case)?.median })
    }

    /// Wall time, so that threads make a node cheaper.
    pub(super) fn seconds_per_node(self) -> f64 {
        self.seconds / self.nodes as f64
    }
}

/// A row for each solver that counts its nodes: its serial row, if it has one.
pub(super) fn counted_rows<'a>(workload: &'a WorkloadResults) -> Vec<&'a SetupRow<'a>> {
    let is_counted = |row: &&SetupRow| row.cells.keys().any(|&case| Work::of(row, case).is_some());
    workload.families().filter_map(|family| family.iter().find(is_counted)).collect()
}

/// The solvers side by side, on the largest of the cases that the most of them have counted.
pub(super) fn table(workload: &WorkloadResults) -> Option<Table> {
    let mut rows = counted_rows(workload);
    rows.retain(|row| row.can_be_ranked());
    let counted_on = |case| rows.iter().filter_map(move |&row| Some((row, Work::of(row, case)?)));
    let case = (0..workload.cases.len()).max_by_key(|&case| counted_on(case).count())?;
    let counted: Vec<_> = counted_on(case).collect();

    let title = format!("Nodes, and the time for each, on {}", workload.case_label(case));
    let header =
        ["solver", "nodes", "per node", "time", "builds on", GAIN, "fewer nodes", "cheaper nodes"];
    let mut table = Table::new(title, &header, "");
    let mut has_unlike_units = false;
    for &(row, work) in &counted {
        let factors = workload.predecessor(row, case).and_then(|earlier| {
            let gain = row.speedup_over(earlier, case)?;
            let fewer_nodes = Work::of(earlier, case)?.nodes as f64 / work.nodes as f64;
            let mark = if earlier.work_unit == row.work_unit { "" } else { UNLIKE_UNITS };
            has_unlike_units |= !mark.is_empty();
            Some([
                earlier.label.clone(),
                units::speedup(gain),
                units::ratio(fewer_nodes) + mark,
                units::ratio(gain.ratio / fewer_nodes) + mark,
            ])
        });
        let unit = if row.work_unit == NODES { String::new() } else { row.work_unit.clone() };
        let figures = [
            Entry { aside: unit, ..units::count(work.nodes).into() },
            Entry::time(work.seconds_per_node(), workload.unit, ""),
            Entry::time(work.seconds, workload.unit, ""),
        ];
        let factors = factors.map_or([None, None, None, None], |factors| factors.map(Some));
        table.push_row(&row.label, figures.into_iter().chain(factors.map(Entry::or_blank)));
    }

    let mut table = table.pruned()?;
    table.explain(
        GAIN,
        "The gain is over the solver that it builds on, and is the product of the next two factors.",
    );
    if has_unlike_units {
        table.add_note(&format!(
            "{UNLIKE_UNITS} compares unlike units of work, so it is not a ratio of nodes; \
             the gain holds all the same."
        ));
    }
    let is_shown =
        |family: &[SetupRow]| counted.iter().any(|(row, _)| row.family == family[0].family);
    let absent = workload.families().filter(|family| !is_shown(family));
    let absent = Vec::from_iter(absent.map(|family| &family[0].family));
    if !absent.is_empty() {
        let absent = units::some_of(&absent);
        table
            .add_note(&format!("Left out, for a wrong answer or no count on this case: {absent}."));
    }
    Some(table)
}
