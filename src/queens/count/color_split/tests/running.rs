//! The bookkeeping of a count: subtotals, strips, costs and the memory bound.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::super::part::Block;
use super::super::subtotals::Subtotals;
use super::super::task::{ItemBlock, Step, Task, WorkItem};
use super::super::{ColorSplit, Plan};
use crate::queens::known;
use crate::{Context, Solver};

#[test]
fn blocks_share_the_time_of_their_tile_and_complete_with_their_last_cells() {
    let block = |u| Block { v: 0..1, u, r: 0..2, s: 0..2 };
    let member = |(id, u)| ItemBlock { id, block: block(u), cost: 1.0 };
    let blocks = [(7, 0..1), (8, 1..4)].map(member).into();
    let subtotals = Subtotals::new(WorkItem { part: 0, blocks });
    // Returns the id, the twelfths and the seconds of each block that a step completes.
    let add = |u, step, seconds| {
        let gain = subtotals.add(&Task::new(block(u)), &step, Duration::from_secs(seconds));
        let completed = gain.completed.iter();
        completed.map(|done| (done.id, done.twelfths, done.cpu_time.as_secs())).collect::<Vec<_>>()
    };

    // The tile's task rules out the first block, and leaves the second to its one child.
    let children = vec![Task::new(block(1..4))];
    assert_eq!(add(0..4, Step { twelfths: 0, children }, 4), [(7, 0, 1)]);
    assert_eq!(add(1..4, Step { twelfths: 96, children: Vec::new() }, 2), [(8, 96, 5)]);
}

#[test]
fn strips_hold_every_piece_once() {
    for n in [0, 5, 17, 22, 23, 26] {
        let plan = Plan::new(n, None).unwrap();
        let mut pieces: Vec<usize> = plan.strips().flatten().collect();
        pieces.sort_unstable();
        assert!(pieces.iter().copied().eq(0..plan.pieces()));
        let cost: f64 = pieces.iter().map(|&piece| plan.cost(piece)).sum();
        assert!((cost / plan.total_cost() - 1.0).abs() < 1e-6);
    }
}

#[test]
fn a_tight_memory_bound_costs_threads_and_a_tighter_one_names_the_least() {
    let warnings = Arc::new(Mutex::new(Vec::new()));
    let bounded = |bytes| {
        let warnings = warnings.clone();
        let builder = Context::builder().threads(8).memory(bytes);
        builder
            .on_warning(move |text| warnings.lock().unwrap().push(text.to_owned()))
            .build()
            .unwrap()
    };
    let refusal = ColorSplit::default().solve(&15, &bounded(1 << 20)).unwrap_err().to_string();
    let least: u64 =
        refusal.rsplit(' ').next().unwrap().strip_suffix('M').unwrap().parse().unwrap();
    assert!(ColorSplit::default().solve(&15, &bounded((least - 1) << 20)).is_err());

    let context = bounded(least << 20);
    assert_eq!(ColorSplit::default().solve(&15, &context).ok(), known::total(15));
    assert!(warnings.lock().unwrap()[0].contains("room for 1 of 8 threads"));
    assert_eq!(context.threads_used(), 1);
}
