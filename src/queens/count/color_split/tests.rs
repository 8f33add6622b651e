//! Checks blocks against plain backtracking, and whole boards against the published counts.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use oorandom::Rand32;

use super::part::{Axis, Block, Join, Part};
use super::shape::Shape;
use super::subtotals::Subtotals;
use super::task::{Step, Task};
use super::work_item::{ItemBlock, WorkItem};
use super::{ColorSplit, Job, JoinChoice, Plan};
use crate::queens::known;
use crate::{Context, Scheduler, Simd, Solver};

fn serial(simd: Simd) -> Context {
    Context::builder().threads(1).simd(simd).build().unwrap()
}

/// Counts `items` in the given shapes. Returns each block's id and twelfths, by rising id.
fn count_items(
    plan: &Plan,
    items: Vec<WorkItem>,
    shape: impl Fn(&Part) -> Shape,
    context: &Context,
) -> Vec<(usize, u128)> {
    let items = Mutex::new(items);
    let results = Mutex::new(Vec::new());
    let job = Job {
        plan,
        joins: JoinChoice::Fastest,
        total_cost: 1.0,
        next_item: &|_| Ok(items.lock().unwrap().pop()),
        on_finished: &|done| {
            results.lock().unwrap().push((done.id, done.twelfths));
            Ok(())
        },
    };
    job.run_with(&plan.parts().iter().map(shape).collect::<Vec<_>>(), context).unwrap();
    let mut results = results.into_inner().unwrap();
    results.sort_unstable();
    results
}

/// Each piece of a board, with its twelfths.
fn subtotals(n: u32, shape: impl Fn(&Part) -> Shape, context: &Context) -> Vec<(usize, u128)> {
    let plan = Plan::new(n).unwrap();
    count_items(&plan, plan.strips().map(|pieces| plan.work_item(pieces)).collect(), shape, context)
}

/// The shape that a count with enough memory uses.
fn usual(part: &Part) -> Shape {
    Shape::new(part, part.join(), 1.0)
}

/// The shapes that use `join` wherever it can work.
fn preferring(join: Join) -> impl Fn(&Part) -> Shape {
    move |part| if part.can_use(join) { Shape::new(part, join, 1.0) } else { usual(part) }
}

/// Each back end that this CPU has, with each join.
fn back_ends_and_joins() -> impl Iterator<Item = (Simd, Join)> {
    Simd::available().flat_map(|simd| [(simd, Join::Count), (simd, Join::Sift)])
}

/// Checks that `shape` leaves the subtotals of a board as they usually are.
fn assert_usual_subtotals(n: u32, shape: impl Fn(&Part) -> Shape, context: &Context) {
    let expected = subtotals(n, usual, &serial(Simd::best()));
    assert_eq!(subtotals(n, shape, context), expected, "N = {n}, {context:?}");
}

/// Placements of one color by plain backtracking, with no code of the kernels.
fn naive_color(n: usize, rows: &[usize], columns: [u64; 2], rising: u64, falling: u64) -> u128 {
    let Some((&row, rows)) = rows.split_first() else { return 1 };
    let (mut found, mut choices) =
        (0, columns[row % 2] & !(rising >> row) & !(falling >> (n - row)));
    while choices != 0 {
        let queen = 1 << choices.trailing_zeros();
        choices ^= queen;
        let columns = columns.map(|open| open & !queen);
        found += naive_color(n, rows, columns, rising | queen << row, falling | queen << (n - row));
    }
    found
}

/// A block's twelfths, one cell at a time: the oracle.
fn naive_block(part: &Part, block: &Block) -> u128 {
    let n = part.n();
    let lines = |axis: &Axis, index: usize, is_dense: bool| -> Vec<usize> {
        let is_member =
            |line: &usize| (axis.sets[index].dense.0 >> (line / 2) & 1 == 1) == is_dense;
        (axis.lines.parity..n).step_by(2).filter(is_member).collect()
    };
    let color = |[v, u, r, s]: [usize; 4], is_dense: bool| {
        let mut rows = [lines(&part.r, r, is_dense), lines(&part.s, s, is_dense)].concat();
        rows.sort_unstable();
        // Dense rows `s` go with `v`; sparse ones with `u`.
        let mut columns = [lines(&part.v, v, is_dense), lines(&part.u, u, is_dense)];
        if (part.s.lines.parity == 0) != is_dense {
            columns.reverse();
        }
        naive_color(n, &rows, columns.map(|set| set.iter().map(|column| 1 << column).sum()), 0, 0)
    };
    let mut total = 0;
    for v in block.v.clone() {
        let entry = &part.v.sets[v];
        for u in part.u.kept(&block.u, entry) {
            for r in part.r.kept(&block.r, entry) {
                for s in part.s.kept(&block.s, entry) {
                    let weight = part.weights(v, u)[part.s.kind(s, entry)][part.r.kind(r, entry)];
                    total +=
                        u128::from(weight) * color([v, u, r, s], true) * color([v, u, r, s], false);
                }
            }
        }
    }
    total
}

/// A block with `sides` sets of `v`, `u`, `r` and `s`, from among those of great spread, which
/// leave room for the queens.
fn seeded_block(part: &Part, sides: [usize; 4], random: &mut Rand32) -> Block {
    let mut pick = |end: usize, side: usize| {
        let end = end - random.rand_range(0..end as u32 / 8 + 1) as usize;
        end.saturating_sub(side)..end
    };
    let (v, whole) = (pick(part.v.sets.len(), sides[0]), part.whole());
    let top = &part.v.sets[v.end - 1];
    let mut below = |axis: &Axis, all, side| pick(axis.kept(all, top).end, side);
    Block {
        u: below(&part.u, &whole.u, sides[1]),
        r: below(&part.r, &whole.r, sides[2]),
        s: below(&part.s, &whole.s, sides[3]),
        v,
    }
}

