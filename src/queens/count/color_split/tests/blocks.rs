//! Seeded blocks of large boards, against the oracle.

use std::sync::Arc;

use oorandom::Rand32;

use super::super::board::Order;
use super::super::by_color::{ByColor, Color};
use super::super::choice::{self, Way};
use super::super::part::{Axis, Block, Part};
use super::super::sifting::Sifting;
use super::super::task::WorkItem;
use super::super::uneven::UnevenJoin;
use super::{METHODS, count_items, or_usual, oracle, orders, plan_in, preferring, serial, usual};
use crate::Simd;

/// A block with `sides` sets of `v`, `u`, `r` and `s`. Each range ends at a set of great spread,
/// which leaves room for the queens.
fn seeded_block(part: &Part, sides: [usize; 4], random: &mut Rand32) -> Block {
    let mut pick = |axis: &Axis, end: usize, side: usize| {
        let tries = (0..8).map(|_| random.rand_range(0..end as u32) as usize);
        let last = tries.max_by_key(|&index| axis.sets[index].spread).unwrap();
        (last + 1).saturating_sub(side)..last + 1
    };
    let (v, whole) = (pick(&part.v, part.v.sets.len(), sides[0]), part.whole());
    let top = &part.v.sets[v.end - 1];
    let mut below = |axis: &Axis, all, side| pick(axis, axis.kept(all, top).end, side);
    Block {
        u: below(&part.u, &whole.u, sides[1]),
        r: below(&part.r, &whole.r, sides[2]),
        s: below(&part.s, &whole.s, sides[3]),
        v,
    }
}

/// Checks a seeded block of each part that has `sides`, on every back end and by every method.
fn assert_blocks_match_the_oracle(
    n: u32,
    order: Order,
    sides: impl Fn(&Part) -> Option<[usize; 4]>,
) {
    let plan = plan_in(n, order);
    let mut random = Rand32::new(n.into());
    let mut total = 0;
    for (index, part) in plan.parts().iter().enumerate() {
        let Some(sides) = sides(part) else { continue };
        // Many blocks have no solution, and a test of only those would show little.
        let (block, expected) = loop {
            let block = seeded_block(part, sides, &mut random);
            let expected = oracle::block_twelfths(part, &block);
            if total + expected > 0 {
                break (block, expected);
            }
        };
        for simd in Simd::available() {
            for method in METHODS.into_iter().filter(|&method| choice::can_use(part, method)) {
                let item = WorkItem::single(index, 0, block.clone());
                let counted =
                    count_items(&plan, vec![item], preferring(method, 1.0), &serial(simd));
                let case =
                    format!("N = {n}, {order:?}, part {index}, {block:?}, {simd}, {method:?}");
                assert_eq!(counted, [(0, expected)], "{case}");
            }
        }
        total += expected;
    }
    assert!(total > 0, "N = {n} has such parts");
}

#[test]
fn blocks_of_large_boards_match_the_oracle() {
    let sides = |part: &Part| match part.dense_queens() {
        ..=12 => Some([2, 2, 35, 5]),
        13..=14 => Some([2, 2, 3, 3]),
        15..=16 => Some([1, 1, 2, 2]),
        17..=18 => Some([1; 4]),
        _ => None,
    };
    for n in 22..=32 {
        orders(n).for_each(|order| assert_blocks_match_the_oracle(n, order, sides));
    }
}

#[test]
fn whole_families_of_the_boards_that_use_necklaces_match_the_counting_join() {
    for n in [22, 24] {
        let plan = plan_in(n, Order::Necklace);
        let part = &plan.parts()[0];
        // The first families differ from their mirror images, and the last do not.
        let family =
            |axis: &Axis, at| axis.families(&(0..axis.sets.len())).find(|f| f.contains(&at));
        for last in [part.v.sets.len() / 2, part.v.sets.len() - 1] {
            let v = family(&part.v, last).unwrap();
            let ends = |axis: &Axis| {
                let kept = axis.kept(&(0..axis.sets.len()), &part.v.sets[last]);
                [0, kept.end - 1].map(|at| family(axis, at).unwrap())
            };
            for (u, r) in ends(&part.u).into_iter().zip(ends(&part.r)) {
                let [_, s] = ends(&part.s);
                let items = || {
                    vec![WorkItem::single(
                        0,
                        0,
                        Block { v: v.clone(), u: u.clone(), r: r.clone(), s: s.clone() },
                    )]
                };
                let count = |method| {
                    count_items(&plan, items(), preferring(method, 1.0), &serial(Simd::best()))
                };
                assert_eq!(count([Way::Necklaces; 2]), count([Way::Count; 2]), "N = {n}");
            }
        }
    }
}

#[test]
#[ignore = "the oracle takes several seconds for ten or eleven queens a class"]
fn the_most_lopsided_parts_match_the_oracle() {
    let sides = |part: &Part| (19..=22).contains(&part.dense_queens()).then_some([1; 4]);
    for n in [29, 32] {
        orders(n).for_each(|order| assert_blocks_match_the_oracle(n, order, sides));
    }
}

#[test]
fn a_list_longer_than_the_buffer_is_sifted_in_portions() {
    let cramped = or_usual(|part| Some(Sifting { room: 0, ..Sifting::new(part, 1.0)? }));
    let (plan, context) = (plan_in(32, Order::Spread), serial(Simd::best()));
    assert_eq!(choice::fastest(&plan.parts()[1], 1.0)[0], Way::Sift);
    let block = seeded_block(&plan.parts()[1], [1, 1, 1, 2], &mut Rand32::new(3));
    let items = || vec![WorkItem::single(1, 0, block.clone())];
    let expected = count_items(&plan, items(), usual, &context);
    assert_eq!(count_items(&plan, items(), cramped, &context), expected);
}

#[test]
fn a_bundle_that_outgrows_its_room_is_halved() {
    let cramped = or_usual(|part| {
        let join =
            |color| Some(Arc::new(UnevenJoin { headroom: 0.0, ..UnevenJoin::new(color, 1.0)? }));
        Some(ByColor::new(part, join(Color::dense(part))?, join(Color::sparse(part))?, 1.0))
    });
    let (plan, context) = (plan_in(29, Order::Central), serial(Simd::best()));
    let block = seeded_block(&plan.parts()[0], [1, 3, 20, 5], &mut Rand32::new(3));
    let items = || vec![WorkItem::single(0, 0, block.clone())];
    let expected = count_items(&plan, items(), preferring([Way::Enumerate; 2], 1.0), &context);
    assert!(expected[0].1 > 0);
    assert_eq!(count_items(&plan, items(), cramped, &context), expected);
}
