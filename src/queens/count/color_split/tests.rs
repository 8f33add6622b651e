use std::sync::{Arc, Mutex};

use oorandom::Rand32;

use super::part::Axis;
use super::shape::Shape;
use super::*;
use crate::Simd;
use crate::queens::known;

fn serial(simd: Simd) -> Context {
    Context::builder().threads(1).simd(simd).build().unwrap()
}

/// Runs `orders` in the given shapes; returns what was finished, by id.
fn finish(
    plan: &Plan,
    orders: Vec<WorkItem>,
    shape: impl Fn(&Part) -> Shape,
    context: &Context,
) -> Vec<(usize, u128)> {
    let (orders, results) = (Mutex::new(orders), Mutex::new(Vec::new()));
    let job = Job {
        plan,
        join: &Part::join,
        total_cost: 1.0,
        draw: &|_| Ok(orders.lock().unwrap().pop()),
        finished: &|done| {
            results.lock().unwrap().push((done.id, done.twelfths));
            Ok(())
        },
    };
    job.run_with(&plan.parts().iter().map(shape).collect::<Vec<_>>(), context).unwrap();
    let mut results = results.into_inner().unwrap();
    results.sort_unstable();
    results
}

fn subtotals(n: u32, shape: impl Fn(&Part) -> Shape, context: &Context) -> Vec<(usize, u128)> {
    let plan = Plan::new(n).unwrap();
    finish(&plan, plan.strips().map(|pieces| plan.order(pieces)).collect(), shape, context)
}

fn usual(part: &Part) -> Shape {
    Shape::new(part, part.join(), 1.0)
}

fn preferring(join: Join) -> impl Fn(&Part) -> Shape {
    move |part| if part.can_use(join) { Shape::new(part, join, 1.0) } else { usual(part) }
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

/// A block with `sides` sets of `v`, `u`, `r` and `s`, from among the wider ones, which have room.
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

/// Checks a seeded block of each chosen part, on every back end and by both joins.
fn assert_blocks_match_the_oracle(n: u32, sides: impl Fn(&Part) -> Option<[usize; 4]>) -> u128 {
    let (plan, mut random, mut total) = (Plan::new(n).unwrap(), Rand32::new(n.into()), 0);
    for (index, part) in plan.parts().iter().enumerate() {
        let Some(sides) = sides(part) else { continue };
        let block = seeded_block(part, sides, &mut random);
        let expected = naive_block(part, &block);
        for (simd, join) in
            Simd::available().flat_map(|simd| [(simd, Join::Count), (simd, Join::Sift)])
        {
            if part.can_use(join) {
                let order = WorkItem { part: index, blocks: vec![(0, block.clone(), 1.0)] };
                let counted = finish(&plan, vec![order], preferring(join), &serial(simd));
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
    for n in [29, 32] {
        assert!(
            assert_blocks_match_the_oracle(n, |part| (19..=22)
                .contains(&part.dense_queens())
                .then_some([1; 4]))
                > 0
        );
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
        for (simd, join) in
            Simd::available().flat_map(|simd| [(simd, Join::Count), (simd, Join::Sift)])
        {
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
    for (turn, n) in [12, 13, 14, 15].repeat(4).into_iter().enumerate() {
        let expected = subtotals(n, usual, &serial(Simd::best()));
        let [tile_sets, stream_sets, row_sets] =
            [(); 3].map(|()| random.rand_range(5..150) as usize);
        let join = [Join::Count, Join::Sift][random.rand_range(0..2) as usize];
        let shape =
            |part: &Part| Shape { tile_sets, stream_sets, row_sets, ..preferring(join)(part) };
        let builder = Context::builder().scheduler(Scheduler::ALL[turn / 4]).threads(3);
        let context = builder.cutoff(random.rand_range(0..3)).build().unwrap();
        assert_eq!(subtotals(n, shape, &context), expected, "N = {n}, turn {turn}");
    }
}

#[test]
fn lists_longer_than_expected_are_taken_in_portions() {
    // The least pile holds a fraction of a tile here, and less than one list at N = 32.
    let cramped = |part: &Part| Shape { room: 0, ..usual(part) };
    assert_eq!(
        subtotals(16, cramped, &serial(Simd::best())),
        subtotals(16, usual, &serial(Simd::best()))
    );

    let plan = Plan::new(32).unwrap();
    let block = seeded_block(&plan.parts()[1], [1, 1, 1, 2], &mut Rand32::new(3));
    let order = || vec![WorkItem { part: 1, blocks: vec![(0, block.clone(), 1.0)] }];
    assert_eq!(
        finish(&plan, order(), cramped, &serial(Simd::best())),
        finish(&plan, order(), usual, &serial(Simd::best()))
    );
}

#[test]
fn counts_that_outgrow_narrow_cells_are_widened() {
    for (n, join) in [(14, Join::Sift), (15, Join::Sift), (15, Join::Count)] {
        let narrow = |part: &Part| Shape { digit_bits: 2, ..preferring(join)(part) };
        assert_eq!(
            subtotals(n, narrow, &serial(Simd::best())),
            subtotals(n, usual, &serial(Simd::best()))
        );
    }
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