/// Checks a seeded block of each part that has `sides`, on every back end and by both joins.
/// Returns the sum of their twelfths.
fn assert_blocks_match_the_oracle(n: u32, sides: impl Fn(&Part) -> Option<[usize; 4]>) -> u128 {
    let plan = Plan::new(n).unwrap();
    let mut random = Rand32::new(n.into());
    let mut total = 0;
    for (index, part) in plan.parts().iter().enumerate() {
        let Some(sides) = sides(part) else { continue };
        let block = seeded_block(part, sides, &mut random);
        let expected = naive_block(part, &block);
        for (simd, join) in back_ends_and_joins() {
            if part.can_use(join) {
                let item = WorkItem::single(index, 0, block.clone());
                let counted = count_items(&plan, vec![item], preferring(join), &serial(simd));
                assert_eq!(
                    counted,
                    [(0, expected)],
                    "N = {n}, part {index}, {block:?}, {simd}, {join:?}"
                );
            }
        }
        total += expected;
    }
    total
}

#[test]
fn blocks_of_large_boards_match_the_oracle() {
    for n in 22..=32 {
        let sides = |part: &Part| match part.dense_queens() {
            ..=12 => Some([2, 2, 35, 5]),
            13..=14 => Some([2, 2, 3, 3]),
            15..=16 => Some([1, 1, 2, 2]),
            17..=18 => Some([1; 4]),
            _ => None,
        };
        assert!(assert_blocks_match_the_oracle(n, sides) > 0, "N = {n}");
    }
}

#[test]
#[ignore = "the oracle takes several seconds for ten or eleven queens a class"]
fn the_most_lopsided_parts_match_the_oracle() {
    let sides = |part: &Part| (19..=22).contains(&part.dense_queens()).then_some([1; 4]);
    for n in [29, 32] {
        assert!(assert_blocks_match_the_oracle(n, sides) > 0, "N = {n}");
    }
}

#[test]
fn whole_boards_are_right_on_every_back_end_by_either_join() {
    for n in 0..=15 {
        let expected = subtotals(n, usual, &serial(Simd::Portable));
        assert_eq!(
            expected.iter().map(|piece| piece.1).sum::<u128>(),
            12 * known::total(n).unwrap()
        );
        for (simd, join) in back_ends_and_joins() {
            assert_eq!(
                subtotals(n, preferring(join), &serial(simd)),
                expected,
                "N = {n}, {simd}, {join:?}"
            );
        }
    }
}

#[test]
fn subtotals_do_not_depend_on_shapes_or_scheduling() {
    let mut random = Rand32::new(2);
    for scheduler in [Scheduler::Serial, Scheduler::Static, Scheduler::Rayon, Scheduler::Steal] {
        for n in 12..=15 {
            let [tile_sets, stream_sets, row_sets] =
                [(); 3].map(|()| random.rand_range(5..150) as usize);
            let join = [Join::Count, Join::Sift][random.rand_range(0..2) as usize];
            let shape =
                |part: &Part| Shape { tile_sets, stream_sets, row_sets, ..preferring(join)(part) };
            let builder = Context::builder().scheduler(scheduler).threads(3);
            let context = builder.cutoff(random.rand_range(0..3)).build().unwrap();
            assert_usual_subtotals(n, shape, &context);
        }
    }
}

#[test]
fn lists_longer_than_expected_are_taken_in_portions() {
    // The smallest buffer holds a fraction of a tile here, and less than one list at N = 32.
    let cramped = |part: &Part| Shape { room: 0, ..usual(part) };
    let context = serial(Simd::best());
    assert_usual_subtotals(16, cramped, &context);

    let plan = Plan::new(32).unwrap();
    let block = seeded_block(&plan.parts()[1], [1, 1, 1, 2], &mut Rand32::new(3));
    let items = || vec![WorkItem::single(1, 0, block.clone())];
    let expected = count_items(&plan, items(), usual, &context);
    assert_eq!(count_items(&plan, items(), cramped, &context), expected);
}

#[test]
fn counts_that_outgrow_narrow_cells_are_widened() {
    for (n, join) in [(14, Join::Sift), (15, Join::Sift), (15, Join::Count)] {
        let narrow = |part: &Part| Shape { digit_bits: 2, ..preferring(join)(part) };
        assert_usual_subtotals(n, narrow, &serial(Simd::best()));
    }
}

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
        let plan = Plan::new(n).unwrap();
        let mut pieces: Vec<usize> = plan.strips().flatten().collect();
        pieces.sort_unstable();
        assert!(pieces.iter().copied().eq(0..plan.pieces()));
        let cost: f64 = pieces.iter().map(|&piece| plan.cost(piece)).sum();
        assert!((cost / plan.total_cost() - 1.0).abs() < 1e-9);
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
    let refusal = ColorSplit.solve(&15, &bounded(1 << 20)).unwrap_err().to_string();
    let least: u64 =
        refusal.rsplit(' ').next().unwrap().strip_suffix('M').unwrap().parse().unwrap();
    assert!(ColorSplit.solve(&15, &bounded((least - 1) << 20)).is_err());

    let context = bounded(least << 20);
    assert_eq!(ColorSplit.solve(&15, &context).ok(), known::total(15));
    assert!(warnings.lock().unwrap()[0].contains("room for 1 of 8 threads"));
    assert_eq!(context.threads_used(), 1);
}
